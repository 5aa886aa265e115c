#!/usr/bin/env python3
"""The time and memory that comparing and reporting take on large runs.

Usage: scale.py [CASES]. `compare` gets two files of CASES cases each (default: a million), and its time is set
beside that of the run that made one. Exits with 1 if anything takes 100 MB.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

KSWEEP = Path(__file__).resolve().parents[2] / "build/bin/ksweep"
MOST_MEGABYTES = 100


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def measure(folder: str, arguments: str) -> Cost:
    start = time.monotonic()
    process = subprocess.Popen([str(KSWEEP), *arguments.split()], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"ksweep {arguments} failed")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    cases = f"--function sdot,saxpy --data exact,real --N 1:25 --draw 1:{count // 100} -b cpu_blas:threads=1"
    steps = {
        "`run --out a.jsonl`": f"run {cases} --out a.jsonl",
        "`run` with every format": f"run {cases} --out b.jsonl --out r.csv --out r.xml --out r.md --out r.html",
        "`compare a.jsonl b.jsonl`": "compare a.jsonl b.jsonl",
        "the same with `--out r.html`": "compare a.jsonl b.jsonl --out r.html",
    }
    with tempfile.TemporaryDirectory() as folder:
        costs = {name: measure(folder, arguments) for name, arguments in steps.items()}
        page_megabytes = (Path(folder) / "r.html").stat().st_size / 1e6

    first = next(iter(costs.values()))
    print(f"| {count:,} cases | Seconds | CPU seconds | CPU against the first | Peak MB |\n" + "|---" * 5 + "|")
    for name, cost in costs.items():
        ratio = cost.cpu_seconds / first.cpu_seconds
        print(f"| {name} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {ratio:.2f} | {cost.megabytes:.0f} |")
    print(f"\nThe page has {page_megabytes:.1f} MB.")
    return 0 if all(cost.megabytes < MOST_MEGABYTES for cost in costs.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
