"""What the plugin calls, in a worker."""
import importlib
import os
import platform
import sys
import traceback
from collections.abc import Iterable
from dataclasses import replace
from types import ModuleType, TracebackType
from typing import TypeVar

from . import _implementations, _operations
from ._arrays import Arrays, Mistake
from ._implementations import Decline, Implementation
from ._modules import import_file
from ._operations import Operation

_LIBRARIES = {"numpy": "NumPy", "torch": "PyTorch", "triton": "Triton"}
_COMPILERS = ("triton", "torch._dynamo", "numba", "jax", "cupy")
Definition = TypeVar("Definition", Implementation, Operation)


def _nearest(definitions: Iterable[Definition], module: ModuleType) -> list[Definition]:
    """One for each name. The module's own hide those that it imports."""
    by_name: dict[str, list[Definition]] = {}
    for definition in definitions:
        by_name.setdefault(definition.name, []).append(definition)
    nearest = []
    for name, rivals in by_name.items():
        own = [one for one in rivals if getattr(one.code.function, "__module__", None) == module.__name__] or rivals
        if len(own) > 1:
            advice = "choose one with function=NAME" if isinstance(own[0], Implementation) else "rename one"
            raise Mistake(f"{own[0].code.name} and {own[1].code.name} are both {name}; {advice}")
        nearest.append(own[0])
    return nearest


def operations_of(path: str) -> list[Operation]:
    module = import_file(path)
    operations = _nearest(_operations.registered, module)
    for operation in operations:  # so that a missing library shows now
        Arrays("numpy"), Arrays(operation.arrays)
    return operations


class Backend:
    """The functions that a module offers. `function` and `device` are the plugin's settings, or empty."""

    def __init__(self, path: str, function: str, device: str) -> None:
        module = import_file(path)
        offered = _implementations.registered
        if not offered:
            raise Mistake(f"{path} has no function with @ksweep.implements")
        if function:
            names = dict.fromkeys(one.code.name for one in offered)
            named = getattr(module, function, None)
            offered = ([one for one in offered if one.code.function is named]
                       or [one for one in offered if one.code.name == function])
            if not offered:
                raise Mistake(f"{path} has no function {function} with @ksweep.implements, only {', '.join(names)}")
        offered = _nearest(offered, module)
        devices = {device or one.device for one in offered}
        if len(devices) > 1:
            raise Mistake(f"its functions are for {' and '.join(sorted(devices))}; choose with device= or function=")
        self.device, _, self.device_index = devices.pop().partition(":")
        if self.device not in ("cpu", "cuda") or not (self.device_index or "0").isdigit():
            raise Mistake("the device must be cpu, cuda or cuda:NUMBER")
        for one in offered:
            if self.device != "cpu" and one.arrays == "numpy":
                raise Mistake(f'{one.code.name} takes NumPy arrays, which cannot be on a GPU; give it arrays="torch"')

        self.arrays = {one.arrays: Arrays(one.arrays) for one in offered}
        # Triton compiles a kernel again for each alignment of each stride and address, which makes thousands.
        usual_layouts = "contiguous" if self.device != "cpu" and "triton" in sys.modules else "any"
        self.implementations = [replace(one, layouts=one.layouts or usual_layouts) for one in offered]
        self.traits = sorted({trait for one in offered for trait in one.traits})
        if self.device != "cpu" or any(one.compiles for one in offered) or sys.modules.keys() & _COMPILERS:
            self.traits.append("compiles-on-first-use")
        versions = [f"{title} {getattr(sys.modules[name], '__version__', '')}"
                    for name, title in _LIBRARIES.items() if name in sys.modules]
        self.library = f"{os.path.basename(path)} [{', '.join([f'Python {platform.python_version()}', *versions])}]"

    def gpu_count(self) -> int:
        torch = self.arrays["torch"].library
        if torch.version.cuda is None:
            raise Decline(f"PyTorch {torch.__version__} was built without CUDA")
        if not torch.cuda.is_available():
            raise Decline("PyTorch finds no GPU")
        return int(torch.cuda.device_count())

    def use_gpu(self, index: int) -> str:
        torch = self.arrays["torch"].library
        torch.cuda.set_device(index)
        return str(torch.cuda.get_device_name(index))


def explain(error: BaseException, trace: TracebackType | None) -> tuple[bool, str]:
    """Whether it declines, and the message: the exception, and then the calls that led to it."""
    if isinstance(error, (Decline, Mistake)):
        return isinstance(error, Decline), str(error) or "the function declined it"
    text = f"{type(error).__name__}: {str(error).strip()[:1500]}".removesuffix(": ")
    if isinstance(error, ModuleNotFoundError) and error.name is not None:
        missing = _LIBRARIES.get(error.name, f"module {error.name}")
        text = f"{sys.executable} has no {missing}; install it, or choose another Python with python=PATH"
    machinery = (os.path.dirname(__file__) + os.sep, importlib.__file__, "<frozen importlib")
    frames = [frame for frame in traceback.extract_tb(trace) if not frame.filename.startswith(machinery)]
    lines = [f"{frame.filename}:{frame.lineno} in {frame.name}: {(frame.line or '')[:120]}" for frame in frames]
    if isinstance(error, SyntaxError):
        text = f"{type(error).__name__}: {error.msg}"
        lines.append(f"{error.filename}:{error.lineno}: {(error.text or '').strip()[:120]}")
    if len(lines) > 8:
        lines[4:-3] = ["..."]
    if error.__cause__ is not None:
        lines.append(f"caused by {type(error.__cause__).__name__}: {str(error.__cause__).strip()[:500]}")
    here = os.getcwd() + os.sep
    return False, "\n".join([text, *(line.removeprefix(here) for line in lines)])
