"""An operation that ksweep lacks, defined by a reference, and a function that is tested against it."""
import numpy as np

import ksweep


@ksweep.operation(inputs={"x": "rows, 2 * width"}, outputs={"y": "rows, width"})
def swiglu(x):
    """the left half of x, gated by the right half"""
    value, gate = np.split(x, 2, axis=1)
    return value * (gate / (1 + np.exp(-gate)))


@ksweep.implements("swiglu")
def swiglu_in_single_precision(x, width):
    value, gate = x[:, :width], x[:, width:]
    small = np.exp(-abs(gate))
    return value * (gate * np.where(gate < 0, small, 1) / (1 + small))
