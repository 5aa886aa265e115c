"""PyTorch's own functions. Add device=cuda to the backend's settings for the GPU."""
import torch
import torch.nn.functional as F

import ksweep


def in_every_type(name):
    return ksweep.implements(name, name + "_f16", name + "_bf16", arrays="torch")


@ksweep.implements("sgemm", "dgemm", arrays="torch")
def gemm(A, B, C, alpha, beta):
    return torch.addmm(C, A, B, alpha=alpha, beta=beta)


@in_every_type("softmax")
def softmax(x):
    return torch.softmax(x, dim=-1)


@in_every_type("layer_norm")
def layer_norm(x, weight, bias, eps):
    return F.layer_norm(x, weight.shape, weight, bias, eps)


@in_every_type("rms_norm")
def rms_norm(x, weight, eps):
    return F.rms_norm(x, weight.shape, weight, eps)


@in_every_type("attention")
def attention(q, k, v, scale, causal):
    return F.scaled_dot_product_attention(q, k, v, scale=scale, is_causal=causal, enable_gqa=True)
