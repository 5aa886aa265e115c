#!/usr/bin/env python3
"""Sets the times of `ksweep run --time` for cuBLAS's gemm beside those of Triton's do_bench, and identical runs beside
each other. It needs an NVIDIA GPU, PyTorch, Triton, and ksweep on the PATH.

    do_bench.py triton        square gemms from 512 to 8192, with warm and with cold caches
    do_bench.py pairs [N]     what `ksweep compare` says of N pairs of identical runs (default: 10)
"""
import importlib
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TYPES = {"gemm_bbs": "bfloat16", "gemm_hhs": "float16", "sgemm": "float32"}
SIZES = [512, 1024, 2048, 4096, 8192]
Case = tuple[str, int]


def run_ksweep(cases: list[Case], results: Path, *flags: str) -> list[dict[str, Any]]:
    """torch.matmul reads no old output, so beta is 0."""
    suite = results.with_suffix(".txt")
    suite.write_text("".join(f"--function {name} --M {n} --N {n} --K {n} --beta 0\n" for name, n in cases))
    subprocess.run(["ksweep", "run", str(suite), "-b", "hip_blas:provider=cublas", "--time", "--out", str(results),
                    *flags], check=True, stdout=subprocess.DEVNULL)
    records = [json.loads(line) for line in results.read_text().splitlines()]
    return sorted((record for record in records if record["type"] == "case"), key=lambda record: int(record["index"]))


def triton_seconds(case: Case, is_cold: bool) -> list[float]:
    """Of five runs in a row, since a GPU that meets its power limit is quicker in the first."""
    torch = importlib.import_module("torch")
    do_bench = importlib.import_module("triton.testing").do_bench
    driver = importlib.import_module("triton.runtime").driver.active
    name, n = case
    a, b, c = (torch.randn(n, n, device="cuda", dtype=getattr(torch, TYPES[name])) for _ in range(3))

    def medians(between_calls: Any) -> list[float]:
        own, driver.clear_cache = driver.clear_cache, between_calls
        runs = [do_bench(lambda: torch.matmul(a, b, out=c), return_mode="median") for _ in range(5)]
        driver.clear_cache = own
        return [float(milliseconds) / 1e3 for milliseconds in runs]

    if is_cold:
        return medians(driver.clear_cache)
    # do_bench always clears the cache, which also hides Python's launches. For warm caches, a brief call needs
    # something else ahead of it: a kernel that counts cycles.
    seconds = medians(lambda _: None)
    return seconds if min(seconds) > 1e-4 else medians(lambda _: torch.cuda._sleep(100_000))


def beside_triton(folder: Path) -> None:
    cases = [(name, n) for name in TYPES for n in SIZES]
    print("| Function | Size | Caches | ksweep, µs | do_bench, µs | Its range | Ratio | Throttled to |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for caches in ("warm", "cold"):
        flags = ["--cold"] if caches == "cold" else []
        for case, record in zip(cases, run_ksweep(cases, folder / f"{caches}.jsonl", *flags)):
            runs = triton_seconds(case, caches == "cold")
            ours, theirs = record["seconds"], statistics.median(runs)
            clock = f"{record['throttled_to']:.0%}" if "throttled_to" in record else ""
            print(f"| {case[0]} | {case[1]} | {caches} | {ours * 1e6:.1f} | {theirs * 1e6:.1f} "
                  f"| {min(runs) * 1e6:.1f} to {max(runs) * 1e6:.1f} | {ours / theirs:.3f} | {clock} |")


def identical_pairs(folder: Path, count: int) -> None:
    cases = [("gemm_bbs", 512), ("gemm_bbs", 2048), ("gemm_bbs", 4096), ("sgemm", 1024)]
    for pair in range(count):
        files = [folder / f"{pair}{side}.jsonl" for side in "ab"]
        first, second = (run_ksweep(cases, file) for file in files)
        report = subprocess.run(["ksweep", "compare", *map(str, files)], capture_output=True, text=True).stdout
        verdict = "DIFFERENT" if "faster" in report or "slower" in report else "within noise"
        ratios = " ".join(f"{b['seconds'] / a['seconds']:.3f}" for a, b in zip(first, second))
        print(f"{verdict if 'within noise' in report else report}: {ratios}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] == ["triton"]:
            beside_triton(Path(folder))
        elif sys.argv[1:2] == ["pairs"]:
            identical_pairs(Path(folder), int(sys.argv[2]) if len(sys.argv) > 2 else 10)
        else:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
