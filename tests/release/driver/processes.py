"""Running programs on the back end that VOXHOOD_TEST_BACKEND names."""

import os
import shlex
import subprocess

from .release import Failure, Skip


def backend():
    name = os.environ.get("VOXHOOD_TEST_BACKEND") or "cpu"
    if name not in ("cpu", "cuda"):
        raise Failure(f"VOXHOOD_TEST_BACKEND must be cpu or cuda, not {name}")
    return name


def run(*command, cwd=None, uses_gl=False):
    environment = dict(os.environ)
    if backend() == "cpu":
        # Most samples and command lines take a GPU if they see one.
        environment["CUDA_VISIBLE_DEVICES"] = "-1"
    if uses_gl:
        # Mesa keeps memory until the process ends.
        environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
    try:
        return subprocess.run(
            command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error


def describe(done):
    return f"{shlex.join(map(str, done.args))} ended with status {done.returncode}\n{done.stdout}{done.stderr}"


def output_of(*command, **options):
    """For a program that must succeed."""
    done = run(*command, **options)
    if done.returncode != 0:
        raise Failure(describe(done))
    return done.stdout


def skip_without_backend(folder):
    if backend() == "cuda" and (reason := output_of(folder / "bin/voxhood-grids", "why-no-cuda")):
        raise Skip(reason)
