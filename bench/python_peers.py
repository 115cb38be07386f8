#!/usr/bin/env python3
"""Times the Python package on the CPU beside trimesh, libigl and Open3D, and checks that their answers agree.

Each time runs from NumPy arrays to the answer, so it includes any tree or table. It is the best of several runs.
"""

import argparse
import time

import igl
import numpy as np
import open3d
import trimesh

import voxhood

BAND = 3
SECONDS_EACH = 2
PSEUDONORMAL = igl.SignedDistanceType.SIGNED_DISTANCE_TYPE_PSEUDONORMAL


def timed(work):
    times = []
    while sum(times) < SECONDS_EACH:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times), answer


def race(name, ours, peers, agree):
    """`agree` takes voxhood's answer and a peer's."""
    own_time, own_answer = timed(ours)
    times = {}
    for peer, work in peers.items():
        times[peer], answer = timed(work)
        if not agree(own_answer, answer):
            raise SystemExit(f"{name}: voxhood and {peer} disagree")
    cells = [f"{times[peer]:.1f}" if peer in times else "" for peer in ("trimesh", "libigl", "Open3D")]
    print(f"| {name} | {own_time:.1f} | {' | '.join(cells)} | {min(times.values()) / own_time:.1f} |", flush=True)


def open3d_scene(vertices, faces):
    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(vertices.astype(np.float32), faces.astype(np.uint32))
    return scene


def centers_of(table, voxels):
    return (np.array(table.origin) + table.voxel_size * (voxels + 0.5)).astype(np.float32)


def all_centers(table):
    start, shape = table.bounds()
    return centers_of(table, np.indices(shape).reshape(3, -1).T + start)


def mostly_within(tolerance):
    """Beside a hole, signs are a matter of opinion, and only voxhood measures to a cap."""
    return lambda ours, theirs: np.mean(abs(ours - theirs) <= tolerance) > 0.96


def race_voxels(vertices, faces, resolution):
    solid = voxhood.voxelize(vertices, faces, resolution=resolution, mode="solid")
    size, centers = solid.voxel_size, all_centers(solid)
    mesh = open3d.geometry.TriangleMesh(open3d.utility.Vector3dVector(vertices), open3d.utility.Vector3iVector(faces))
    race(
        f"surface voxels at {resolution}",
        lambda: len(voxhood.voxelize(vertices, faces, resolution=resolution).voxels()),
        {
            "trimesh": lambda: trimesh.Trimesh(vertices, faces, process=False).voxelized(size).filled_count,
            "Open3D": lambda: open3d.geometry.VoxelGrid.create_from_triangle_mesh(mesh, size),
        },
        # trimesh sets only the voxels of points that it has spread over the triangles.
        lambda ours, theirs: 0.7 < (theirs if np.isscalar(theirs) else len(theirs.get_voxels())) / ours < 1.05,
    )
    race(
        f"a solid at {resolution}, as a dense array",
        lambda: voxhood.voxelize(vertices, faces, resolution=resolution, mode="solid").dense().ravel(),
        {"Open3D": lambda: open3d_scene(vertices, faces).compute_occupancy(centers).numpy()},
        mostly_within(0),
    )


def signed_peers(vertices, faces, points, limit=np.inf):
    doubles = points.astype(float)
    return {
        "libigl": lambda: igl.signed_distance(doubles, vertices, faces, PSEUDONORMAL)[0].clip(-limit, limit),
        "Open3D": lambda: open3d_scene(vertices, faces).compute_signed_distance(points).numpy().clip(-limit, limit),
    }


def race_fields(vertices, faces, resolution, with_dense):
    def build():
        return voxhood.distance_field(vertices, faces, resolution=resolution, band=BAND)

    field = build()
    limit = BAND * field.voxel_size
    centers = all_centers(field)
    in_band = centers[abs(field.dense().ravel()) < 0.999 * limit]
    race(
        f"a band of {BAND} at {resolution}; the peers are given its {len(in_band):,} voxels",
        build,
        signed_peers(vertices, faces, in_band),
        lambda ours, theirs: mostly_within(limit / 100)(ours.sample(in_band)[0], theirs),
    )
    if with_dense:
        race(
            f"the same as a dense array of {len(centers):,}",
            lambda: build().dense().ravel(),
            signed_peers(vertices, faces, centers, limit),
            mostly_within(limit / 100),
        )


def race_points(vertices, faces, count):
    generator = np.random.default_rng(0)
    size = np.ptp(vertices, axis=0).max() / 256
    on_surface, _ = trimesh.sample.sample_surface(trimesh.Trimesh(vertices, faces, process=False), count, seed=0)
    near = (on_surface + generator.uniform(-size, size, (count, 3)) / 2).astype(np.float32)
    anywhere = generator.uniform(vertices.min(axis=0), vertices.max(axis=0), (count // 10, 3)).astype(np.float32)
    race(
        f"{count:,} signed distances near the surface, from a field at 256",
        lambda: voxhood.distance_field(vertices, faces, resolution=256, band=BAND).sample(near)[0],
        signed_peers(vertices, faces, near),
        mostly_within(size / 10),
    )
    for name, points in (("near the surface", near), ("anywhere in the box", anywhere)):
        doubles = points.astype(float)
        race(
            f"{len(points):,} exact closest points {name}",
            lambda points=points: voxhood.TriangleIndex(vertices, faces).closest_points(points).distance,
            {
                "libigl": lambda doubles=doubles: np.sqrt(igl.point_mesh_squared_distance(doubles, vertices, faces)[0]),
                "Open3D": lambda points=points: open3d_scene(vertices, faces).compute_distance(points).numpy(),
            },
            mostly_within(size / 1000),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh")
    parser.add_argument("--resolution", type=int, nargs="+", default=[32, 128, 256])
    parser.add_argument("--points", type=int, default=1_000_000)
    options = parser.parse_args()
    mesh = trimesh.load(options.mesh, force="mesh")
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    print("| ms | voxhood | trimesh | libigl | Open3D | the fastest peer / voxhood |\n|---|---|---|---|---|---|")
    for resolution in options.resolution:
        race_voxels(vertices, faces, resolution)
    for resolution in options.resolution:
        race_fields(vertices, faces, resolution, with_dense=resolution <= 128)
    race_points(vertices, faces, options.points)


if __name__ == "__main__":
    main()
