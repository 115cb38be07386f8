"""The installed wheel, and the manual's code."""

import importlib.metadata
import inspect
import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, arrays_named
from test_workers import run_python

import voxhood

FOLDER = Path(voxhood.__file__).parent


def test_it_is_installed_with_its_types_and_needs_only_numpy():
    assert not FOLDER.is_relative_to(ROOT / "python")
    assert (FOLDER / "py.typed").exists() and (FOLDER / "_core.pyi").exists()
    assert [re.match(r"\w+", need)[0] for need in importlib.metadata.requires("voxhood")] == ["numpy"]
    assert importlib.metadata.version("voxhood") == voxhood.__version__
    assert {"LICENSE", "nanobind.txt"} <= {file.name for file in importlib.metadata.files("voxhood")}


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it reads Linux's list of loaded libraries")
def test_work_on_the_cpu_loads_no_gpu_library():
    maps = run_python(
        "-c", "import voxhood; voxhood.Grid.from_voxels([[0, 0, 0]]); print(open('/proc/self/maps').read())"
    )
    assert "_core" in maps and not re.search("libcuda|libtorch|cupy|jaxlib", maps)


def test_all_that_is_public_has_a_docstring():
    public = {name: getattr(voxhood, name) for name in voxhood.__all__}
    for owner, kind in list(public.items()):
        members = inspect.getmembers(kind, lambda member: inspect.isroutine(member) or isinstance(member, property))
        public |= {f"{owner}.{name}": member for name, member in members if not name.startswith("_")}
    assert [name for name, member in public.items() if not member.__doc__] == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
@pytest.mark.parametrize("has_gpu", [False, True])
def test_the_manuals_code_runs(page, has_gpu, tmp_path, monkeypatch, knot):
    if has_gpu:
        arrays_named("torch-cuda")
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    names = {"vertices": knot.vertices, "faces": knot.faces, "points": knot.vertices} if page == "README.md" else {}
    for block in blocks:
        if has_gpu or "torch" not in block:
            exec(block, names)
    assert "voxhood" in names
