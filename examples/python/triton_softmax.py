"""Softmax in Triton, with one program for each row, which it takes in tiles."""
import triton
import triton.language as tl

import ksweep


@triton.jit
def load_tile(row, places, columns):
    return tl.load(row + places, mask=places < columns, other=float("-inf"))


@triton.jit
def softmax_rows(x, y, columns, BLOCK: tl.constexpr):
    x += tl.program_id(0) * columns
    y += tl.program_id(0) * columns
    largest = tl.full((BLOCK,), float("-inf"), tl.float32)
    for start in range(0, columns, BLOCK):
        largest = tl.maximum(largest, load_tile(x, start + tl.arange(0, BLOCK), columns))
    shift = tl.max(largest)
    total = tl.zeros((BLOCK,), tl.float32)
    for start in range(0, columns, BLOCK):
        total += tl.exp(load_tile(x, start + tl.arange(0, BLOCK), columns) - shift)
    for start in range(0, columns, BLOCK):
        places = start + tl.arange(0, BLOCK)
        tl.store(y + places, tl.exp(load_tile(x, places, columns) - shift) / tl.sum(total), mask=places < columns)


@ksweep.implements("softmax", device="cuda")
def softmax(x, y, rows, columns):
    softmax_rows[(rows,)](x, y, columns, BLOCK=128)
