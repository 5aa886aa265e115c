#!/usr/bin/env python3
"""Measures how many of the rules that findings print are right on fresh cases.

Usage: bench/rules/accuracy.py [planted] [real], after scripts/test.sh. Each fault is swept with seed 1 for its rule,
and with seed 2 for fresh cases. A rule is right if 95% of the cases outside it pass, if so do those that break only one
of its conditions, and if inside it 95% fail. A rule that gives a share must have it to within a factor of 2, and one
"for some inputs" must have a failure. The exit status is 1 if fewer than 95% of the rules are right.
"""
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KSWEEP_BUILD", SOURCE / "build"))
# Functions with faults in Debian 12's OpenBLAS.
REAL = "zdotu,cgemv,zhemv,ztrsv,dimatcopy,drotg,dsdot,sdsdot,dnrm2,dgetf2,dlasyf,zstedc,dlarf,dgetri,zgelqf,dgelsd"


def planted() -> Iterator[list[str]]:
    table = (SOURCE / "tests/families/blas/planted_faults_test.cpp").read_text().split("clang-format on")[0]
    row = r'^    \{"([\w-]+)", "(\w+)", (?:"(\d*)[^"]*"|nullptr, "[^"]*"(?:, (\d+))?)'
    for name, function, size, needed in re.findall(row, table, re.MULTILINE):
        limit = max(33, int(size or needed or 0) * 4 // 3)
        backend = f"cpu_blas:library={BUILD}/tests/planted.so,env.PLANTED={name}"
        timeout = ["--timeout", "0.2"] if name.startswith("hangs") else []
        yield ["-b", backend, "--function", function, "--max-size", str(limit), *timeout]


def real() -> Iterator[list[str]]:
    yield ["-b", "cpu_blas:threads=1", "--function", REAL, "--max-size", "130"]


def sweep(arguments: list[str], out: Path) -> None:
    command = [str(BUILD / "bin/ksweep"), "sweep", "--jobs", "1", "--calling", "once", *arguments, "--out", str(out)]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode > 1:
        sys.exit(f"this did not finish: {' '.join(command)}")


def main() -> None:
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        found, fresh = Path(folder, "found.jsonl"), Path(folder, "fresh.jsonl")
        for part in sys.argv[1:] or ["planted", "real"]:
            for arguments in {"planted": planted, "real": real}[part]():
                sweep(arguments, found)
                share = ["--shard", "1/4"] if "gemm" in arguments[3] else []  # which has many cases
                sweep([*arguments, "--seed", "2", "--no-shrink", *share], fresh)
                lines = subprocess.check_output([BUILD / "bench/judge_rules", found, fresh], text=True)
                print(lines, end="", flush=True)
                verdicts.update(line.split()[0] for line in lines.splitlines())
    measured = verdicts["right"] + verdicts["WRONG"]
    print(f"{verdicts['right']} of {measured} rules are right; {verdicts['unmeasured']} findings were not measured")
    sys.exit(0 if verdicts["right"] >= 0.95 * measured else 1)


if __name__ == "__main__":
    main()
