"""Putting files into a worker's folders, and taking a run's files out safely."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from hardcase._blob import Blob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._sandbox.facts import Files, Link

_MAX_DEPTH = 32


def write_all(descriptor: int, content: bytes) -> None:
    written = os.write(descriptor, content)
    while written < len(content):
        written += os.write(descriptor, content[written:])


def place(folder: str, files: Files, program_folder: str) -> int:
    """Write `files` into an empty folder and return their size in bytes."""
    size = 0
    for name, content in files.items():
        if name.startswith("/") or ".." in name.split("/"):
            raise UsageError(f"the file name {name!r} points outside its folder")
        path = f"{folder}/{name}"
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        if isinstance(content, Link):
            os.symlink(content.target.replace("{program}", program_folder), path)
        elif not name.endswith("/"):
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o755)
            try:
                for chunk in content.chunks():
                    write_all(descriptor, chunk)
                    size += len(chunk)
            finally:
                os.close(descriptor)
    return size


def change(folder: str, old: Files, new: Files, program_folder: str) -> int:
    """Make a folder that holds `old` hold `new`, and return the bytes written.

    One small program after another mostly differs in a single file.
    """
    if old.keys() != new.keys() or any(name.endswith("/") for name in new):
        empty(folder)
        return place(folder, new, program_folder)
    changed = {name: content for name, content in new.items() if not _same(old[name], content)}
    for name in changed:
        os.unlink(f"{folder}/{name}")
    return place(folder, changed, program_folder)


def _same(one: Blob | Link, other: Blob | Link) -> bool:
    return (
        isinstance(one, MemoryBlob)
        and isinstance(other, MemoryBlob)
        and one.content == other.content
    )


def empty(folder: str) -> None:
    """For folders that only the judge writes to."""
    with os.scandir(folder) as entries:
        for entry in list(entries):
            if entry.is_dir(follow_symlinks=False):
                empty(entry.path)
                os.rmdir(entry.path)
            else:
                os.unlink(entry.path)


def left_behind(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield the name and path of each plain file in a finished run's scratch folder.

    Links are passed over: outside the sandbox, they could name any of the user's files.
    """
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        mode = entry.stat(follow_symlinks=False).st_mode
        if stat.S_ISREG(mode):
            if not mode & stat.S_IRUSR:
                os.chmod(entry.path, 0o600)
            yield prefix + entry.name, entry.path
        elif stat.S_ISDIR(mode) and prefix.count("/") < _MAX_DEPTH:
            os.chmod(entry.path, 0o700)
            yield from left_behind(entry.path, f"{prefix}{entry.name}/")
