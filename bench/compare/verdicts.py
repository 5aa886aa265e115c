#!/usr/bin/env python3
"""How often `compare` calls a library slower: against itself, and when it is slowed by 20%.

Usage: verdicts.py [ROUNDS]. Exits with 1 if a target is missed.
"""

import csv
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
KSWEEP = BUILD / "bin/ksweep"
CASES = "--function sgemm,sgemv,strsm --transA n,t --M 96,160,256 --N 96,160,256 --K 64,200".split()
SLOWDOWNS = {"itself": 0, "slowed": 20}


def time_library(folder: Path, label: str, percent: int) -> None:
    backend = f"cpu_blas:label={label},threads=1,library={BUILD}/bench/slowed_blas.so,env.SLOWDOWN_PERCENT={percent}"
    command = [str(KSWEEP), "run", *CASES, "-b", backend, "--time", "--out", f"{label}.jsonl"]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)


def main() -> int:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    verdicts: dict[str, Counter[str]] = {label: Counter() for label in SLOWDOWNS}
    regressions: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for _ in range(rounds):
            time_library(folder, "old", 0)
            for label, percent in SLOWDOWNS.items():
                time_library(folder, label, percent)
                command = [str(KSWEEP), "compare", "old.jsonl", f"{label}.jsonl", "--max-slowdown=10", "--out=r.csv"]
                status = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL).returncode
                if status > 1:
                    return status
                regressions[label] += status
                with open(folder / "r.csv", newline="") as file:
                    verdicts[label].update(row["speed"] for row in csv.DictReader(file) if row["backend"] == label)

    print("| Against | Cases | Slower | Within noise | Faster | Runs that fail `--max-slowdown 10` |")
    print("|---" * 6 + "|")
    for label, counts in verdicts.items():
        shares = " | ".join(f"{counts[pace] / counts.total():.1%}" for pace in ["slower", "within noise", "faster"])
        print(f"| {label} | {counts.total()} | {shares} | {regressions[label]} of {rounds} |")
    false_alarms = verdicts["itself"]["slower"] / verdicts["itself"].total()
    return 0 if false_alarms < 0.05 and regressions["slowed"] == rounds else 1


if __name__ == "__main__":
    sys.exit(main())
