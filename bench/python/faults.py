"""Sets the faults that ksweep catches beside those that torch.testing.assert_close does. It prints a Markdown table.

Usage: PYTHONPATH=build/share/ksweep/python python3 bench/python/faults.py [--device cuda] [NAME...]

assert_close gets what such tests usually have: normal random inputs, PyTorch's own function as the reference, and a few
shapes. On a GPU, the Triton examples are added, as they are and with a mask removed.
"""
import argparse
import contextlib
import importlib
import inspect
import io
import sys
import tempfile
import time
from pathlib import Path

import torch
import torch.nn.functional as F

import ksweep
import planted

EXAMPLES = Path(__file__).parents[2] / "examples/python"
ROUND_SHAPES = [(64, 1024, 256), (128, 4096, 1024)]
ODD_SHAPE = (37, 1000, 781)
# The example, and the text that is replaced in it.
TRITON = {
    "correct_triton_matmul": ("matmul", {}),
    "correct_triton_softmax": ("softmax", {}),
    "triton_matmul_without_K_mask": ("matmul", {" & (inner[None, :] < K)": "", "(inner[:, None] < K) & ": ""}),
    "triton_softmax_without_load_mask": ("softmax", {', mask=places < columns, other=float("-inf")': ""}),
}


def problem(function, shape, device):
    """The arguments that the function may take, and the expected output."""
    rows, columns, inner = shape
    parameters = inspect.signature(function).parameters
    dtype = torch.float16 if function is planted.sums_in_16_bits else torch.float32

    def random(*extents):
        return torch.randn(extents, dtype=dtype, device=device)

    if "A" in parameters:
        A, B = random(rows, inner), random(inner, columns)
        return {"A": A, "B": B}, A @ B
    if "q" in parameters:
        q, k, v = (random(2, 4, rows, 64) for _ in range(3))
        return {"q": q, "k": k, "v": v}, F.scaled_dot_product_attention(q, k, v, is_causal=True)
    x, weight, bias = random(rows, columns), random(columns), random(columns)
    given = {"x": x, "y": torch.zeros_like(x), "weight": weight, "bias": bias, "eps": 1e-5, "rows": rows,
             "columns": columns}
    if "bias" in parameters:
        return given, F.layer_norm(x, [columns], weight, bias, 1e-5)
    return given, F.rms_norm(x, [columns], weight, 1e-5) if "weight" in parameters else x.softmax(-1)


def is_close(function, shape, device, tolerance):
    torch.manual_seed(1)
    given, expected = problem(function, shape, device)
    returned = function(**{name: given[name] for name in inspect.signature(function).parameters})
    actual = given["y"] if returned is None else returned
    try:
        torch.testing.assert_close(actual, expected, rtol=tolerance, atol=tolerance)
    except AssertionError:
        return False
    return True


def by_assert_close(function, device, tolerance):
    if not all(is_close(function, shape, device, tolerance) for shape in ROUND_SHAPES):
        return "fails"
    return "passes" if is_close(function, ODD_SHAPE, device, tolerance) else "fails only at an odd shape"


def by_ksweep(function, device):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            ksweep.sweep(function, device=device)
    except ksweep.Findings as failure:
        print(failure, file=sys.stderr)
        return "fails: " + "; ".join(finding["cause"] for finding in failure.findings)
    return "passes"


def triton_function(name, folder):
    example, edits = TRITON[name]
    source = (EXAMPLES / f"triton_{example}.py").read_text()
    for old, new in edits.items():
        assert old in source, old
        source = source.replace(old, new)
    Path(folder, name + ".py").write_text(source)
    importlib.invalidate_caches()
    return getattr(importlib.import_module(name), example)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    device = arguments.device
    names = [name for name, value in vars(planted).items() if inspect.isfunction(value)]
    print("| Function | `assert_close` | at 1e-2 | ksweep | Seconds |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        sys.path.append(folder)
        for name in arguments.names or names + (list(TRITON) if device != "cpu" else []):
            function = triton_function(name, folder) if name in TRITON else getattr(planted, name)
            start = time.monotonic()
            verdict = by_ksweep(function, device)
            seconds = time.monotonic() - start
            print(f"| {name.replace('_', ' ')} | {by_assert_close(function, device, None)} "
                  f"| {by_assert_close(function, device, 1e-2)} | {verdict} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
