"""Threads and processes."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ROOT, arrays_of, ball, points_around

import voxhood

WORKERS = """
import multiprocessing, sys
import numpy as np
import voxhood

def count(grid):
    return len(grid.dilate() | voxhood.voxelize_points(POINTS, voxel_size=0.01))

POINTS = np.random.default_rng(0).random((100000, 3))
if __name__ == "__main__":
    grid = voxhood.voxelize_points(POINTS, voxel_size=0.01)
    expected = count(grid)
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        assert pool.map(count, [grid] * 3) == [expected] * 3
    assert count(grid) == expected
"""

BUSY_FORKS = """
import os, signal, threading
import numpy as np
import voxhood

points = np.random.default_rng(0).random((100000, 3))
grid, stop = voxhood.voxelize_points(points, voxel_size=0.01), threading.Event()
count = len(grid)

def rebuild():
    while not stop.is_set():
        grid.build_points(points)

threading.Thread(target=rebuild).start()
try:
    for _ in range(10):
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(len(grid) != count)
        assert os.waitpid(child, 0)[1] == 0
finally:
    stop.set()
"""

LOADER = """
import numpy as np, torch, voxhood

def collate(clouds):
    return voxhood.voxelize_points(torch.cat(clouds), voxel_size=0.01)

clouds = list(torch.rand(4, 50000, 3))
expected = [len(collate(clouds[first : first + 2])) for first in (0, 2)]
if torch.cuda.is_available():
    collate([clouds[0].cuda()])
loader = torch.utils.data.DataLoader(clouds, 2, num_workers=2, collate_fn=collate, multiprocessing_context="fork")
assert [len(grid.voxels()) for grid in loader] == expected
"""


def run_python(*arguments):
    """With several threads, which is when a fork can hang."""
    environment = os.environ | {"OMP_NUM_THREADS": "3"}
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=200, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_worker_processes_after_the_parent_has_used_threads(start, tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    run_python(tmp_path / "workers.py", start)


def test_forks_while_another_thread_builds():
    run_python("-c", BUSY_FORKS)


def test_a_data_loader():
    pytest.importorskip("torch")
    run_python("-c", LOADER)


def test_the_dask_sample(tmp_path, knot, pebble):
    pytest.importorskip("dask.distributed")
    run_python(ROOT / "samples/python/dask_fields.py", ROOT / "assets", tmp_path, "--resolution", "24")
    for name, mesh in (("knot", knot), ("pebble", pebble)):
        expected = voxhood.distance_field(*arrays_of(mesh), resolution=24)
        np.testing.assert_array_equal(voxhood.load(tmp_path / f"{name}.vxh").dense(), expected.dense())


def test_other_threads_run_during_a_call():
    """With an endless switch interval, a thread runs only when another gives up the GIL."""
    mesh, grid = arrays_of(ball()), voxhood.Grid(0.01)
    started, steps = threading.Event(), []
    other = threading.Thread(target=lambda: (started.wait(), steps.append("other")))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        started.set()
        for _ in range(200):
            if not steps:
                grid.build(*mesh)
        steps.append("main")
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert steps == ["other", "main"]


def test_queries_see_whole_builds_while_a_thread_rebuilds(mutable_xp):
    xp = mutable_xp
    meshes = [arrays_of(ball(radius), xp) for radius in np.linspace(0.3, 1, 8)]
    points = xp(points_around(ball(), 2000))
    allowed = {xp.host(voxhood.voxelize(*mesh, voxel_size=0.03).contains(points)).tobytes() for mesh in meshes}
    grid, other = (voxhood.voxelize(*meshes[0], voxel_size=0.03) for _ in range(2))

    def work(turn):
        if turn % 8 == 0:
            grid.build(*meshes[turn // 8])
        elif turn % 8 == 1:
            other.add(grid)
        elif turn % 8 == 2:
            grid.union(other)
        return xp.host(grid.contains(points)).tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(64))) <= allowed
