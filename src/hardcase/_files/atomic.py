"""Writing a file or a folder so that a reader, or a crash, finds either all of it or none."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hardcase._errors import JudgeError
from hardcase._text import shown_path


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a hidden file beside `path`, then rename it."""
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def folder_replacing(path: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `path` if the block ends well."""
    import tempfile

    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=path.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        if path.is_dir():
            path.rename(old)
        try:
            new.replace(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other judge that is writing in `folder`."""
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into an error that names the file."""
    try:
        yield
    except OSError as cause:
        raise JudgeError(
            f"cannot write {shown_path(path)}: {cause.strerror or cause}; the old data is untouched"
        ) from cause
