"""The CPU time that the python plugin adds to a case: a tiny sgemm through NumPy, less the same through cpu_blas.

Usage: python3 bench/python/overhead.py build/bin/ksweep

The difference includes NumPy's own time for the product, so it is an upper bound.
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = 200_000
MODULE = """import numpy, ksweep
@ksweep.implements("sgemm")
def sgemm(A, B, C, alpha, beta):
    {}
"""


def seconds(backend, cases):
    before = os.times()
    subprocess.run([sys.argv[1], "run", "-b", backend, "--function", "sgemm", "--M", "4", "--N", "4", "--K", "4",
                    "--beta", "0", "--draw", f"1:{cases}", "--jobs", "1"], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def microseconds_per_case(backend):
    return 1e6 * (seconds(backend, CASES) - seconds(backend, 1)) / CASES


def main():
    native = microseconds_per_case("cpu_blas:threads=1")
    print(f"cpu_blas: {native:.1f} µs a case")
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "tiny.py")
        for style, body in {"written": "numpy.matmul(A, B, out=C)", "returned": "return A @ B"}.items():
            module.write_text(MODULE.format(body))
            own = microseconds_per_case(f"python:module={module},python={sys.executable}")
            print(f"NumPy, output {style}: {own:.1f} µs, or {own - native:.1f} µs more")


if __name__ == "__main__":
    main()
