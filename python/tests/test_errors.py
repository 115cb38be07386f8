import numpy as np
import pytest
from support import arrays_named, arrays_of, cube

import voxhood

V, F = arrays_of(cube())


def grid_of(xp):
    return voxhood.voxelize(xp(V), xp(F), voxel_size=0.25, channels=["normals", "colors"])


def with_index(index):
    faces = F.copy()
    faces[3, 1] = index
    return faces


BAD_ARRAYS = [
    (
        ValueError,
        r"vertices must have the shape \(n, 3\), not \(3, 8\)",
        lambda xp: voxhood.voxelize(xp(V.T), xp(F), voxel_size=1),
    ),
    (ValueError, r"faces must have the shape \(n, 3\)", lambda xp: voxhood.TriangleIndex(xp(V), xp(F.reshape(9, 4)))),
    (
        TypeError,
        "faces must hold integers, not float64",
        lambda xp: voxhood.distance_field(xp(V), xp(F / 1), voxel_size=1),
    ),
    (TypeError, "vertices cannot be read .*float16", lambda xp: voxhood.TriangleIndex(xp(V.astype("f2")), xp(F))),
    (TypeError, "points must hold float32 or float64, not int64", lambda xp: grid_of(xp).contains(xp(F))),
    (TypeError, "voxels must hold integers", lambda xp: grid_of(xp).contains(voxels=xp(V))),
    (TypeError, "points cannot be read", lambda xp: grid_of(xp).contains(xp(V > 0))),
    (TypeError, "points cannot be read", lambda xp: grid_of(xp).contains("abc")),
    (TypeError, "points cannot be read", lambda xp: grid_of(xp).contains([[1, 2, 3], [4]])),
    (ValueError, r"points must have the shape \(\.\.\., 3\)", lambda xp: grid_of(xp).contains(xp(V[:, :2]))),
    (ValueError, r"directions must have the shape \(8, 3\)", lambda xp: grid_of(xp).cast_rays(xp(V), xp(V[:5]))),
    (ValueError, r"radius must have the shape \(8,\)", lambda xp: grid_of(xp).overlaps(voxhood.Sphere(xp(V), [1, 2]))),
    (ValueError, r"colors must have the shape \(8, 3\)", lambda xp: grid_of(xp).build(xp(V), xp(F), colors=xp(F))),
    (TypeError, "colors must hold integers", lambda xp: grid_of(xp).build(xp(V), xp(F), colors=xp(V))),
    (ValueError, "values must have the shape", lambda xp: grid_of(xp).layers.__setitem__("normals", xp(V))),
    (
        ValueError,
        r"next_vertices must have the shape \(8, 3\)",
        lambda xp: voxhood.TriangleIndex(xp(V), xp(F), next_vertices=xp(V[1:])),
    ),
    (ValueError, r"groups must have the shape \(8,\)", lambda xp: voxhood.NeighborSearch(xp(V), 1, groups=xp(F[:, 0]))),
    (ValueError, "keys must have the shape", lambda xp: voxhood.Map(xp(F[:, :2]), 1)),
    (TypeError, "values must hold integers", lambda xp: voxhood.Map(xp(F), 1).insert(xp(F), 0.5)),
    (
        ValueError,
        r"transforms must have the shape \(1, 4, 4\)",
        lambda xp: voxhood.Scene([(xp(V), xp(F))]).move(xp(np.ones((2, 3, 4)))),
    ),
    (
        TypeError,
        r"the faces of meshes\[1\] must hold",
        lambda xp: voxhood.voxelize_batch([(xp(V), xp(F)), (xp(V), xp(V))], resolution=4),
    ),
    (
        voxhood.Error,
        "triangle 3 has an index past",
        lambda xp: voxhood.voxelize(xp(V), xp(with_index(-1)), voxel_size=1),
    ),
    (voxhood.Error, "triangle 3 has an index past", lambda xp: voxhood.TriangleIndex(xp(V), xp(with_index(2**32)))),
    (voxhood.Error, "not finite", lambda xp: voxhood.voxelize(xp(np.where(V > 0, np.nan, V)), xp(F), voxel_size=1)),
    (ValueError, "transforms is not affine", lambda xp: voxhood.Scene([(xp(V), xp(F))]).move(xp(np.ones((1, 4, 4))))),
    (ValueError, "poses is not affine", lambda xp: grid_of(xp).overlaps_grid(grid_of(xp), xp(np.ones((4, 4))))),
    (voxhood.Error, "out of range", lambda xp: voxhood.voxelize(xp(V), xp(F), voxel_size=1e-9)),
    (
        voxhood.Error,
        r"meshes\[1\]: .* from the origin",
        lambda xp: voxhood.voxelize_batch([(xp(V), xp(F)), (xp(V * 1e9), xp(F))], voxel_size=1),
    ),
    (voxhood.Error, "no finite point", lambda xp: voxhood.voxelize_points(xp(V[:0]), resolution=4)),
]

BAD_SETTINGS = [
    (TypeError, "either voxel_size or resolution", lambda: voxhood.voxelize(V, F)),
    (TypeError, "either voxel_size or resolution", lambda: voxhood.voxelize(V, F, voxel_size=1, resolution=2)),
    (TypeError, "faces is missing", lambda: voxhood.voxelize(V, voxel_size=1)),
    (TypeError, "origin must be left out", lambda: voxhood.voxelize(V, F, resolution=4, origin=1)),
    (TypeError, "resolution must be an integer", lambda: voxhood.voxelize(V, F, resolution=0.5)),
    (TypeError, "voxel_size must be a number", lambda: voxhood.Grid("1")),
    (ValueError, "voxel_size is -1", lambda: voxhood.Grid(-1)),
    (ValueError, "mode is 'hollow'.*'solid'", lambda: voxhood.Grid(1, mode="hollow")),
    (ValueError, "channels has 'normals'", lambda: voxhood.DistanceField(1, channels=["normals"])),
    (ValueError, "band is 40", lambda: voxhood.DistanceField(1, band=40)),
    (ValueError, "device is 'gpu'", lambda: voxhood.Grid(1, device="gpu")),
    (ValueError, "library is 'pandas'", lambda: voxhood.Grid(1, library="pandas")),
    (ValueError, "transposed", lambda: voxhood.voxelize(V, F, voxel_size=1, transform=np.ones((4, 4)))),
    (ValueError, "connectivity is 8", lambda: voxhood.Grid(1).neighbors(8)),
    (ValueError, "max_distance is -1", lambda: voxhood.TriangleIndex(V, F).closest_points(V, max_distance=-1)),
    (ValueError, "a dense crop may have up to", lambda: voxhood.Grid(1).dense(0, 10**6)),
    (ValueError, "fill is 300", lambda: voxhood.Grid(1).layers.add("small", "uint8", fill=300)),
    (KeyError, "no layer .heat", lambda: voxhood.Grid(1).layers["heat"]),
    (KeyError, "no layer .colors.*channels=", lambda: voxhood.DistanceField(1).gather("colors", V)),
    (ValueError, "colors would be lost", lambda: voxhood.Grid(1).build(V, F, colors=F[:8])),
    (ValueError, "colors would be lost", lambda: voxhood.DistanceField(1).build(V, F, colors=F[:8])),
    (TypeError, "other must be a Grid", lambda: voxhood.Grid(1) | voxhood.DistanceField(1)),
    (TypeError, "shapes must be a Sphere", lambda: voxhood.Grid(1).overlaps(V)),
    (ValueError, "other has the voxel size 2", lambda: voxhood.Grid(1) | voxhood.Grid(2)),
]


@pytest.mark.parametrize(("kind", "message", "call"), BAD_ARRAYS, ids=[case[1] for case in BAD_ARRAYS])
def test_a_bad_array_is_named(xp, kind, message, call):
    with pytest.raises(kind, match=message):
        call(xp)


@pytest.mark.parametrize(("kind", "message", "call"), BAD_SETTINGS, ids=[case[1] for case in BAD_SETTINGS])
def test_a_bad_setting_is_named(kind, message, call):
    with pytest.raises(kind, match=message):
        call()


@pytest.mark.parametrize("name", ["torch-cuda", "cupy-cuda", "jax-cuda"])
def test_an_array_on_another_device_is_named(name):
    xp = arrays_named(name)
    with pytest.raises(ValueError, match="faces is on cpu, but must be on cuda:0"):
        voxhood.voxelize(xp(V), F, voxel_size=1)
    with pytest.raises(ValueError, match="points is on cpu, but must be on cuda:0"):
        grid_of(xp).contains(V)
    with pytest.raises(ValueError, match="points is on cuda:0, but must be on cpu"):
        grid_of(np.array).contains(xp(V))
    with pytest.raises(ValueError, match="other is on cpu, but must be on cuda:0"):
        grid_of(xp) | grid_of(np.array)


def test_a_gpu_that_cannot_be_used_says_why():
    with pytest.raises(voxhood.Error, match=voxhood.why_no_cuda() or "CUDA device 99"):
        voxhood.Grid(1, device="cuda:99")


def test_a_refused_call_changes_nothing(xp):
    grid = grid_of(xp)
    count = len(grid)
    with pytest.raises(ValueError, match="faces"):
        grid.build(xp(V), xp(F[:, :2]))
    with pytest.raises(voxhood.Error, match="index past"):
        grid.add((xp(V * 3), xp(with_index(8))))
    assert len(grid) == count
