"""Building the frozen programs, as a project outside voxhood's own."""

import os
import subprocess

from .release import HERE, Failure


def cmake(*arguments):
    if subprocess.run(["cmake", *map(str, arguments)], check=False).returncode != 0:
        raise Failure("the release's programs do not build against this package")


def build(release, prefix, folder, *cmake_arguments):
    """Build the frozen programs. Arguments after -- go to CMake."""
    # A search could find another package than the one under test.
    config = next(prefix.rglob("voxhoodConfig.cmake"), None)
    if config is None:
        raise Failure(f"no package is installed in {prefix}")
    definitions = (f"-DRELEASE={release.name}", f"-Dvoxhood_DIR={config.parent}")
    cmake("-S", HERE / "project", "-B", folder, "--no-warn-unused-cli", *definitions, *cmake_arguments)
    cmake("--build", folder, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count())
    release.check("build", [])
