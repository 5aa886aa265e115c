"""ksweep sweep -b python:module=examples/python/numpy_backend.py"""
import ksweep


@ksweep.implements("sgemm")
def sgemm(A, B, C, alpha, beta):
    # As in BLAS, C may hold anything, even NaN, if beta is 0.
    old = beta * C if beta != 0 else 0
    C[...] = alpha * (A @ B) + old
