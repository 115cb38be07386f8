"""What grids and distance fields have in common: a table of bricks in a space."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from . import _checks, _core
from ._call import Call
from ._device_array import HOST
from ._libraries import Array
from ._object import Copyable
from ._results import Contacts, Repairs
from ._shapes import Shape, members_of, read_shapes

Core = TypeVar("Core", _core.Grid, _core.Field)
Self = TypeVar("Self", bound="Table[Any]")
Space: TypeAlias = tuple[float, Sequence[float]]

MAX_CROP = 2**36


def chosen_space(
    voxel_size: float | None, resolution: int | None, origin: Array | None, fit: Callable[[int], Space]
) -> Space:
    sizing = chosen_sizing(voxel_size, resolution, origin)
    return fit(sizing) if isinstance(sizing, int) else sizing


def chosen_sizing(voxel_size: float | None, resolution: int | None, origin: Array | None) -> Space | int:
    if (voxel_size is None) == (resolution is None):
        raise TypeError("give either voxel_size or resolution")
    if resolution is None:
        return given_space(voxel_size, origin)
    if origin is not None:
        raise TypeError("origin must be left out with resolution, which puts it at the lowest corner of the input")
    return _checks.whole(resolution, "resolution", 1, _checks.COORDINATE_LIMIT)


def given_space(voxel_size: float | None, origin: Array | None) -> Space:
    size = _checks.real(voxel_size, "voxel_size")
    if not 0 < size < math.inf:
        raise ValueError(f"voxel_size is {size}; it must be positive and finite")
    return size, (0.0, 0.0, 0.0) if origin is None else _checks.vector(origin, "origin")


def chosen_crop(
    start: Array | None, shape: Array | None, bounds: Callable[[], tuple[Sequence[int], Sequence[int]]]
) -> _core.Crop:
    """Calls `bounds` for the start and the shape of the contents, if it needs them."""
    limit = 2 * _checks.COORDINATE_LIMIT
    own_start, own_shape = bounds() if start is None or shape is None else ((), ())
    first = _checks.coordinates(own_start if start is None else start, "start", -limit, limit)
    if shape is None:
        shape = [max(0, low + extent - begin) for low, extent, begin in zip(own_start, own_shape, first, strict=True)]
    extents = _checks.coordinates(shape, "shape", 0, limit)
    if math.prod(extents) > MAX_CROP:
        raise ValueError(f"shape is {tuple(extents)}; a dense crop may have up to {MAX_CROP} voxels")
    return _core.Crop(first, extents)


def read_locations(call: Call, points: Array | None, voxels: Array | None) -> _core.Locations:
    if voxels is None and points is not None:
        return _core.Locations(call.read(points, "points"), False)
    if points is None and voxels is not None:
        return _core.Locations(call.read(voxels, "voxels"), True)
    raise TypeError("give either points or voxels")


class Table(Copyable, Generic[Core]):
    _core: Core

    @classmethod
    def _around(cls: type[Self], call: Call, core: Any) -> Self:
        table = object.__new__(cls)
        table._live_in(call)
        table._core = core
        return table

    @property
    def voxel_size(self) -> float:
        """The side of a voxel, in world units."""
        return self._core.space(self._call())[0]

    @property
    def origin(self) -> tuple[float, float, float]:
        """Voxel (i, j, k) is the half-open cube that starts at ``origin + voxel_size * (i, j, k)``."""
        x, y, z = self._core.space(self._call())[1]
        return x, y, z

    @property
    def capacity(self) -> int:
        """How many bricks of 4 x 4 x 4 voxels it can hold before it has to grow."""
        return self._core.capacity(self._call())

    def reserve(self, capacity: int) -> None:
        """Grows to at least this capacity, and keeps the contents. Capture graphs again after it has grown."""
        self._core.reserve(self._call(), _checks.whole(capacity, "capacity"))

    def check(self) -> None:
        """Waits for the last build, and raises Error if it overflowed or left out a faulty element.

        Only a build with ``wait=False``, or one in a graph, needs this.
        """
        self._core.check(self._call())

    def repairs(self) -> Repairs:
        """Returns what the last build repaired. The surface modes repair nothing."""
        return Repairs(*self._core.repairs(self._call()))

    def bounds(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Returns the start and the shape of the smallest box of voxels that holds them all, or all of a band."""
        start, shape = self._core.bounds(self._call())
        return tuple(start), tuple(shape)

    def gather(self, name: str, points: Array | None = None, *, voxels: Array | None = None) -> Array:
        """Returns a layer's or a channel's value at each world point or voxel, of the shape (..., 3).

        Where there is none, it is the layer's fill value: -1 for ids, and zero for normals and colours.
        """
        call = self._call(points, voxels)
        self._core.look_up(call, read_locations(call, points, voxels), _checks.text(name, "name"))
        return call.result()

    def contacts(self, shapes: Shape, *, margin: float = 0, max_contacts: int = 4) -> Contacts:
        """Returns each shape's deepest contacts whose separation is at most the margin, up to 32 of them."""
        call = self._call(*members_of(shapes))
        most = _checks.whole(max_contacts, "max_contacts", 1, _checks.MAX_CONTACTS)
        self._core.contacts(call, read_shapes(call, shapes), _checks.real(margin, "margin"), most)
        return Contacts(*call.finish())

    def overlaps(self, shapes: Shape) -> Array:
        """Returns whether each shape meets a voxel, or for a field touches or lies inside its surface."""
        call = self._call(*members_of(shapes))
        self._core.overlaps(call, read_shapes(call, shapes))
        return call.result()

    def _require_colors(self, colors: Array | None) -> None:
        if colors is not None and "colors" not in self._core.layer_names(self._call()):
            raise ValueError("colors would be lost, since it was not made with channels=['colors']")

    def _operand(self, other: object, kind: type[Self], name: str = "other") -> Self:
        """Checks another table that must have the same voxels."""
        table = self._partner(other, kind, name)
        if (table.voxel_size, table.origin) != (self.voxel_size, self.origin):
            raise ValueError(
                f"{name} has the voxel size {table.voxel_size} and the origin {table.origin}, but must have "
                f"{self.voxel_size} and {self.origin}; give both the same voxel_size= and origin=, not resolution="
            )
        return table

    def _sweep(self, shapes: Shape, motions: Array) -> list[Array]:
        call = self._call(*members_of(shapes), motions)
        self._core.sweep(call, read_shapes(call, shapes), call.read(motions, "motions"))
        return call.finish()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a ``.vxh`` file, which voxhood.load reads. If it fails, an earlier file there stays as it was."""
        if Path(path).suffix.lower() != ".vxh":
            raise ValueError(f"path is {os.fspath(path)!r}; it must end in .vxh")
        self.bounds()  # This raises Error after an overflow, so what fails below is the file.
        try:
            _core.save(self._core, self._call(), os.fsencode(path))
        except _core.Error as error:
            raise OSError(str(error)) from None

    def _state(self) -> bytes:
        return _core.to_bytes(self._core, self._call())

    def _restore(self, call: Call, state: bytes) -> None:
        core: Any = _core.from_bytes(call, state)
        self._core = core

    def _copy_from(self: Self, call: Call, original: Self) -> None:
        if original._device != HOST:
            _core.wait_for(original._device, original._call().stream)
        self._core = original._core.copy(call)
