import gc

import numpy as np
import pytest
from support import arrays_of, ball, centers_of, cube, random_voxels

import voxhood


def test_channels_follow_the_rows_of_voxels(xp):
    mesh = ball()
    colors = np.where(mesh.vertices[:, :1] > 0, (255, 0, 0), (0, 0, 255)).astype(np.uint8)
    grid = voxhood.voxelize(
        *arrays_of(mesh, xp), resolution=24, colors=xp(colors), channels=["triangle_ids", "normals"]
    )
    assert list(grid.layers) == ["triangle_ids", "normals", "colors"]
    centers = centers_of(grid, xp.host(grid.voxels()))
    triangles = xp.host(grid.layers["triangle_ids"])
    assert np.linalg.norm(mesh.triangles_center[triangles] - centers, axis=1).max() < 0.2
    np.testing.assert_allclose(xp.host(grid.layers["normals"]), mesh.face_normals[triangles], atol=1e-6)
    assert (xp.host(grid.layers["colors"])[centers[:, 0] > 0.3] == (255, 0, 0, 255)).all()
    assert xp.host(grid.gather("triangle_ids", xp([centers[5], (9, 9, 9)]))).tolist() == [triangles[5], -1]


def test_a_solids_deep_voxels_come_last_and_have_no_row(xp):
    grid = voxhood.voxelize(*arrays_of(cube(), xp), resolution=32, mode="solid")
    grid.layers.add("number", "int32", fill=-7)
    rows = len(grid.layers["number"])
    grid.layers["number"] = xp(np.arange(rows))
    found = xp.host(grid.gather("number", voxels=grid.voxels()))
    assert found.tolist() == [*range(rows), *[-7] * (32**3 - rows)] and rows < 32**3


@pytest.mark.parametrize("reduce", ["first", "mean", "min", "max", "sum"])
def test_scatter_matches_numpy(xp, reduce):
    generator = np.random.default_rng(3)
    points, values = generator.uniform(0, 3, (400, 3)), generator.normal(size=(400, 2))
    grid = voxhood.voxelize_points(xp(points[:300]), voxel_size=1)
    grid.layers.add("pair", fill=(0, 0))
    points[-1] = 50
    assert xp.host(grid.layers.scatter("pair", xp(values), xp(points), reduce=reduce)) == 1
    combine = (lambda rows, axis: rows[0]) if reduce == "first" else getattr(np, reduce)
    expected = [combine(values[(np.floor(points) == voxel).all(axis=1)], axis=0) for voxel in xp.host(grid.voxels())]
    np.testing.assert_allclose(xp.host(grid.layers["pair"]), expected, atol=1e-5)
    dense = xp.host(grid.dense(0, 3, layer="pair"))
    np.testing.assert_allclose(dense[tuple(xp.host(grid.voxels()).T)], expected, atol=1e-5)


def test_values_stay_with_their_voxels(xp):
    voxels = random_voxels(2000, 20)
    grid = voxhood.Grid.from_voxels(xp(voxels))
    grid.layers.add("x", "int16", fill=99, keep=True)
    grid.layers.scatter("x", xp(voxels[:, 0]), voxels=xp(voxels))
    grid.carve(voxhood.Sphere((0, 0, 0), 6))
    np.testing.assert_array_equal(xp.host(grid.layers["x"]), xp.host(grid.voxels())[:, 0])
    grid.build_points(voxels=xp([voxels[0], (500, 0, 0)]))
    assert sorted(xp.host(grid.layers["x"])) == [voxels[0, 0], 99]
    del grid.layers["x"]
    assert "x" not in grid.layers


def test_a_view_writes_to_the_grid(mutable_xp):
    grid = voxhood.Grid.from_voxels(mutable_xp(random_voxels(100, 20)))
    grid.layers.add("heat", fill=20)
    grid.layers["heat"][3] = 5
    grid.layers["heat"] *= 2
    assert mutable_xp.host(grid.gather("heat", voxels=grid.voxels()[2:4])).tolist() == [40, 10]


@pytest.mark.parametrize("change", ["grow", "remove", "drop"])
def test_a_view_outlives_its_memorys_use(xp, change):
    grid = voxhood.voxelize(*arrays_of(ball(), xp), voxel_size=0.05)
    grid.layers.add("heat", fill=20)
    view = grid.layers["heat"]
    if change == "grow":
        grid.build(*arrays_of(ball(3), xp))
    elif change == "remove":
        del grid.layers["heat"]
    else:
        del grid
    gc.collect()
    others = [voxhood.voxelize(*arrays_of(ball(), xp), voxel_size=0.05, channels="triangle_ids") for _ in range(3)]
    assert len(others[0]) == len(view) and (xp.host(view) == 20).all()


@pytest.mark.parametrize("mode", ["conservative", "solid", "filled"])
def test_a_first_layer_keeps_the_order_of_the_voxels(xp, mode):
    built = voxhood.voxelize(*arrays_of(ball(), xp), resolution=40, mode=mode)
    for grid in (built.dilate(), built):
        voxels = xp.host(grid.voxels())
        grid.layers.add("heat")
        np.testing.assert_array_equal(xp.host(grid.voxels()), voxels)


@pytest.mark.parametrize("make", [voxhood.voxelize, voxhood.distance_field])
def test_a_union_keeps_the_colours_of_either_operand(make):
    plain = make(*arrays_of(cube()), voxel_size=0.1)
    red = make(*arrays_of(cube(1, (3, 0, 0))), voxel_size=0.1, colors=[(255, 0, 0)] * 8)
    for both in (plain | red, red | plain):
        assert both.gather("colors", (3.51, 0, 0)).tolist() == [255, 0, 0, 255]
