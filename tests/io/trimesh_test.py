#!/usr/bin/env python3
"""Holds the command-line tool's files against trimesh, which shares no code with it.

    trimesh_test.py VOXHOOD
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import numpy
    import trimesh
except ImportError:
    print("skipped: this needs the Python package trimesh")
    sys.exit(77)

SIZE = 0.25
# Three arms of different lengths, far from the origin: no turn or mirror maps it to itself.
CORNER = numpy.array([10.0, -20.0, 30.0])
ARMS = [([0, 0, 0], [8, 1, 1]), ([0, 1, 0], [1, 5, 1]), ([0, 0, 1], [1, 1, 3])]


def check(what, holds):
    if not holds:
        sys.exit(f"FAILED: {what}")
    print("ok:", what)


def main(program):
    scene = trimesh.Scene()
    for low, high in ARMS:
        place = trimesh.transformations.scale_and_translate(numpy.subtract(high, low), CORNER + low)
        scene.add_geometry(trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 1]]), transform=place)
    mesh = scene.to_mesh()
    expected = {
        tuple(numpy.add(cell, numpy.array(low) * 4)) for low, high in ARMS for cell in numpy.ndindex(*(4 * numpy.subtract(high, low)))
    }
    with tempfile.TemporaryDirectory() as folder:

        def run(*words):
            return json.loads(subprocess.check_output([Path(program).resolve(), *words, "--json"], cwd=folder))

        for name, source, how in [
            ("a.obj", mesh, {}),
            ("a.stl", mesh, {}),
            ("text.stl", mesh, {"file_type": "stl_ascii"}),
            ("a.ply", mesh, {}),
            ("text.ply", mesh, {"encoding": "ascii"}),
            ("a.gltf", scene, {}),
            ("a.glb", scene, {}),
        ]:
            source.export(str(Path(folder, name)), **how)
            info = run("info", name)
            is_same = numpy.allclose([info["min"], info["max"]], mesh.bounds) and numpy.isclose(info["area"], mesh.area)
            check(f"{name} is read", is_same and info["open_edges"] == 0)

        for name in ("out.binvox", "out.ply", "out.obj"):
            run("voxelize", "a.glb", "--voxel-size", str(SIZE), "--mode", "solid", "-o", name)
        grid = trimesh.load(Path(folder, "out.binvox"))
        check("binvox has the voxels, the right way round", set(map(tuple, numpy.argwhere(grid.matrix))) == expected)
        # trimesh puts the outer voxels' centres on the cube's faces, half a voxel from where binvox has them.
        centres = CORNER + SIZE * (grid.sparse_indices + 0.5)
        check("binvox has them in place", numpy.abs(grid.points - centres).max() <= SIZE / 2 + 1e-9)
        for name in ("out.ply", "out.obj"):
            faces = trimesh.load(Path(folder, name), process=False)
            check(f"{name} is closed, and faces outward", faces.is_watertight and numpy.isclose(faces.volume, mesh.volume))
            check(f"{name} is in place", numpy.allclose([*faces.bounds, faces.center_mass], [*mesh.bounds, mesh.center_mass]))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
