#!/usr/bin/env python3
"""Checks who includes whom: a library folder only those before it, and a program only public headers.

Also checks that no two of the library's private headers define a type of the same name.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY_ORDER = (
    "exec table layers raster grid voxelize query collision edit pieces field neighbors triangles io interop baselines"
).split()
PROGRAMS = ("bench", "cli", "common", "samples", "viewer")


def includes_in(folder):
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".cpp", ".hpp", ".cu", ".cuh"):
            for header in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT), header


def library_faults():
    for folder in sorted((ROOT / "lib/src").iterdir()):
        if folder.name not in LIBRARY_ORDER:
            yield f"lib/src/{folder.name} has no place in LIBRARY_ORDER"
            continue
        later = LIBRARY_ORDER[LIBRARY_ORDER.index(folder.name) + 1 :]
        for path, header in includes_in(folder):
            if header.split("/")[0] in (*later, *PROGRAMS, ".."):
                yield f"{path} includes {header}, which comes after it"


def program_faults():
    for program in PROGRAMS:
        others = [other for other in PROGRAMS if other not in (program, "common")]
        for path, header in includes_in(ROOT / program):
            if header.startswith("voxhood/detail/") or header.split("/")[0] in (*others, "lib", "tests", ".."):
                yield f"{path} includes {header}, which is neither public nor its own"


def name_faults():
    """Two types of one name would link without an error, and share their inline functions."""
    homes = {}
    for path in sorted([*(ROOT / "lib/src").rglob("*"), *(ROOT / "lib/include/voxhood/detail").rglob("*")]):
        if path.suffix not in (".hpp", ".cuh"):
            continue
        scope = ""
        for line in path.read_text().splitlines():
            if opened := re.match(r"namespace ([\w:]+) \{", line):
                scope = opened[1]
            elif defined := re.match(r"(?:struct|class|enum class) (?:alignas\(\w+\) )?(\w+) [^;]*\{", line):
                name = f"{scope}::{defined[1]}"
                if homes.setdefault(name, path) != path:
                    yield f"{name} is defined in {homes[name].relative_to(ROOT)} and in {path.relative_to(ROOT)}"


def main():
    faults = [*library_faults(), *program_faults(), *name_faults()]
    for fault in faults:
        print(f"FAILED: {fault}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
