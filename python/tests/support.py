"""Array libraries behind one interface, and meshes and references for the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import trimesh

import voxhood

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Arrays:
    """One library on one device."""

    library: str
    device: str
    kind: type
    convert: Callable

    def __call__(self, values):
        return self.convert(np.array(values, order="C"))

    def host(self, array):
        """Checks that a result is of this library and device, and copies it to the host."""
        assert isinstance(array, self.kind)
        assert (array.__dlpack_device__()[0] == 1) == (self.device == "cpu")
        if self.library == "torch":
            return array.cpu().numpy().copy()
        return array.get() if self.library == "cupy" else np.array(array)


def arrays_named(name):
    library, device = name.split("-")
    module = pytest.importorskip(library)
    if device == "cuda" and (reason := voxhood.why_no_cuda()):
        pytest.skip(reason)
    if library == "torch":
        return Arrays(library, device, module.Tensor, lambda values: module.from_numpy(values).to(device))
    if library == "jax":
        module.config.update("jax_enable_x64", True)
        return Arrays(
            library, device, module.Array, lambda values: module.device_put(values, module.devices(device)[0])
        )
    return Arrays(library, device, module.ndarray, module.asarray)


def asset(name):
    return trimesh.load(ROOT / "assets" / f"{name}.obj", force="mesh")


def arrays_of(mesh, xp=np.array):
    return xp(mesh.vertices), xp(mesh.faces)


def cube(side=1.0, center=(0, 0, 0)):
    return trimesh.creation.box([side] * 3).apply_translation(center)


def ball(radius=1.0):
    return trimesh.creation.icosphere(3, radius)


def points_around(mesh, count, seed=0):
    low, high = mesh.bounds
    return np.random.default_rng(seed).uniform(low - 0.1 * (high - low), high + 0.1 * (high - low), (count, 3))


def points_near(mesh, count, spread, seed=0):
    on_surface, _ = trimesh.sample.sample_surface(mesh, count, seed=seed)
    return on_surface + np.random.default_rng(seed).uniform(-spread, spread, (count, 3))


def as_set(rows):
    return set(map(tuple, np.asarray(rows).tolist()))


def voxel_set(grid):
    return as_set(grid.to("cpu", library="numpy").voxels())


def centers_of(table, voxels):
    return np.array(table.origin) + table.voxel_size * (np.asarray(voxels) + 0.5)


def random_voxels(count, side, seed=0):
    return np.unique(np.random.default_rng(seed).integers(-side // 2, side // 2, (count, 3)), axis=0)


def neighbor_rows(rows, offsets):
    """By a dictionary. Columns before the last three, such as a mesh's number, stay the same."""
    number_of = {row: number for number, row in enumerate(map(tuple, rows.tolist()))}
    shifts = np.pad(offsets, ((0, 0), (rows.shape[1] - 3, 0)))
    return np.array([[number_of.get(tuple(row), -1) for row in (rows + shift).tolist()] for shift in shifts]).T
