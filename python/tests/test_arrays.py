"""Strides, types and protocols."""

import numpy as np
import pytest
from support import arrays_of, ball, points_around, voxel_set

import voxhood

LAYOUTS = {
    "contiguous": lambda xp, rows: xp(rows),
    "transposed": lambda xp, rows: xp(rows.T).T,
    "every other row": lambda xp, rows: xp(np.repeat(rows, 2, axis=0))[::2],
    "every other column": lambda xp, rows: xp(np.repeat(rows, 2, axis=1))[:, ::2],
    "part of wider rows": lambda xp, rows: xp(np.pad(rows, ((0, 0), (1, 3))))[:, 1:4],
    # PyTorch has no negative strides.
    "reversed": lambda xp, rows: xp(rows) if xp.library == "torch" else xp(rows[::-1, ::-1])[::-1, ::-1],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("real", "integer"), [(np.float32, np.int64), (np.float64, np.int32), (np.float32, np.int16)])
def test_every_layout_gives_the_same_answers(mutable_xp, layout, real, integer):
    xp, lay = mutable_xp, LAYOUTS[layout]
    vertices, faces = ball().vertices.astype(real), ball().faces.astype(integer)
    points = points_around(ball(), 200).astype(real)
    plain = voxhood.voxelize(vertices, faces, resolution=12, mode="solid")
    grid = voxhood.voxelize(lay(xp, vertices), lay(xp, faces), resolution=12, mode="solid")
    assert voxel_set(grid) == voxel_set(plain)
    np.testing.assert_array_equal(xp.host(grid.contains(lay(xp, points))), plain.contains(points))
    assert xp.host(grid.contains(voxels=lay(xp, plain.voxels().astype(integer)))).all()
    for make in (lambda *mesh: voxhood.distance_field(*mesh, resolution=12), voxhood.TriangleIndex):
        hits = make(lay(xp, vertices), lay(xp, faces)).cast_rays(lay(xp, points), lay(xp, -points))
        np.testing.assert_array_equal(xp.host(hits.distance), make(vertices, faces).cast_rays(points, -points).distance)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_queries_broadcast_and_keep_their_shape(mutable_xp, dtype):
    xp = mutable_xp
    origins = np.array([[[0, 0, 0]], [[0.1, 0.2, 0.3]]], dtype)
    directions = points_around(ball(), 60).astype(dtype).reshape(3, 1, 20, 3)[:, :, ::2]
    flat = [np.broadcast_to(array, (3, 2, 10, 3)).reshape(-1, 3) for array in (origins, directions)]
    for target in (
        voxhood.voxelize(*arrays_of(ball(), xp), resolution=20),
        voxhood.TriangleIndex(*arrays_of(ball(), xp)),
    ):
        hits = target.cast_rays(xp(origins), xp(np.repeat(directions, 2, axis=2))[:, :, ::2])
        expected = xp.host(target.cast_rays(*map(xp, flat)).point)
        np.testing.assert_array_equal(xp.host(hits.point), expected.reshape(3, 2, 10, 3))
        assert xp.host(target.cast_rays(xp(origins[0, 0]), (1, 0, 0)).distance).shape == ()


def test_lists_suit_any_device(xp):
    grid = voxhood.voxelize(xp(ball().vertices), ball().faces.tolist(), resolution=20, mode="solid")
    assert xp.host(grid.contains([[0, 0, 0], [2, 0, 0]])).tolist() == [True, False]
    assert xp.host(grid.contains([[0, 0, 0]] * 50)).all()
    assert grid.device.startswith(xp.device)


def test_numpy_arrays_as_files_give_them():
    records = np.zeros(len(ball().vertices), [("flag", "u1"), ("position", ">f4", 3)])
    records["position"] = ball().vertices
    faces = ball().faces.astype(">u4")
    faces.flags.writeable = False
    expected = voxhood.voxelize(ball().vertices.astype(np.float32), ball().faces, resolution=9)
    assert voxel_set(voxhood.voxelize(records["position"], faces, resolution=9)) == voxel_set(expected)


def test_coordinates_beyond_int32_do_not_wrap(xp):
    grid = voxhood.Grid.from_voxels(xp([[1, 2, 3]]))
    assert xp.host(grid.contains(voxels=xp([[1, 2, 3], [1 + 2**32, 2, 3], [1, 2 - 2**32, 3]]))).tolist() == [1, 0, 0]


def test_input_is_read_in_place(mutable_xp, monkeypatch):
    grid = voxhood.voxelize(*arrays_of(ball(), mutable_xp), resolution=20)
    monkeypatch.delattr(voxhood._call.Call, "add_scratch")
    grid.build(mutable_xp(ball().vertices), mutable_xp(ball().faces.astype(np.int32)))
    assert (
        mutable_xp.host(grid.contains(LAYOUTS["part of wider rows"](mutable_xp, ball().vertices * 0.999))).mean() > 0.9
    )


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnlyCudaInterface:
    def __init__(self, array):
        self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__


@pytest.mark.parametrize("wrap", [OnlyDLPack, OnlyCudaInterface])
def test_other_libraries_work_through_the_protocols(mutable_xp, wrap):
    xp = mutable_xp
    if wrap is OnlyCudaInterface and xp.device == "cpu":
        pytest.skip("the interface is for GPUs")
    grid = voxhood.voxelize(wrap(xp(ball().vertices.T).T), wrap(xp(ball().faces)), resolution=12)
    voxels = grid.voxels()
    assert isinstance(voxels, voxhood.DeviceArray)
    np.testing.assert_array_equal(voxels.numpy(), voxhood.voxelize(*arrays_of(ball()), resolution=12).voxels())
    module = pytest.importorskip(xp.library)
    np.testing.assert_array_equal(xp.host(module.from_dlpack(voxels)), voxels.numpy())
    np.testing.assert_array_equal(xp.host(module.asarray(voxels)), voxels.numpy())
    assert grid.contains(voxels=voxels).numpy().all()


def test_results_are_of_the_library_of_the_call(xp):
    grid = voxhood.voxelize(*arrays_of(ball()), resolution=12, mode="solid").to(xp.device)
    assert xp.host(grid.contains(xp([0.0, 0, 0])))
    assert len(xp.host(grid.to(xp.device, library=xp.library).voxels())) == len(grid)


def test_tensors_may_require_gradients():
    torch = pytest.importorskip("torch")
    vertices = torch.tensor(ball().vertices, requires_grad=True)
    hits = voxhood.TriangleIndex(vertices, ball().faces).closest_points(vertices * 2)
    assert torch.allclose(hits.distance, torch.ones(1)) and not hits.distance.requires_grad


def test_a_tensor_that_is_negated_lazily():
    torch = pytest.importorskip("torch")
    negated = torch.complex(torch.ones(3), torch.ones(3)).conj().imag
    assert voxhood.voxelize_points(negated, voxel_size=2).voxels().tolist() == [[-1, -1, -1]]


def test_jax_without_64_bits_loses_none():
    jax = pytest.importorskip("jax")
    table = voxhood.Map([1, 2], [2**40 + 1, 5])
    with jax.enable_x64(False), jax.default_device(jax.devices("cpu")[0]):
        assert table.find(jax.numpy.array([2])).tolist() == [5]
        with pytest.raises(OverflowError, match="jax_enable_x64"):
            table.find(jax.numpy.array([1]))
