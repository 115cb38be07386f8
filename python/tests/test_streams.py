"""The order of streams, and CUDA graphs."""

import gc

import numpy as np
import pytest
from support import arrays_named, arrays_of, ball, points_around
from test_arrays import OnlyCudaInterface, OnlyDLPack

import voxhood

POINTS = points_around(ball(), 5000).astype(np.float32)
INSIDE = voxhood.voxelize(*arrays_of(ball()), voxel_size=0.05, mode="solid").contains(POINTS)


@pytest.fixture
def torch():
    arrays_named("torch-cuda")
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    arrays_named("cupy-cuda")
    return pytest.importorskip("cupy")


def late_in_torch(torch, values):
    """A tensor that holds zeros until the current stream has slept."""
    ready = torch.tensor(values, device="cuda")
    late = torch.zeros_like(ready)
    torch.cuda.synchronize()
    torch.cuda._sleep(200_000_000)
    return late.copy_(ready)


def late_in_cupy(cupy, values):
    sleep = cupy.RawKernel(
        'extern "C" __global__ void nap() { for (int i = 0; i < 100; ++i) __nanosleep(1000000); }', "nap"
    )
    ready = cupy.asarray(values)
    late = cupy.zeros_like(ready)
    cupy.cuda.Device().synchronize()
    sleep((1,), (1,), ())
    late[...] = ready
    return late


def test_a_side_stream_of_torch(torch):
    vertices, faces = arrays_of(ball(), arrays_named("torch-cuda"))
    grid = voxhood.voxelize(vertices * 1.2, faces, voxel_size=0.05, mode="solid")
    points = torch.tensor(POINTS, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(2):
            grid.build(late_in_torch(torch, ball().vertices), faces, wait=False)
            inside = grid.contains(points)
            has_waited = torch.cuda.current_stream().query()
        assert not has_waited
        np.testing.assert_array_equal(inside.cpu(), INSIDE)
        np.testing.assert_array_equal(grid.contains(late_in_torch(torch, POINTS.T.copy()).T).cpu(), INSIDE)


def test_a_side_stream_of_cupy(cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        grid = voxhood.voxelize(
            late_in_cupy(cupy, ball().vertices), cupy.asarray(ball().faces), voxel_size=0.05, mode="solid"
        )
        for _ in range(2):
            inside = grid.contains(late_in_cupy(cupy, POINTS))
        assert not stream.done
        np.testing.assert_array_equal(inside.get(), INSIDE)


@pytest.mark.parametrize("wrap", [OnlyDLPack, OnlyCudaInterface])
def test_the_protocols_carry_a_side_stream(cupy, wrap):
    grid = voxhood.voxelize(*arrays_of(ball(), cupy.asarray), voxel_size=0.05, mode="solid")
    with cupy.cuda.Stream(non_blocking=True):
        np.testing.assert_array_equal(grid.contains(wrap(late_in_cupy(cupy, POINTS))).numpy(), INSIDE)


def test_two_libraries_on_two_streams(torch, cupy):
    index = voxhood.TriangleIndex(*arrays_of(ball(), cupy.asarray))
    with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
        hits = index.cast_rays(torch.zeros(3, device="cuda"), late_in_cupy(cupy, POINTS))
        np.testing.assert_allclose(hits.distance.cpu(), 1, atol=0.01)


def test_jax_work_that_is_still_running():
    xp = arrays_named("jax-cuda")
    jax = pytest.importorskip("jax")
    grid = voxhood.voxelize(*arrays_of(ball(), xp), voxel_size=0.05, mode="solid")

    @jax.jit
    def late(points, matrix):
        slow = jax.lax.fori_loop(0, 100, lambda _, product: product @ matrix, matrix)
        return points * slow[0, 0]

    identity = xp(np.eye(4096, dtype=np.float32))
    for _ in range(2):
        np.testing.assert_array_equal(xp.host(~grid.contains(late(xp(POINTS), identity))), ~INSIDE)
    with pytest.raises(TypeError, match=r"points cannot be read .*Tracer"):
        jax.jit(grid.contains)(xp(POINTS))


def test_a_captured_frame_follows_its_inputs(torch):
    xp = arrays_named("torch-cuda")
    vertices, faces = arrays_of(ball(), xp)
    points, keys = xp(POINTS), xp(np.arange(5000))
    scene, poses = voxhood.Scene([(vertices, faces)]), xp(np.eye(4)[None])
    grid = voxhood.voxelize(vertices, faces, voxel_size=0.05, mode="solid")
    field = voxhood.distance_field(scene, voxel_size=0.05)
    index = voxhood.TriangleIndex(vertices, faces, margin=0.01)
    search = voxhood.NeighborSearch(vertices, 0.2)
    table = voxhood.Map(keys, points[:, 0])
    grid.layers.add("x")
    index.reserve(*(2 * size for size in index.capacity))

    def frame():
        scene.move(poses)
        grid.build(vertices, faces, wait=False)
        field.build(scene, wait=False)
        index.build(vertices, faces, next_vertices=vertices * 0.05, wait=False)
        search.build(vertices, wait=False)
        table.build(keys, points[:, 0], wait=False)
        grid.layers.scatter("x", points[:, 0], points, reduce="max")
        spheres = voxhood.Sphere(points, 0.1)
        return [
            grid.contains(points),
            grid.gather("x", points),
            grid.dense(-20, 40),
            grid.cast_rays((0, 0, 3), points - 2 * poses[0, 2, :3].float()).distance,
            grid.contacts(spheres).separation,
            *field.sample(points),
            field.deepest_contacts(spheres).separation,
            index.closest_points(points, max_distance=0.3).distance,
            index.safe_step(),
            search.count(points),
            table.find(keys),
        ]

    frame()
    doomed = voxhood.voxelize(vertices, faces, resolution=8)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        del doomed
        gc.collect()
        captured = frame()
    for scale in (0.9, 0.8):
        vertices *= scale
        points *= scale
        poses[0, 0, 3] += 0.1
        graph.replay()
        for owner in (grid, field, index, search, table):
            owner.check()
        np.testing.assert_equal(list(map(xp.host, captured)), list(map(xp.host, frame())))
    np.testing.assert_array_equal(
        captured[0].cpu(),
        voxhood.voxelize(*(array.cpu() for array in (vertices, faces)), voxel_size=0.05, mode="solid").contains(
            points.cpu()
        ),
    )


def test_a_graph_stays_safe_after_its_grid_has_grown(torch):
    vertices, faces = arrays_of(ball(), arrays_named("torch-cuda"))
    points = torch.tensor(POINTS, device="cuda")
    grid = voxhood.voxelize(vertices, faces, voxel_size=0.05, mode="solid")
    grid.build(vertices, faces)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(voxhood.Error, match="graph cannot capture"):
            grid.voxels()
        grid.build(vertices, faces)
        inside = grid.contains(points)
    grid.build(vertices * 10, faces)
    graph.replay()
    np.testing.assert_array_equal(inside.cpu(), INSIDE)
