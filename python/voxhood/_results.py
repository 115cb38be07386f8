"""The answers of queries. Each array has the queries' shape, followed by any axes of its own.

Distances are in world units. The points, normals and voxels of a miss are zero.
"""

from dataclasses import dataclass

from ._libraries import Array


@dataclass(slots=True, eq=False)
class VoxelHits:
    """What rays, sweeps or searches found in a grid.

    Attributes:
        distance: How far the query went, or how far away the point is. It is ``inf`` for a miss, and 0 for a query
            that started inside a voxel.
        point: (..., 3), on the voxel.
        normal: (..., 3), of unit length, from the voxel towards the query. It is zero for a start inside.
        voxel: (..., 3), the voxel's coordinates.
    """

    distance: Array
    point: Array
    normal: Array
    voxel: Array


@dataclass(slots=True, eq=False)
class FieldHits:
    """What rays, sweeps or searches found in a distance field.

    Attributes:
        distance: How far the query went, or for a closest point the signed distance. It is ``inf`` for a miss.
        point: (..., 3), on the surface.
        normal: (..., 3), of unit length, pointing outwards. It is zero for a ray that started inside.
    """

    distance: Array
    point: Array
    normal: Array


@dataclass(slots=True, eq=False)
class TriangleHits:
    """What rays or searches found among triangles.

    Attributes:
        distance: Never negative, and ``inf`` for a miss.
        point: (..., 3), on the triangle.
        triangle: The row of its mesh's faces, or -1 for a miss.
        barycentric: (..., 3), the weights of the triangle's corners in the point. It is None unless asked for.
        instance_id: The id of the triangle's instance, or -1 for a miss. It is None unless the index holds a Scene.
    """

    distance: Array
    point: Array
    triangle: Array
    barycentric: Array | None = None
    instance_id: Array | None = None


@dataclass(slots=True, eq=False)
class Contacts:
    """Each shape's contacts along a last axis, the deepest first.

    Attributes:
        count: How many the shape has, which may be more than there is space for.
        separation: (..., k), positive for a gap and negative for a penetration. It is ``inf`` past the count.
        point: (..., k, 3), on the grid or the field.
        normal: (..., k, 3), of unit length, towards the shape.
    """

    count: Array
    separation: Array
    point: Array
    normal: Array


@dataclass(slots=True, eq=False)
class DeepestContacts:
    """One contact for each shape, as in Contacts. The separation is ``inf`` for a shape that has none."""

    separation: Array
    point: Array
    normal: Array


@dataclass(slots=True, frozen=True)
class Repairs:
    """What the last build of a solid or a field found in its mesh. None of it is an error.

    Attributes:
        open_edges: Those at which the surface ends.
        doubled_triangles: Those that repeat another face, or lie back to back with one.
        turned_triangles: Those that were turned over to agree with their neighbours.
        sealing_triangles: Those that bound no body, so that they only seal space off.
    """

    open_edges: int
    doubled_triangles: int
    turned_triangles: int
    sealing_triangles: int


@dataclass(slots=True, eq=False)
class TrianglePairs:
    """Pairs of triangles.

    Attributes:
        triangles: (n, 2), rows of their meshes' faces.
        instance_ids: (n, 2), their instances' ids, or 0 for a lone mesh.
    """

    triangles: Array
    instance_ids: Array


@dataclass(slots=True, eq=False)
class FeaturePairs:
    """Pairs of a vertex and a face, or of two edges.

    Attributes:
        kind: (n,), 0 for a vertex and a face, and 1 for two edges.
        vertices: (n, 4), the vertex and the face's corners, or the ends of one edge and then of the other.
        weights: (n, 4), each vertex's weight in its feature's closest point.
        distance: (n,), between those two points.
        normal: (n, 3), of unit length, from the first feature towards the second.
        time: (n,), the share of the step at which all this holds, from 0 to 1.
        triangles: (n, 2), a triangle that has each feature.
        instance_ids: (n, 2), as in TrianglePairs.
    """

    kind: Array
    vertices: Array
    weights: Array
    distance: Array
    normal: Array
    time: Array
    triangles: Array
    instance_ids: Array
