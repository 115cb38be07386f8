"""Sparse voxel grids."""

import itertools
import math
from collections.abc import Iterable
from typing import Literal, TypeAlias

from . import _checks, _core
from ._call import Call
from ._layers import Layers
from ._libraries import Array
from ._results import VoxelHits
from ._scene import Mesh, Scene, Triangles
from ._shapes import Shape, members_of, read_shapes
from ._table import Space, Table, chosen_crop, chosen_space, given_space, read_locations

Mode: TypeAlias = Literal["conservative", "thin", "solid", "filled"]

CHANNELS = ("instance_ids", "triangle_ids", "normals", "colors")


class Grid(Table[_core.Grid]):
    """A sparse set of voxels, without a bounding box.

    This makes an empty grid, to build in every frame. voxhood.voxelize makes and builds one in a single call.

    Args:
        mode: Which voxels a mesh sets. ``"conservative"`` takes all that a triangle meets, and ``"thin"`` a shell that
            no path through faces crosses. ``"solid"`` takes those whose centre is inside, after it has repaired the
            mesh, and ``"filled"`` adds the conservative ones to that.
        channels: What builds record for each voxel: ``"instance_ids"``, ``"triangle_ids"``, ``"normals"`` or
            ``"colors"``.
        device: ``"cpu"``, ``"cuda"``, or such as ``"cuda:1"``.
        library: As in Grid.to. Each build replaces it with that of its arrays.
    """

    def __init__(
        self,
        voxel_size: float,
        *,
        origin: Array | None = None,
        mode: Mode = "conservative",
        channels: Iterable[str] = (),
        device: object = "cpu",
        library: str | None = None,
    ) -> None:
        call = Call(*_checks.place(device, library))
        self._live_in(call)
        self._core = new_grid(call, given_space(voxel_size, origin), mode, channels)

    @classmethod
    def from_voxels(
        cls, voxels: Array, *, voxel_size: float = 1, origin: Array | None = None, channels: Iterable[str] = ()
    ) -> "Grid":
        """Makes a grid from integer coordinates of the shape (..., 3), which may repeat."""
        call = Call.beside([("voxels", voxels)])
        grid = cls._around(call, new_grid(call, given_space(voxel_size, origin), "conservative", channels))
        grid.build_points(voxels=voxels)
        grid._core.free_scratch(call)
        return grid

    @property
    def mode(self) -> str:
        """Which voxels a mesh sets."""
        return self._core.mode(self._call()).name

    @property
    def layers(self) -> Layers:
        """The channels, and the layers of your own."""
        return Layers(self)

    def build(
        self,
        vertices: Array | Scene,
        faces: Array | None = None,
        *,
        transform: Array | None = None,
        colors: Array | None = None,
        wait: bool = True,
    ) -> None:
        """Replaces the voxels with those of a mesh or a Scene, which are given as to voxhood.voxelize.

        Args:
            wait: Whether to wait for the GPU, grow until the voxels fit, and raise Error for a faulty triangle.
                Without it, and while a graph is being captured, Grid.check tells how the build ended.
        """
        self._require_colors(colors)
        triangles = Triangles(vertices, faces, transform, colors)
        call = triangles.call_on(self)
        self._core.build(call, triangles.read(call), bool(wait))
        self._live_in(call)
        call.finish()

    def build_points(self, points: Array | None = None, *, voxels: Array | None = None, wait: bool = True) -> None:
        """Replaces the voxels with those that hold world points, or with these voxels."""
        call = self._call(points, voxels)
        self._core.build_at(call, read_locations(call, points, voxels), bool(wait))
        self._live_in(call)
        call.finish()

    def __len__(self) -> int:
        """The number of voxels."""
        return self._core.count(self._call())

    def voxels(self) -> Array:
        """Returns the coordinates of all voxels, as int32 of the shape (n, 3).

        Their order is that of the hash table. It is the same on every run and device.
        """
        call = self._call()
        self._core.voxels(call)
        return call.result()

    def neighbors(self, connectivity: int = 6) -> Array:
        """Returns the rows of each voxel's 6 or 26 neighbours in Grid.voxels, or -1 for one that is not set.

        Column k is for ``neighbor_offsets(connectivity)[k]``.
        """
        call = self._call()
        self._core.neighbors(call, _checks.adjacency(connectivity))
        return call.result()

    def index(self, points: Array | None = None, *, voxels: Array | None = None) -> Array:
        """Returns the row in Grid.voxels of each world point or voxel, or -1 if it is not set."""
        call = self._call(points, voxels)
        self._core.rows_at(call, read_locations(call, points, voxels))
        return call.result()

    def dense(self, start: Array | None = None, shape: Array | None = None, *, layer: str | None = None) -> Array:
        """Returns a box of voxels as an array whose element [i, j, k] is the voxel ``start + (i, j, k)``.

        Args:
            start: By default, that of Grid.bounds.
            shape: One number or three. By default, the box ends where the voxels do.
            layer: Gives this layer's values, in place of whether each voxel is set.
        """
        call = self._call()
        name = None if layer is None else _checks.text(layer, "layer")
        self._core.crop(call, chosen_crop(start, shape, self.bounds), name)
        return call.result()

    def contains(self, points: Array | None = None, *, voxels: Array | None = None) -> Array:
        """Returns whether each world point lies in a voxel, or whether each voxel is set. Both are (..., 3)."""
        call = self._call(points, voxels)
        self._core.look_up(call, read_locations(call, points, voxels), None)
        return call.result()

    def cast_rays(self, origins: Array, directions: Array, *, max_distance: Array = math.inf) -> VoxelHits:
        """Returns the first voxel on each ray. Distances are in world units, whatever a direction's length."""
        call = self._call(origins, directions, max_distance)
        self._core.cast_rays(call, *call.read_rays(origins, directions, max_distance))
        return VoxelHits(*call.finish())

    def rays_hit(self, origins: Array, directions: Array, *, max_distance: Array = math.inf) -> Array:
        """Returns whether each ray meets a voxel."""
        call = self._call(origins, directions, max_distance)
        self._core.rays_hit(call, *call.read_rays(origins, directions, max_distance))
        return call.result()

    def closest_points(self, points: Array, *, max_distance: Array = math.inf) -> VoxelHits:
        """Returns the nearest point on any voxel. A limit on the distance makes it faster."""
        call = self._call(points, max_distance)
        self._core.closest_points(call, call.read(points, "points"), call.read_limit(max_distance))
        return VoxelHits(*call.finish())

    def count_overlaps(self, shapes: Shape) -> Array:
        """Returns how many voxels each shape meets."""
        call = self._call(*members_of(shapes))
        self._core.count_overlaps(call, read_shapes(call, shapes))
        return call.result()

    def overlaps_grid(self, other: "Grid", poses: Array) -> Array:
        """Returns whether another grid overlaps this one, for each pose, given as to Scene.move.

        A pose must be rigid: one that scales or shears gives False.
        """
        call = self._call(poses)
        self._core.overlaps_grid(call, self._partner(other, Grid, "other")._core, call.read(poses, "poses"))
        return call.result()

    def sweep(self, shapes: Shape, motions: Array) -> VoxelHits:
        """Moves each shape along its motion, and returns the first voxel that it touches."""
        return VoxelHits(*self._sweep(shapes, motions))

    def add(
        self, brush: "Shape | Grid | Mesh | None" = None, *, points: Array | None = None, voxels: Array | None = None
    ) -> None:
        """Sets more voxels, in place.

        Args:
            brush: A shape, which covers the voxels whose centre it holds, and whose arrays may stand for many; a grid
                in the same space; or a tuple ``(vertices, faces)``.
            points: World points, in place of a brush.
            voxels: Integer coordinates, in place of a brush.
        """
        self._edit(brush, points, voxels, adds=True)

    def carve(
        self, brush: "Shape | Grid | Mesh | None" = None, *, points: Array | None = None, voxels: Array | None = None
    ) -> None:
        """Clears the voxels that Grid.add would set."""
        self._edit(brush, points, voxels, adds=False)

    def _edit(self, brush: object, points: Array | None, voxels: Array | None, adds: bool) -> None:
        if sum(argument is not None for argument in (brush, points, voxels)) != 1:
            raise TypeError("give one of brush, points and voxels")
        if brush is None:
            call = self._call(points, voxels)
            self._core.edit(call, read_locations(call, points, voxels), adds)
        elif isinstance(brush, Shape):
            call = self._call(*members_of(brush))
            self._core.edit(call, read_shapes(call, brush), adds)
        elif isinstance(brush, tuple) and len(brush) == 2:
            call = self._call(*brush)
            self._core.edit(call, Triangles(*brush).read_mesh(call), adds)
        elif isinstance(brush, Grid):
            self._core.edit(self._call(), self._operand(brush, Grid, "brush")._core, adds)
        else:
            raise TypeError(f"brush must be a shape, a Grid or a tuple (vertices, faces), not {type(brush).__name__}")

    def union(self, other: "Shape | Grid") -> "Grid":
        """Returns a grid of the voxels of either, as ``|`` does. Two grids must have the same voxel size and origin."""
        if isinstance(other, Shape):
            return self.to(self.device).__ior__(other)
        call = self._call()
        return Grid._around(call, self._core.union(call, self._operand(other, Grid)._core))

    def intersection(self, other: "Grid") -> "Grid":
        """Returns a grid of the voxels of both, as ``&`` does."""
        call = self._call()
        return Grid._around(call, self._core.intersection(call, self._operand(other, Grid)._core))

    def difference(self, other: "Shape | Grid") -> "Grid":
        """Returns a grid of the voxels that the other lacks, as ``-`` does."""
        if isinstance(other, Shape):
            return self.to(self.device).__isub__(other)
        call = self._call()
        return Grid._around(call, self._core.difference(call, self._operand(other, Grid)._core))

    def __or__(self, other: "Shape | Grid") -> "Grid":
        return self.union(other)

    def __and__(self, other: "Grid") -> "Grid":
        return self.intersection(other)

    def __sub__(self, other: "Shape | Grid") -> "Grid":
        return self.difference(other)

    def __ior__(self, other: "Shape | Grid") -> "Grid":
        self.add(other)
        return self

    def __isub__(self, other: "Shape | Grid") -> "Grid":
        self.carve(other)
        return self

    def dilate(self, connectivity: int = 6) -> "Grid":
        """Returns a grid that also has each voxel's 6 or 26 neighbours."""
        call = self._call()
        return Grid._around(call, self._core.dilate(call, _checks.adjacency(connectivity)))

    def erode(self, connectivity: int = 6) -> "Grid":
        """Returns a grid of the voxels whose 6 or 26 neighbours are all set."""
        call = self._call()
        return Grid._around(call, self._core.erode(call, _checks.adjacency(connectivity)))

    def coarsen(self, *, average: bool = False) -> "Grid":
        """Returns a grid of twice the voxel size, in which a voxel is set if any of its eight was.

        Args:
            average: Whether layers, colours and normals take the mean of the eight, and not the first. The result then
                also has the layer ``"coverage"``.
        """
        call = self._call()
        return Grid._around(call, self._core.coarsen(call, bool(average)))

    def __repr__(self) -> str:
        return f"Grid(voxel_size={self.voxel_size}, origin={self.origin}, mode={self.mode!r}, device={self.device!r})"


def new_grid(
    call: Call, space: Space, mode: Mode, channels: Iterable[str], has_colors: bool = False, takes_layers: bool = True
) -> _core.Grid:
    names = _checks.channel_names(channels, CHANNELS, has_colors)
    return _core.Grid.make(call, space, _checks.choice(mode, "mode", _core.Mode), names, takes_layers)


def voxelize(
    vertices: Array | Scene,
    faces: Array | None = None,
    *,
    voxel_size: float | None = None,
    resolution: int | None = None,
    origin: Array | None = None,
    mode: Mode = "conservative",
    transform: Array | None = None,
    colors: Array | None = None,
    channels: Iterable[str] = (),
) -> Grid:
    """Makes a grid from a mesh, on the device of its arrays.

    Args:
        vertices: (n, 3), or a Scene in place of the mesh.
        faces: (m, 3), rows of the vertices.
        voxel_size: The side of a voxel, in world units.
        resolution: In place of a voxel size: how many voxels span the longest side of the vertices' box. The origin is
            then that box's lowest corner.
        origin: Where voxel (0, 0, 0) starts; by default at the world's origin.
        mode: ``"conservative"``, ``"thin"``, ``"solid"`` or ``"filled"``; see Grid.
        transform: A (4, 4) or (3, 4) matrix that takes the vertices, as column vectors, to world space.
        colors: (n, 3) or (n, 4), integers from 0 to 255. They fill the channel ``"colors"``, which is RGBA.
        channels: What else to record for each voxel; see Grid.

    Raises:
        Error: If a triangle has a faulty index or vertex, or the mesh is too large for this voxel size.
    """
    triangles = Triangles(vertices, faces, transform, colors)
    call = triangles.first_call()
    source = triangles.read(call)
    space = chosen_space(voxel_size, resolution, origin, lambda count: _core.Table.fit(call, source, count))
    core = new_grid(call, space, mode, channels, triangles.have_colors())
    core.build(call, source, True)
    core.free_scratch(call)
    return Grid._around(call, core)


def voxelize_points(
    points: Array,
    *,
    voxel_size: float | None = None,
    resolution: int | None = None,
    origin: Array | None = None,
    channels: Iterable[str] = (),
) -> Grid:
    """Makes a grid of the voxels that hold points of the shape (..., 3). The arguments are those of voxelize."""
    call = Call.beside([("points", points)])
    array = call.read(points, "points")
    space = chosen_space(voxel_size, resolution, origin, lambda count: _core.Table.fit_points(call, array, count))
    core = new_grid(call, space, "conservative", channels)
    core.build_at(call, _core.Locations(array, False), True)
    core.free_scratch(call)
    return Grid._around(call, core)


def neighbor_offsets(connectivity: int = 6) -> list[tuple[int, ...]]:
    """Returns the offsets of a voxel's 6 or 26 neighbours in lexicographic order, as Grid.neighbors has them."""
    most = 1 if _checks.adjacency(connectivity) == _core.Adjacency.faces else 3
    return [offset for offset in itertools.product((-1, 0, 1), repeat=3) if 0 < sum(map(abs, offset)) <= most]
