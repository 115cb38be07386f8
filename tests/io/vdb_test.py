#!/usr/bin/env python3
"""Opens the command-line tool's .vdb files with OpenVDB's Python module, and its .nvdb files with NanoVDB's tools.

    vdb_test.py VOXHOOD EXTENSION ON|OFF

OFF says that the build lacks the format, so that the tool must refuse it.
"""

import itertools
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import pyopenvdb
except ImportError:
    pyopenvdb = None

SIZE = 0.25
ORIGIN = (500000.0, -4649776.0, 310.0)
# In voxels, with sRGB colours. The first box holds a full cell of 64^3.
BOXES = [((-3, -2, -5), (71, 69, 70), (255, 51, 0)), ((-20, 1, 2), (-9, 8, 7), (0, 102, 255))]
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def check(what, holds):
    if not holds:
        sys.exit(f"FAILED: {what}")
    print("ok:", what)


def world(voxels):
    return [start + SIZE * count for start, count in zip(ORIGIN, voxels, strict=True)]


def linear(color):
    return [byte / 255 / 12.92 if byte <= 10 else ((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in color]


def obj_of(boxes):
    lines = []
    for low, high, color in boxes:
        for corner in itertools.product(*zip(low, high, strict=True)):
            lines.append(" ".join(map(str, ["v", *world(corner), *(byte / 255 for byte in color)])))
        lines += ["f " + " ".join(str(corner - 8) for corner in quad) for quad in QUADS]
    return "\n".join(lines) + "\n"


def voxels_to_box(point, low, high):
    beyond = [max(first - at, at - last) for at, first, last in zip(point, low, high, strict=True)]
    return math.hypot(*(max(part, 0) for part in beyond)) + min(max(beyond), 0)


def probes():
    """Voxels in and around each box, each with its distance in voxels to the nearest box, and that box's colour."""
    for low, high, _ in BOXES:
        lines = [
            [*range(first - 4, first + 5), (first + last) // 2, last - 1, last, last + 4]
            for first, last in zip(low, high, strict=True)
        ]
        for voxel in itertools.product(*lines):
            centre = [at + 0.5 for at in voxel]
            yield voxel, *min((voxels_to_box(centre, *box[:2]), linear(box[2])) for box in BOXES)


class Tool:
    def __init__(self, program, folder, extension):
        self.program, self.folder, self.output = Path(program).resolve(), Path(folder), f"out{extension}"
        Path(folder, "boxes.obj").write_text(obj_of(BOXES))

    def run(self, verb, *options, mesh="boxes.obj", size=SIZE):
        space = ["--voxel-size", str(size), "--origin", *map(str, ORIGIN)]
        command = [self.program, verb, mesh, *space, *options, "-o", self.output]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def grids(self, *arguments, **settings):
        done = self.run(*arguments, **settings)
        if done.returncode != 0:
            sys.exit(f"FAILED: {done.stderr}")
        if self.output.endswith(".nvdb"):
            subprocess.check_call(["nanovdb_validate", self.output], cwd=self.folder)
            subprocess.check_call(["nanovdb_convert", "--force", self.output, "out.vdb"], cwd=self.folder)
        return {grid.name: grid for grid in pyopenvdb.readAll(str(self.folder / "out.vdb"))[0]}


def check_place(grids):
    for name, grid in grids.items():
        centre = grid.transform.indexToWorld((7, -8, 9))
        check(f"{name} has its voxels' centres in place", math.dist(centre, world((7.5, -7.5, 9.5))) < 1e-6)


def check_voxels(tool):
    grids = tool.grids("voxelize", "--mode", "solid")
    check_place(grids)
    count = sum(math.prod(last - first for first, last in zip(low, high, strict=True)) for low, high, _ in BOXES)
    check(
        "both grids have all voxels", [grids[name].activeVoxelCount() for name in ("density", "color")] == [count] * 2
    )
    check("it is a fog volume", grids["density"].gridClass == "fog volume")
    check("the interior is tiles", all(grid.activeLeafVoxelCount() < count / 2 for grid in grids.values()))
    density, colors = grids["density"].getConstAccessor(), grids["color"].getConstAccessor()
    expected = list(probes())
    check("the right voxels are set", all(density.probeValue(at) == (far < 0, far < 0) for at, far, _ in expected))
    check(
        "each has its solid's colour",
        all(math.dist(colors.getValue(at), color) < 1e-4 for at, far, color in expected if far < 0),
    )


def check_field(tool):
    grids = tool.grids("field", "--band", "3")
    check_place(grids)
    surface = grids["surface"]
    check("it is a level set", surface.gridClass == "level set" and surface.background == 3 * SIZE)
    values = surface.getConstAccessor()
    expected = list(probes())
    errors = (abs(values.getValue(at) - SIZE * max(-3, min(far, 3))) for at, far, _ in expected)
    check("distances are in world units, and negative deep inside", max(errors) < 1e-3 * SIZE)
    check("just the band is active", all(values.isValueOn(at) == (abs(far) < 3) for at, far, _ in expected))
    check("the interior is tiles", values.getValueDepth((32, 32, 32)) < 3)
    colors = grids["color"].getConstAccessor()
    check(
        "the band has colours",
        all(math.dist(colors.getValue(at), color) < 1e-4 for at, far, color in expected if abs(far) < 2.5),
    )


def check_extremes(tool):
    Path(tool.folder, "flat.obj").write_text("v 0 0 0\nv 0 9 0\nv 0 0 9\nf 1 2 3\n")
    grids = tool.grids("voxelize", "--mode", "solid", mesh="flat.obj", size=4)
    check("an empty grid opens", list(grids) == ["density"] and grids["density"].activeVoxelCount() == 0)

    points = itertools.product(range(0, 34 * 4096, 4096), repeat=3)
    Path(tool.folder, "far.obj").write_text("".join("v {} {} {}\n".format(*world(point)) for point in points))
    check("voxels that need a large node each are refused", "too many" in tool.run("voxelize", mesh="far.obj").stderr)
    Path(tool.folder, "dot.obj").write_text("v {} {} {}\n".format(*ORIGIN))
    check("tiny voxels are refused", "other units" in tool.run("voxelize", mesh="dot.obj", size=1e-6).stderr)


def main(program, extension, is_built):
    with tempfile.TemporaryDirectory() as folder:
        tool = Tool(program, folder, extension)
        if is_built == "OFF":
            for verb in ("voxelize", "field"):
                check(f"{verb} says what to install", "libopenvdb-dev" in tool.run(verb).stderr)
            return 0
        if pyopenvdb is None or (extension == ".nvdb" and not shutil.which("nanovdb_convert")):
            print("skipped: this needs python3-openvdb, and libnanovdb-tools for .nvdb")
            return 77
        check_voxels(tool)
        check_field(tool)
        check_extremes(tool)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
