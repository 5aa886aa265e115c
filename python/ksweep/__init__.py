"""Tests NumPy, PyTorch and Triton functions with ksweep. docs/python.md is the manual."""
from ._implementations import Decline, implements
from ._operations import operation
from ._program import Error, Findings, sweep
from ._results import load

__all__ = ["Decline", "Error", "Findings", "implements", "load", "operation", "sweep"]
