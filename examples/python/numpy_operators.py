"""Softmax, the norms and attention, in single precision, half precision and bfloat16."""
import numpy as np

import ksweep


def in_every_type(name):
    return ksweep.implements(name, name + "_f16", name + "_bf16")


def single(array):
    return array.astype(np.float32)


def softmax_of(logits):
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@in_every_type("softmax")
def softmax(x, y):
    y[...] = softmax_of(single(x))


@in_every_type("layer_norm")
def layer_norm(x, weight, bias, y, eps):
    centred = single(x) - single(x).mean(axis=-1, keepdims=True)
    variance = (centred * centred).mean(axis=-1, keepdims=True)
    y[...] = centred / np.sqrt(variance + eps) * weight + bias


@in_every_type("rms_norm")
def rms_norm(x, weight, y, eps):
    x = single(x)
    y[...] = x / np.sqrt((x * x).mean(axis=-1, keepdims=True) + eps) * weight


@in_every_type("attention")
def attention(q, k, v, o, group, scale, causal):
    k, v = (single(shared).repeat(group, axis=1) for shared in (k, v))
    scores = single(q) @ k.swapaxes(-1, -2) * np.float32(scale)
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, np.float32("-inf"))
    o[...] = softmax_of(scores) @ v
