"""Reading a results file."""
import json
import os
import re
import shlex
import warnings
from typing import Any

_NUMBERS = {"error", "seconds", "first_seconds", "spread", "operations", "bytes", "gflops", "gbps"}
_REAL = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


def load(path: str | os.PathLike[str], type: str = "case") -> list[dict[str, Any]]:
    """The records of one type in a file that --out FILE.jsonl wrote, as pandas.DataFrame takes them.

    A case also gets a field for each option that it names, and for each metric of a model.
    """
    records = []
    runs = ends = missing_cases = 0
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                kind = record.pop("type")
            except (ValueError, KeyError, TypeError, AttributeError):
                if runs > ends and not line.endswith("\n"):
                    break  # the run was killed while it wrote
                raise ValueError(f"{path}:{number}: this is not a line of ksweep's results") from None
            if (runs == 0 or kind == "run") and (kind != "run" or record.get("format") != 1):
                raise ValueError(f"{path}:{number}: a results file starts with a run of format 1")
            runs += kind == "run"
            ends += kind == "end"
            missing_cases += sum((record.get("totals") or {}).values()) if kind == "end" else -(kind == "case")
            if kind == type:
                records.append(_flat(record) if kind == "case" else record)
    if runs == 0:
        raise ValueError(f"{path} is empty")
    if ends < runs or missing_cases != 0:
        cause = "its run did not end" if ends < runs else "its cases do not match its totals"
        warnings.warn(f"{path} is incomplete: {cause}", stacklevel=2)
    return records


def _flat(case: dict[str, Any]) -> dict[str, Any]:
    # A number that is not finite is stored as a string.
    numbers = {name: case[name] for name in _NUMBERS & case.keys()} | (case.pop("metrics", None) or {})
    for name, value in numbers.items():
        case[name] = value if value is None else float(value)
    text = case.get("case") or ""
    words = shlex.split(text) if "'" in text else text.split()
    for flag, word in zip(words[::2], words[1::2]):
        name = flag.removeprefix("--")
        if name != "function":
            case[flag if name in case or name in _NUMBERS else name] = _value_of(word)
    return case


def _value_of(word: str) -> int | float | str:
    number = _REAL.fullmatch(word)
    return word if number is None else float(word) if any(number.groups()) else int(word)
