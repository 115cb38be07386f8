#!/usr/bin/env python3
"""Holds the command-line tool's files against trimesh and NumPy, which share no code with it.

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


def check_colored_glb(run, folder):
    survey = numpy.array([500000.0, 4649776.0, 310.0])
    color = numpy.array([255, 51, 3])
    box = trimesh.creation.box(bounds=[[0, 0, 0], [0.2, 0.1, 0.08]])
    lines = [["v", *(survey + vertex), *(color / 255)] for vertex in box.vertices] + [
        ["f", *(face + 1)] for face in box.faces
    ]
    (folder / "box.obj").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    light = numpy.where(color <= 10, color / 255 / 12.92, ((color / 255 + 0.055) / 1.055) ** 2.4)
    for verb, *options in (["voxelize", "--mode", "solid", "--merge-faces"], ["field"]):
        run(verb, "box.obj", "--voxel-size", "0.01", "--origin", *map(str, survey), *options, "-o", "box.glb")
        scene = trimesh.load_scene(folder / "box.glb", process=False)
        (mesh,) = scene.geometry.values()
        check(f"{verb}'s glb is in place", numpy.abs(scene.bounds - survey - box.bounds).max() < 1e-4)
        check(
            "it is closed, and faces outward", mesh.is_watertight and numpy.isclose(mesh.volume, box.volume, rtol=0.03)
        )
        check("it is not metal", mesh.visual.material.metallicFactor == 0)
        check(
            "its colours are linear",
            numpy.abs(mesh.visual.vertex_attributes["color"] / 65535 - [*light, 1]).max() < 1e-5,
        )
        if verb == "field":
            check("its normals point outward", (numpy.sum(mesh.vertex_normals * mesh.vertices, axis=1) > 0).all())
        else:
            check("its faces are merged", len(mesh.faces) == 12)


def check_empty_files(run, folder):
    (folder / "flat.obj").write_text("v 0 0 0\nv 0 9 0\nv 0 0 9\nf 1 2 3\n")
    for name in ("empty.npy", "empty.glb"):
        run("voxelize", "flat.obj", "--voxel-size", "1", "--mode", "solid", "-o", name)
    check("an empty npy opens", numpy.load(folder / "empty.npy").shape == (0, 3))
    check("an empty glb opens", trimesh.load_scene(folder / "empty.glb").is_empty)


def main(program):
    scene = trimesh.Scene()
    for low, high in ARMS:
        place = trimesh.transformations.scale_and_translate(numpy.subtract(high, low), CORNER + low)
        scene.add_geometry(trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 1]]), transform=place)
    mesh = scene.to_mesh()
    expected = {
        tuple(numpy.add(cell, numpy.array(low) * 4))
        for low, high in ARMS
        for cell in numpy.ndindex(*(4 * numpy.subtract(high, low)))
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

        for name in ("out.binvox", "out.npy", "out.ply", "out.obj", "out.glb"):
            run("voxelize", "a.glb", "--voxel-size", str(SIZE), "--mode", "solid", "-o", name)
        grid = trimesh.load(Path(folder, "out.binvox"))
        check("binvox has the voxels, the right way round", set(map(tuple, numpy.argwhere(grid.matrix))) == expected)
        # trimesh puts the outer voxels' centres on the cube's faces, half a voxel from where binvox has them.
        centres = CORNER + SIZE * (grid.sparse_indices + 0.5)
        check("binvox has them in place", numpy.abs(grid.points - centres).max() <= SIZE / 2 + 1e-9)
        rows = numpy.load(Path(folder, "out.npy"))
        check(
            "npy has them in order",
            rows.dtype == numpy.int32 and numpy.array_equal(rows - CORNER / SIZE, sorted(expected)),
        )
        for name in ("out.ply", "out.obj", "out.glb"):
            faces = trimesh.load_mesh(Path(folder, name), process=False)
            check(
                f"{name} is closed, and faces outward", faces.is_watertight and numpy.isclose(faces.volume, mesh.volume)
            )
            check(
                f"{name} is in place",
                numpy.allclose([*faces.bounds, faces.center_mass], [*mesh.bounds, mesh.center_mass]),
            )
        check_colored_glb(run, Path(folder))
        check_empty_files(run, Path(folder))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
