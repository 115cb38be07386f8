#!/usr/bin/env python3
"""Holds the surfaces of `voxhood field` against trimesh, on real meshes.

remesh_test.py VOXHOOD MESH_FOLDER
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

OUTPUTS = {"spot.obj": "out.obj", "fandisk.obj": "out.ply"}


def check(what, holds):
    if not holds:
        sys.exit(f"FAILED: {what}")
    print("ok:", what)


def has_one_fan_at_each_vertex(mesh):
    """For a closed mesh, whose faces agree: going round a vertex from any of its corners must reach them all."""
    starts, ends = mesh.edges.T.astype(numpy.int64)
    befores = numpy.roll(mesh.faces, 1, axis=1).ravel()
    keys = starts * len(mesh.vertices) + ends
    order = numpy.argsort(keys)
    following = order[numpy.searchsorted(keys[order], starts * len(mesh.vertices) + befores)]
    fans = numpy.arange(len(starts))
    for _ in range(int(numpy.bincount(starts).max()).bit_length()):
        fans = numpy.minimum(fans, fans[following])
        following = following[following]
    return len(numpy.unique(fans)) == len(mesh.vertices)


def check_remeshed(program, source, output):
    command = [program, "field", source, "--resolution", "256", "-o", output, "--json"]
    report = json.loads(subprocess.check_output(command))
    original = trimesh.load(source, process=False)
    mesh = trimesh.load(output, process=False)
    name = f"{source.name} as {output.suffix}"
    check(f"{name} is closed", mesh.is_watertight and mesh.is_winding_consistent)
    check(f"{name} is manifold", has_one_fan_at_each_vertex(mesh))
    check(f"{name} keeps its volume within 0.3%", abs(mesh.volume / original.volume - 1) < 0.003)
    is_counted = (report["vertices"], report["triangles"]) == (len(mesh.vertices), len(mesh.faces))
    check(f"{name} is as reported", is_counted and numpy.isclose(report["volume"], mesh.volume))
    agreement = (mesh.vertex_normals[mesh.faces[:, 0]] * mesh.face_normals).sum(axis=1)
    check(f"{name} has outward normals", numpy.average(agreement, weights=mesh.area_faces) > 0.99)
    mesh.merge_vertices()
    check(f"{name} stays closed when trimesh welds it", mesh.is_watertight)


def main(program, meshes):
    if not all(Path(meshes, name).exists() for name in OUTPUTS):
        print(f"skipped: this needs {' and '.join(OUTPUTS)} in {meshes}")
        return 77
    with tempfile.TemporaryDirectory() as folder:
        for name, output in OUTPUTS.items():
            check_remeshed(program, Path(meshes, name), Path(folder, output))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
