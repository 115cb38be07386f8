"""Reading .vxh files."""

import os
from pathlib import Path

from . import _checks, _core
from ._call import Call
from ._field import DistanceField
from ._grid import Grid


def load(path: str | os.PathLike[str], *, device: object = "cpu", library: str | None = None) -> Grid | DistanceField:
    """Reads the grid or the field in a ``.vxh`` file, from Python, C++ or the command-line tool.

    Args:
        device: Where it goes, as in Grid.to, which also explains ``library``.

    Raises:
        Error: If the file is damaged, or in another format.
    """
    call = Call(*_checks.place(device, library))
    try:
        core = _core.from_bytes(call, Path(path).read_bytes())
    except _core.Error as error:
        raise _core.Error(f"{os.fspath(path)}: {error}") from None
    if isinstance(core, _core.Field):
        return DistanceField._around(call, core)
    core.allow_layers(call)
    return Grid._around(call, core)
