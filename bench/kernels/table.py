#!/usr/bin/env python3
"""Times the builtin kernels beside a vendor's library on one GPU, and prints the table of docs/performance.md.

    table.py [VENDOR [BUILTIN]]     by default hip_blas and hip_blas:provider=builtin; ksweep must be on the PATH

The exit status is 1 if a case misses its target.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = {"sgemm": 1.5, "strsm": 2.0}


def gemm(function: str, m: int, n: int, k: int, more: str = "") -> tuple[str, str, str]:
    return function, f"{m} × {n} × {k}" + (f", `{more}`" if more else ""), f"--M {m} --N {n} --K {k} {more}"


def trsm(m: int, n: int, more: str = "") -> tuple[str, str, str]:
    return "strsm", f"{m} × {n}" + (f", `{more}`" if more else ""), f"--M {m} --N {n} {more}"


CASES = [
    *(gemm("sgemm", n, n, n) for n in (48, 300, 1000, 1800, 4096)),
    gemm("sgemm", 8192, 64, 8192), gemm("sgemm", 48, 6000, 5000), gemm("sgemm", 128, 128, 16384),
    gemm("sgemm", 20, 20, 100000), gemm("sgemm", 6000, 1, 6000), gemm("sgemm", 1, 1, 1000000),
    gemm("sgemm", 50000, 24, 48), gemm("sgemm", 3000, 3000, 16), gemm("sgemm", 3001, 3001, 24, "--beta 0"),
    gemm("sgemm", 1500, 700, 2500, "--transA t"), gemm("sgemm", 700, 1500, 2500, "--transB t"),
    gemm("sgemm", 12, 12, 12, "--batch 20000"), gemm("sgemm", 96, 96, 96, "--batch 300"),
    gemm("sgemm", 3, 4, 4832, "--batch 2781 --order column --transA t"), gemm("sgemm", 8, 8, 1000, "--batch 3000"),
    trsm(256, 256), trsm(1024, 1024), trsm(4096, 4096), trsm(4096, 4096, "--side right"), trsm(4096, 64),
    trsm(64, 30000), gemm("dgemm", 1000, 1000, 1000), gemm("dgemm", 4096, 4096, 4096), gemm("dgemm", 128, 128, 16384),
    gemm("gemm_hhs", 1024, 1024, 1024), gemm("gemm_hhs", 4096, 4096, 4096), gemm("gemm_bbs", 4096, 4096, 4096),
]


def times_on(backend: str) -> list[dict[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        suite, results = Path(folder, "cases.txt"), Path(folder, "results.jsonl")
        suite.write_text("".join(f"--function {function} {options}\n" for function, _, options in CASES))
        subprocess.run(["ksweep", "run", str(suite), "-b", backend, "--time", "--out", str(results)], check=True,
                       stdout=sys.stderr)
        records = [json.loads(line) for line in results.read_text().splitlines()]
    return sorted((record for record in records if record["type"] == "case"), key=lambda record: record["index"])


def main() -> int:
    vendor = sys.argv[1] if len(sys.argv) > 1 else "hip_blas"
    builtin = sys.argv[2] if len(sys.argv) > 2 else vendor.split(":")[0] + ":provider=builtin"
    has_missed = False
    rows = zip(CASES, times_on(builtin), times_on(vendor))
    print("| Function | Case | builtin, µs | TFLOP/s | Vendor, µs | Ratio of times |\n|---|---|--:|--:|--:|--:|")
    for (function, name, _), own, theirs in rows:
        ratio = own["seconds"] / theirs["seconds"]
        has_missed |= ratio > TARGETS.get(function, ratio)
        print(f"| {function} | {name} | {own['seconds'] * 1e6:,.1f} | {own['gflops'] / 1e3:.1f} "
              f"| {theirs['seconds'] * 1e6:,.1f} | {ratio:.2f} |")
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
