"""The list of a frozen folder's files and their hashes, in the format of sha256sum."""

import hashlib

from .release import HERE, Failure


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def verify(release):
    """Check that no frozen file was edited, added or removed."""
    files = [path for path in release.folder.rglob("*") if path.is_file()]
    found = {path.relative_to(HERE).as_posix(): sha256(path) for path in files}
    if release.is_recording:
        release.checksums.write_text("".join(f"{found[name]}  {name}\n" for name in sorted(found)))
    if not release.checksums.exists():
        raise Failure(f"{release.checksums.name} is missing")
    listed = {
        name: digest for digest, name in (line.split("  ") for line in release.checksums.read_text().splitlines())
    }
    for name in sorted(listed.keys() | found.keys()):
        change = "added" if name not in listed else "removed" if name not in found else "edited"
        is_intact = listed.get(name) == found.get(name)
        release.check(name, [] if is_intact else [f"it was {change}, but a release's folder never changes"])
