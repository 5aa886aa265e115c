"""The array libraries, and taking in what a function returns."""
import importlib
import numbers
import sys
from collections.abc import Callable, Mapping, Sequence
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

    def numpy_api(self) -> object:
        core = "numpy.core" if self.library.__version__.startswith("1.") else "numpy._core"
        return importlib.import_module(core + "._multiarray_umath")._ARRAY_API

    def torch_poison(self) -> Callable[[Callable[..., Any], dict[str, Any]], Any]:
        """Makes a call during which torch.empty gives NaN, and not what an earlier call left in that memory."""
        torch = self.library
        makers = {torch.empty, torch.empty_like, torch.empty_strided, torch.Tensor.new_empty}

        def intercept(_: object, function: Any, types: object, arguments: Any = (), keywords: Any = None) -> Any:
            result = function(*arguments, **(keywords or {}))
            if function in makers and (result.is_floating_point() or result.is_complex()):
                result.detach().fill_(float("nan"))
            return result

        mode = type("Poison", (torch.overrides.TorchFunctionMode,), {"__torch_function__": intercept})()

        def call(code: Callable[..., Any], arguments: dict[str, Any]) -> Any:
            if "torch._dynamo" in sys.modules:  # torch.compile would trace the mode, and so test other code
                return code(**arguments)
            with mode:
                return code(**arguments)

        return call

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
