"""Softmax in Triton, with one program for each row."""
import triton
import triton.language as tl

import ksweep


@triton.jit
def softmax_rows(x, y, columns, BLOCK: tl.constexpr):
    x += tl.program_id(0) * columns
    y += tl.program_id(0) * columns
    places = tl.arange(0, BLOCK)
    logits = tl.load(x + places, mask=places < columns, other=float("-inf"))
    weights = tl.exp(logits - tl.max(logits))
    tl.store(y + places, weights / tl.sum(weights), mask=places < columns)


@ksweep.implements("softmax", device="cuda", columns="1:8192")
def softmax(x, y, rows, columns):
    softmax_rows[(rows,)](x, y, columns, BLOCK=max(32, triton.next_power_of_2(columns)))
