"""PyTorch functions for faults.py: correct ones, and others with one common mistake each."""
import torch

import ksweep


@ksweep.implements("softmax", arrays="torch")
def correct_softmax(x):
    weights = (x - x.amax(-1, keepdim=True)).exp()
    return weights / weights.sum(-1, keepdim=True)


@ksweep.implements("sgemm", arrays="torch", layouts="contiguous")
def correct_blocked_matmul(A, B):
    C = A.new_zeros(len(A), B.shape[1])
    for start in range(0, len(B), 128):
        C += A[:, start:start + 128] @ B[start:start + 128]
    return C


@ksweep.implements("softmax", arrays="torch")
def maximum_not_subtracted(x):
    return x.exp() / x.exp().sum(-1, keepdim=True)


@ksweep.implements("layer_norm", arrays="torch")
def one_pass_variance(x, weight, bias, eps):
    mean = x.mean(-1, keepdim=True)
    return (x - mean) * ((x * x).mean(-1, keepdim=True) - mean * mean + eps).rsqrt() * weight + bias


@ksweep.implements("attention", arrays="torch", causal=True)
def causal_mask_off_by_one(q, k, v):
    allowed = torch.ones(q.shape[2], k.shape[2], dtype=torch.bool, device=q.device).tril(1)
    k, v = (shared.repeat_interleave(q.shape[1] // k.shape[1], 1) for shared in (k, v))
    return (q @ k.mT * q.shape[3] ** -0.5).masked_fill(~allowed, -torch.inf).softmax(-1) @ v


@ksweep.implements("softmax", arrays="torch")
def odd_last_row_unwritten(x, y):
    paired = len(x) - len(x) % 2
    y[:paired] = x[:paired].softmax(-1)


@ksweep.implements("rms_norm_f16", arrays="torch")
def sums_in_16_bits(x, weight, eps):
    total = x.new_zeros(len(x), 1)
    for part in (x.float() ** 2).split(max(1, x.shape[1] // 32), -1):
        total += part.sum(-1, keepdim=True).half()
    return (x.float() * (total.float() / x.shape[1] + eps).rsqrt() * weight).half()


@ksweep.implements("softmax", arrays="torch")
def output_of_zeros(x):
    return torch.zeros_like(x)
