"""Imports the slow libraries once, in the process from which workers are forked.

The user's file itself is imported in each worker, since it may open a GPU, which does not survive a fork. Only the
imports at its very start are made early: a statement before a later one might set a variable that the library reads.
"""
import ast
import contextlib
import importlib
import sys
from pathlib import Path

from ._modules import place_of

_SAFE_BEFORE_FORK = {"ksweep", "numpy", "pytest", "torch", "triton"}


def preload(file: Path, depth: int = 0) -> None:
    with contextlib.suppress(Exception):  # the worker meets the same error, and reports it
        root, _ = place_of(file.absolute())
        if root != file.absolute().parent and (file.parent / "__init__.py").read_text().strip():
            return
        source = file.read_bytes()
        for name in _first_imports(ast.parse(source)):
            if (root / f"{name}.py").is_file():
                return preload(root / f"{name}.py", depth + 1) if depth < 8 else None
            if name in _SAFE_BEFORE_FORK and not (root / name / "__init__.py").is_file():
                importlib.import_module(name)
            elif name not in sys.stdlib_module_names:
                return
            if name == "triton":
                with contextlib.suppress(ImportError, AttributeError):
                    if b"environ" not in source:
                        importlib.import_module("torch")  # whose tensors a kernel gets, though it need not name it
                    importlib.import_module("triton.runtime.cache").triton_key()  # which hashes 400 MB, once


def _first_imports(module: ast.Module) -> list[str]:
    names = []
    for statement in module.body:
        if isinstance(statement, ast.Import):
            names += [alias.name.partition(".")[0] for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and statement.level == 0:
            names.append(statement.module.partition(".")[0])
        elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            break
    return names
