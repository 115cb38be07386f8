"""Builds, listings, edits and operations."""

import itertools

import igl
import numpy as np
import pytest
import trimesh
from support import arrays_of, as_set, ball, centers_of, cube, neighbor_rows, points_around, random_voxels, voxel_set

import voxhood


def test_a_solid_has_the_centres_that_libigl_finds_inside(xp, pebble):
    grid = voxhood.voxelize(*arrays_of(pebble, xp), voxel_size=pebble.extents.max() / 24, mode="solid")
    start, shape = grid.bounds()
    box = np.indices(np.add(shape, 2)).reshape(3, -1).T + start - 1
    distances = igl.signed_distance(centers_of(grid, box), *arrays_of(pebble))[0]
    # Vertices snap to 1/256 of a voxel.
    is_clear = abs(distances) > grid.voxel_size / 128
    listed = as_set(xp.host(grid.voxels()))
    assert len(listed) == len(grid) > 2000
    assert listed - as_set(box[~is_clear]) == as_set(box[is_clear & (distances < 0)])
    assert as_set(box[xp.host(grid.contains(xp(centers_of(grid, box))))]) == listed
    assert as_set(box[xp.host(grid.contains(voxels=xp(box)))]) == listed


def test_a_surface_holds_trimeshs_voxels_and_nothing_far_from_it(xp, knot):
    size = knot.extents.max() / 40
    grid = voxhood.voxelize(*arrays_of(knot, xp), voxel_size=size, origin=-size / 2)
    voxels = xp.host(grid.voxels())
    theirs = as_set(np.round(knot.voxelized(size).points / size).astype(int))
    assert len(theirs - as_set(voxels)) < len(theirs) / 500
    squared = igl.point_mesh_squared_distance(centers_of(grid, voxels), *arrays_of(knot))[0]
    assert np.sqrt(squared.max()) < size * (np.sqrt(3) / 2 + 0.01)


@pytest.mark.parametrize(("mode", "count"), [("solid", 8**3), ("conservative", 8**3 - 6**3), ("filled", 8**3)])
def test_a_resolution_spans_the_longest_side(xp, mode, count):
    grid = voxhood.voxelize(*arrays_of(cube(2, (5, 6, 7)), xp), resolution=8, mode=mode)
    assert (len(grid), grid.bounds(), grid.origin, grid.mode) == (count, ((0, 0, 0), (8, 8, 8)), (4, 5, 6), mode)


def test_a_transform_acts_as_on_the_vertices(xp, knot):
    matrix = trimesh.transformations.rotation_matrix(0.7, (1, 2, 3), (1, 0, 0))
    moved = voxhood.voxelize(*arrays_of(knot, xp), resolution=30, transform=xp(matrix))
    assert voxel_set(moved) == voxel_set(
        voxhood.voxelize(*arrays_of(knot.copy().apply_transform(matrix)), resolution=30)
    )


@pytest.mark.parametrize("connectivity", [6, 26])
@pytest.mark.parametrize("mode", ["conservative", "solid"])
def test_rows_and_neighbours_match_a_dictionary(xp, mode, connectivity):
    # The solid has full cells of two levels, on both sides of the origin.
    grid = voxhood.voxelize(*arrays_of(cube(37, (0.3, 0.3, 0.3)), xp), voxel_size=1, mode=mode)
    grid.carve(voxhood.Sphere((12, 12, 12), 5))
    voxels = xp.host(grid.voxels())
    assert len(as_set(voxels)) == len(grid)
    np.testing.assert_array_equal(xp.host(grid.index(voxels=xp(voxels))), np.arange(len(voxels)))
    np.testing.assert_array_equal(xp.host(grid.index(xp(voxels + 0.5))), np.arange(len(voxels)))
    assert xp.host(grid.index(xp([[12.0, 12, 12], [1e30, 0, 0], [np.nan, 0, 0]]))).tolist() == [-1] * 3
    offsets = voxhood.neighbor_offsets(connectivity)
    assert offsets == sorted(offsets) and len(set(offsets)) == connectivity
    np.testing.assert_array_equal(xp.host(grid.neighbors(connectivity)), neighbor_rows(voxels, offsets))


def test_every_device_lists_in_the_same_order(xp, pebble):
    on_host = voxhood.voxelize(*arrays_of(pebble), resolution=50, mode="filled")
    grid = voxhood.voxelize(*arrays_of(pebble, xp), resolution=50, mode="filled")
    np.testing.assert_array_equal(xp.host(grid.voxels()), on_host.voxels())


def test_dense_crops(xp):
    voxels = random_voxels(3000, 140)
    grid = voxhood.Grid.from_voxels(xp(voxels))
    whole = xp.host(grid.dense())
    assert whole.dtype == bool and whole.shape == tuple(np.ptp(voxels, axis=0) + 1)
    assert as_set(np.argwhere(whole) + voxels.min(axis=0)) == as_set(voxels)
    part = xp.host(grid.dense((-80, 3, -5), (40, 9, 200)))
    assert part.shape == (40, 9, 200)
    inside = [(x, y, z) for x, y, z in voxels.tolist() if x < -40 and 3 <= y < 12 and z >= -5]
    assert as_set(np.argwhere(part) + np.array((-80, 3, -5))) == set(inside)
    assert xp.host(grid.dense(start=0)).shape == tuple(voxels.max(axis=0) + 1)


def test_points_set_the_voxels_that_hold_them(xp, knot):
    points = points_around(knot, 500)
    grid = voxhood.voxelize_points(xp(points), voxel_size=0.1, origin=(1, 2, 3))
    assert as_set(xp.host(grid.voxels())) == as_set(np.floor((points - (1, 2, 3)) / 0.1).astype(int))
    start, shape = voxhood.voxelize_points(xp(points), resolution=16).bounds()
    assert (start, max(shape)) == ((0, 0, 0), 16)


def test_empty_input_gives_empty_results(xp):
    nothing = xp(np.zeros((0, 3)))
    grid = voxhood.voxelize(nothing, xp(np.zeros((0, 3), int)), voxel_size=1, mode="solid", channels=["normals"])
    assert len(grid) == 0
    assert [
        xp.host(array).shape for array in (grid.voxels(), grid.neighbors(26), grid.dense(), grid.layers["normals"])
    ] == [
        (0, 3),
        (0, 26),
        (0, 0, 0),
        (0, 3),
    ]
    assert xp.host(grid.contains(nothing)).shape == (0,)
    assert xp.host(grid.index(xp([[0.0, 0, 0]]))).tolist() == [-1]


def test_a_rebuild_replaces_and_grows(xp):
    grid = voxhood.Grid(0.02, device=xp.device)
    for radius in (0.1, 1, 0.3):
        grid.build(*arrays_of(ball(radius), xp))
        assert as_set(xp.host(grid.voxels())) == voxel_set(voxhood.voxelize(*arrays_of(ball(radius)), voxel_size=0.02))


def test_a_build_that_does_not_wait_reports_through_check(xp):
    grid = voxhood.Grid(0.02, device=xp.device)
    grid.build(*arrays_of(ball(), xp), wait=False)
    for call in (grid.check, grid.voxels, grid.__len__):
        with pytest.raises(voxhood.Error, match="needs a capacity of"):
            call()
    grid.reserve(10000)
    grid.build(*arrays_of(ball(), xp), wait=False)
    grid.check()
    assert grid.capacity == 10000 and len(grid) > 40000


def test_edits_match_sets(xp):
    box = np.indices((24, 24, 24)).reshape(3, -1).T - 12
    centers = box + 0.5
    grid = voxhood.Grid(1, mode="solid", device=xp.device)
    expected = set()

    grid.add(voxhood.Sphere(xp([[0.0, 0, 0], [6, 0, 0]]), xp([7.2, 3.1])))
    expected |= as_set(
        box[(np.linalg.norm(centers, axis=1) < 7.2) | (np.linalg.norm(centers - (6, 0, 0), axis=1) < 3.1)]
    )
    grid -= voxhood.Box((0, 0, 0), (20, 20, 20))
    expected -= as_set(box[(box >= 0).all(axis=1)])
    grid.carve(voxhood.Capsule((-20, -3, -3), (20, -3, -3), 1.2))
    expected -= as_set(box[np.linalg.norm(centers[:, 1:] + 3, axis=1) < 1.2])
    grid.add(arrays_of(cube(4, (9, 9, 9)), xp))
    expected |= set(itertools.product(range(7, 11), repeat=3))
    grid.add(voxels=xp([[100, 0, 0], [101, 0, 0], [102, 0, 0]]))
    grid.carve(points=xp([[101.5, 0.5, 0.5]]))
    grid.carve(voxhood.Grid.from_voxels(xp([[102, 0, 0]])))
    expected.add((100, 0, 0))
    assert voxel_set(grid) == expected


def test_operations_match_sets(xp):
    first, second = random_voxels(3000, 16, 1), random_voxels(1500, 16, 2)
    a, b = (voxhood.Grid.from_voxels(xp(voxels)) for voxels in (first, second))
    assert as_set(xp.host((a | b).voxels())) == as_set(first) | as_set(second)
    assert voxel_set(a & b) == as_set(first) & as_set(second)
    assert voxel_set(a - b) == as_set(first) - as_set(second)
    assert voxel_set(a - voxhood.Box((0, 0, 0), (9, 9, 9))) == as_set(first[(first < 0).any(axis=1)])
    assert voxel_set(a | a) == as_set(first)
    for connectivity in (6, 26):
        shifted = [as_set(first + offset) for offset in voxhood.neighbor_offsets(connectivity)]
        assert voxel_set(a.dilate(connectivity)) == as_set(first).union(*shifted)
        assert voxel_set(a.erode(connectivity)) == as_set(first).intersection(*shifted)
    assert (voxel_set(a.coarsen()), a.coarsen().voxel_size) == (as_set(first // 2), 2)
