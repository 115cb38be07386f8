#!/usr/bin/env python3
"""Counts the double-precision instructions in each row of `voxhood-bench --precision`, with Nsight Compute.

usage: count_doubles.py VOXHOOD_BENCH [ARGUMENT...]
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ALL = "smsp__inst_executed.sum"
DOUBLES = "smsp__inst_executed_pipe_fp64.sum"
MARK = "profiler_mark"


def profile(bench, folder):
    """The names of the rows, and a line for each metric of each kernel."""
    log, results = folder / "log.csv", folder / "results.json"
    ncu = ["ncu", "--clock-control", "none", "--cache-control", "none", "--metrics", f"{ALL},{DOUBLES}"]
    rows = ["--precision", "2073600", "--backend", "cuda", "--repeats", "1", "--ceiling-mib", "0", "--json", results]
    subprocess.run([*ncu, "--csv", "--log-file", log, *bench, *rows], check=True, stdout=subprocess.DEVNULL)
    sections = json.loads(results.read_text())["sections"]
    names = [timing["name"] for section in sections for timing in section["timings"]]
    return names, csv.DictReader(line for line in log.read_text().splitlines() if line.startswith('"'))


def totals_between_marks(lines):
    """The benchmark runs each row once between two empty kernels."""
    totals = None
    for line in lines:
        if MARK not in line["Kernel Name"]:
            if totals is not None:
                totals[line["Metric Name"]] += float(line["Metric Value"].replace(",", ""))
        elif line["Metric Name"] == ALL:
            if totals is not None:
                yield totals
            totals = {ALL: 0, DOUBLES: 0} if totals is None else None


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        names, lines = profile(sys.argv[1:], Path(folder))
    print(f"{'':50} {'M warp instructions':>20} {'doubles':>9}")
    for name, totals in zip(names, totals_between_marks(lines), strict=True):
        print(f"{name:50} {totals[ALL] / 1e6:20.1f} {totals[DOUBLES] / totals[ALL]:9.3%}")


if __name__ == "__main__":
    main()
