"""Turns a folder of meshes into distance fields with Dask, on this machine or on a cluster.

The meshes travel to the workers as bytes and the fields come back as pickles, so no file system has to be shared.
"""

import argparse
import io
from pathlib import Path

import trimesh
from dask.distributed import Client, as_completed

import voxhood

SUFFIXES = (".glb", ".obj", ".off", ".ply", ".stl")


def field_of(file: bytes, suffix: str, resolution: int) -> voxhood.DistanceField:
    mesh = trimesh.load(io.BytesIO(file), file_type=suffix[1:], force="mesh")
    return voxhood.distance_field(mesh.vertices, mesh.faces, resolution=resolution)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--resolution", type=int, default=128)
    parser.add_argument("--scheduler", help="a cluster's address; by default, workers start on this machine")
    options = parser.parse_args()
    paths = [path for path in sorted(options.meshes.iterdir()) if path.suffix.lower() in SUFFIXES]
    if len({path.stem for path in paths}) < len(paths):
        parser.error("two meshes differ only in their suffix, so their fields would have the same name")
    options.output.mkdir(parents=True, exist_ok=True)

    with Client(options.scheduler) if options.scheduler else Client(dashboard_address=None) as client:
        sources = {
            client.submit(field_of, path.read_bytes(), path.suffix.lower(), options.resolution, pure=False): path
            for path in paths
        }
        for future in as_completed(list(sources)):
            path = options.output / f"{sources.pop(future).stem}.vxh"
            future.result().save(path)
            print(path)


if __name__ == "__main__":
    main()
