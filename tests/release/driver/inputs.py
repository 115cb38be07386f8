"""A scratch folder with the files that the frozen programs and command lines read."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from .checksums import sha256
from .release import CHECKOUT, Failure


@contextmanager
def folder_of_inputs(release):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for part in ("inputs", "vxh"):
            for path in (release.folder / "data" / part).iterdir():
                shutil.copyfile(path, folder / path.name)
        # The frozen folder holds only the hashes of these, because they are large.
        (folder / "assets").mkdir()
        for name, digest in release.load("assets.json").items():
            asset = CHECKOUT / "assets" / name
            if not asset.is_file() or sha256(asset) != digest:
                raise Failure(f"assets/{name} is not the file of release {release.name}, which its tests read")
            shutil.copyfile(asset, folder / "assets" / name)
        yield folder
