"""What voxhood knows of each array library. It imports none that the caller has not asked for."""

import functools
import importlib
import sys
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._device_array import DLPACK_CUDA, HOST, DeviceArray, device_name

Array: TypeAlias = Any
"""An array of NumPy, PyTorch, CuPy or JAX, or any with DLPack or ``__cuda_array_interface__``."""

DLPACK_CUDA_MANAGED = 13
LEGACY_STREAM = 1
"""How both protocols name CUDA's default stream."""


@dataclass
class HostData:
    """A NumPy array that may be given to any device, as Python's own numbers and sequences may."""

    array: NDArray[Any]


class Library:
    """A library that is known only through the protocols. Its results are DeviceArrays."""

    name = "voxhood"

    orders_memory = False
    """Whether memory that it frees stays intact for the work on its stream. If not, each call has to wait."""

    is_mutable = True

    def serves(self, device: int) -> bool:
        return True

    def stream(self, device: int) -> int:
        return 0

    def read(self, array: Array, name: str) -> _core.Input:
        """Takes one of its own arrays, for work on its own stream."""
        return self.read_for(array, name, 0)

    def read_for(self, array: Array, name: str, stream: int) -> _core.Input:
        """Takes one of its arrays for work on any stream, which will wait for the array's values."""
        if not hasattr(array, "__dlpack__"):
            return read_cuda_interface(array.__cuda_array_interface__, name)
        is_on_gpu = array.__dlpack_device__()[0] in (DLPACK_CUDA, DLPACK_CUDA_MANAGED)
        capsule = array.__dlpack__(stream=stream or LEGACY_STREAM) if is_on_gpu else array.__dlpack__()
        return _core.Input.from_dlpack(capsule, name, False)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Array, int]:
        """An array to fill, and its address."""
        array = DeviceArray._empty(shape, dtype, device)
        return array, array._block.address

    def adopt(self, array: DeviceArray) -> Array:
        """One of its own arrays that shares the memory."""
        return array

    def __reduce__(self) -> tuple[Any, ...]:
        return library_named, (self.name,)


def read_cuda_interface(interface: dict[str, Any], name: str) -> _core.Input:
    dtype = np.dtype(interface["typestr"])
    if dtype.kind not in "iuf" or dtype.name not in _core.Scalar.__members__ or interface.get("mask") is not None:
        raise TypeError(f"it holds {dtype}, or has a mask")
    shape = interface["shape"]
    strides = interface.get("strides") or [
        dtype.itemsize * int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))
    ]
    array = _core.Input.from_address(interface["data"][0], name, _core.Scalar[dtype.name], shape, strides)
    if interface.get("stream") is not None:
        _core.wait_for(array.device, interface["stream"])
    return array


class NumPy(Library):
    name = "numpy"
    orders_memory = True

    def serves(self, device: int) -> bool:
        return device == HOST

    def read_for(self, array: Array, name: str, stream: int) -> _core.Input:
        return read_host_array(np.asarray(array), name, is_literal=False)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Array, int]:
        array = np.empty(shape, dtype)
        return array, array.ctypes.data

    def adopt(self, array: DeviceArray) -> Array:
        return array.numpy()


def read_host_array(array: NDArray[Any], name: str, is_literal: bool) -> _core.Input:
    if array.dtype.kind not in "iuf":
        raise TypeError("it does not hold numbers")
    # Arrays that are read from files may be packed, or big-endian.
    if not (array.dtype.isnative and array.flags.aligned):
        array = array.astype(array.dtype.newbyteorder("="))
    return _core.Input.from_dlpack(array, name, is_literal)


def read_literal(value: object, name: str) -> _core.Input:
    array = np.asarray(value.array if isinstance(value, HostData) else value, order="C")
    return read_host_array(array, name, is_literal=True)


class Torch(Library):
    name = "torch"
    orders_memory = True

    def __init__(self) -> None:
        self._torch = importlib.import_module("torch")
        self._models: dict[tuple[str, int], Array] = {}

    def stream(self, device: int) -> int:
        # What Triton calls too. current_stream() takes ten times as long.
        stream: int = self._torch._C._cuda_getCurrentRawStream(device)
        return stream

    def read(self, array: Array, name: str) -> _core.Input:
        plain = array.resolve_neg() if array.is_neg() else array
        return _core.Input.from_dlpack(self._torch.to_dlpack(plain), name, False)

    def read_for(self, array: Array, name: str, stream: int) -> _core.Input:
        return super().read_for(array.detach().resolve_neg(), name, stream)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Array, int]:
        # A tensor that has the type and the device spares torch.empty's parsing of them.
        model = self._models.get((dtype, device))
        if model is None:
            model = self._torch.empty(0, dtype=getattr(self._torch, dtype), device=device_name(device))
            self._models[dtype, device] = model
        array = model.new_empty(shape)
        return array, array.data_ptr()

    def adopt(self, array: DeviceArray) -> Array:
        return self._torch.from_dlpack(array)


class CuPy(Library):
    name = "cupy"
    orders_memory = True

    def __init__(self) -> None:
        self._cupy = importlib.import_module("cupy")

    def serves(self, device: int) -> bool:
        return device != HOST

    def stream(self, device: int) -> int:
        stream: int = self._cupy.cuda.get_current_stream(device).ptr
        return stream

    def read(self, array: Array, name: str) -> _core.Input:
        no_wait = -1
        return _core.Input.from_dlpack(array.__dlpack__(stream=no_wait), name, False)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Array, int]:
        if self._cupy.cuda.runtime.getDevice() != device:
            with self._cupy.cuda.Device(device):
                return self.empty(shape, dtype, device)
        array = self._cupy.ndarray(shape, dtype)
        return array, array.data.ptr

    def adopt(self, array: DeviceArray) -> Array:
        with self._cupy.cuda.Device(array._device):
            return self._cupy.from_dlpack(array)


class ArrayApi(Library):
    """JAX, or another library with a namespace of the array API standard."""

    is_mutable = False

    def __init__(self, name: str) -> None:
        self.name = name
        self._namespace = importlib.import_module(name)

    def adopt(self, array: DeviceArray) -> Array:
        adopted = self._namespace.from_dlpack(array)
        if array.dtype == np.int64 and adopted.dtype == self._namespace.int32:
            values = array.numpy()
            if not np.array_equal(values.astype(np.int32), values):
                raise OverflowError("a result needs int64, which JAX has only with jax_enable_x64")
        return adopted


@functools.cache
def library_named(name: str) -> Library:
    if name == "jax":
        return library_named("jax.numpy")
    known: dict[str, type[Library]] = {kind.name: kind for kind in (Library, NumPy, Torch, CuPy)}
    return known[name]() if name in known else ArrayApi(name)


def default_library(device: int) -> Library:
    return library_named(NumPy.name if device == HOST else Library.name)


_LIBRARY_OF_TYPE: dict[type, Library | None] = {}


def library_of(value: object) -> Library | None:
    """None for Python's own numbers and sequences, which belong to no library and no device."""
    try:
        return _LIBRARY_OF_TYPE[type(value)]
    except KeyError:
        return _LIBRARY_OF_TYPE.setdefault(type(value), _find_library(value))


def _find_library(value: Any) -> Library | None:
    if value is None or isinstance(value, (int, float, list, tuple, range, np.generic, HostData)):
        return None
    for module, array_type in (("numpy", "ndarray"), ("torch", "Tensor"), ("cupy", "ndarray")):
        if module in sys.modules and isinstance(value, getattr(sys.modules[module], array_type)):
            return library_named(module)
    if hasattr(value, "__array_namespace__"):
        return library_named(value.__array_namespace__().__name__)
    if hasattr(value, "__dlpack__") or hasattr(value, "__cuda_array_interface__"):
        return library_named(Library.name)
    return library_named(NumPy.name)
