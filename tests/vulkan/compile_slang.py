#!/usr/bin/env python3
"""Compiles a compute shader with Slang's library, and writes its SPIR-V as a list of words for C++ to include.

    compile_slang.py                                   prints the library that the package slangpy holds, if any
    compile_slang.py LIBRARY OUTPUT SLANGC_ARGUMENT...

slangpy has no slangc, and its own interface needs a graphics device. So this calls what slangc calls.
"""

import ctypes
import importlib.util
import os
import struct
import sys
from pathlib import Path


def print_library():
    package = importlib.util.find_spec("slangpy")
    libraries = sorted(Path(package.origin).parent.glob("*slang-compiler*")) if package else []
    print(*libraries[:1], end="")


def compile_shader(library, output, *arguments):
    # Mesa 22 refuses SPIR-V that names Slang as its source language.
    os.environ["SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN"] = "1"
    slang = ctypes.CDLL(library)

    def call(name, result, *values):
        function = getattr(slang, name)
        function.restype = result
        return function(*values)

    session = ctypes.c_void_p(call("spCreateSession", ctypes.c_void_p, None))
    request = ctypes.c_void_p(call("spCreateCompileRequest", ctypes.c_void_p, session))
    # The library writes no file, but keeps an entry point's code only if an output is named for it.
    arguments = (*arguments, "-o", "unwritten.spv")
    words = (ctypes.c_char_p * len(arguments))(*map(str.encode, arguments))
    status = call("spProcessCommandLineArguments", ctypes.c_int32, request, words, len(words))
    if status >= 0:
        status = call("spCompile", ctypes.c_int32, request)
    # A warning is a failure too, since users would get it from voxhood.hlsl.
    messages = call("spGetDiagnosticOutput", ctypes.c_char_p, request).decode()
    if status < 0 or messages:
        sys.exit(messages or f"Slang failed with status {status}")
    size = ctypes.c_size_t()
    code = call("spGetEntryPointCode", ctypes.c_void_p, request, 0, ctypes.byref(size))
    if not code:
        sys.exit("Slang gave no code")
    spirv = struct.iter_unpack("<I", ctypes.string_at(code, size.value))
    Path(output).write_text("".join(f"{word:#010x},\n" for (word,) in spirv))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print_library()
    else:
        compile_shader(*sys.argv[1:])
