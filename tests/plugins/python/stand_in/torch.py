"""Stands in for PyTorch where only its way of taking operands matters: NumPy reads the DLPack capsule."""
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np


class Tensor(np.ndarray):
    def detach(self):
        return self

    new_empty = None


class TorchFunctionMode(nullcontext):
    pass


def from_dlpack(capsule):
    array = np.from_dlpack(type("Exporter", (), {"__dlpack__": lambda self, **_: capsule})())
    writable = {**array.__array_interface__, "data": (array.ctypes.data, False)}
    return np.asarray(SimpleNamespace(__array_interface__=writable, owner=array)).view(Tensor)


empty = empty_like = empty_strided = None
overrides = SimpleNamespace(TorchFunctionMode=TorchFunctionMode)
version = SimpleNamespace(cuda=None)
__version__ = "0.0"
