"""Running the release's command lines with today's command-line tool."""

import json
import re
import shlex

from .checksums import sha256
from .inputs import folder_of_inputs
from .processes import backend, output_of, run
from .release import Skip, differences


def json_or_text(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def fields_in(output, is_json):
    if is_json:
        fields = json_or_text(output)
        return fields if isinstance(fields, dict) else {}
    lines = re.findall(r"^(\w+) +(.*)$", output, re.MULTILINE)
    # A digest may look like a number.
    return {name: value if name == "digest" else json_or_text(value) for name, value in lines}


def backend_faults(arguments, fields):
    """Checks the fields that depend on the machine, and removes them."""
    asked = arguments[arguments.index("--backend") + 1] if "--backend" in arguments else "auto"
    used = backend() if asked == "auto" else asked
    found = {"backend": fields.pop("backend", None), "has why_no_cuda": bool(fields.pop("why_no_cuda", ""))}
    return differences({"backend": used, "has why_no_cuda": asked == "auto" and used == "cpu"}, found)


def written_file(tool, path):
    if not path.exists():
        return None
    if path.suffix != ".vxh":
        return {"sha256": sha256(path)}
    # Later versions write other bytes, which must read back as the same grid.
    fields = fields_in(run(tool, "info", path, "--json").stdout, is_json=True)
    return {name: fields.get(name) for name in ("digest", "voxels", "mode", "voxel_size", "origin", "colors")}


def check_case(release, tool, case, folder):
    command = case["command"].replace("$BACKEND", backend())
    arguments = shlex.split(command)[1:]
    done = run(tool, *arguments, cwd=folder)
    # The wording of errors and warnings is free to change.
    found = {"status": done.returncode}
    if done.returncode != 0 or case.get("warns"):
        found |= {"has_output": bool(done.stdout), "has_message": bool(done.stderr)}
    if "prints" in case:
        found["matches"] = bool(re.search(case["prints"], done.stdout))
    elif done.returncode == 0:
        found["fields"] = fields_in(done.stdout, "--json" in arguments)
        if "voxels" in found["fields"]:
            release.check(command, backend_faults(arguments, found["fields"]))
    for flag in {"-o", "--output"}.intersection(arguments):
        found["file"] = written_file(tool, folder / arguments[arguments.index(flag) + 1])
    if done.returncode != case.get("expected", found)["status"]:
        print(done.stderr, end="")
    release.compare(command, case, found)


def check(release, prefix):
    """Run the release's command lines, and compare their status, fields and files."""
    tool = prefix / "bin/voxhood"
    cases = release.load("command_lines.json")
    with folder_of_inputs(release) as folder:
        if backend() == "cuda":
            facts = json.loads(output_of(tool, "voxelize", "cube.obj", "--resolution", "2", "--json", cwd=folder))
            if facts["backend"] != "cuda":
                raise Skip(facts["why_no_cuda"])
        # In order, since some read what earlier ones wrote.
        for case in cases:
            if case.get("only_on", backend()) == backend():
                check_case(release, tool, case, folder)
    release.save_if_recording("command_lines.json", cases)
