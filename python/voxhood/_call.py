"""One call into the compiled library, and the arrays that go in and out."""

import math
from collections.abc import Iterable, Sequence

from . import _core
from ._device_array import HOST, DeviceArray, device_name
from ._libraries import Array, Library, default_library, library_of, read_literal


class Call:
    """Runs on a library's current stream, and gives its results as that library's arrays."""

    __slots__ = ("_must_wait", "_results", "_scratch", "device", "library", "stream")

    def __init__(self, library: Library, device: int) -> None:
        self.library = library
        self.device = device
        self.stream = 0 if device == HOST else library.stream(device)
        self._results: list[Array] = []
        self._scratch: list[object] = []
        self._must_wait = not library.orders_memory

    @classmethod
    def beside(cls, arrays: Iterable[tuple[str, Array]]) -> "Call":
        """A call with the library and the device of the first named array, or on the CPU if all are literals."""
        for name, array in arrays:
            if library := library_of(array):
                return cls(library, _read_own(library, array, name).device)
        return cls(default_library(HOST), HOST)

    def read(self, value: Array, name: str) -> _core.Input:
        """Raises an error that names the argument if it is no array, or is on another device."""
        library = library_of(value)
        if library is self.library:
            array = _read_own(library, value, name)
        else:
            try:
                if library is None:
                    return read_literal(value, name)
                array = library.read_for(value, name, self.stream)
            except _UNREADABLE as error:
                raise _refusal(name, value, error) from error
            # Its library does not know that this stream uses it.
            self._must_wait = True
        if array.device != self.device:
            raise ValueError(f"{name} is on {device_name(array.device)}, but must be on {device_name(self.device)}")
        self._scratch.append(array)
        return array

    def read_optional(self, value: Array | None, name: str) -> _core.Input | None:
        return None if value is None else self.read(value, name)

    def read_limit(self, max_distance: Array) -> _core.Input:
        if max_distance is math.inf:
            return _NO_LIMIT
        if isinstance(max_distance, (int, float)) and not max_distance >= 0:
            raise ValueError(f"max_distance is {max_distance}; it must be 0 or more")
        return self.read(max_distance, "max_distance")

    def read_rays(
        self, origins: Array, directions: Array, max_distance: Array
    ) -> tuple[_core.Input, _core.Input, _core.Input]:
        return self.read(origins, "origins"), self.read(directions, "directions"), self.read_limit(max_distance)

    def add_result(self, shape: Sequence[int], dtype: str) -> int:
        """The compiled library calls this and add_scratch. They return an address."""
        array, address = self.library.empty(tuple(shape), dtype, self.device)
        self._results.append(array)
        return address

    def add_scratch(self, size: int) -> int:
        array, address = self.library.empty((size,), "uint8", self.device)
        self._scratch.append(array)
        return address

    def finish(self) -> list[Array]:
        """Ends the call, and returns its results."""
        if self._must_wait and self.device != HOST:
            _core.wait_for(self.device, self.stream)
        if self.library.orders_memory:
            return self._results
        return [self.library.adopt(array) for array in self._results]

    def result(self) -> Array:
        """Ends a call that has one result."""
        return self.finish()[0]

    def share(self, block: _core.Block, shape: Sequence[int], dtype: str) -> Array:
        return self.library.adopt(DeviceArray(block, tuple(shape), dtype, self.device))


_NO_LIMIT = read_literal(math.inf, "max_distance")
_UNREADABLE = (AttributeError, BufferError, RuntimeError, TypeError, ValueError)


def _read_own(library: Library, array: Array, name: str) -> _core.Input:
    try:
        return library.read(array, name)
    except _UNREADABLE as error:
        raise _refusal(name, array, error) from error


def _refusal(name: str, value: object, error: Exception) -> TypeError:
    kind = type(value).__name__ + (f" of {value.dtype}" if hasattr(value, "dtype") else "")
    return TypeError(f"{name} cannot be read as an array, from this {kind}: {error}")
