"""Correct functions from each part of the catalogue, in each style that the plugin allows."""
import numpy as np

import ksweep


@ksweep.implements("sgemm", "zgemm")
def product(a, b):
    return a @ b


@ksweep.implements("dgemm")
def batched_product(A, B, C, batch):
    assert A.shape[0] == batch
    np.matmul(A, B, out=C)


@ksweep.implements("gemm_bbs", "gemm_hhs")
def narrow_product(A, B, C):
    return (A.astype(np.float32) @ B.astype(np.float32)).astype(C.dtype)


@ksweep.implements("cgemv", N="1:", M="1:")
def gemv(A, x, /):
    return A @ x


@ksweep.implements("ssyrk")
def rank_update(A, uplo):
    return A @ A.T


@ksweep.implements("dtrmm")
def triangular_product(A, B, uplo, transA):
    triangle = np.triu(A) if uplo == "upper" else np.tril(A)
    return (triangle if transA == "n" else triangle.T) @ B


@ksweep.implements("sdot")
def dot(x, y):
    return x @ y


@ksweep.implements("idamax", N="1:", data="exact,real")
def largest(x):
    return int(np.argmax(abs(x)))


@ksweep.implements("dswap")
def swap(x, y):
    return {"x": y.copy(), "y": x.copy()}


@ksweep.implements("dpotrf", matrix="well-conditioned", uplo="lower")
def cholesky(A):
    lower = np.tril(A)
    return np.linalg.cholesky(lower + np.tril(lower, -1).T), 0


@ksweep.implements("contraction", type=["f32", "f64"], data="exact,real")
def contraction(A, B, modes):
    return np.einsum(modes, A, B)
