"""Finding and importing the user's file."""
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

is_in_worker = False
_loaded: dict[Path, ModuleType] = {}


def place_of(file: Path) -> tuple[Path, str]:
    """The folder from which Python would import the file, and its name there."""
    root = file.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    return root, ".".join(file.with_suffix("").relative_to(root).parts).removesuffix(".__init__")


def import_file(path: str) -> ModuleType:
    """Its neighbours can be imported too, as when it is run as a script."""
    file = Path(os.path.abspath(path))
    if file not in _loaded:
        root, name = place_of(file)
        sys.path.insert(0, str(root))
        package = name.rpartition(".")[0]
        if package and "." not in file.stem:
            importlib.import_module(package)
        earlier = sys.modules.get(name)
        if earlier is not None and getattr(earlier, "__file__", None) == str(file):
            _loaded[file] = earlier
        else:
            _loaded[file] = _run(file, name if earlier is None else f"{name}_{len(_loaded)}")
    return _loaded[file]


def _run(file: Path, name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    module = importlib.util.module_from_spec(spec) if spec is not None else ModuleType(name)
    module.__file__ = str(file)
    sys.modules[name] = module
    # From the source, since Python's cache misses an edit that keeps the size and comes within a second.
    try:
        exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), module.__dict__)
    except BaseException:
        sys.modules.pop(name, None)
        raise
    return module
