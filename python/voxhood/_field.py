"""Signed distance fields."""

import math
from collections.abc import Callable, Iterable

from . import _checks, _core
from ._call import Call
from ._grid import Grid
from ._libraries import Array
from ._results import DeepestContacts, FieldHits
from ._scene import Scene, Triangles
from ._shapes import Shape, members_of, read_shapes
from ._table import Space, Table, chosen_crop, chosen_space, given_space

CHANNELS = ("instance_ids", "triangle_ids", "colors")

FLOAT_RANGE = 2**13
"""Up to this many voxels from zero, a float32 is finer than 1/1000 of a voxel."""


class DistanceField(Table[_core.Field]):
    """Signed distances at the voxel centres near a surface: negative inside, and positive outside.

    This makes an empty field, to build in every frame. voxhood.distance_field makes and builds one in a single call.

    Args:
        band: How far distances are stored on each side of the surface, from 2 to 32 voxels.
        encloses: False for cloth or a terrain, whose triangles are then sheets.
        sheet_thickness: In voxels. Zero gives plain unsigned distances.
        channels: What to record of each voxel's nearest triangle: ``"instance_ids"``, ``"triangle_ids"`` or
            ``"colors"``.
        device: As in Grid, as is ``library``.
    """

    def __init__(
        self,
        voxel_size: float,
        *,
        origin: Array | None = None,
        band: float = 3,
        encloses: bool = True,
        sheet_thickness: float = 2,
        channels: Iterable[str] = (),
        device: object = "cpu",
        library: str | None = None,
    ) -> None:
        call = Call(*_checks.place(device, library))
        self._live_in(call)
        names = _checks.channel_names(channels, CHANNELS)
        self._core = _new_field(call, given_space(voxel_size, origin), band, encloses, sheet_thickness, names)

    @property
    def band(self) -> float:
        """How far distances are stored on each side of the surface, in voxels."""
        return self._core.band(self._call())

    def build(
        self,
        vertices: Array | Scene | Grid,
        faces: Array | None = None,
        *,
        transform: Array | None = None,
        colors: Array | None = None,
        wait: bool = True,
    ) -> None:
        """Replaces the distances with those of a mesh, a Scene, or a Grid in the same space. See Grid.build."""
        if isinstance(vertices, Grid):
            if faces is not None or transform is not None or colors is not None:
                raise TypeError("faces, transform and colors must be left out with a Grid")
            call = self._operand(vertices, Grid, "the grid")._call()
            self._core.build_from_grid(call, vertices._core, bool(wait))
        else:
            self._require_colors(colors)
            triangles = Triangles(vertices, faces, transform, colors)
            call = triangles.call_on(self)
            self._core.build(call, triangles.read(call), bool(wait))
        self._live_in(call)
        call.finish()

    def sample(self, points: Array) -> tuple[Array, Array]:
        """Returns the distance and its gradient at world points of the shape (..., 3), as float32.

        Both are interpolated between the eight voxel centres around a point. Where one of those lies beyond the band,
        the sign is still right, but the magnitude is only a lower bound and the gradient is unreliable. That cannot
        happen within ``band - 1.75`` voxels of the surface.
        """
        call = self._call(points)
        self._core.sample(call, call.read(points, "points"))
        distance, gradient = call.finish()
        return distance, gradient

    def closest_points(self, points: Array) -> FieldHits:
        """Returns the nearest point of the surface. A point beyond the band gets a miss."""
        call = self._call(points)
        self._core.closest_points(call, call.read(points, "points"))
        return FieldHits(*call.finish())

    def cast_rays(self, origins: Array, directions: Array, *, max_distance: Array = math.inf) -> FieldHits:
        """Returns where each ray first meets the surface. See Grid.cast_rays."""
        call = self._call(origins, directions, max_distance)
        self._core.cast_rays(call, *call.read_rays(origins, directions, max_distance))
        return FieldHits(*call.finish())

    def sweep(self, shapes: Shape, motions: Array) -> FieldHits:
        """Moves each shape along its motion, and returns where it first touches the surface."""
        return FieldHits(*self._sweep(shapes, motions))

    def deepest_contacts(self, shapes: Shape, *, margin: float = 0) -> DeepestContacts:
        """Returns each shape's deepest contact, which is faster than DistanceField.contacts."""
        call = self._call(*members_of(shapes))
        self._core.deepest_contacts(call, read_shapes(call, shapes), _checks.real(margin, "margin"))
        return DeepestContacts(*call.finish())

    def dense(self, start: Array | None = None, shape: Array | None = None) -> Array:
        """Returns the distances at a box of voxel centres, clamped to the band, as Grid.dense returns voxels.

        By default the box holds all of the band.
        """
        call = self._call()
        self._core.crop_distances(call, chosen_crop(start, shape, self.bounds))
        return call.result()

    def extract_mesh(self, offset: float = 0, *, dtype: object = None) -> tuple[Array, Array]:
        """Returns the vertices and the faces of the surface, which is closed, manifold and welded.

        Args:
            offset: The distance at which the surface lies, in world units. It must be inside the band.
            dtype: The vertices' type. By default it is float32, but float64 for a surface so far from the world's
                origin that float32 would merge vertices: over 8,192 voxels.
        """
        name = self._vertex_type() if dtype is None else _checks.dtype_name(dtype)
        if name not in ("float32", "float64"):
            raise TypeError(f"dtype is {name}; it must be float32 or float64")
        call = self._call()
        self._core.extract_mesh(call, _checks.real(offset, "offset"), name == "float64")
        vertices, faces = call.finish()
        return vertices, faces

    def _vertex_type(self) -> str:
        start, shape = self.bounds()
        lows = [corner / self.voxel_size + first for corner, first in zip(self.origin, start, strict=True)]
        farthest = max(max(-low, low + extent) for low, extent in zip(lows, shape, strict=True))
        return "float64" if farthest > FLOAT_RANGE else "float32"

    def union(self, other: "DistanceField | Shape", *, blend: float = 0) -> "DistanceField":
        """Returns the field of what is inside either, as ``|`` does.

        Args:
            other: One shape, or a field with the same voxel size and origin.
            blend: The radius of a fillet along the seam, in world units.
        """
        return self._combine(self._core.union, other, blend)

    def intersection(self, other: "DistanceField | Shape", *, blend: float = 0) -> "DistanceField":
        """Returns the field of what is inside both, as ``&`` does."""
        return self._combine(self._core.intersection, other, blend)

    def difference(self, other: "DistanceField | Shape", *, blend: float = 0) -> "DistanceField":
        """Returns the field of what is inside this one and outside the other, as ``-`` does."""
        return self._combine(self._core.difference, other, blend)

    __or__ = union
    __and__ = intersection
    __sub__ = difference

    def _combine(
        self, operation: Callable[[Call, _core.Field | _core.Shapes, float], _core.Field], other: object, blend: float
    ) -> "DistanceField":
        call = self._call()
        operand = read_shapes(call, other) if isinstance(other, Shape) else self._operand(other, DistanceField)._core
        return DistanceField._around(call, operation(call, operand, _checks.real(blend, "blend")))

    def offset(self, distance: float) -> "DistanceField":
        """Returns a field whose surface has moved outwards, or inwards, by less than the band, in world units."""
        call = self._call()
        return DistanceField._around(call, self._core.offset(call, _checks.real(distance, "distance")))

    def redistance(self) -> "DistanceField":
        """Returns a field that is measured again from the surface, so that buried faces no longer count."""
        call = self._call()
        return DistanceField._around(call, self._core.redistance(call))

    def __repr__(self) -> str:
        space = f"voxel_size={self.voxel_size}, origin={self.origin}"
        return f"DistanceField({space}, band={self.band}, device={self.device!r})"


def _new_field(
    call: Call, space: Space, band: float, encloses: bool, sheet_thickness: float, channels: list[str]
) -> _core.Field:
    thickness = _checks.real(sheet_thickness, "sheet_thickness")
    return _core.Field.make(call, space, _checks.real(band, "band"), bool(encloses), thickness, channels)


def distance_field(
    vertices: Array | Scene | Grid,
    faces: Array | None = None,
    *,
    voxel_size: float | None = None,
    resolution: int | None = None,
    origin: Array | None = None,
    band: float = 3,
    encloses: bool = True,
    sheet_thickness: float = 2,
    transform: Array | None = None,
    colors: Array | None = None,
    channels: Iterable[str] = (),
) -> DistanceField:
    """Makes a signed distance field from a mesh, on the device of its arrays.

    The mesh need not be watertight: holes are capped, and faces are turned over where they have to be. In its place
    there may be a Scene, or a Grid, whose voxel size and origin the field then takes. voxhood.voxelize and
    DistanceField explain the arguments.
    """
    triangles = Triangles(vertices, faces, transform, colors)
    if isinstance(vertices, Grid):
        if voxel_size is not None or resolution is not None or origin is not None:
            raise TypeError("voxel_size, resolution and origin must be left out with a Grid")
        call = vertices._call()
        space: Space = vertices.voxel_size, vertices.origin
    else:
        call = triangles.first_call()
        source = triangles.read(call)
        space = chosen_space(voxel_size, resolution, origin, lambda count: _core.Table.fit(call, source, count))
    names = _checks.channel_names(channels, CHANNELS, triangles.have_colors())
    field = DistanceField._around(call, _new_field(call, space, band, encloses, sheet_thickness, names))
    field.build(vertices, faces, transform=transform, colors=colors)
    field._core.free_scratch(call)
    return field
