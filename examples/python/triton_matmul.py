"""A tiled matrix product in Triton."""
import torch
import triton
import triton.language as tl

import ksweep


# Otherwise Triton compiles it again wherever a size is 1 or a multiple of 16, which slows a sweep.
@triton.jit(do_not_specialize=["M", "N", "K"])
def multiply(a, b, c, M, N, K, BLOCK: tl.constexpr):
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, K, BLOCK):
        inner = start + tl.arange(0, BLOCK)
        left = tl.load(a + rows * K + inner[None, :], mask=(rows < M) & (inner[None, :] < K), other=0.0)
        right = tl.load(b + inner[:, None] * N + columns, mask=(inner[:, None] < K) & (columns < N), other=0.0)
        # By default tl.dot rounds single precision to TF32, which ksweep reports.
        total = tl.dot(left, right, total, input_precision="ieee")
    tl.store(c + rows * N + columns, total, mask=(rows < M) & (columns < N))


@ksweep.implements("sgemm", device="cuda")
def matmul(A, B):
    (M, K), N = A.shape, B.shape[1]
    C = torch.empty((M, N), dtype=A.dtype, device=A.device)
    multiply[triton.cdiv(M, 32), triton.cdiv(N, 32)](A, B, C, M, N, K, BLOCK=32)
    return C
