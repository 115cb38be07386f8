"""Arrays in voxhood's own memory."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

HOST = -1
"""The number of the CPU among the devices."""

DLPACK_CPU = 1
DLPACK_CUDA = 2


def device_name(device: int) -> str:
    return "cpu" if device == HOST else f"cuda:{device}"


class DeviceArray:
    """A contiguous result that belongs to no array library.

    Any library takes it without a copy, through DLPack or ``__cuda_array_interface__``. Its values are complete, so
    it needs no stream.
    """

    def __init__(self, block: _core.Block, shape: tuple[int, ...], dtype: str, device: int) -> None:
        self._block = block
        self._device = device
        self.shape = shape
        self.dtype = np.dtype(dtype)

    @classmethod
    def _empty(cls, shape: tuple[int, ...], dtype: str, device: int) -> "DeviceArray":
        return cls(_core.Block.allocate(device, math.prod(shape) * np.dtype(dtype).itemsize), shape, dtype, device)

    @property
    def device(self) -> str:
        """``"cpu"``, or such as ``"cuda:0"``."""
        return device_name(self._device)

    def numpy(self) -> NDArray[Any]:
        """A view if the array is on the CPU, and otherwise a copy on the host."""
        if self._device == HOST:
            return np.asarray(self)
        copy = np.empty(self.shape, self.dtype)
        _core.copy(self._device, 0, copy.ctypes.data, self._block.address, copy.nbytes)
        return copy

    def _interface(self, is_offered: bool) -> dict[str, Any]:
        if not is_offered:
            raise AttributeError(f"the array is on {self.device}")
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": (self._block.address, False)}

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self._interface(self._device == HOST)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self._interface(self._device != HOST)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self._device == HOST else (DLPACK_CUDA, self._device)

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        exported: Any = _core.to_dlpack(self._block, self._device, _core.Scalar[self.dtype.name], self.shape)
        return exported.__dlpack__(**options)

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"
