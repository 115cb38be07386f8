#!/usr/bin/env python3
"""Times calls of the Python package on a GPU, in microseconds.

With one query, the time for which a call keeps the host busy bounds what Python adds, since it includes the C++ call.
With many, it is the time from the call to the end of its work.
"""

import argparse
import importlib
import statistics
import time

import numpy as np
import trimesh

import voxhood


def libraries():
    """Each one's way to upload an array, and to wait for the GPU."""
    torch, cupy, jax = map(importlib.import_module, ("torch", "cupy", "jax"))
    yield "PyTorch", lambda array: torch.tensor(array, device="cuda"), torch.cuda.synchronize
    yield "CuPy", cupy.asarray, cupy.cuda.runtime.deviceSynchronize
    yield "JAX", jax.device_put, cupy.cuda.runtime.deviceSynchronize


def median_time(work, wait, includes_wait):
    times = []
    for _ in range(200):
        wait()
        start = time.perf_counter()
        work()
        if includes_wait:
            wait()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def time_library(mesh, resolution, count, upload, wait):
    vertices, faces = upload(mesh.vertices.astype(np.float32)), upload(mesh.faces.astype(np.int32))
    grid = voxhood.voxelize(vertices, faces, resolution=resolution)
    field = voxhood.distance_field(vertices, faces, resolution=resolution)
    index = voxhood.TriangleIndex(vertices, faces)
    near = trimesh.sample.sample_surface(mesh, count, seed=0)[0].astype(np.float32)
    one, many = upload(near[:1]), upload(near)
    if not (grid.contains(many).sum() > 0.99 * count and index.closest_points(many).distance.max() < grid.voxel_size):
        raise SystemExit("points on the surface were not found there")

    queries = {
        "grid.contains": grid.contains,
        "grid.cast_rays": lambda points: grid.cast_rays(points, points),
        "field.sample": field.sample,
        "index.closest_points": index.closest_points,
    }
    calls = {name: (lambda query=query: query(one), lambda query=query: query(many)) for name, query in queries.items()}
    calls["grid.build, not waiting"] = (lambda: grid.build(vertices, faces, wait=False),) * 2
    times = {
        name: f"{median_time(small, wait, False):.0f} / {median_time(large, wait, True):.0f}"
        for name, (small, large) in calls.items()
    }
    fresh = median_time(lambda: voxhood.voxelize(vertices, faces, resolution=resolution), wait, True)
    return times | {"voxelize, into a new grid": f"{fresh:.0f}"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh")
    parser.add_argument("--resolution", type=int, default=1024)
    parser.add_argument("--points", type=int, default=1_000_000)
    options = parser.parse_args()
    mesh = trimesh.load(options.mesh, force="mesh")
    columns = {name: time_library(mesh, options.resolution, options.points, *ways) for name, *ways in libraries()}
    print(f"| one query, host / {options.points:,} queries, in all | {' | '.join(columns)} |\n|---|---|---|---|")
    for call in next(iter(columns.values())):
        print(f"| `{call}` | {' | '.join(column[call] for column in columns.values())} |")


if __name__ == "__main__":
    main()
