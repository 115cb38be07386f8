import igl
import numpy as np
import pytest
from support import arrays_of, as_set, points_around

import voxhood

FLOOR_AND_NEEDLE = np.array([[-2.0, -2, 0], [2, -2, 0], [0, 2, 0], [0, 0, 0.5], [0, 0.1, 2], [0.1, 0, 2]])
TWO_FACES = [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_closest_points_match_libigl(xp, knot, dtype):
    vertices, points = knot.vertices.astype(dtype), points_around(knot, 1000).astype(dtype)
    squared, _, closest = igl.point_mesh_squared_distance(points.astype(float), vertices.astype(float), knot.faces)
    index = voxhood.TriangleIndex(xp(vertices), xp(knot.faces))
    hits = index.closest_points(xp(points), barycentric=True)
    assert len(index) == len(knot.faces) and hits.instance_id is None
    np.testing.assert_allclose(xp.host(hits.distance), np.sqrt(squared), atol=1e-5)
    assert np.median(np.linalg.norm(xp.host(hits.point) - closest, axis=1)) < 1e-6
    weighted = np.einsum("nc,ncx->nx", xp.host(hits.barycentric), knot.triangles[xp.host(hits.triangle)])
    np.testing.assert_allclose(weighted, xp.host(hits.point), atol=1e-5)

    limit = float(np.median(np.sqrt(squared)))
    near = index.closest_points(xp(points), max_distance=limit)
    np.testing.assert_array_equal(xp.host(near.triangle) == -1, np.sqrt(squared) > limit)
    np.testing.assert_array_equal(np.isinf(xp.host(near.distance)), np.sqrt(squared) > limit)


def test_rays_match_libigl(xp, knot):
    origins, directions = points_around(knot, 200, 1), points_around(knot, 200, 2) - knot.centroid
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    firsts = [
        min(((t, face) for face, t, _, _ in igl.ray_mesh_intersect(*ray, *arrays_of(knot))), default=(np.inf, -1))
        for ray in zip(origins, directions, strict=True)
    ]
    distances, faces = np.transpose(firsts)
    index = voxhood.TriangleIndex(*arrays_of(knot, xp))
    hits = index.cast_rays(xp(origins), xp(3 * directions))
    assert 10 < (faces >= 0).sum() < 190
    np.testing.assert_allclose(xp.host(hits.distance), distances, atol=1e-4)
    np.testing.assert_array_equal(xp.host(hits.triangle), faces)
    np.testing.assert_array_equal(
        xp.host(index.rays_hit(xp(origins), xp(directions), max_distance=0.5)), distances <= 0.5
    )


def test_intersections(xp, knot):
    assert xp.host(voxhood.TriangleIndex(*arrays_of(knot, xp)).intersections().triangles).shape == (0, 2)
    piercing = FLOOR_AND_NEEDLE.copy()
    piercing[3, 2] = -1
    pairs = voxhood.TriangleIndex(xp(piercing), xp(TWO_FACES)).intersections()
    assert xp.host(pairs.triangles).tolist() == [[0, 1]] and xp.host(pairs.instance_ids).tolist() == [[0, 0]]


def test_near_pairs_and_impacts(xp):
    falling = FLOOR_AND_NEEDLE.copy()
    falling[3:, 2] -= 1
    index = voxhood.TriangleIndex(xp(FLOOR_AND_NEEDLE), xp(TWO_FACES), next_vertices=xp(falling), margin=0.6)
    near = index.near_pairs()
    assert (xp.host(near.kind).tolist(), xp.host(near.vertices).tolist()) == ([0], [[3, 0, 1, 2]])
    assert as_set(xp.host(near.triangles)) == {(1, 0)}
    np.testing.assert_allclose(xp.host(near.distance), [0.5])
    np.testing.assert_allclose(xp.host(near.normal), [(0, 0, -1)], atol=1e-6)
    np.testing.assert_allclose(xp.host(near.weights), [(1, 0.25, 0.25, 0.5)], atol=1e-6)
    assert len(index.near_pairs(margin=0.4).kind) == 0

    (time,) = xp.host(index.impacts(margin=0.1).time)
    assert 0.39 < time <= 0.4 and xp.host(index.safe_step(margin=0.1)) == time
