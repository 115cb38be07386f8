"""Holding grids, from .vxh files and from real meshes, to the release's descriptions of them."""

import json
import tempfile
from pathlib import Path

from .checksums import sha256
from .processes import describe, output_of, run, skip_without_backend
from .release import Failure, Skip


def descriptions_in(output):
    return {fields.pop("name"): fields for fields in map(json.loads, output.splitlines())}


def check_files(release, folder):
    """Read the release's .vxh files; then build, write and read the same grids anew."""
    skip_without_backend(folder)
    program = folder / "bin/voxhood-grids"
    fixtures = release.folder / "data/vxh"

    def check_file(subject, case, path):
        done = run(program, "read", path)
        if done.returncode == 0:
            release.compare(subject, case, descriptions_in(done.stdout)[path.name])
        else:
            release.check(subject, [describe(done)])

    if release.is_recording:
        fixtures.mkdir(exist_ok=True)
        output_of(program, "write", fixtures)
        cases = {path.name: {} for path in sorted(fixtures.iterdir())}
    else:
        cases = release.load("vxh.json")
    for name, case in cases.items():
        check_file(f"the release's {name}", case, fixtures / name)
    release.save_if_recording("vxh.json", cases)

    # Today's files may be of a later version, so their bytes are not compared.
    with tempfile.TemporaryDirectory() as scratch:
        output_of(program, "write", scratch)
        for name, case in cases.items():
            check_file(f"today's {name}", case, Path(scratch, name))


def check_meshes(release, folder, meshes):
    """Voxelise the real meshes in each mode, without and with all channels."""
    if not meshes.is_dir():
        raise Skip(f"this test reads meshes from {meshes}, which is absent; the repository does not hold them")
    skip_without_backend(folder)
    cases = release.load("meshes.json")
    for name, case in cases.items():
        mesh = meshes / name
        if not mesh.is_file() or sha256(mesh) != case["sha256"]:
            raise Failure(f"{mesh} is not the file whose SHA-256 is {case['sha256']}")
        output = output_of(folder / "bin/voxhood-grids", "voxelize", mesh, *map(str, case["resolutions"]))
        release.compare(name, case, descriptions_in(output))
    release.save_if_recording("meshes.json", cases)
