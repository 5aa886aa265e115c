"""Stands in for PyTorch where only its way of taking operands matters: NumPy reads the DLPack capsule.

With cuda_driver.c on the loader's path it has a GPU, whose memory is the host's.
"""
import ctypes
import os
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np

_CPU = 1
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))


class Tensor(np.ndarray):
    new_empty = None

    def detach(self):
        return self


class _Exporter(SimpleNamespace):
    def __dlpack__(self, **_):
        return self.capsule


def from_dlpack(capsule):
    device = ctypes.c_int.from_address(_pointer_of(capsule, b"dltensor") + ctypes.sizeof(ctypes.c_void_p))
    is_cuda, device.value = device.value != _CPU, _CPU
    array = np.from_dlpack(_Exporter(capsule=capsule))
    writable = {**array.__array_interface__, "data": (array.ctypes.data, False)}
    tensor = np.asarray(SimpleNamespace(__array_interface__=writable, owner=array)).view(Tensor)
    tensor.is_cuda = is_cuda
    return tensor


empty = empty_like = empty_strided = None
overrides = SimpleNamespace(TorchFunctionMode=nullcontext)
cuda = SimpleNamespace(is_available=lambda: True, device_count=lambda: 1, set_device=lambda index: None,
                       get_device_name=lambda index: "a stand-in")
version = SimpleNamespace(cuda="0" if "stand_in_cuda" in os.environ.get("LD_LIBRARY_PATH", "") else None)
__version__ = "0.0"
