#!/usr/bin/env python3
"""Checks that two builds of the command-line tool give the same digests and write the same files.

same_bytes.py REFERENCE_TOOL [EMULATOR] TOOL
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INPUTS = (*(ROOT / "assets").glob("*.obj"), *(ROOT / "tests/release/0.1/data/inputs").iterdir())
# In order, since some read what earlier ones wrote.
COMMANDS = (
    *(f"voxelize knot.obj --resolution 200 --mode {mode} -o {mode}.vxh" for mode in ("conservative", "thin", "solid")),
    "voxelize pebble.obj --voxel-size 0.007 --origin 0.1 -0.2 0.3 --mode filled -o filled.vxh",
    "voxelize no_lid.obj --resolution 50 --mode solid -o repaired.binvox",
    "voxelize gem.stl --resolution 40 -o gem.npy",
    "voxelize gem.ply --resolution 40 -o gem.vox",
    "voxelize gems.glb --resolution 60 --merge-faces -o gems.ply",
    "voxelize gems.gltf --resolution 60 -o gems.vxh",
    "voxelize cloud.obj --resolution 30 -o cloud.csv",
    "voxelize solid.vxh --resolution 77 -o resampled.vxh",
    "collide knot.obj pebble.obj --voxel-size 0.01 --offset 0.5 0 0",
    "field knot.obj --resolution 100 -o field.vxh",
    "field knot.obj --resolution 100 --offset 0.01 -o thicker.obj",
    "field pebble.obj --resolution 64 --offset -0.005 -o thinner.vxh",
    "field gems.glb --resolution 64 --sheet -o sheet.glb",
    "field solid.vxh -o smooth.ply",
    "intersect knot.obj pebble.obj -o pairs.csv",
    "intersect knot.obj pebble.obj --margin 0.002 -o near.csv",
    "info solid.vxh",
    "info field.vxh",
)


def results_of(tool):
    """For each command, the fields of its report and a hash of its file."""
    with tempfile.TemporaryDirectory() as folder:
        for path in INPUTS:
            shutil.copy(path, folder)
        for command in COMMANDS:
            words = command.split()
            line = [*tool, *words, "--json", "--backend", "cpu"]
            done = subprocess.run(line, cwd=folder, capture_output=True, check=False)
            if done.returncode != 0:
                sys.exit(f"FAILED: {' '.join(tool)} {command}\n{done.stderr.decode(errors='replace')}")
            fields = json.loads(done.stdout)
            if "-o" in words:
                fields["file"] = hashlib.sha256(Path(folder, words[-1]).read_bytes()).hexdigest()
            yield fields


def main(reference, *tool):
    faults = [
        f"{command}: {name} is {found.get(name)}, not {expected.get(name)}"
        for command, expected, found in zip(COMMANDS, results_of([reference]), results_of(tool), strict=True)
        for name in sorted({*expected, *found})
        if found.get(name) != expected.get(name)
    ]
    for fault in faults:
        print(f"FAILED: {fault}")
    if not faults:
        print(f"{tool[-1]} gives the reference's bytes for all {len(COMMANDS)} commands")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
