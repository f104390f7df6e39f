"""The one guard on zips. Anyone may have made one, so nothing that it states is trusted."""

from __future__ import annotations

import errno
import io
import os
import posixpath
import shutil
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hardcase._errors import UsageError

# Damage comes out of zipfile as whatever the next line of its code happens to raise.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError),
    *(ValueError, ArithmeticError, LookupError, RuntimeError, MemoryError),
)
MOST_PACKAGE_FILES, MOST_PACKAGE_MIB = 100_000, 2048
MOST_SUBMITTED_FILES = 1000
_MOST_LINK_BYTES = 4096


class ZipError(UsageError):
    """A zip that is refused, in words that follow its name."""


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def why_unreadable(member: zipfile.ZipInfo) -> str:
    """Empty if the member may be opened."""
    if member.flag_bits & 1:
        return "it is encrypted with a password"
    # zipfile puts no bound on what one read of the other methods expands to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is compressed by a method other than Deflate"
    return ""


def open_zip(file: str | Path | IO[bytes], most_files: int | None) -> zipfile.ZipFile:
    """Raises ZipError past the limit, and one of DAMAGE for a broken zip."""
    # Counted first where that is free, as zipfile makes an object for each member.
    count = file.getvalue().count(b"PK\x01\x02") if isinstance(file, io.BytesIO) else 0
    if most_files is None or count <= most_files:
        archive = zipfile.ZipFile(file)
        if most_files is None or len(archive.filelist) <= most_files:
            return archive
        archive.close()
    raise ZipError(f"holds more than {most_files:,} files")


@contextmanager
def _whole(
    file: str | Path | IO[bytes], most_files: int, most_kib: int
) -> Iterator[tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]]:
    """A zip and its files by name, if every one of them is safe to read."""
    try:
        with open_zip(file, most_files) as archive:
            # zipfile never yields more than a member's stated size, so the sum can be trusted.
            if sum(member.file_size for member in archive.filelist) > most_kib << 10:
                raise ZipError(f"unpacks to more than {most_kib / 1024:,g} MiB")
            files: dict[str, zipfile.ZipInfo] = {}
            for member in archive.filelist:
                spelt = member.filename.replace("\\", "/")  # as some Windows tools write them
                name = posixpath.normpath(spelt)
                if name.startswith("/") or ".." in spelt.split("/") or name[1:3] == ":/":
                    raise ZipError(f"holds {member.filename}, which points outside it")
                if spelt.endswith("/") or name == ".":
                    continue
                if cause := why_unreadable(member):
                    raise ZipError(f"holds {name}, which cannot be read: {cause}")
                if files.setdefault(name, member) is not member:
                    raise ZipError(f"holds {name} twice")
            yield archive, files
    except DAMAGE as cause:
        if isinstance(cause, OSError) and (cause.filename or cause.errno == errno.ENOSPC):
            raise ZipError(f"cannot be unpacked: {cause.strerror}") from cause
        raise ZipError(f"is damaged, or is not a zip: {cause}") from cause


def files_in_zip(file: str | IO[bytes], most_kib: int) -> dict[str, bytes]:
    """Read a whole zip into memory."""
    with _whole(file, MOST_SUBMITTED_FILES, most_kib) as (archive, files):
        return {name: archive.open(member).read(member.file_size) for name, member in files.items()}


def unpack(path: Path, folder: Path) -> None:
    """Unpack a problem's package. It may have links, which must stay within it."""
    with _whole(path, MOST_PACKAGE_FILES, MOST_PACKAGE_MIB << 10) as (archive, files):
        for name in files:
            parent = name
            while parent := posixpath.dirname(parent):
                if parent in files:  # so that nothing is ever written through a link
                    raise ZipError(f"holds {name} below the file or link {parent}")
        for name, member in sorted(files.items(), key=lambda each: is_link(each[1])):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed:
                if is_link(member):
                    (folder / name).symlink_to(os.fsdecode(packed.read(_MOST_LINK_BYTES)))
                else:
                    with (folder / name).open("xb") as written:
                        shutil.copyfileobj(packed, written)
    for link in (folder / name for name, member in files.items() if is_link(member)):
        is_inside = Path(os.path.realpath(link)).is_relative_to(folder.resolve())
        if link.readlink().is_absolute() or not is_inside:
            raise ZipError(f"holds the link {link.relative_to(folder)}, which points outside it")
