"""A grid's layers and channels as arrays."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from . import _checks, _core
from ._libraries import Array
from ._table import read_locations

if TYPE_CHECKING:
    from ._grid import Grid


class Layers(Mapping[str, Array]):
    """A grid's channels and layers by name.

    ``layers[name]`` is a view whose row i belongs to ``grid.voxels()[i]``, so writing to it changes the grid. JAX gets
    a copy; assign to ``layers[name]`` instead. The voxels deep in a solid come last in ``voxels()``, and have no row.

    Take a new view after a build, an edit or reserve. An old one keeps its memory, but its values are then
    unspecified, and writing to it may or may not change the grid.
    """

    def __init__(self, grid: "Grid") -> None:
        self._grid = grid

    def add(self, name: str, dtype: object = "float32", *, fill: ArrayLike = 0, keep: bool = False) -> None:
        """Adds a layer, with a value for each voxel.

        Args:
            dtype: An integer type, float32 or float64.
            fill: What each voxel starts with. A sequence makes a layer of vectors of its length.
            keep: Whether the voxels that a build sets again keep their values.
        """
        scalar = _checks.dtype_name(dtype)
        if scalar == "bool" or scalar not in _core.Scalar.__members__:
            raise TypeError(f"dtype is {scalar}; it must be an integer type, float32 or float64")
        element = _checks.numbers_as(fill, scalar, "fill")
        if element.ndim > 1 or element.size == 0:
            raise ValueError(f"fill must be a number or a sequence of numbers, not of the shape {element.shape}")
        self._grid._core.add_layer(
            self._grid._call(), _checks.text(name, "name"), _core.Scalar[scalar], list(element.tobytes()), bool(keep)
        )

    def scatter(
        self,
        name: str,
        values: Array,
        points: Array | None = None,
        *,
        voxels: Array | None = None,
        reduce: str = "first",
    ) -> Array:
        """Writes a value at each world point or voxel. It sets no voxel.

        Args:
            reduce: How several values for one voxel combine: ``"first"``, ``"mean"``, ``"min"``, ``"max"`` or
                ``"sum"``. The outcome replaces the voxel's old value.

        Returns:
            How many values were left out because their voxel has no row, as an array without axes.
        """
        call = self._grid._call(values, points, voxels)
        reduction = _checks.choice(reduce, "reduce", _core.Reduction)
        locations = read_locations(call, points, voxels)
        self._grid._core.scatter(call, _checks.text(name, "name"), locations, call.read(values, "values"), reduction)
        return call.result()

    def __getitem__(self, name: str) -> Array:
        call = self._grid._call()
        return call.share(*self._grid._core.share_layer(call, _checks.text(name, "name"), not call.library.is_mutable))

    def __setitem__(self, name: str, values: Array) -> None:
        call = self._grid._call(values)
        self._grid._core.replace_layer(call, _checks.text(name, "name"), call.read(values, "values"))

    def __delitem__(self, name: str) -> None:
        self._grid._core.remove_layer(self._grid._call(), _checks.text(name, "name"))

    def __contains__(self, name: object) -> bool:
        return name in self._names()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return f"Layers({self._names()})"

    def _names(self) -> list[str]:
        return self._grid._core.layer_names(self._grid._call())
