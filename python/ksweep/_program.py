"""Running ksweep from a test."""
import inspect
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _implementations, _modules
from ._results import load
from ._values import Values, name_of, text_of

_PACKAGES = Path(os.path.abspath(__file__)).parents[1]


class Error(RuntimeError):
    """The sweep could not be made, or is incomplete."""


class Findings(AssertionError):
    """The sweep failed. The message is what ksweep printed, and `findings` has its records."""

    def __init__(self, message: str, findings: list[dict[str, Any]] | None = None) -> None:
        super().__init__(message)
        self.findings = findings or []


def sweep(function: Callable[..., Any], *arguments: str, device: str | None = None, **options: Values) -> None:
    """Sweeps a function that has @ksweep.implements, and raises Findings if it fails.

    The arguments are those of `ksweep sweep`. A keyword such as max_size=64 stands for --max-size 64.
    """
    __tracebackhide__ = True  # pytest then shows the test's own line
    if _modules.is_in_worker:
        raise Error('ksweep imports this file, so call ksweep.sweep in a test, or under if __name__ == "__main__"')
    command = [_program(), "sweep", "-b", _backend(function) + (f",device={device}" if device else ""), *arguments]
    command += [f"--{name.replace('_', '-')}={text_of(value)}" for name, value in options.items()]
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.jsonl")
        run = subprocess.run([*command, "--out", results], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
        if run.returncode == 1:
            raise Findings(run.stdout, load(results, "finding"))
    if run.returncode != 0:
        raise Error(run.stdout or f"ksweep ended with the status {run.returncode}")
    print(run.stdout, end="")


def _program() -> str:
    """The one that this package was installed with, as share/ksweep/python/ksweep."""
    program = shutil.which(os.path.normpath(_PACKAGES / "../../../bin/ksweep")) or shutil.which("ksweep")
    if program is None:
        raise Error("the program ksweep is not on the PATH")
    return program


def _backend(function: Callable[..., Any]) -> str:
    if not any(one.code.function is function for one in _implementations.registered):
        raise Error(f"{name_of(function)} needs @ksweep.implements, as its outermost decorator")
    # A worker imports a file and looks the function up there: its own module, or else one that calls from here.
    callers = [caller.frame.f_globals for caller in inspect.stack(0)]
    for space in [getattr(inspect.getmodule(function), "__dict__", {}), *callers]:
        names = [name for name, value in space.items() if value is function]
        if names and os.path.isfile(space.get("__file__") or ""):
            file = Path(os.path.abspath(space["__file__"]))
            return f"python:module={file},function={names[0]},python={sys.executable}{_search_path(file)}"
    raise Error(f"{name_of(function)} must be defined at the top level of a file, since another process imports it")


def _search_path(file: Path) -> str:
    """The folders that were added to this process's, as pytest's `pythonpath` does."""
    usual = (sys.prefix, sys.base_prefix, site.getusersitepackages())
    added = [folder for folder in dict.fromkeys(Path(os.path.abspath(path)) for path in sys.path)
             if folder.is_dir() and folder not in (_PACKAGES, _modules.place_of(file)[0])
             and not any(folder.is_relative_to(Path(prefix, "lib")) or folder == Path(prefix) for prefix in usual)
             and folder.name not in ("site-packages", "dist-packages", "bin")]
    return ",env.PYTHONPATH=" + os.pathsep.join(map(str, added)) if added else ""
