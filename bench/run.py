#!/usr/bin/env python3
"""Measures what ksweep adds to the calls under test, and prints the tables of docs/performance.md.

Run it after scripts/test.sh, on a quiet machine.

  bench/run.py cpu [PATTERN]    CPU time of `run` and `sweep` over the bare calls, with single-threaded OpenBLAS
  bench/run.py gpu [PATTERN]    wall time with hip_blas, beyond that of opening the device
  bench/run.py peers            beside Debian's libblas-test and clblast-tests
  bench/run.py beside OTHER_KSWEEP [FUNCTIONS...]    CPU time of default sweeps, beside another ksweep's

PATTERN is a regular expression that picks rows by their first column, such as 'dtrsm.*1024'. The worst row comes first.
KSWEEP_BUILD names the build or installation to measure.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("KSWEEP_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()
KSWEEP = str(BUILD / "bin/ksweep")
MEGABYTE = 1e6


@dataclass
class Row:
    command: str  # ksweep's arguments
    target: float  # on a CPU, times the bare calls; on a GPU, seconds
    operand_bytes: float = 0  # 0 if its memory has no target

    def name(self) -> str:
        return re.sub(r"^run --function |--function ", "", self.command)


def rows(functions: str, size: int, target: float, *variants: str) -> Iterator[Row]:
    """Each word is NAME:SIZES:OPERANDS, with the options that get `size` and the number of large operands."""
    for word in functions.split():
        name, sizes, operands = word.split(":")
        is_vector = sizes == "n"
        element = {"s": 4, "d": 8, "c": 8, "z": 16}.get(name.removeprefix("i")[0], 4)
        options = " ".join(f"--{letter.upper()} {size}" for letter in sizes)
        for variant in variants or ("", "--data real"):
            yield Row(f"run --function {name} {options} {variant}".strip(), target,
                      float(operands) * element * (size if is_vector else size * size))


def cpu_rows() -> Iterator[Row]:
    level3 = "sgemm:MNK:3 dgemm:MNK:3 cgemm:MNK:3 ssymm:MN:3 dsyrk:NK:2 cherk:NK:2 ssyr2k:NK:3 strmm:MN:2 dtrmm:MN:2 " \
             "strsm:MN:2 dtrsm:MN:2"
    yield from rows(f"{level3} zhemm:MN:3 zher2k:NK:3 ztrsm:MN:2", 1024, 3)
    yield from rows("dgemm:MNK:3", 1024, 3, "--alpha 1.1", "--data real --transA t", "--data real --order column")
    yield from rows(level3, 4096, 1.5)
    yield from rows("sgemm:MNK:3", 4096, 1.5, *(f"--data extreme-{kind}" for kind in ("zeros", "ties", "nonfinite")))
    yield from rows("sgemm:MNK:48", 1024, 3, "--batch 16", "--batch 16 --data real")
    yield from rows("sgemm:MN:1.25 dgemm:MN:1.25", 2048, 3, "--K 256 --data real")
    yield from rows("dgemm:NK:1", 4096, 3, "--M 32 --data real")
    yield from rows("dgetrf:MN:1", 2048, 2, "")
    yield from rows("dpotrf:N:1", 2048, 2.5, "")
    yield from rows("dgeqrf:MN:1 dgesv:N:1 dsyevd:N:1", 1024, 2.5, "")
    yield from rows("sgemv:MN:1 dgemv:MN:1 ssymv:N:1 sspmv:N:.5 strmv:N:1 strsv:N:1 sger:MN:1 ssyr:N:1 somatcopy:MN:2",
                    8192, 15)
    yield from rows("sspr:N:.5 dtrsv:N:1", 8192, 15)
    yield from rows("strsm:M:1 dtrsm:M:1", 8192, 15, "--N 4", "--N 4 --data real")
    yield from rows("dtrsm:n:16", 1_000_000, 15, "--M 16", "--M 16 --data real")
    yield from rows("dgecon:N:1 dpocon:N:1 dlange:MN:1", 4096, 15, "")
    yield from rows("dgbsv:n:26", 8192, 25, "--KL 8 --KU 8 --nrhs 1")
    yield from rows("sscal:n:1", 50_000_000, 25, "--alpha 2", "--alpha 2 --data real")  # with 1 it may return at once
    yield from rows("saxpy:n:2 daxpy:n:2 srot:n:2 sdot:n:2 snrm2:n:1 isamax:n:1", 50_000_000, 25)
    yield from rows("ssbmv:n:7 stbsv:n:6", 10_000_000, 25, "--K 4", "--K 4 --data real")
    yield Row("run ktest --guard start", 8)
    yield Row("run --function sgemm --M 15,16,64 --N 15,16,64 --K 15,16,64 --data exact,real --draw 1:200", 8)
    for function in "dgemm", "ctrsm", "sgemv", "saxpy", "dgetrf":
        yield Row(f"sweep --function {function} --calling once --no-shrink", 8)


def gpu_rows() -> Iterator[Row]:
    yield from rows("sgemm:MNK:3", 4096, 0.4, "--data real", "--alpha 1.1")
    yield from rows("dgemm:MNK:3 strsm:MN:2 ssyrk:NK:2 gemm_bbs:MNK:1.5", 4096, 0.4, "--data real")
    yield from rows("dgetrf:MN:1 dpotrf:N:1", 8192, 1.5, "")
    yield from rows("saxpy:n:2 sdot:n:2", 2**28, 0.7)
    yield from rows("sgemm:MNK:3", 16384, 0.5, "")
    yield Row("run ktest", 1)


def tensor_rows() -> Iterator[Row]:
    for data in "", " --data real":
        for function, modes, extent in ("contraction", "abkl,klcd->abcd", 64), ("permutation", "abcd->dcba", 96), \
                                       ("reduction", "abcd->ac", 96):
            extents = ",".join(f"{letter}={extent}" for letter in sorted(set(modes) - set(",->")))
            yield Row(f"run --function {function} --modes {modes} --extents {extents}{data}", 0.7)


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: float  # of its largest process
    output: str


def measure(command: Sequence[str], environment: dict[str, str] | None = None, given: str = "") -> Cost:
    Path("given.txt").write_text(given)
    with open("given.txt") as source, open("printed.txt", "w+") as printed:
        start = time.monotonic()
        child = subprocess.Popen(command, env=os.environ | (environment or {}), stdin=source, stdout=printed)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} failed")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, Path("printed.txt").read_text())


def ksweep(arguments: str, repeats: int = 1) -> Cost:
    """The quickest of some runs. Other work only ever adds time, and a virtual machine is slow to give fresh memory."""
    costs = [measure([KSWEEP, *arguments.split()]) for _ in range(repeats)]
    return min(costs, key=lambda cost: cost.seconds + cost.cpu_seconds)


def records_of(arguments: str) -> list[dict[str, float]]:
    ksweep(f"{arguments} --out timed.jsonl")
    records = [json.loads(line) for line in Path("timed.jsonl").read_text().splitlines()]
    os.remove("timed.jsonl")
    return records


def bare_seconds(arguments: str) -> float:
    """--time reads the clock just around each call, when its operands are in place."""
    return sum(record.get("seconds", 0) for record in records_of(f"{arguments} --time"))


def cases_in(cost: Cost) -> int:
    totals = cost.output.splitlines()[-1].replace(",", "")
    return sum(int(count) for count in re.findall(r"(\d+) (?:pass|fail|crash|timeout)", totals))


def print_table(chosen: Sequence[Row], backend: str, unit: str, figure_of: Callable[[Cost, float], float]) -> None:
    lines = []
    for row in chosen:
        bare = bare_seconds(f"{row.command} -b {backend}")
        cost = ksweep(f"{row.command} -b {backend}", repeats=3 if bare < 0.2 else 2)
        if bare == 0 or cases_in(cost) == 0:
            print(f"{row.name()}: {cost.output.splitlines()[-1]}", file=sys.stderr)
            continue
        figure = figure_of(cost, bare)
        memory = f"{cost.peak_bytes / MEGABYTE:,.0f} MB"
        if row.operand_bytes and backend.startswith("cpu"):  # a GPU's runtime alone takes 500 MB
            memory += f" of {3 * row.operand_bytes / MEGABYTE + 50:,.0f}"
        line = f"| {row.name()} | {bare * 1e3:,.1f} ms | {cost.cpu_seconds * 1e3:,.0f} ms | {figure:.2f}{unit} | " \
               f"{row.target:g}{unit} | {memory} |"
        print(line, file=sys.stderr)
        lines.append((figure / row.target, line))
    print("| Work | Bare calls | CPU time | ksweep | Target | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    print("\n".join(line for _, line in sorted(lines, reverse=True)))


def cpu(pattern: str = "") -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if os.getloadavg()[0] > len(os.sched_getaffinity(0)):
        print("The machine is busy, so the bare calls will seem too long and the ratios too low.", file=sys.stderr)
    chosen = [row for row in cpu_rows() if re.search(pattern, row.name())]
    print_table(chosen, "cpu_blas:threads=1", "×", lambda cost, bare: cost.cpu_seconds / bare)


def gpu(pattern: str = "") -> None:
    for backend, table in ("hip_blas", gpu_rows()), ("hip_blas:provider=builtin", tensor_rows()):
        if chosen := [row for row in table if re.search(pattern, row.name())]:
            opening = ksweep(f"run -b {backend} --function sgemm --M 1 --N 1 --K 1", repeats=3).seconds
            print(f"\n{backend}, beyond the {opening:.2f} s of a run of one tiny case:\n")
            print_table(chosen, backend, " s", lambda cost, _: cost.seconds - opening)


def netlib_peer() -> None:
    tester = next(Path("/usr/lib").glob("*/blas/xblat3s"))
    sizes = ["15", "16", "64"]
    lines = (tester.parent / "sblat3.in").read_text().splitlines()
    lines[6], lines[8], lines[9] = "F", str(len(sizes)), " ".join(sizes)
    lines[15:] = [line.replace(" T ", " F ", 1) for line in lines[15:]]
    peer = measure([str(tester)], {"LD_LIBRARY_PATH": str(tester.parents[1] / "openblas-pthread")},
                   "\n".join(lines) + "\n")
    peer_rate = int(re.findall(r"\(\s*(\d+) CALLS", Path("sblat3.out").read_text())[0]) / peer.cpu_seconds
    options = " ".join(f"--{name} {','.join(sizes)}" for name in "MNK")
    cost = ksweep(f"run --function sgemm --draw 1:100 --order row,column --transA n,t,c --transB n,t,c {options} "
                  "--out results.jsonl", repeats=3)
    rate = cases_in(cost) / cost.cpu_seconds
    print(f"sgemm at ktest's sizes: {rate:,.0f} cases per CPU s, {rate / peer_rate:.1f} times as many as xblat3s")


def clblast_peer() -> None:
    ours = "run -b opencl_blas:provider=clblast --function gemv --order row,column --transA n,t,c --M 61,256 " \
           "--N 61,256 --incx 1,2,7 --incy 1,2,7"
    # The first of each compiles the kernels.
    peer = [measure(["clblast_test_xgemv"]) for _ in range(2)][1]
    cost = ksweep(ours, repeats=2)
    peer_rate = sum(int(count) for count in re.findall(r"(\d+) test\(s\) passed", peer.output)) / peer.seconds
    rate = cases_in(cost) / cost.seconds
    print(f"CLBlast's gemv: {rate:,.0f} cases per s, {rate / peer_rate:.1f} times as many as clblast_test_xgemv")


def peers() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    netlib_peer()
    if shutil.which("clblast_test_xgemv"):
        clblast_peer()


def beside(other: str, *groups: str) -> None:
    for functions in groups or ["blas"]:
        theirs, ours = (measure([program, "sweep", "--function", functions]) for program in (other, KSWEEP))
        print(f"a default sweep of {functions}: {ours.cpu_seconds:.1f} CPU s, "
              f"{ours.cpu_seconds / theirs.cpu_seconds:.2f} times the other's {theirs.cpu_seconds:.1f}")


def main() -> None:
    parts: dict[str, Callable[..., None]] = {"cpu": cpu, "gpu": gpu, "peers": peers, "beside": beside}
    name, *arguments = sys.argv[1:] or [""]
    if name not in parts or len(arguments) not in {"peers": [0], "beside": range(1, 1000)}.get(name, [0, 1]):
        sys.exit(__doc__)
    if name == "beside":
        arguments[0] = str(Path(arguments[0]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        parts[name](*arguments)


if __name__ == "__main__":
    main()
