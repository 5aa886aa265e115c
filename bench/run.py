#!/usr/bin/env python3
"""Measures ksweep beside the bare calls and its packaged peers, and prints the table for docs/performance.md.

Usage: bench/run.py [PART...], after scripts/test.sh, on a quiet machine. The parts are ktest, small, large, sweep,
clblast and gpu; by default all but gpu. The peers are Debian's libblas-test and clblast-tests.

bench/run.py beside OTHER_KSWEEP [FUNCTIONS...] compares the CPU time of default sweeps with another ksweep's.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("KSWEEP_BUILD", Path(__file__).resolve().parents[1] / "build"))
KSWEEP = str(BUILD / "bin/ksweep")
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
KTEST_SIZES = ["15", "16", "64"]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    output: str


def measure(command: Sequence[str], environment: dict[str, str] | None = None, given: str = "") -> Cost:
    before, start = os.times(), time.monotonic()
    done = subprocess.run(command, env=os.environ | (environment or {}), input=given, text=True, capture_output=True)
    after, seconds = os.times(), time.monotonic() - start
    if done.returncode > 1:
        sys.exit(f"{' '.join(command)} failed: {done.stderr}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, cpu, done.stdout)


def ksweep(arguments: str, environment: dict[str, str] | None = None, repeats: int = 1) -> Cost:
    costs = [measure([KSWEEP, *arguments.split()], environment) for _ in range(repeats)]
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.cpu_seconds for cost in costs), costs[0].output)


def bare_seconds(repeats: int, sizes: Sequence[str]) -> float:
    return float(measure([str(BUILD / "bench/bare_sgemm"), str(repeats), *sizes], ONE_THREAD).output)


def cases_in(cost: Cost) -> int:
    totals = cost.output.splitlines()[-1].replace(",", "")
    return sum(int(count) for count in re.findall(r"(\d+) (?:pass|fail|crash|timeout)", totals))


def row(work: str, figure: str, beside: str, target: str = "") -> None:
    print(f"| {work} | {figure} | {beside} | {target} |", flush=True)


def ktest() -> None:
    cost = ksweep("run ktest --guard start --out results.jsonl", ONE_THREAD, repeats=9)
    ksweep("run ktest --guard start --time --out timed.jsonl", ONE_THREAD)
    calls = sum(json.loads(line).get("seconds", 0) for line in Path("timed.jsonl").read_text().splitlines())
    row("the ktest suite, with its results file", f"{cost.cpu_seconds:.2f} CPU s",
        f"{cost.cpu_seconds / calls:.1f}x its calls", "0.3 CPU s")


def netlib_calls_per_second() -> float | None:
    tester = next(Path("/usr/lib").glob("*/blas/xblat3s"), None)
    if tester is None:
        return None
    lines = (tester.parent / "sblat3.in").read_text().splitlines()
    lines[6], lines[8], lines[9] = "F", str(len(KTEST_SIZES)), " ".join(KTEST_SIZES)
    lines[15:] = [line.replace(" T ", " F ", 1) for line in lines[15:]]
    openblas = {"LD_LIBRARY_PATH": str(tester.parents[1] / "openblas-pthread")}
    cost = measure([str(tester)], ONE_THREAD | openblas, "\n".join(lines) + "\n")
    return int(re.findall(r"\(\s*(\d+) CALLS", Path("sblat3.out").read_text())[0]) / cost.cpu_seconds


def small() -> None:
    sizes = " ".join(f"--{name} {','.join(KTEST_SIZES)}" for name in "MNK")
    cost = ksweep(f"run --function sgemm --draw 1:100 --order row,column --transA n,t,c --transB n,t,c {sizes} "
                  "--out results.jsonl", ONE_THREAD, repeats=3)
    rate = cases_in(cost) / cost.cpu_seconds
    beside = f"{1 / rate / bare_seconds(100, KTEST_SIZES):.1f}x the bare calls"
    if peer := netlib_calls_per_second():
        beside += f"; {rate / peer:.1f}x as many as netlib's xblat3s"
    row("sgemm at ktest's sizes, checked and recorded", f"{rate:,.0f} cases per CPU s", beside, "30,000")


def large() -> None:
    pairs = [(ksweep("run --function sgemm --M 4096 --N 4096 --K 4096", ONE_THREAD).seconds, bare_seconds(1, ["4096"]))
             for _ in range(5)]
    row("a whole run of one sgemm at 4096^3", f"{statistics.median(pair[0] for pair in pairs):.2f} s",
        f"{statistics.median(ours / bare for ours, bare in pairs):.2f}x the bare call", "1.25x")


def sweep() -> None:
    whole = ksweep("sweep --function blas")
    row("a default sweep of all BLAS", f"{whole.seconds:.0f} s", f"{cases_in(whole):,} cases", "60 s")
    heaviest = {name: ksweep(f"sweep --function {name}").seconds for name in ("zgemm", "zher2k", "ztrmm", "ztrsm")}
    slowest = max(heaviest, key=lambda name: heaviest[name])
    row(f"a sweep of one function ({slowest})", f"{heaviest[slowest]:.1f} s", "the slowest of four heavy ones", "3 s")


def beside(other: str, groups: Sequence[str]) -> None:
    for functions in groups:
        theirs, ours = (measure([program, "sweep", "--function", functions]) for program in (other, KSWEEP))
        row(f"a default sweep of {functions}", f"{ours.cpu_seconds:.2f} CPU s",
            f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}x the other ksweep's {theirs.cpu_seconds:.2f}", "2x")


def clblast() -> None:
    if not shutil.which("clblast_test_xgemv"):
        return
    ours = "run -b opencl_blas:provider=clblast --function gemv --order row,column --transA n,t,c --M 61,256 " \
           "--N 61,256 --incx 1,2,7 --incy 1,2,7"
    # The first of each compiles the kernels.
    peer = [measure(["clblast_test_xgemv"]) for _ in range(2)][1]
    cost = [ksweep(ours) for _ in range(2)][1]
    peer_rate = sum(int(count) for count in re.findall(r"(\d+) test\(s\) passed", peer.output)) / peer.seconds
    rate = cases_in(cost) / cost.seconds
    row("CLBlast's gemv at its own tester's sizes", f"{rate:,.0f} cases per s",
        f"{rate / peer_rate:.1f}x as many as clblast_test_xgemv")


def gpu() -> None:
    opening = ksweep("run -b hip_blas --function sgemm --M 1 --N 1 --K 1", repeats=3).seconds
    suite = ksweep("run ktest -b hip_blas", repeats=3).seconds
    row("GPU: the ktest suite", f"{suite - opening:.2f} s", f"beyond the {opening:.2f} s of a run of one case", "1 s")
    huge = ksweep("run -b hip_blas --function sgemm --M 16384 --N 16384 --K 16384", repeats=3).seconds
    row("GPU: one checked sgemm at 16384^3", f"{huge - opening:.2f} s", "likewise", "1.5 s")


def main() -> None:
    parts: dict[str, Callable[[], None]] = {part.__name__: part for part in (ktest, small, large, sweep, clblast, gpu)}
    chosen = sys.argv[1:] or list(parts)[:-1]
    if chosen[0] == "beside" and len(chosen) > 1:
        other, groups = str(Path(chosen[1]).resolve()), chosen[2:] or ["blas"]
        parts, chosen = {"beside": lambda: beside(other, groups)}, ["beside"]
    if not set(chosen) <= set(parts):
        sys.exit(__doc__)
    print("| Work | ksweep | Beside | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in chosen:
            parts[name]()


if __name__ == "__main__":
    main()
