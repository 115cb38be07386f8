"""The hash table as a general map."""

from typing import Any

from . import _checks, _core
from ._call import Call
from ._libraries import Array, HostData, read_literal
from ._object import Copyable, on_host

Types = tuple[bool, str, str]
"""Whether the keys are voxels, the values' dtype, and the reduction."""


class Map(Copyable):
    """A hash map from integers or voxels to numbers, which works in batches on the device of its arrays.

    Args:
        keys: (n,) for integers of up to 64 bits, or (n, 3) for voxels of int32 coordinates. Later calls take any
            shape (...) or (..., 3).
        values: (n,), or one number for all. Their type, int32, int64, float32 or float64, becomes the map's.
        reduce: How the values of a repeated key combine: ``"replace"``, ``"sum"``, ``"min"`` or ``"max"``.
    """

    def __init__(self, keys: Array, values: Array, *, reduce: str = "replace") -> None:
        call = Call.beside([("keys", keys), ("values", values)])
        shape = tuple(call.read(keys, "keys").shape)
        if not shape or shape[1:] not in ((), (3,)):
            raise ValueError(f"keys must have the shape (n,) or (n, 3), not {shape}")
        reduction = _checks.choice(reduce, "reduce", _core.MapReduction)
        self._make(call, (len(shape) == 2, call.read(values, "values").scalar.name, reduction.name))
        self.build(keys, values)

    def _make(self, call: Call, types: Types) -> None:
        self._live_in(call)
        self._types = has_voxel_keys, dtype, reduction = types
        self._core = _core.Map.make(call, has_voxel_keys, _core.Scalar[dtype], _core.MapReduction[reduction])

    @property
    def capacity(self) -> int:
        """How many keys it can hold before it has to grow."""
        return self._core.capacity(self._call())

    def reserve(self, capacity: int) -> None:
        """Grows to at least this capacity. Capture graphs again after it has grown."""
        self._core.reserve(self._call(), _checks.whole(capacity, "capacity"))

    def check(self) -> None:
        """Waits, and raises Error if a build or an insert that did not wait has had no space for some pairs."""
        if rejected := self._core.status(self._call())[1]:
            raise _core.Error(f"{rejected} pairs did not fit into the capacity of {self.capacity}, and were left out")

    def __len__(self) -> int:
        """The number of keys."""
        return self._core.status(self._call())[0]

    def build(self, keys: Array, values: Array, *, wait: bool = True) -> None:
        """Replaces all pairs. The values of a repeated key combine in their order. See Grid.build for ``wait``."""
        call = self._call(keys, values)
        self._core.build(call, call.read(keys, "keys"), call.read(values, "values"), bool(wait))
        self._live_in(call)
        call.finish()

    def insert(self, keys: Array, values: Array, *, wait: bool = True) -> None:
        """Adds pairs. The values of a key that repeats within the batch combine in any order."""
        call = self._call(keys, values)
        self._core.insert(call, call.read(keys, "keys"), call.read(values, "values"), bool(wait))
        call.finish()

    def erase(self, keys: Array) -> None:
        """Removes keys, and ignores those that are absent."""
        call = self._call(keys)
        self._core.erase(call, call.read(keys, "keys"))
        call.finish()

    def find(self, keys: Array, *, default: float = -1) -> Array:
        """Returns each key's value, or the default for a key that is absent."""
        missing = _checks.numbers_as(default, self._types[1], "default")
        if missing.ndim > 0:
            raise ValueError(f"default must be one number, not of the shape {missing.shape}")
        call = self._call(keys)
        self._core.find(call, call.read(keys, "keys"), read_literal(missing, "default"))
        return call.result()

    def contains(self, keys: Array) -> Array:
        """Returns whether each key is there."""
        call = self._call(keys)
        self._core.contains(call, call.read(keys, "keys"))
        return call.result()

    def items(self) -> tuple[Array, Array]:
        """Returns all keys and their values, in no particular order."""
        call = self._call()
        self._core.entries(call)
        keys, values = call.finish()
        return keys, values

    def _state(self) -> tuple[Types, list[Any]]:
        call = self._call_for_host()
        self._core.entries(call)
        return self._types, on_host(call)

    def _restore(self, call: Call, state: tuple[Types, list[Any]]) -> None:
        types, (keys, values) = state
        self._make(call, types)
        self.build(HostData(keys), HostData(values))

    def __repr__(self) -> str:
        return f"Map(dtype={self._types[1]}, reduce={self._types[2]!r}, device={self.device!r})"
