import numpy as np
import pytest

import voxhood

RADIUS = 0.17


def distances_between(queries, points, period):
    offsets = queries[:, None].astype(float) - points
    return np.linalg.norm(offsets - np.round(offsets) if period else offsets, axis=2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("period", "has_groups", "asks_own"), [(0, False, True), (1, True, True), (0, True, False)])
def test_neighbours_match_brute_force(xp, dtype, period, has_groups, asks_own):
    generator = np.random.default_rng(5)
    points, others = generator.random((2, 500, 3)).astype(dtype)
    groups, other_groups = generator.integers(-1, 1, (2, 500)) * has_groups
    distances = distances_between(points if asks_own else others, points, period)
    distances[(groups if asks_own else other_groups)[:, None] != groups] = np.inf
    distances[distances > RADIUS] = np.inf
    if asks_own:
        np.fill_diagonal(distances, np.inf)

    search = voxhood.NeighborSearch(xp(points), RADIUS, groups=xp(groups) if has_groups else None, period=period)
    asked = {"skip_self": True} if asks_own else {"positions": xp(others), "groups": xp(other_groups)}
    np.testing.assert_array_equal(xp.host(search.count(**asked)), np.isfinite(distances).sum(axis=1))
    starts, indices = map(xp.host, search.lists(**asked))
    assert [sorted(row) for row in np.split(indices, starts[1:-1])] == [
        np.flatnonzero(np.isfinite(row)).tolist() for row in distances
    ]
    nearest, squared = map(xp.host, search.nearest(k=5, **asked))
    expected = np.sort(distances, axis=1)[:, :5]
    np.testing.assert_allclose(squared, expected**2, atol=1e-6)
    np.testing.assert_array_equal(nearest, np.where(np.isfinite(expected), distances.argsort(axis=1)[:, :5], -1))


def test_a_rebuild_and_no_points(xp):
    search = voxhood.NeighborSearch(xp(np.zeros((0, 3))), 1)
    assert [xp.host(array).tolist() for array in search.lists()] == [[0], []]
    search.build(xp([[0.0, 0, 0], [1, 0, 0]]))
    assert len(search) == 2 and xp.host(search.count([[[2, 0, 0], [0, 0, 0]]])).tolist() == [[1, 2]]


def test_groups_may_use_all_of_32_bits():
    groups = np.array([2**31, 2**31 + 1, 2**31 + 1], np.uint32)
    assert voxhood.NeighborSearch(np.zeros((3, 3)), 1, groups=groups).count().tolist() == [1, 2, 2]
