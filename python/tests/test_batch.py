import numpy as np
import pytest
import trimesh
from support import arrays_of, as_set, ball, cube, neighbor_rows, points_around

import voxhood


@pytest.fixture
def meshes(knot, pebble):
    """They overlap. One is open, one inside out, one empty, and one has a plane that snaps on a tie."""
    opened = trimesh.Trimesh(pebble.vertices, pebble.faces[40:])
    inverted = trimesh.Trimesh(ball(0.6).vertices, ball().faces[:, ::-1])
    halves = trimesh.util.concatenate([cube(0.7, (0.35, 0, 0)), cube(0.7, (-0.35, 0.1, 0))])
    nothing = trimesh.Trimesh(np.zeros((0, 3)), np.zeros((0, 3), int))
    return [knot, opened, inverted, halves, nothing, cube(1, (900, -900, 3)), halves, knot]


@pytest.mark.parametrize("mode", ["conservative", "thin", "solid", "filled"])
@pytest.mark.parametrize("size", [{"resolution": 16}, {"voxel_size": 0.13, "origin": (0.2, 0, -1)}], ids=str)
def test_each_mesh_has_the_voxels_that_it_has_alone(xp, meshes, mode, size):
    batch = voxhood.voxelize_batch(
        [arrays_of(mesh, xp) for mesh in meshes], mode=mode, channels=["triangle_ids"], **size
    )
    rows, offsets, triangles = map(xp.host, (batch.voxels(), batch.offsets(), batch.channel("triangle_ids")))
    np.testing.assert_array_equal(rows[:, 0], np.repeat(np.arange(len(batch)), np.diff(offsets)))
    for number, mesh in enumerate(meshes):
        own = slice(*offsets[number : number + 2])
        if mesh.is_empty:
            assert own.start == own.stop
            continue
        alone = voxhood.voxelize(*arrays_of(mesh), mode=mode, channels=["triangle_ids"], **size)
        assert as_set(rows[own, 1:]) == as_set(alone.voxels())
        assert (batch.voxel_sizes[number], tuple(batch.origins[number])) == (alone.voxel_size, alone.origin)
        np.testing.assert_array_equal(triangles[own], alone.gather("triangle_ids", voxels=rows[own, 1:]))


def test_neighbours_crops_and_lookups_stay_within_a_mesh(xp, knot, pebble):
    meshes = [knot, cube(), pebble, cube()]
    batch = voxhood.voxelize_batch([arrays_of(mesh, xp) for mesh in meshes], resolution=20, mode="filled")
    rows = xp.host(batch.voxels())
    np.testing.assert_array_equal(xp.host(batch.neighbors(26)), neighbor_rows(rows, voxhood.neighbor_offsets(26)))
    assert as_set(np.argwhere(xp.host(batch.dense(0, 20)))) == as_set(rows)
    assert xp.host(batch.dense((-100, 0, 0), (200, 20, 20))).sum() == len(rows)

    points = np.stack([points_around(mesh, 300) for mesh in meshes])
    points[:, :100, 0] += np.linspace(-5, 5, 100)
    alone = [voxhood.voxelize(*arrays_of(mesh), resolution=20, mode="filled") for mesh in meshes]
    expected = [grid.contains(own) for grid, own in zip(alone, points, strict=True)]
    np.testing.assert_array_equal(xp.host(batch.contains(xp(points))), expected)


def test_meshes_that_fill_more_than_one_row_of_the_lattice(xp):
    needle = xp([[0.0, 0, 0], [1, 0, 0], [1, 1e-6, 0]]), xp([[0, 1, 2]])
    rows = xp.host(voxhood.voxelize_batch([needle] * 50, resolution=50000).voxels())
    assert np.bincount(rows[:, 0]).tolist() == [50000] * 50
    assert (rows[:, 1:].min(), rows[:, 1].max(), rows[:, 2:].max()) == (0, 49999, 0)


def test_no_meshes():
    batch = voxhood.voxelize_batch([], resolution=4)
    assert (batch.voxels().shape, batch.offsets().tolist(), batch.dense(0, 4).shape) == ((0, 4), [0], (0, 4, 4, 4))
