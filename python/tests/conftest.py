import os

import pytest
import support

# JAX would take most of the GPU's memory from the other libraries.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(params=["numpy-cpu", "torch-cpu", "jax-cpu", "torch-cuda", "cupy-cuda", "jax-cuda"])
def xp(request):
    """Each array library on each device."""
    return support.arrays_named(request.param)


@pytest.fixture(params=["numpy-cpu", "torch-cpu", "torch-cuda", "cupy-cuda"])
def mutable_xp(request):
    """Those whose arrays have strides, and can be written."""
    return support.arrays_named(request.param)


@pytest.fixture(scope="session")
def knot():
    return support.asset("knot")


@pytest.fixture(scope="session")
def pebble():
    return support.asset("pebble")
