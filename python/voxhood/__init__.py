"""Sparse voxels, distance fields and collision queries, on the CPU and with CUDA.

Calls take arrays of NumPy, PyTorch, CuPy or JAX, run on their device and in their stream's order, and return arrays
of the same library. Start with voxelize, distance_field or TriangleIndex.
"""

import os

from . import _core
from ._batch import GridBatch, voxelize_batch
from ._core import Error
from ._device_array import DeviceArray
from ._field import DistanceField, distance_field
from ._files import load
from ._grid import Grid, neighbor_offsets, voxelize, voxelize_points
from ._layers import Layers
from ._map import Map
from ._neighbors import NeighborSearch
from ._results import (
    Contacts,
    DeepestContacts,
    FeaturePairs,
    FieldHits,
    Repairs,
    TriangleHits,
    TrianglePairs,
    VoxelHits,
)
from ._scene import Instance, Scene
from ._shapes import Box, Capsule, OrientedBox, Shape, Sphere
from ._triangles import TriangleIndex

__version__: str = _core.version

__all__ = [
    "Box",
    "Capsule",
    "Contacts",
    "DeepestContacts",
    "DeviceArray",
    "DistanceField",
    "Error",
    "FeaturePairs",
    "FieldHits",
    "Grid",
    "GridBatch",
    "Instance",
    "Layers",
    "Map",
    "NeighborSearch",
    "OrientedBox",
    "Repairs",
    "Scene",
    "Shape",
    "Sphere",
    "TriangleHits",
    "TriangleIndex",
    "TrianglePairs",
    "VoxelHits",
    "distance_field",
    "load",
    "neighbor_offsets",
    "voxelize",
    "voxelize_batch",
    "voxelize_points",
    "why_no_cuda",
]


def why_no_cuda() -> str | None:
    """Returns why arrays on a GPU cannot be used, or None if they can. It starts CUDA, so call it after any fork."""
    return _core.why_no_cuda() or None


# Pickles and tracebacks then name the package, and not one of its private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.prepare_to_fork, after_in_parent=_core.resume_in_parent, after_in_child=_core.resume_in_child
    )
