"""A grid's collision queries, against brute force over its cubes."""

import numpy as np
import pytest
from support import arrays_of, cube, random_voxels

import voxhood

VOXELS = random_voxels(150, 16)
both_precisions = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def uniform(low, high, shape, dtype, seed=1):
    return np.random.default_rng(seed).uniform(low, high, shape).astype(dtype)


def distances_to_cubes(points):
    return np.linalg.norm(points[:, None] - np.clip(points[:, None], VOXELS, VOXELS + 1), axis=2)


@both_precisions
def test_rays(xp, dtype):
    origins, directions = uniform(-12, 12, (300, 3), dtype), uniform(-2, 2, (300, 3), dtype, 2)
    limits = uniform(0, 30, 300, dtype, 3)
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    crossings = np.sort([(VOXELS + side - origins[:, None]) / units[:, None] for side in (0, 1)], axis=0)
    entries, exits = crossings[0].max(axis=2).clip(0), crossings[1].min(axis=2)
    entries[(entries > exits) | (entries > limits[:, None])] = np.inf
    is_hit = np.isfinite(entries.min(axis=1))

    grid = voxhood.Grid.from_voxels(xp(VOXELS))
    hits = grid.cast_rays(xp(origins), xp(directions), max_distance=xp(limits))
    distance = xp.host(hits.distance)
    assert distance.dtype == dtype and 10 < is_hit.sum() < 290
    np.testing.assert_allclose(distance, entries.min(axis=1), atol=1e-4)
    np.testing.assert_array_equal(xp.host(hits.voxel)[is_hit], VOXELS[entries.argmin(axis=1)][is_hit])
    np.testing.assert_allclose(xp.host(hits.point)[is_hit], (origins + distance[:, None] * units)[is_hit], atol=1e-4)
    assert (np.sum(xp.host(hits.normal) * units, axis=1)[is_hit & (distance > 0)] < 0).all()
    np.testing.assert_array_equal(xp.host(grid.rays_hit(xp(origins), xp(directions), max_distance=xp(limits))), is_hit)


@both_precisions
def test_closest_points_and_spheres(xp, dtype):
    points, radii = uniform(-12, 12, (300, 3), dtype), uniform(0, 3, 300, dtype, 2)
    distances = distances_to_cubes(points)
    nearest = distances.min(axis=1)
    grid = voxhood.Grid.from_voxels(xp(VOXELS))
    np.testing.assert_allclose(xp.host(grid.closest_points(xp(points)).distance), nearest, atol=1e-4)
    limited = xp.host(grid.closest_points(xp(points), max_distance=2).distance)
    np.testing.assert_allclose(limited, np.where(nearest <= 2, nearest, np.inf), atol=1e-4)
    spheres = voxhood.Sphere(xp(points), xp(radii))
    np.testing.assert_array_equal(xp.host(grid.count_overlaps(spheres)), (distances <= radii[:, None]).sum(axis=1))
    np.testing.assert_array_equal(xp.host(grid.overlaps(spheres)), nearest <= radii)


@both_precisions
def test_boxes_and_capsules(xp, dtype):
    centers, half = uniform(-9, 9, (200, 3), dtype), uniform(0.1, 3, (200, 3), dtype, 2)
    grid = voxhood.Grid.from_voxels(xp(VOXELS))
    expected = (abs(VOXELS + 0.5 - centers[:, None]) < half[:, None] + 0.5).all(axis=2).sum(axis=1)
    quarter_turn_about_z = (0, 0, 0.5**0.5, 0.5**0.5)
    for boxes in (
        voxhood.Box(xp(centers - half), xp(centers + half)),
        voxhood.OrientedBox(xp(centers), xp(half)),
        voxhood.OrientedBox(xp(centers), xp(half[:, [1, 0, 2]]), quarter_turn_about_z),
    ):
        np.testing.assert_array_equal(xp.host(grid.count_overlaps(boxes)), expected)

    along_x = np.array((2, 0, 0), dtype)
    gaps = (abs(VOXELS + 0.5 - centers[:, None]) - along_x - 0.5).clip(0)
    capsules = voxhood.Capsule(xp(centers - along_x), xp(centers + along_x), 1.5)
    np.testing.assert_array_equal(
        xp.host(grid.count_overlaps(capsules)), (np.linalg.norm(gaps, axis=2) <= 1.5).sum(axis=1)
    )


def floor(xp):
    """Its top is the plane z = 0."""
    return voxhood.voxelize(*arrays_of(cube(20, (0, 0, -10)), xp), voxel_size=1, mode="solid")


def test_sweeps_stop_on_a_floor(xp):
    hits = floor(xp).sweep(voxhood.Sphere(xp([[0.3, 0.2, 5], [40, 0, 5]]), 1.5), (0, 0, -10))
    np.testing.assert_allclose(xp.host(hits.distance), [3.5, np.inf], atol=1e-6)
    np.testing.assert_allclose(xp.host(hits.normal)[0], (0, 0, 1))


def test_contacts_with_a_floor(xp):
    boxes = voxhood.OrientedBox(xp([[0.3, 0.2, 0.9], [0, 0, 9]]), (1, 1, 1))
    contacts = floor(xp).contacts(boxes, max_contacts=6)
    assert xp.host(contacts.count).tolist() == [4, 0]
    np.testing.assert_allclose(xp.host(contacts.separation), [[-0.1] * 4 + [np.inf] * 2, [np.inf] * 6], atol=1e-6)
    np.testing.assert_allclose(xp.host(contacts.normal)[0, :4], [(0, 0, 1)] * 4)


def test_a_grid_in_poses(xp):
    poses = np.tile(np.eye(4), (2, 3, 1, 1))
    poses[..., 2, 3] = [[5, -0.5, 0.5], [-5, -30, 0.01]]
    found = floor(xp).overlaps_grid(voxhood.Grid.from_voxels(xp([[0, 0, 0]])), xp(poses))
    assert xp.host(found).tolist() == [[False, True, False], [True, False, False]]
