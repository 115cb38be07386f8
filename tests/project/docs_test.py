#!/usr/bin/env python3
"""Checks that all C++ in the manual stands in a sample, which is compiled. Comments and spacing may differ."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def bare(code):
    return re.sub(r"//.*|#include.*|\s", "", code)


def main():
    samples = [bare(path.read_text()) for path in (ROOT / "samples").rglob("*") if path.suffix in (".cpp", ".cu", ".hpp")]
    pieces = [
        (page.name, piece)
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        for block in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL)
        for piece in block.split("\n\n")
    ]
    strays = [(page, piece) for page, piece in pieces if not any(bare(piece) in sample for sample in samples)]
    for page, piece in strays:
        print(f"FAILED: no sample has this code of {page}:\n{piece}")
    print(f"{len(pieces) - len(strays)} of {len(pieces)} pieces of code stand in samples")
    return bool(strays) or not pieces


if __name__ == "__main__":
    sys.exit(main())
