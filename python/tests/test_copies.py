"""Files, pickles and moves between devices."""

import copy
import pickle

import numpy as np
import pytest
from support import ROOT, arrays_of, ball, cube, points_around, voxel_set

import voxhood

POINTS = points_around(ball(), 100)


def grid_with_layer(xp):
    grid = voxhood.voxelize(*arrays_of(ball(), xp), resolution=12, mode="filled", channels=["normals"])
    grid.layers.add("heat", "float64", fill=(1, 2))
    grid.layers.scatter("heat", xp(POINTS[:, :2]), xp(POINTS))
    grid.carve(voxhood.Sphere((1, 0, 0), 0.5))
    return grid


def moved_scene(xp):
    scene = voxhood.Scene(
        [arrays_of(ball(0.5), xp), arrays_of(cube(), xp)], [voxhood.Instance(1, id=9), voxhood.Instance(0)]
    )
    scene.move(xp(np.stack([np.eye(3, 4), np.eye(3, 4) + 0.2])))
    return scene


def shrinking_index(xp):
    vertices = ball().vertices.astype(np.float32)
    return voxhood.TriangleIndex(xp(vertices), xp(ball().faces), next_vertices=xp(vertices * 0.3), margin=0.05)


def index_answers(index, xp):
    hits = index.closest_points(xp(POINTS))
    return [hits.distance, hits.triangle, index.safe_step(), *([] if hits.instance_id is None else [hits.instance_id])]


# How to make each kind of object, and arrays that show what it holds.
KINDS = {
    "grid": (grid_with_layer, lambda grid, xp: [grid.voxels(), *grid.layers.values()]),
    "field": (
        lambda xp: voxhood.distance_field(*arrays_of(ball(), xp), resolution=12),
        lambda field, xp: [field.dense()],
    ),
    "batch": (
        lambda xp: voxhood.voxelize_batch([arrays_of(ball(), xp), arrays_of(cube(), xp)], resolution=8),
        lambda batch, xp: [batch.voxels(), batch.contains(xp([POINTS, POINTS]))],
    ),
    "index of a step": (shrinking_index, index_answers),
    "index of a scene": (lambda xp: voxhood.TriangleIndex(moved_scene(xp)), index_answers),
    "search": (
        lambda xp: voxhood.NeighborSearch(xp(POINTS), 0.6, groups=xp(np.arange(100) % 2), period=(2, 0, 0)),
        lambda search, xp: search.lists(),
    ),
    "search of floats": (
        lambda xp: voxhood.NeighborSearch(xp(POINTS.astype(np.float32)), 0.6),
        lambda search, xp: search.nearest(k=3),
    ),
    "map": (
        lambda xp: voxhood.Map(xp(ball().faces), 0.5, reduce="sum"),
        lambda table, xp: [table.find(xp(ball().faces))],
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_copies_give_the_same_answers(xp, kind):
    make, answers = KINDS[kind]
    original = make(xp)
    expected = [xp.host(array) for array in answers(original, xp)]
    on_host = original.to("cpu", library="numpy")
    np.testing.assert_equal(list(answers(on_host, np.array)), expected)
    for other in (pickle.loads(pickle.dumps(original)), copy.copy(original), on_host.to(xp.device, library=xp.library)):
        assert other.device == original.device
        np.testing.assert_equal([xp.host(array) for array in answers(other, xp)], expected)


def test_scenes_shapes_and_results_pickle(xp):
    scene = moved_scene(xp)
    grid = voxhood.voxelize(scene, voxel_size=0.1)
    assert voxel_set(voxhood.voxelize(pickle.loads(pickle.dumps(scene)), voxel_size=0.1)) == voxel_set(grid)
    hits = grid.sweep(pickle.loads(pickle.dumps(voxhood.Sphere((3, 0, 0), 0.1))), (-5, 0, 0))
    assert float(pickle.loads(pickle.dumps(hits)).distance) == float(hits.distance) < 3


@pytest.mark.parametrize("kind", ["grid", "field"])
def test_files_keep_everything(xp, kind, tmp_path):
    make, answers = KINDS[kind]
    original = make(xp)
    original.save(tmp_path / "würfel 立方.vxh")
    loaded = voxhood.load(str(tmp_path / "würfel 立方.vxh"), device=xp.device, library=xp.library)
    assert repr(loaded) == repr(original)
    np.testing.assert_equal(*([xp.host(array) for array in answers(table, xp)] for table in (loaded, original)))


@pytest.mark.parametrize("path", sorted((ROOT / "tests/io/fixtures").glob("*.vxh")), ids=lambda path: path.name)
def test_files_from_cpp_open_and_save_again(path, tmp_path):
    table = voxhood.load(path)
    table.save(tmp_path / "again.vxh")
    if isinstance(table, voxhood.Grid):
        voxels = table.voxels()
        table.layers.add("new")
        np.testing.assert_array_equal(table.voxels(), voxels)
    if path.read_bytes()[8] == 2:
        assert (tmp_path / "again.vxh").read_bytes() == path.read_bytes()
    assert voxhood.load(tmp_path / "again.vxh").bounds() == table.bounds()


def test_faulty_files_and_paths(tmp_path):
    grid, path = voxhood.Grid.from_voxels([[1, 2, 3]]), tmp_path / "grid.vxh"
    with pytest.raises(FileNotFoundError):
        voxhood.load(path)
    with pytest.raises(OSError, match="cannot write"):
        grid.save(tmp_path / "no" / "folder.vxh")
    with pytest.raises(ValueError, match=r"must end in \.vxh"):
        grid.save(tmp_path / "grid.npy")
    with pytest.raises(voxhood.Error, match=r"knot\.obj: it is not a \.vxh file"):
        voxhood.load(ROOT / "assets/knot.obj")

    grid.save(path)
    saved = path.read_bytes()
    grid.build(*arrays_of(cube(500)), wait=False)
    with pytest.raises(voxhood.Error, match="overflowed"):
        grid.save(path)
    assert path.read_bytes() == saved and list(tmp_path.iterdir()) == [path]
    path.write_bytes(saved[:200] + bytes([saved[200] ^ 1]) + saved[201:])
    with pytest.raises(voxhood.Error, match="checksum"):
        voxhood.load(path)
