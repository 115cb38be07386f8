#!/usr/bin/env python3
"""Holds an installed package to what an earlier release did. README.md describes the tests.

The exit status is 0 if a test passes, 77 if it is skipped, and another number if it fails.
"""

import argparse
import sys
from pathlib import Path

from driver import build, checksums, command_lines, flags, grids, programs
from driver.release import Failure, Release, Skip

PATHS = {
    "prefix": "where the package is installed",
    "folder": "where the frozen programs are built; a run needs only its bin/",
    "meshes": "the folder of real meshes",
    "bin_folder": "the bin/ of the package's own build, for the programs that are not installed",
}
TESTS = {
    "unedited": (checksums.verify, ()),
    "build": (build.build, ("prefix", "folder")),
    "programs": (programs.run_samples, ("folder",)),
    "glsl": (programs.run_glsl, ("folder",)),
    "vxh": (grids.check_files, ("folder",)),
    "meshes": (grids.check_meshes, ("folder", "meshes")),
    "cli": (command_lines.check, ("prefix",)),
    "flags": (flags.check, ("prefix", "bin_folder")),
}


def parse(words):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default="0.1", help="the frozen folder (default 0.1)")
    parser.add_argument("--record", action="store_true", help="write a new release's expected values")
    subparsers = parser.add_subparsers(dest="test", required=True)
    for name, (test, paths) in TESTS.items():
        subparser = subparsers.add_parser(name, help=test.__doc__, description=test.__doc__)
        for path in paths:
            subparser.add_argument(path, type=lambda word: Path(word).resolve(), help=PATHS[path])
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split])
    options.cmake_arguments = words[split + 1 :]
    if options.cmake_arguments and options.test != "build":
        parser.error("only build takes CMake arguments")
    return options


def main():
    sys.stdout.reconfigure(line_buffering=True)
    options = parse(sys.argv[1:])
    test, paths = TESTS[options.test]
    try:
        release = Release(options.release, options.record)
        test(release, *(getattr(options, path) for path in paths), *options.cmake_arguments)
    except Skip as reason:
        print(f"skipped: {reason}")
        return Skip.STATUS
    except Failure as reason:
        print(f"FAILED: {reason}")
        return 1
    return release.report()


if __name__ == "__main__":
    sys.exit(main())
