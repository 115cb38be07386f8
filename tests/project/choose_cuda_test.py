#!/usr/bin/env python3
"""Checks which toolkit and architectures ./run chooses, with scripts that stand in for nvcc, nvidia-smi and CMake."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KNOWN_GPUS = {
    "12.2": "50 75 80 86 89 90",
    "12.4": "50 75 80 86 89 90",
    "12.10": "50 75 80 86 89 90 100 120",
    "13.0": "75 80 86 89 90 100 120",
    "99.0": "75 80 86 89 90 100 120",
}


class ChoiceTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(suffix=" with a space")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
        self.environment["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        self.script("nvidia-smi", "echo 'NVIDIA-SMI has failed'; exit 9")

    def script(self, name, body):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    def nvcc(self, version):
        banner = f"echo 'Cuda compilation tools, release {version}, V{version}.1'"
        listing = f"printf 'sm_%s\\n' {KNOWN_GPUS[version]}"
        return self.script(f"{version}/nvcc", f'if [ "$1" = --version ]; then {banner}; else {listing}; fi')

    def driver(self, version, *gpus):
        banner = f"echo '| NVIDIA-SMI 1.2   Driver Version: 1.2   CUDA Version: {version}   |'"
        self.script("nvidia-smi", f"if [ $# = 0 ]; then {banner}; else printf '%s\\n' {' '.join(gpus)}; fi")

    def run_script(self, *command, **variables):
        return subprocess.run(command, env=self.environment | variables, capture_output=True, text=True, check=True)

    def check(self, toolkits, architectures, toolkit, says="", **variables):
        compilers = [self.folder / "absent/nvcc", *map(self.nvcc, toolkits)]
        done = self.run_script(ROOT / "scripts/choose-cuda", *compilers, **variables)
        self.assertEqual(done.stdout, f"{architectures} {self.nvcc(toolkit)}\n")
        self.assertRegex(done.stderr, says or "^$")

    def test_the_newest_toolkit_that_the_driver_runs(self):
        self.driver("13.0", "9.0")
        self.check(["12.4", "13.0", "12.10"], "90-real", "13.0")
        self.driver("12.2", "8.6")
        self.check(["12.4", "13.0", "12.10"], "86-real", "12.10")

    def test_a_driver_that_runs_none(self):
        self.driver("12.8", "8.9")
        self.check(["12.2", "13.0"], "89-real", "13.0", says="too old")

    def test_no_gpu(self):
        self.check(["12.4", "13.0"], "75", "13.0")

    def test_no_toolkit_that_is_new_enough(self):
        self.assertEqual(self.run_script(ROOT / "scripts/choose-cuda", self.nvcc("12.2")).stdout, "")

    def test_several_gpus(self):
        self.driver("13.0", "12.0", "8.6", "6.1", "8.6")
        self.check(["13.0"], "86-real;120-real", "13.0", says="sm_61 cannot be used")

    def test_a_gpu_that_is_newer_than_the_toolkit(self):
        self.driver("12.8", "12.0")
        self.check(["12.4"], "90-virtual", "12.4", says="does not know sm_120")

    def test_the_user_overrules(self):
        self.driver("13.0", "9.0")
        self.check(["13.0"], "90-real", "12.4", CUDACXX=self.nvcc("12.4"))
        self.check(["13.0"], "80;90", "13.0", CUDAARCHS="80;90")

    def test_run_hands_the_choice_to_cmake(self):
        self.driver("99.0", "8.9")
        newest = self.nvcc("99.0")
        self.script("dpkg-query", "echo installed")
        self.script("cmake", 'echo "$CUDAARCHS $CUDACXX"')
        self.script("bin/voxhood-bench", "")
        path = f"{self.environment['PATH']}:{Path(newest).parent}"
        done = self.run_script(ROOT / "run", "bench", PATH=path, VOXHOOD_BUILD_DIR=str(self.folder))
        self.assertEqual(done.stderr.splitlines()[0], f"89-real {newest}")


if __name__ == "__main__":
    unittest.main()
