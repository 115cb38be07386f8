#!/usr/bin/env python3
"""Works the viewer's window as a user does, on an X server of its own.

window_test.py VIEWER
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 900, 560
PATIENCE = 180


def wait_until(what, holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"FAILED: {what}")
        time.sleep(0.1)
    print("ok:", what, flush=True)


class Screen:
    def __init__(self, folder):
        self.frame = Path(folder, "Xvfb_screen0")
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.environment = {**os.environ, "DISPLAY": ":" + self.server.stdout.readline().strip()}
        self.environment.pop("WAYLAND_DISPLAY", None)

    def do(self, words):
        return subprocess.run(["xdotool", *words.split()], env=self.environment, capture_output=True, text=True).stdout

    def title(self):
        return self.do("search --name ^voxhood: getwindowname").strip()

    def outline(self):
        """Which of some points between the panels are coloured, and so show a mesh. Refining hardly moves it."""
        pixels = self.frame.read_bytes()[-4 * WIDTH * HEIGHT :]
        starts = [4 * (y * WIDTH + x) for y in range(100, 500, 5) for x in range(250, 650, 5)]
        return {start for start in starts if max(pixels[start : start + 3]) - min(pixels[start : start + 3]) > 45}

    def is_lit(self, x, y):
        start = 4 * (y * WIDTH + x)
        return any(self.frame.read_bytes()[-4 * WIDTH * HEIGHT :][start : start + 3])

    def changes_scene(self, what, words):
        before = self.outline()
        self.do(words)
        wait_until(what, lambda: len(before ^ self.outline()) > len(before) / 3)

    def settle(self):
        before = None
        while before != (before := self.outline()):
            time.sleep(1)


def save(screen, folder):
    errors, taken = folder / "errors", folder / "voxhood-edited.vxh"
    taken.write_text("precious")
    screen.do("key Escape")
    wait_until("unsaved strokes hold Escape back", lambda: "not saved" in errors.read_text())
    screen.do("key s")
    wait_until("a file that exists is kept", lambda: "save again" in errors.read_text() and taken.stat().st_size == 8)
    screen.do("key s")
    wait_until("the key again replaces it", lambda: "saved" in screen.title() and taken.stat().st_size > 1000)


def work(screen, viewer, folder):
    errors = folder / "errors"
    wait_until("the faulty file is reported", lambda: "bad.obj" in errors.read_text())
    wait_until("the built-in scene stays", lambda: "knot" in screen.title() and len(screen.outline()) > 500)
    screen.do("mousemove 450 300 search --name ^voxhood: windowfocus --sync")
    screen.do(f"search --name ^voxhood: windowmove 0 0 windowsize {WIDTH} {HEIGHT}")
    wait_until("a larger window is filled", lambda: screen.is_lit(WIDTH - 3, 3) and screen.is_lit(3, HEIGHT - 3))
    screen.do("key space")
    wait_until("a key pauses", lambda: "paused" in screen.title())
    screen.settle()

    outline = screen.outline()
    deep = [start for start in sorted(outline) if all(start + 20 * step in outline for step in (-2, 2, WIDTH, -WIDTH))]
    y, x = divmod(deep[len(deep) // 4] // 4, WIDTH)
    screen.do(f"mousemove {x} {y} click 1")
    wait_until("a click selects a voxel", lambda: re.search(r"voxel -?\d+ -?\d+ -?\d+", screen.title()))

    screen.do(f"key b mousemove {x} {y} click 1")
    wait_until("the brush makes a stroke", lambda: "edited" in screen.title())
    screen.do("key b key b")
    save(screen, folder)
    screen.settle()

    # Beside the stroke, which stays where it is.
    y, x = divmod(deep[3 * len(deep) // 4] // 4, WIDTH)
    drag = f"mousemove {x} {y} keydown shift mousedown 1 mousemove {x} {y - 150} mouseup 1 keyup shift"
    screen.changes_scene("a drag with shift moves a mesh", drag)
    screen.settle()
    screen.changes_scene("a drag orbits", "mousemove 300 450 mousedown 1 mousemove 520 500 mouseup 1")
    screen.settle()
    screen.changes_scene("the wheel zooms", "click --repeat 6 5")
    for view in ("smooth", "slice", "mesh"):
        screen.do("key v")
        wait_until(f"a key shows the view {view}", lambda view=view: view in screen.title() and screen.outline())
    screen.do("mousemove 620 500 click 1")
    wait_until("a click beside the meshes selects nothing", lambda: ", voxel" not in screen.title())
    screen.do("key k")
    wait_until("a key prints the camera", lambda: re.search(r"--camera ([-.e\d]+,){5}", errors.read_text()))
    screen.do("key Escape")
    wait_until("Escape ends it cleanly", lambda: viewer.poll() == 0)


def main(program):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("skipped: this needs Xvfb and xdotool")
        return 77
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bad.obj").write_text("v 0 0 0\nf 1 2 3\n")
        errors = Path(folder, "errors")
        screen = Screen(folder)
        command = [Path(program).resolve(), "bad.obj", "--color", "instance", "--size", f"{WIDTH - 60}x{HEIGHT - 40}"]
        command += ["--resolution", "40", "--samples", "1"]
        with errors.open("w") as log:
            viewer = subprocess.Popen(command, cwd=folder, env=screen.environment, stdout=log, stderr=log)
        try:
            work(screen, viewer, Path(folder))
        finally:
            for process in (viewer, screen.server):
                process.terminate()
                process.wait()
            print(errors.read_text(), end="")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
