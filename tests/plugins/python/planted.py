"""Mistakes that are common in hand-written kernels. Each function has one."""
import numpy as np

import ksweep


def softmax_of(logits):
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@ksweep.implements("softmax")
def maximum_not_subtracted(x):
    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)


@ksweep.implements("layer_norm")
def one_pass_variance(x, weight, bias, eps):
    mean = x.mean(axis=-1, keepdims=True)
    variance = (x * x).mean(axis=-1, keepdims=True) - mean * mean
    return (x - mean) / np.sqrt(variance + eps) * weight + bias


@ksweep.implements("attention")
def mask_off_by_one(q, k, v, scale, causal):
    group = q.shape[1] // k.shape[1]
    scores = q @ k.repeat(group, axis=1).swapaxes(-1, -2) * np.float32(scale)
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:], 1, dtype=bool), scores, np.float32("-inf"))
    return softmax_of(scores) @ v.repeat(group, axis=1)


@ksweep.implements("softmax")
def last_row_unwritten(x, rows):
    y = np.empty_like(x)
    paired = rows - rows % 2
    y[:paired] = softmax_of(x)[:paired]
    return y


@ksweep.implements("rms_norm_f16")
def sums_in_16_bits(x, weight, eps, columns):
    x = x.astype(np.float32)
    total = np.cumsum(x * x, axis=-1, dtype=np.float16)[:, -1:].astype(np.float32)
    return (x / np.sqrt(total / columns + eps) * weight).astype(np.float16)


@ksweep.implements("softmax")
def zeros(x):
    return np.zeros_like(x)
