#!/usr/bin/env python3
"""Draws the plots of docs/benchmarks.md from the output of `voxhood-bench --race --json`. Needs matplotlib.

    plot_race.py RESULTS.json FOLDER
"""
import json
import re
import sys
from itertools import accumulate
from pathlib import Path

import matplotlib.pyplot as plt

COLORS = {
    "Robin Hood": "#d62728",
    "perfect hash": "#1f77b4",
    "cuckoo hash": "#2ca02c",
    "bisection": "#8c564b",
    "CSS-tree": "#bcbd22",
    "linear probing": "#ff7f0e",
    "double hashing": "#9467bd",
    "cuCollections": "#222222",
    "cuCollections, linear probing": "#aaaaaa",
    "cuCollections, double hashing": "#222222",
}


def rate(name):
    return lambda race, row: row[name]["billions_per_second"]


PANELS = {
    "build, G keys/s": rate("build"),
    "hit, G/s": rate("hit"),
    "miss, G/s": rate("miss"),
    "bytes a key": lambda race, row: row["bytes"] / race["count"],
}


def rows_of(race, method):
    return [row for row in race["rows"] if row["method"] == method]


def style_of(method):
    return {"color": COLORS[method], "label": method, "linewidth": 2.6 if method == "Robin Hood" else 1.3}


def finish(figure, title, path):
    lines = {line.get_label(): line for axes in figure.axes for line in axes.get_lines()}
    figure.legend(lines.values(), lines.keys(), loc="lower center", ncols=5, frameon=False)
    figure.suptitle(title)
    figure.tight_layout(rect=(0, 0.55 / figure.get_figheight(), 1, 1))
    figure.savefig(path, dpi=80)


def plot_rates(races, machine, path):
    figure, grid = plt.subplots(len(races), 4, figsize=(13, 2.7 * len(races) + 1), squeeze=False)
    for race, row_of_axes in zip(races, grid):
        row_of_axes[0].set_ylabel(race["keys"])
        for (title, figure_of), axes in zip(PANELS.items(), row_of_axes):
            for method in COLORS:
                rows = rows_of(race, method)
                if rows and rows[0]["load_factor"] is None:
                    axes.axhline(figure_of(race, rows[0]), linestyle="--", **style_of(method))
                elif rows:
                    loads = [row["load_factor"] for row in rows]
                    axes.plot(loads, [figure_of(race, row) for row in rows], marker=".", **style_of(method))
            axes.set(title=title, xlabel="load factor", ylim=(0, 1.05 * max(figure_of(race, row) for row in race["rows"])))
            axes.grid(alpha=0.3)
    finish(figure, f"{machine}. Dashed: methods that fix their own load.", path)


def plot_reads(race, load, path):
    figure, both = plt.subplots(1, 2, figsize=(11, 4.2))
    for kind, axes in zip(("hit", "miss"), both):
        for method in COLORS:
            for row in rows_of(race, method):
                if (histogram := row[f"{kind}_reads"]) and row["load_factor"] in (None, load):
                    total = sum(histogram)
                    at_least = [(total - fewer) / total for fewer in accumulate(histogram[:-1])]
                    axes.step(range(1, len(histogram) + 1), at_least + [0], where="pre", **style_of(method))
        axes.set(title=kind, xlabel="reads", ylabel="share of lookups with at least that many", xscale="log", yscale="log")
        axes.grid(alpha=0.3)
    finish(figure, f"Reads a lookup: {race['keys']}, load {load}", path)


def plot_sweep(sections, machine, path):
    """Times against sizes, with a row for each way that keys repeat."""
    curves = {}
    for section in sections:
        if match := re.fullmatch(r"batches of 2\^(\d+) (.*)", section["title"]):
            for timing in section["timings"]:
                method, batch = timing["name"].split(": ")
                curves.setdefault((match[2], batch), {}).setdefault(method, []).append((int(match[1]), timing["median_ms"]))
    figure, grid = plt.subplots(3, 4, figsize=(13, 9), sharex=True, sharey=True)
    for ((keys, batch), methods), axes in zip(curves.items(), grid.flat):
        for method, points in methods.items():
            axes.plot(*zip(*points), marker=".", **style_of(method))
        axes.set(title=f"{batch}, {keys}", xlabel="log2 of the pairs", ylabel="ms", yscale="log")
        axes.label_outer()
        axes.grid(alpha=0.3)
    finish(figure, f"{machine}. Load 0.9; lower is faster.", path)


def main(results, folder):
    report = json.loads(Path(results).read_text())
    random = [race for race in report["races"] if "random" in race["keys"]]
    spatial = [race for race in report["races"] if race not in random]
    plot_rates(random, report["machine"], Path(folder, "race-random.png"))
    plot_rates(spatial, report["machine"], Path(folder, "race-voxels.png"))
    plot_sweep(report["sections"], report["machine"], Path(folder, "race-sweep.png"))
    plot_reads(spatial[0], 0.9, Path(folder, "race-reads.png"))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
