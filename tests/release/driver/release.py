"""A frozen folder, its recorded values, and the tally of how today's compare with them."""

import json
import math
from pathlib import Path

HERE = Path(__file__).resolve().parent.parent
CHECKOUT = HERE.parent.parent


class Failure(Exception):
    """Ends a test as failed."""


class Skip(Exception):
    """Ends a test as skipped."""

    STATUS = 77


def differences(expected, found, place=""):
    """Yields what `found` lacks or has otherwise. It may have more fields, since later versions add some."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            if key in found:
                yield from differences(value, found[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is missing"
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, (value, other) in enumerate(zip(expected, found, strict=True)):
            yield from differences(value, other, f"{place}[{index}]")
    elif not is_same(expected, found):
        yield f"{place} is {json.dumps(found)}, but the release gave {json.dumps(expected)}"


def is_same(expected, found):
    if isinstance(expected, float) and type(found) in (int, float):
        # A sum, such as an area, may be taken in another order.
        return math.isclose(expected, found, rel_tol=1e-12)
    return isinstance(expected, bool) == isinstance(found, bool) and expected == found


class Release:
    def __init__(self, name, is_recording):
        self.name = name
        self.folder = HERE / name
        self.checksums = HERE / f"{name}.sha256"
        self.is_recording = is_recording
        self.checks = 0
        self.failures = 0
        if not self.folder.is_dir():
            raise Failure(f"there is no release {name}")
        if is_recording and self.checksums.exists():
            raise Failure(f"release {name} is frozen, so nothing can be recorded for it")

    def load(self, name):
        data = json.loads((self.folder / "data" / name).read_text())
        corrections = HERE / "corrections" / f"{self.name}.json"
        for correction in json.loads(corrections.read_text()) if corrections.exists() else []:
            if correction["file"] == name:
                cases = data if isinstance(data, dict) else {case["command"]: case for case in data}
                for key, values in correction["expected"].items():
                    cases[correction["case"]]["expected"][key].update(values)
        return data

    def save_if_recording(self, name, data):
        if self.is_recording:
            (self.folder / "data" / name).write_text(json.dumps(data, indent=1) + "\n")

    def check(self, subject, faults):
        faults = list(faults)
        self.checks += 1
        self.failures += bool(faults)
        for fault in faults:
            print(f"FAILED: {subject}: {fault}")

    def compare(self, subject, case, found):
        """Holds `found` to case["expected"], or records it as that."""
        if self.is_recording:
            case["expected"] = found
        self.check(subject, differences(case["expected"], found))

    def report(self):
        """Returns the exit status."""
        print(f"{self.checks - self.failures} of {self.checks} checks of release {self.name} pass")
        return 0 if self.checks > 0 and self.failures == 0 else 1
