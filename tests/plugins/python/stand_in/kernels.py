"""Kernels for the stand-in GPU that load whole tiles, as a Triton kernel does without its mask."""
import ctypes

import numpy as np
import torch

import ksweep

TILE = 32
driver = ctypes.CDLL("libcuda.so.1")
with open("workers.log", "a") as log:
    log.write("started\n")


def load(tensor, shape):
    assert tensor.is_cuda
    tile = np.lib.stride_tricks.as_strided(tensor, shape, (tensor.shape[1] * 4, 4))
    is_mapped = tile.size == 0 or driver.stand_in_may_read(ctypes.c_void_p(tile[-1:, -1:].ctypes.data))
    return tile if is_mapped else np.zeros(shape, np.float32)


@ksweep.implements("sgemm", device="cuda", layouts="contiguous")
def masked(A, B):
    return (load(A, A.shape) @ load(B, B.shape)).view(torch.Tensor)


@ksweep.implements("sgemm", device="cuda", layouts="contiguous", M="1:", N="1:")
def unmasked(A, B):
    inner = -(-len(B) // TILE) * TILE
    return (load(A, (len(A), inner)) @ load(B, (inner, B.shape[1]))).view(torch.Tensor)


@ksweep.implements("softmax", device="cuda", layouts="contiguous")
def unmasked_softmax(x, y, rows, columns):
    logits = load(x, (rows, -(-columns // TILE) * TILE))
    weights = np.exp(logits - logits.max(1, keepdims=True))
    y[...] = (weights / weights.sum(1, keepdims=True))[:, :columns]
