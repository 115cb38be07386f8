"""Checks of arguments that are not arrays. Each error names the argument."""

import enum
import operator
import re
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._device_array import HOST, device_name
from ._libraries import Library, default_library, library_named

Choice = TypeVar("Choice", bound=enum.Enum)

COORDINATE_LIMIT = 2**21
MAX_CONTACTS = 32
MAX_COUNT = 2**31 - 1
IDENTITY = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)


def real(value: Any, name: str) -> float:
    try:
        if not isinstance(value, (str, bytes)):
            return float(value)
    except (TypeError, ValueError, RuntimeError):
        pass
    raise TypeError(f"{name} must be a number, not {type(value).__name__}")


def whole(value: Any, name: str, low: int = 0, high: int = MAX_COUNT) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        raise ValueError(f"{name} is {number}; it must be from {low} to {high}")
    return number


def _on_host(value: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(value.tolist() if hasattr(value, "tolist") else value)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold numbers: {error}") from error
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    return array


def numbers_as(value: Any, dtype: str, name: str) -> NDArray[Any]:
    """Refuses numbers that an integer type would change."""
    array = _on_host(value, name)
    with np.errstate(invalid="ignore"):
        converted = array.astype(dtype)
    if converted.dtype.kind != "f" and not np.array_equal(converted, array):
        raise ValueError(f"{name} is {value!r}, which {dtype} cannot hold")
    return converted


def _triple(value: Any, name: str) -> list[Any]:
    array = _on_host(value, name)
    if array.shape not in ((), (3,)):
        raise ValueError(f"{name} must be one number or three, not of the shape {array.shape}")
    return list(np.broadcast_to(array, 3).tolist())


def vector(value: Any, name: str) -> tuple[float, float, float]:
    x, y, z = map(float, _triple(value, name))
    return x, y, z


def coordinates(value: Any, name: str, low: int, high: int) -> list[int]:
    return [whole(number, name, low, high) for number in _triple(value, name)]


def matrix(value: Any, name: str) -> tuple[float, ...]:
    """The upper three rows of an affine transform, or the identity's for None."""
    if value is None:
        return IDENTITY
    array = _on_host(value, name).astype(float)
    if array.shape not in ((3, 4), (4, 4)):
        raise ValueError(f"{name} must have the shape (4, 4) or (3, 4), not {array.shape}")
    if len(array) == 4 and not np.allclose(array[3], (0, 0, 0, 1), rtol=0, atol=1e-5):
        raise ValueError(f"{name} is not affine: its last row must be 0 0 0 1 (is it transposed?)")
    return tuple(array[:3].ravel().tolist())


def choice(value: Any, name: str, options: type[Choice]) -> Choice:
    if not isinstance(value, str) or value not in options.__members__:
        raise ValueError(f"{name} is {value!r}; it must be one of {', '.join(map(repr, options.__members__))}")
    return options[value]


def adjacency(connectivity: Any) -> _core.Adjacency:
    if connectivity not in (6, 26):
        raise ValueError(f"connectivity is {connectivity!r}; it must be 6 or 26")
    return _core.Adjacency.faces if connectivity == 6 else _core.Adjacency.corners


def channel_names(channels: Iterable[str], known: tuple[str, ...], has_colors: bool = False) -> list[str]:
    names = [channels] if isinstance(channels, str) else list(channels)
    for name in names:
        if name not in known:
            raise ValueError(f"channels has {name!r}; it may hold {', '.join(map(repr, known))}")
    return [*names, "colors"] if has_colors else names


def dtype_name(dtype: Any) -> str:
    """PyTorch's types are the only ones that NumPy does not know."""
    name = str(dtype)
    return name.removeprefix("torch.") if name.startswith("torch.") else str(np.dtype(dtype).name)


def text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def place(device: object, library: str | None, usual: Library | None = None) -> tuple[Library, int]:
    """The library and the device that two arguments name. Without a name, the usual library stays if it can."""
    found = re.fullmatch(r"cpu(?::0)?|(cuda)(?::(\d{1,4}))?", str(device))
    if not found:
        raise ValueError(f"device is {device!r}; it must be 'cpu', 'cuda' or such as 'cuda:1'")
    number = HOST if not found[1] else int(found[2]) if found[2] else _core.current_cuda_device()
    if library is None:
        stays = usual is not None and usual.serves(number) and usual.name != Library.name
        return usual if usual and stays else default_library(number), number
    if library not in ("numpy", "torch", "cupy", "jax"):
        raise ValueError(f"library is {library!r}; it must be 'numpy', 'torch', 'cupy' or 'jax'")
    if not library_named(library).serves(number):
        raise ValueError(f"library is {library!r}, which has no arrays on {device_name(number)}")
    return library_named(library), number
