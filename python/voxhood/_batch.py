"""Many meshes in one build."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._call import Call
from ._grid import Mode, new_grid
from ._libraries import Array
from ._object import Copyable
from ._scene import Mesh, call_for_meshes, checked_meshes, read_meshes
from ._table import chosen_crop, chosen_sizing


class GridBatch(Copyable):
    """The voxels of many meshes, kept apart. voxhood.voxelize_batch makes one.

    Each mesh has exactly the voxels that voxhood.voxelize would give it, in its own coordinates.
    """

    _grid: _core.Grid
    _layout: _core.BatchLayout
    _placements: list[Any]

    def __init__(self) -> None:
        raise TypeError("voxhood.voxelize_batch makes a GridBatch")

    def _take(self, call: Call, grid: _core.Grid, layout: _core.BatchLayout) -> None:
        self._live_in(call)
        self._grid, self._layout = grid, layout
        self._placements, self._side = layout.describe(call)

    def __len__(self) -> int:
        """The number of meshes."""
        return len(self._placements)

    @property
    def voxel_sizes(self) -> NDArray[np.float64]:
        """Each mesh's voxel size, as a NumPy array."""
        return np.array([voxel_size for (voxel_size, _), _ in self._placements], float)

    @property
    def origins(self) -> NDArray[np.float64]:
        """Each mesh's origin, as a NumPy array of the shape (b, 3)."""
        return np.array([origin for (_, origin), _ in self._placements], float).reshape(-1, 3)

    def voxels(self) -> Array:
        """Returns a row (mesh, i, j, k) for each voxel, ordered by mesh, as sparse convolutions take them."""
        call = self._call()
        self._layout.voxels(call, self._grid)
        return call.result()

    def offsets(self) -> Array:
        """Returns where each mesh's rows start in GridBatch.voxels, and then their total."""
        call = self._call()
        self._layout.offsets(call, self._grid)
        return call.result()

    def neighbors(self, connectivity: int = 6) -> Array:
        """Returns rows of GridBatch.voxels, as Grid.neighbors does. No neighbour belongs to another mesh."""
        call = self._call()
        self._layout.neighbors(call, self._grid, _checks.adjacency(connectivity))
        return call.result()

    def channel(self, name: str) -> Array:
        """Returns a channel's value for each row of GridBatch.voxels."""
        call = self._call()
        self._layout.channel(call, self._grid, _checks.text(name, "name"))
        return call.result()

    def contains(self, points: Array) -> Array:
        """Returns whether points of the shape (b, ..., 3) lie in a voxel. ``points[m]`` are for mesh m."""
        call = self._call(points)
        self._layout.contains(call, self._grid, call.read(points, "points"))
        return call.result()

    def dense(self, start: Array, shape: Array, *, layer: str | None = None) -> Array:
        """Returns the same box of each mesh's voxels, of the shape (b, x, y, z). See Grid.dense.

        With a resolution, ``dense(0, resolution)`` holds all voxels.
        """
        if start is None or shape is None:
            raise TypeError("a batch needs both start and shape")
        call = self._call()
        name = None if layer is None else _checks.text(layer, "layer")
        self._layout.crop(call, self._grid, chosen_crop(start, shape, lambda: ((), ())), name)
        return call.result()

    def _state(self) -> tuple[bytes, list[Any], int]:
        return _core.to_bytes(self._grid, self._call()), self._placements, self._side

    def _restore(self, call: Call, state: tuple[bytes, list[Any], int]) -> None:
        file, placements, side = state
        grid: Any = _core.from_bytes(call, file)
        self._take(call, grid, _core.BatchLayout.make(call, placements, side))

    def __repr__(self) -> str:
        return f"GridBatch({len(self)} meshes, device={self.device!r})"


def voxelize_batch(
    meshes: Iterable[Mesh],
    *,
    voxel_size: float | None = None,
    resolution: int | None = None,
    origin: Array | None = None,
    mode: Mode = "conservative",
    channels: Iterable[str] = (),
) -> GridBatch:
    """Voxelises many meshes in one build, and keeps them apart however they overlap.

    Args:
        meshes: A tuple ``(vertices, faces)`` or ``(vertices, faces, colors)`` for each mesh.
        resolution: Each mesh is fitted to it by itself. voxhood.voxelize explains the other arguments.

    Raises:
        Error: If a mesh is faulty. The message calls it an instance.
    """
    listed = checked_meshes(meshes)
    sizing = chosen_sizing(voxel_size, resolution, origin)
    call = call_for_meshes(listed)
    grid = new_grid(
        call, (1.0, (0.0, 0.0, 0.0)), mode, channels, any(len(mesh) == 3 for mesh in listed), takes_layers=False
    )
    batch = object.__new__(GridBatch)
    batch._take(call, grid, _core.BatchLayout.build(call, grid, read_meshes(call, listed), sizing))
    return batch
