#!/usr/bin/env python3
"""Checks that the installed headers compile after <windows.h>, and use no name that it defines as a macro."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "lib/include"
COMPILER = "x86_64-w64-mingw32-g++-posix"
SKIPPED = 77
# MinGW's C++ library would undo min and max, so it comes first.
PRELUDE = "#include <bits/stdc++.h>\n"
# Microsoft's header also defines these three.
WINDOWS = """
#include <windows.h>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char
"""
# These need the headers of another API.
NOT_COMPILED = re.compile(r"#include <(cuda|cub/|vulkan/)")


def compiler(source, *options):
    command = [COMPILER, "-std=c++20", "-fopenmp", f"-I{INCLUDE}", *options, "-xc++", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=False)


def macros_of(source):
    """Each macro's name, followed by a parenthesis if it takes arguments."""
    return set(re.findall(r"^#define (\w+\(?)", compiler(source, "-E", "-dM").stdout, re.MULTILINE))


def macro_faults():
    """The compiler alone would miss device code, and names like `near` that expand to nothing."""
    macros = macros_of(PRELUDE + WINDOWS) - macros_of(PRELUDE)
    if not {"near", "ERROR"} <= macros:
        yield "<windows.h> did not define its macros"
    for path in sorted(INCLUDE.rglob("*.*")):
        code = re.sub(r'//.*|/\*.*?\*/|"(\\.|[^"\\\n])*"|#include.*', "", path.read_text())
        names = {*re.findall(r"\w+", code), *re.findall(r"\w+\(", code)}
        for name in sorted(names & macros):
            yield f"{path.relative_to(INCLUDE)} uses {name.rstrip('(')}, which is a macro of <windows.h>"


def compile_faults():
    public = [path for path in sorted(INCLUDE.rglob("*.hpp")) if "detail" not in path.relative_to(INCLUDE).parts]
    includes = "".join(f'#include "{path}"\n' for path in public if not NOT_COMPILED.search(path.read_text()))
    if compiler(PRELUDE + WINDOWS + includes, "-fsyntax-only", "-Wall", "-Wextra", "-Werror").returncode != 0:
        yield "the public headers do not compile after <windows.h>"


def main():
    if not shutil.which(COMPILER):
        print(f"{COMPILER} is not installed")
        return SKIPPED
    faults = [*macro_faults(), *compile_faults()]
    for fault in faults:
        print(f"FAILED: {fault}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
