"""Python's values and parameters, as the plugin takes them."""
import inspect
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

Value: TypeAlias = bool | int | float | complex | str
Values: TypeAlias = Value | Iterable[Value]


def text_of(value: object) -> str:
    """As on the command line."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, complex):
        return f"{value.real}{value.imag:+}i"
    if isinstance(value, range) and len(value) > 1 and value.step > 0:
        return f"{value[0]}:{value[-1]}" + (f":{value.step}" if value.step > 1 else "")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(text_of, value))
    return str(value)


@dataclass(frozen=True)
class Statement:
    """The values that the user gave for an option."""
    name: str
    text: str
    kind: str  # integer, real, complex or choice
    first: str

    @staticmethod
    def of(name: str, given: Values) -> "Statement":
        if isinstance(given, str):
            first = given.replace(":", ",").split(",")[0].strip()
            return Statement(name, given, "integer" if first.lstrip("-").isdigit() else "choice", first)
        values = given if isinstance(given, range) else list(given) if isinstance(given, Iterable) else [given]
        if not values:
            raise ValueError(f"{name} needs at least one value")
        kinds = {bool: "choice", numbers.Integral: "integer", numbers.Real: "real", numbers.Complex: "complex"}
        sample = values[:1] if isinstance(values, range) else values
        kind = next((kind for base, kind in kinds.items() if all(isinstance(one, base) for one in sample)), "choice")
        return Statement(name, text_of(values), kind, text_of(values[0]))


def chosen(name: str, word: str, *known: str) -> str:
    if word not in known:
        raise ValueError(f"{name} must be {' or '.join(map(repr, known))}, not {word!r}")
    return word


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


class Code:
    """A user's function, which is called with the names of its parameters."""

    def __init__(self, function: Callable[..., Any]) -> None:
        named = [parameter for parameter in inspect.signature(function).parameters.values()
                 if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)]
        positional = [parameter for parameter in named if parameter.kind == parameter.POSITIONAL_ONLY]

        def by_position(**given: object) -> Any:
            return function(*[given.pop(parameter.name, parameter.default) for parameter in positional], **given)

        self.function = function
        self.name = name_of(function)
        self.call = function
        if positional:
            self.call = by_position
        self.parameters = [parameter.name for parameter in named]
        self.required = [parameter.name for parameter in named if parameter.default is parameter.empty]
