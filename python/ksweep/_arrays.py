"""The array libraries, and taking in what a function returns."""
import importlib
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

_NUMPY_TYPES = {"f16": "float16", "bf16": "float32", "f32": "float32", "f64": "float64", "c32": "complex64",
                "c64": "complex128", "i8": "int8", "i32": "int32", "i64": "int64"}
_TRIANGLES = {"upper": ("triu", 0), "lower": ("tril", 0), "strictly upper": ("triu", 1), "strictly lower": ("tril", -1)}


class Mistake(Exception):
    """A mistake in the use of ksweep, whose message says all."""


def by_name(returned: object, names: Sequence[str]) -> Mapping[str, Any]:
    """One output, a tuple of all in their order, or a dictionary of some."""
    if isinstance(returned, Mapping):
        for name in returned:
            if name not in names:
                raise Mistake(f"it returned {name!r}, but the outputs are {', '.join(names)}")
        return returned
    values = returned if isinstance(returned, tuple) else (returned,)
    if len(values) != len(names):
        raise Mistake(f"it returned {len(values)} {'value' if len(values) == 1 else 'values'} for {', '.join(names)}")
    return dict(zip(names, values))


def require_shape(name: str, shape: Sequence[int], wanted: Sequence[int]) -> None:
    """A number will do for a vector of one, such as LAPACK's info."""
    if tuple(shape) != tuple(wanted) and (tuple(shape), tuple(wanted)) != ((), (1,)):
        raise Mistake(f"it returned the shape {tuple(shape)} for {name}, which has the shape {tuple(wanted)}")


class Arrays:
    """NumPy or PyTorch."""

    def __init__(self, name: str) -> None:
        self.library: Any = importlib.import_module(name)
        self.is_numpy = name == "numpy"
        self.array_type = self.library.ndarray if self.is_numpy else self.library.Tensor
        self.make = self.library.ndarray if self.is_numpy else self.library.from_dlpack

    def dtype(self, type_name: str) -> Any:
        return self.library.dtype(_NUMPY_TYPES[type_name])

    def deliver(self, returned: object, outputs: Mapping[str, tuple[Any, str]]) -> None:
        """Copies what was returned into the outputs, each of which is a view and its form."""
        for name, value in by_name(returned, list(outputs)).items():
            view, form = outputs[name]
            if value is view or value is None:
                continue
            value = self._checked(name, value, view)
            if form == "whole":
                view[...] = value
            elif form in _TRIANGLES:
                part, diagonal = _TRIANGLES[form]
                stored = getattr(self.library, part)(self.library.ones_like(view, dtype=bool), diagonal)
                view[stored] = value[stored]
            else:
                raise Mistake(f"only some elements of {name} are stored, so it must be written and not returned")

    def _checked(self, name: str, value: Any, view: Any) -> Any:
        if isinstance(value, numbers.Complex) and not hasattr(value, "dtype"):
            require_shape(name, (), view.shape)
            needs = "complex" if isinstance(value, complex) else "" if isinstance(value, int) else "float"
            if needs in str(view.dtype) or "complex" in str(view.dtype):
                return value
            raise Mistake(f"it returned a {type(value).__name__} for {name}, which is {view.dtype}")
        if self.is_numpy and hasattr(value, "__array__"):
            value = self.library.asarray(value)
        if not isinstance(value, self.array_type):
            raise Mistake(f"it returned a {type(value).__name__} for {name}, which is a {self.array_type.__name__}")
        require_shape(name, value.shape, view.shape)
        if value.dtype != view.dtype:
            raise Mistake(f"it returned {value.dtype} for {name}, which is {view.dtype}")
        return value if self.is_numpy else value.detach()
