"""Instances of shared meshes, and the triangles that a build takes."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _checks, _core
from ._call import Call
from ._libraries import Array
from ._object import OnDevice

Mesh: TypeAlias = Sequence[Array]
"""Vertices and faces, and perhaps colours."""

_OWN_POSITION = 2**32 - 1


@dataclasses.dataclass(frozen=True, eq=False)
class Instance:
    """A mesh at one place in a scene.

    Attributes:
        mesh: A position in the scene's meshes.
        transform: A (4, 4) or (3, 4) matrix that takes column vectors to world space.
        id: For the channel ``instance_ids``, and for hits and pairs. By default it is the instance's position.
        encloses: False for a terrain or a leaf, which has no inside.
    """

    mesh: int
    transform: Array | None = None
    id: int | None = None
    encloses: bool = True


class Scene(OnDevice):
    """Instances of shared meshes, which one build turns into a grid, a field or an index.

    The scene keeps the meshes' arrays. Every build reads the vertices again, so you may change them in place if they
    are an array library's own, in the machine's byte order. Faces and colours must not change.

    Args:
        meshes: A tuple ``(vertices, faces)`` or ``(vertices, faces, colors)`` for each mesh.
        instances: By default, one for each mesh.
    """

    def __init__(self, meshes: Iterable[Mesh], instances: Iterable[Instance] | None = None) -> None:
        self._meshes = checked_meshes(meshes)
        self._make(call_for_meshes(self._meshes), instances)

    def _make(self, call: Call, instances: Iterable[Instance] | None) -> None:
        self._live_in(call)
        self._instances = list(map(Instance, range(len(self._meshes))) if instances is None else instances)
        described = [_described(instance, f"instances[{number}]") for number, instance in enumerate(self._instances)]
        self._core = _core.Scene.make(call, read_meshes(call, self._meshes), described)
        call.finish()

    def __len__(self) -> int:
        """The number of instances."""
        return len(self._instances)

    def move(self, transforms: Array) -> None:
        """Gives each instance a new transform, from an array of the shape (n, 3, 4) or (n, 4, 4).

        Outside a graph, the latter waits for the GPU, to check that the matrices are not transposed.
        """
        call = self._call(transforms)
        self._core.move(call, call.read(transforms, "transforms"))
        call.finish()

    def touching(self, voxel_size: float, *, origin: Array = 0) -> Array:
        """Returns the ids of the instances whose surfaces share a voxel, as sorted pairs of the shape (n, 2)."""
        call = self._call()
        self._core.touching(call, _checks.real(voxel_size, "voxel_size"), _checks.vector(origin, "origin"))
        return call.result()

    def __reduce__(self) -> tuple[Any, ...]:
        matrices = np.reshape(self._core.matrices(self._call()), (-1, 3, 4))
        moved = [dataclasses.replace(old, transform=new) for old, new in zip(self._instances, matrices, strict=True)]
        return Scene, (self._meshes, moved)

    def __repr__(self) -> str:
        return f"Scene({len(self._meshes)} meshes, {len(self)} instances, device={self.device!r})"


def _described(instance: Instance, name: str) -> tuple[int, tuple[float, ...], int, bool]:
    if not isinstance(instance, Instance):
        raise TypeError(f"{name} must be an Instance, not {type(instance).__name__}")
    return (
        _checks.whole(instance.mesh, f"{name}.mesh"),
        _checks.matrix(instance.transform, f"{name}.transform"),
        _OWN_POSITION if instance.id is None else _checks.whole(instance.id, f"{name}.id"),
        bool(instance.encloses),
    )


def checked_meshes(meshes: Iterable[Mesh]) -> list[tuple[Array, ...]]:
    listed = list(meshes)
    for number, mesh in enumerate(listed):
        if not isinstance(mesh, (tuple, list)) or len(mesh) not in (2, 3):
            raise TypeError(f"meshes[{number}] must be a tuple (vertices, faces) or (vertices, faces, colors)")
    return [tuple(mesh) for mesh in listed]


def call_for_meshes(meshes: Sequence[Mesh]) -> Call:
    return Call.beside((f"meshes[{number}]", array) for number, mesh in enumerate(meshes) for array in mesh)


def read_meshes(call: Call, meshes: Sequence[Mesh]) -> list[_core.Mesh]:
    return [
        _core.Mesh(
            call.read(vertices, f"the vertices of meshes[{number}]"),
            call.read(faces, f"the faces of meshes[{number}]"),
            call.read_optional(colors[0] if colors else None, f"the colors of meshes[{number}]"),
            _checks.IDENTITY,
        )
        for number, (vertices, faces, *colors) in enumerate(meshes)
    ]


@dataclasses.dataclass(slots=True)
class Triangles:
    """The arguments of a build: a mesh, or a Scene in the place of its vertices."""

    vertices: Array | Scene
    faces: Array | None
    transform: Array | None = None
    colors: Array | None = None

    def first_call(self) -> Call:
        """A call on their device, to make an object there."""
        if isinstance(self.vertices, Scene):
            return self.vertices._call()
        return Call.beside([("vertices", self.vertices), ("faces", self.faces)])

    def call_on(self, target: OnDevice) -> Call:
        if isinstance(self.vertices, Scene):
            return target._partner(self.vertices, Scene, "the scene")._call()
        return target._call(self.vertices, self.faces)

    def have_colors(self) -> bool:
        if isinstance(self.vertices, Scene):
            return any(len(mesh) == 3 for mesh in self.vertices._meshes)
        return self.colors is not None

    def read(self, call: Call) -> _core.Mesh | _core.Scene:
        if not isinstance(self.vertices, Scene):
            return self.read_mesh(call)
        if self.faces is not None or self.transform is not None or self.colors is not None:
            raise TypeError("faces, transform and colors must be left out with a Scene")
        return self.vertices._core

    def read_mesh(self, call: Call) -> _core.Mesh:
        if self.faces is None:
            raise TypeError("faces is missing")
        return _core.Mesh(
            call.read(self.vertices, "vertices"),
            call.read(self.faces, "faces"),
            call.read_optional(self.colors, "colors"),
            _checks.matrix(self.transform, "transform"),
        )
