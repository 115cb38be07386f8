"""Running the frozen programs that judge their own results."""

import json
import re
import shlex

from .inputs import folder_of_inputs
from .processes import backend, describe, output_of, run, skip_without_backend
from .release import Failure, Skip


def package_has(folder, part):
    """`part` is "cuda" or "gl"."""
    facts = folder / "bin/package.json"
    if not facts.exists():
        raise Failure(f"the frozen programs have not been built in {folder}")
    return json.loads(facts.read_text())[part]


def faults_of(done, patterns):
    if done.returncode != 0:
        return [describe(done)]
    return [f"nothing matches {one!r} in:\n{done.stdout}" for one in patterns if not re.search(one, done.stdout)]


def run_samples(release, folder):
    """Run the samples and the consumer."""
    skip_without_backend(folder)
    with folder_of_inputs(release) as inputs:
        for case in release.load("programs.json"):
            command = case["command"].replace("$BACKEND", backend())
            needs = case.get("needs")
            if needs and not package_has(folder, needs):
                print(f"{command}: skipped: the package has no {needs}")
                continue
            program, *arguments = shlex.split(command)
            done = run(folder / "bin" / program, *arguments, cwd=inputs, uses_gl=needs == "gl")
            if done.returncode == Skip.STATUS:
                print(f"{command}: {done.stdout.strip()}")
                continue
            patterns = [one.replace("$BACKEND", backend()) for one in case.get("prints", [])]
            release.check(command, faults_of(done, patterns))


def run_glsl(release, folder):
    """Run the frozen voxhood.glsl, and today's, on today's tables."""
    if not package_has(folder, "gl"):
        raise Skip("the package has no voxhood::gl")
    skip_without_backend(folder)
    questions = release.folder / "checks/questions.comp"
    libraries = (release.folder / "shaders/voxhood.glsl", folder / "bin/voxhood.glsl")
    print(output_of(folder / "bin/voxhood-glsl", questions, *libraries, uses_gl=True), end="")
    release.check("glsl", [])
