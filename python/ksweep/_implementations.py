"""Functions that compute: the backend's side."""
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from ._values import Code, Statement, Values, chosen

Function = TypeVar("Function", bound=Callable[..., Any])


class Decline(Exception):
    """Raise it, with a reason, for a case that the function is not meant for. The case is then `unsupported`."""


@dataclass(frozen=True)
class Implementation:
    name: str
    code: Code
    arrays: str
    device: str
    layouts: str | None
    compiles: bool
    traits: list[str]
    statements: list[Statement]


registered: list[Implementation] = []


def implements(*names: str, arrays: Literal["numpy", "torch"] | None = None, device: str = "cpu",
               layouts: Literal["any", "contiguous"] | None = None, compiles: bool = False,
               traits: Iterable[str] = (), **accepted: Values) -> Callable[[Function], Function]:
    """Offers the function to ksweep under each of these names, such as "sgemm", and leaves it as it is.

    Its parameters are named as operands and options. It writes its outputs or returns them. Further keywords give the
    values that it accepts for an option, as in K=range(16, 1025, 16).
    """
    if not names or not all(isinstance(name, str) for name in names):
        raise TypeError('name what the function implements, as in @ksweep.implements("sgemm")')
    library = chosen("arrays", arrays or ("numpy" if device == "cpu" else "torch"), "numpy", "torch")
    chosen("layouts", layouts or "any", "any", "contiguous")
    statements = [Statement.of(name, values) for name, values in accepted.items()]
    trait_names = [traits] if isinstance(traits, str) else list(traits)

    def register(function: Function) -> Function:
        for name in names:
            registered.append(
                Implementation(name, Code(function), library, str(device), layouts, compiles, trait_names, statements))
        return function

    return register
