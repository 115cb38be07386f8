"""Checking that the programs still take each flag of the release, without doing their work."""

import re
import shlex

from .processes import describe, output_of, run
from .release import CHECKOUT, Failure

OPTIONAL_PROGRAMS = ("voxhood-view",)


def missing_from(help_text, word):
    is_listed = re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", help_text)
    return [] if is_listed else [f"--help does not list {word}"]


def check_program(release, program, uses):
    help_text = output_of(program, "--help")
    for use in uses:
        words = shlex.split(use)
        # With --help, a program checks the values of the flags that it knows, but passes over other flags.
        done = run(program, *words, "--help")
        refusals = [] if done.returncode == 0 else [describe(done)]
        release.check(f"{program.name} {use}", missing_from(help_text, words[0]) + refusals)


def check(release, prefix, bin_folder):
    """Check the flags of the demo, the spheres, the benchmark and the viewer, and the commands of ./run."""
    released = release.load("flags.json")
    for name, uses in released["programs"].items():
        program = next((path for path in (prefix / "bin" / name, bin_folder / name) if path.exists()), None)
        if program is not None:
            check_program(release, program, uses)
        elif name in OPTIONAL_PROGRAMS:
            print(f"{name}: skipped: it was not built")
        else:
            raise Failure(f"{name} is neither installed nor in {bin_folder}")
    usage = output_of(CHECKOUT / "run", "--help")
    for command in released["run"]:
        release.check(f"./run {command}", missing_from(usage, command))
