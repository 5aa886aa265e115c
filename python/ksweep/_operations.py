"""Operations that are defined by a reference in Python: the family's side."""
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ._arrays import Arrays, Mistake, by_name, require_shape
from ._implementations import Function
from ._values import Code, Statement, Values, chosen, text_of


@dataclass(frozen=True)
class Operand:
    name: str
    type: str  # empty for the operation's own
    extents: str
    is_input: bool
    is_output: bool


@dataclass(frozen=True)
class Buffers:
    """One operand's packed doubles. A buffer is None where it does not apply."""
    shape: tuple[int, ...]
    type: str
    input: memoryview | None
    output: memoryview | None
    bound: memoryview | None


@dataclass(frozen=True)
class Operation:
    name: str
    summary: str
    types: list[str]
    operands: list[Operand]
    sizes: list[str]
    statements: list[Statement]
    arrays: str
    code: Code
    make_inputs: Code | None
    bound: Code | None
    legal_if: str
    operations: str
    terms: str
    data: str

    def fill(self, options: Mapping[str, object], packed: Mapping[str, tuple[Any, ...]], seed: int) -> None:
        assert self.make_inputs is not None
        case = _Case(self.arrays, packed)
        inputs = case.copies("input")
        returned = case.call(self.make_inputs, {**options, **inputs, "rng": case.numpy.random.default_rng(seed)})
        case.store("input", {**inputs, **({} if returned is None else by_name(returned, list(inputs)))})

    def reference(self, options: Mapping[str, object], packed: Mapping[str, tuple[Any, ...]], roundoff: float) -> None:
        case = _Case(self.arrays, packed)
        outputs = [operand.name for operand in self.operands if operand.is_output]
        returned = by_name(case.call(self.code, {**options, **case.copies("input")}), outputs)
        case.store("output", {name: returned.get(name) for name in outputs})
        if self.bound is not None:
            values = {**case.copies("output"), **case.copies("input")}
            known: dict[str, object] = {**options, **values, "roundoff": roundoff}
            case.store("bound", by_name(case.call(self.bound, known), outputs))


class _Case:
    def __init__(self, arrays: str, packed: Mapping[str, tuple[Any, ...]]) -> None:
        self.numpy = Arrays("numpy").library
        self.convert: Callable[[Any], Any] = self.numpy.asarray
        if arrays != "numpy":
            self.convert = Arrays(arrays).library.from_numpy
        self.operands = {name: Buffers(*members) for name, members in packed.items()}

    def view(self, operand: Buffers, which: str) -> Any:
        is_complex = operand.type.startswith("c") and which != "bound"
        return self.numpy.ndarray(operand.shape, complex if is_complex else float, getattr(operand, which))

    def copies(self, which: str) -> dict[str, Any]:
        copies = {}
        for name, operand in self.operands.items():
            if getattr(operand, which) is not None:
                view = self.view(operand, which)
                copies[name] = self.convert(view.astype("int64" if operand.type.startswith("i") else view.dtype))
        return copies

    def call(self, code: Code, known: Mapping[str, object]) -> Any:
        with self.numpy.errstate(all="ignore"):  # inputs include Inf and NaN
            return code.call(**{name: known[name] for name in code.parameters if name in known})

    def store(self, which: str, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if value is None:
                raise Mistake(f"it returned nothing for {name}")
            view = self.view(self.operands[name], which)
            value = self.numpy.asarray(value.detach().resolve_conj().cpu() if hasattr(value, "detach") else value)
            if which != "bound":
                require_shape(name, value.shape, view.shape)
            # A reference that is no more precise than the backend would blame it for its own errors.
            if which == "output" and value.dtype.kind in "fc" and self.numpy.finfo(value.dtype).bits < 64:
                raise Mistake(f"it returned {value.dtype} for {name}; a reference must compute in float64")
            self.numpy.copyto(view, value)


registered: list[Operation] = []


def _operands(inputs: Mapping[str, str], outputs: Mapping[str, str]) -> list[Operand]:
    operands = []
    for name, shape in {**inputs, **outputs}.items():
        if inputs.get(name, shape) != shape:
            raise ValueError(f"{name} has one shape as an input, and another as an output")
        typed = re.fullmatch(r"\s*(\w+)\s*\[(.*)\]\s*", shape)
        element, extents = typed.groups() if typed else ("", shape)
        operands.append(Operand(name, element, extents.strip(), name in inputs, name in outputs))
    return operands


def _checked_code(function: Callable[..., Any], known: list[str]) -> Code:
    code = Code(function)
    for name in code.required:
        if name not in known:
            raise ValueError(f"{code.name} has the parameter {name!r}, but can take only {', '.join(known)}")
    return code


def operation(*, inputs: Mapping[str, str], outputs: Mapping[str, str], name: str | None = None,
              types: str | Iterable[str] = "f32", options: Mapping[str, Values] | None = None,
              arrays: Literal["numpy", "torch"] = "numpy", make_inputs: Callable[..., Any] | None = None,
              bound: Callable[..., Any] | None = None, legal_if: str = "", operations: str = "", terms: str = "",
              data: str | Iterable[str] = "") -> Callable[[Function], Function]:
    """Defines an operation by its reference, which gets the inputs in double precision and returns the outputs.

    `inputs` and `outputs` give each operand's shape, as in {"x": "rows, columns"}. The names in them are its sizes.
    """
    operands = _operands(inputs, outputs)
    statements = [Statement.of(option, values) for option, values in (options or {}).items()]
    flags = [statement for statement in statements if statement.kind == "choice"]
    words = {word.strip() for flag in flags for word in (flag.name, *flag.text.split(","))}
    named = re.findall(r"\b[A-Za-z_]\w*\b(?!\s*\()", " ".join(operand.extents for operand in operands))
    sizes = [size for size in dict.fromkeys(named) if size not in words]
    known = list(dict.fromkeys([*inputs, *sizes, *(options or {})]))

    def register(function: Function) -> Function:
        code = _checked_code(function, known)
        registered.append(Operation(
            name or code.name, (inspect.getdoc(function) or "").partition("\n")[0],
            [element.strip() for element in text_of(types).split(",")], operands, sizes, statements,
            chosen("arrays", arrays, "numpy", "torch"), code,
            _checked_code(make_inputs, [*known, "rng"]) if make_inputs else None,
            _checked_code(bound, [*known, *outputs, "roundoff"]) if bound else None,
            legal_if, operations, terms, text_of(data)))
        return function

    return register
