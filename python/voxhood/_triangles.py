"""Exact queries on a mesh's own triangles."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._call import Call
from ._libraries import Array, HostData
from ._object import Copyable, on_host
from ._results import FeaturePairs, TriangleHits, TrianglePairs
from ._scene import Instance, Scene, Triangles


class TriangleIndex(Copyable):
    """A spatial hash of triangles, for exact rays, closest points and self-collisions.

    It keeps a copy of the triangles, on the device of their arrays. TriangleIndex.build explains the other arguments.

    Args:
        margin: The largest distance that near_pairs and impacts may ask for, in world units.
    """

    def __init__(
        self,
        vertices: Array | Scene,
        faces: Array | None = None,
        *,
        next_vertices: Array | None = None,
        transform: Array | None = None,
        margin: float = 0,
    ) -> None:
        self._make(Triangles(vertices, faces).first_call(), _checks.real(margin, "margin"))
        self.build(vertices, faces, next_vertices=next_vertices, transform=transform)

    def _make(self, call: Call, margin: float) -> None:
        self._live_in(call)
        self._margin = margin
        self._core = _core.TriangleIndex.make(call, margin)

    @property
    def margin(self) -> float:
        """The largest distance that near_pairs and impacts may ask for."""
        return self._margin

    @property
    def capacity(self) -> tuple[int, int]:
        """How many bricks it can hold before it has to grow, and how many entries in their lists."""
        return self._core.capacity(self._call())

    def reserve(self, bricks: int, entries: int) -> None:
        """Grows to at least this capacity. If it has to grow, it is empty until the next build."""
        self._core.reserve(self._call(), _checks.whole(bricks, "bricks"), _checks.whole(entries, "entries"))

    def check(self) -> None:
        """Waits for the last build, and raises Error if it failed. See Grid.check."""
        self._core.check(self._call())

    def __len__(self) -> int:
        """The number of triangles."""
        return self._core.count(self._call())

    def build(
        self,
        vertices: Array | Scene,
        faces: Array | None = None,
        *,
        next_vertices: Array | None = None,
        transform: Array | None = None,
        wait: bool = True,
    ) -> None:
        """Replaces the triangles with those of a mesh or a Scene, as Grid.build does.

        Args:
            next_vertices: Where a mesh's vertices will be after a step in straight lines. Only impacts and safe_step
                see the motion.
        """
        triangles = Triangles(vertices, faces, transform)
        call = triangles.call_on(self)
        if next_vertices is None:
            self._core.build(call, triangles.read(call), bool(wait))
        elif transform is not None or isinstance(vertices, Scene):
            raise TypeError("next_vertices must be left out with a transform or a Scene")
        else:
            self._core.build_step(
                call, triangles.read_mesh(call), call.read(next_vertices, "next_vertices"), bool(wait)
            )
        self._live_in(call)
        call.finish()

    def closest_points(
        self, points: Array, *, max_distance: Array = math.inf, barycentric: bool = False
    ) -> TriangleHits:
        """Returns the nearest point on any triangle, for points of the shape (..., 3)."""
        call = self._call(points, max_distance)
        self._core.closest_points(call, call.read(points, "points"), call.read_limit(max_distance), bool(barycentric))
        return _hits_of(call, barycentric)

    def cast_rays(
        self, origins: Array, directions: Array, *, max_distance: Array = math.inf, barycentric: bool = False
    ) -> TriangleHits:
        """Returns the first triangle on each ray, from either side. See Grid.cast_rays."""
        call = self._call(origins, directions, max_distance)
        self._core.cast_rays(call, *call.read_rays(origins, directions, max_distance), bool(barycentric))
        return _hits_of(call, barycentric)

    def rays_hit(self, origins: Array, directions: Array, *, max_distance: Array = math.inf) -> Array:
        """Returns whether each ray meets a triangle, which is faster than finding the first."""
        call = self._call(origins, directions, max_distance)
        self._core.rays_hit(call, *call.read_rays(origins, directions, max_distance))
        return call.result()

    def intersections(self, *, between_instances: bool = False) -> TrianglePairs:
        """Returns the pairs of triangles that have a point in common, and share no vertex.

        Vertices are shared only by number, so merge those that a file has split, as at the seams of a texture.

        Args:
            between_instances: Whether to leave out the pairs within one instance of a Scene.
        """
        call = self._call()
        self._core.intersections(call, bool(between_instances))
        return TrianglePairs(*call.finish())

    def near_pairs(self, *, margin: float | None = None, between_instances: bool = False) -> FeaturePairs:
        """Returns the vertices and faces, and the edges, within the margin, which by default is the index's."""
        call = self._call()
        self._core.feature_pairs(call, False, self._own_margin(margin), bool(between_instances))
        return FeaturePairs(*call.finish())

    def impacts(self, *, margin: float | None = None) -> FeaturePairs:
        """Returns those that come within the margin during the step. None is missed, and no time is late."""
        call = self._call()
        self._core.feature_pairs(call, True, self._own_margin(margin), False)
        return FeaturePairs(*call.finish())

    def safe_step(self, *, margin: float | None = None) -> Array:
        """Returns the earliest time of any impact, or 1 if there is none, as an array without axes."""
        call = self._call()
        self._core.safe_step(call, self._own_margin(margin))
        return call.result()

    def _own_margin(self, margin: float | None) -> float:
        return self._margin if margin is None else _checks.real(margin, "margin")

    def _state(self) -> tuple[float, list[NDArray[Any]]]:
        call = self._call_for_host()
        self._core.contents(call)
        return self._margin, on_host(call)

    def _restore(self, call: Call, state: tuple[float, list[NDArray[Any]]]) -> None:
        margin, (starts, ends, faces, instances, ids) = state
        self._make(call, margin)
        if (instances < 0).all():
            next_vertices = None if np.array_equal(starts, ends) else _vertices_of(ends, faces)
            self.build(_vertices_of(starts, faces), HostData(faces), next_vertices=next_vertices)
            return
        firsts = np.flatnonzero(np.diff(instances, prepend=-1))
        scene = object.__new__(Scene)
        scene._meshes = [
            (_vertices_of(corners, own_faces), HostData(own_faces))
            for corners, own_faces in zip(np.split(starts, firsts[1:]), np.split(faces, firsts[1:]), strict=True)
        ]
        scene._make(call, [Instance(mesh, id=ids[first]) for mesh, first in enumerate(firsts)])
        self.build(scene)

    def __repr__(self) -> str:
        return f"TriangleIndex({len(self)} triangles, margin={self.margin}, device={self.device!r})"


def _hits_of(call: Call, has_barycentric: bool) -> TriangleHits:
    distance, point, triangle, *extras = call.finish()
    return TriangleHits(distance, point, triangle, extras.pop(0) if has_barycentric else None, *extras)


def _vertices_of(corners: NDArray[np.float64], faces: NDArray[np.int32]) -> HostData:
    """An index of floats is smaller and faster, so they stay floats."""
    vertices = np.zeros((faces.max(initial=-1) + 1, 3))
    vertices[faces] = corners
    floats = vertices.astype(np.float32)
    return HostData(floats if np.array_equal(floats, vertices) else vertices)
