#!/usr/bin/env python3
"""Builds and runs projects outside the checkout, as a user of voxhood does.

    package_test.py unpack BUILD_DIR PREFIX
    package_test.py installed PREFIX STARTER... -- CMAKE_ARGUMENT...
    package_test.py fetched -- CMAKE_ARGUMENT...
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77
CONSUMERS = ("consumer", "direct", "map_only")


def run(*command, cwd=None):
    status = subprocess.run(list(map(str, command)), cwd=cwd).returncode
    if status not in (0, SKIPPED):
        sys.exit(f"FAILED: {' '.join(map(str, command))}")


def build_copy(project, folder, arguments):
    source = shutil.copytree(project, folder / project.name)
    run("cmake", "-S", source, "-B", source / "build", *arguments)
    run("cmake", "--build", source / "build", "--parallel", os.cpu_count())
    return source / "build"


def unpack(folder, _arguments, build, prefix):
    # Through CPack, and then to another folder, which shows that nothing depends on where it was installed.
    run("cpack", "--config", Path(build, "CPackConfig.cmake"), "-B", folder, "-D", "CPACK_ARCHIVE_THREADS=0", "-G", "TZST")
    archive = next(folder.glob("voxhood-*.tar.zst"))
    run("cmake", "-E", "tar", "xf", archive, cwd=folder)
    prefix = Path(prefix)
    shutil.rmtree(prefix, ignore_errors=True)
    shutil.move(folder / archive.name.removesuffix(".tar.zst"), prefix)
    if (prefix / "share/voxhood/voxhood.glsl").read_text() != (ROOT / "shaders/voxhood.glsl").read_text():
        sys.exit("FAILED: voxhood.glsl is not installed")
    for name in ("cli11", "glm", "nlohmann-json"):
        if "Copyright" not in (prefix / f"share/doc/voxhood/licenses/{name}.txt").read_text():
            sys.exit(f"FAILED: the licence of {name} is not installed")
    if (prefix / "share/voxhood/voxhood.hlsl").read_text() != Path(build, "shaders/voxhood.hlsl").read_text():
        sys.exit("FAILED: voxhood.hlsl is not installed")
    for program in ("voxhood", "voxhood-view"):
        if Path(build, "bin", program).exists():
            run(prefix / "bin" / program, "--help")


def installed(folder, arguments, prefix, *starters):
    arguments = [*arguments, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Release"]
    consumer = build_copy(ROOT / "tests/package/consumer", folder, arguments)
    for program in CONSUMERS:
        run(consumer / program)
    for starter in starters:
        program = build_copy(ROOT / "samples" / starter, folder, arguments) / f"voxhood-{starter}"
        run(program, *(["100"] if starter == "relocalise" else []), cwd=folder)


def fetched(folder, arguments):
    # A repository of the files as they are now, committed or not.
    repository = folder / "voxhood"
    for part in ("cmake", "lib", "shaders"):
        shutil.copytree(ROOT / part, repository / part)
    shutil.copy(ROOT / "CMakeLists.txt", repository)
    for words in ("init -q -b main", "add .", "-c user.name=test -c user.email=test commit -q -m test"):
        run("git", *words.split(), cwd=repository)
    consumer = build_copy(ROOT / "tests/package/consumer", folder, [*arguments, f"-DREPOSITORY=file://{repository}"])
    for program in CONSUMERS:
        run(consumer / program)
    if (built := [path.name for path in consumer.rglob("*.a")]) != ["libvoxhood.a"]:
        sys.exit(f"FAILED: a subproject must build only the library, not {built}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    test = {"unpack": unpack, "installed": installed, "fetched": fetched}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        test(Path(scratch), sys.argv[split + 1 :], *sys.argv[2:split])
