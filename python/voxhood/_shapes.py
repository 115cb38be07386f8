"""Shapes in world space.

Each member is a number, a sequence or an array. The members broadcast against each other as NumPy's arrays do, so one
object can stand for any number of shapes.
"""

from dataclasses import dataclass
from typing import ClassVar

from . import _core
from ._call import Call
from ._libraries import Array


@dataclass(frozen=True, eq=False)
class Shape:
    """The base of Sphere, Capsule, Box and OrientedBox."""

    _kind: ClassVar[_core.ShapeKind]


@dataclass(frozen=True, eq=False)
class Sphere(Shape):
    """Centres of the shape (..., 3), and radii of the shape (...)."""

    center: Array
    radius: Array
    _kind = _core.ShapeKind.sphere


@dataclass(frozen=True, eq=False)
class Capsule(Shape):
    """All points within the radius of a segment."""

    start: Array
    end: Array
    radius: Array
    _kind = _core.ShapeKind.capsule


@dataclass(frozen=True, eq=False)
class Box(Shape):
    """An axis-aligned box, from its lowest and its highest corner."""

    min: Array
    max: Array
    _kind = _core.ShapeKind.box


@dataclass(frozen=True, eq=False)
class OrientedBox(Shape):
    """A box whose rotation is a quaternion in the order x, y, z, w, as in SciPy."""

    center: Array
    half_size: Array
    rotation: Array = (0, 0, 0, 1)
    _kind = _core.ShapeKind.oriented_box


def members_of(shapes: object, name: str = "shapes") -> list[Array]:
    if not isinstance(shapes, (Sphere, Capsule, Box, OrientedBox)):
        raise TypeError(f"{name} must be a Sphere, Capsule, Box or OrientedBox, not {type(shapes).__name__}")
    return list(vars(shapes).values())


def read_shapes(call: Call, shapes: Shape) -> _core.Shapes:
    return _core.Shapes(shapes._kind, [call.read(member, name) for name, member in vars(shapes).items()])
