"""Unpacking a zipped problem into the cache."""

from __future__ import annotations

import hashlib
import os
import posixpath
import shutil
import stat
import zipfile
import zlib
from pathlib import Path

from hardcase import _cache
from hardcase._errors import ProblemError

MAX_UNPACKED_MIB = 2048
MAX_MEMBERS = 100_000
_MAX_LINK_BYTES = 4096
_LAYOUT_VERSION = "1"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def unpack(path: Path) -> _cache.Entry:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ProblemError(f"{path}: {error.strerror}") from error
    key = _cache.content_key(_LAYOUT_VERSION, digest)
    return _cache.obtain("packages", key, lambda folder: _extract(path, folder))


def _extract(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = _safe_members(path, archive.infolist())
            links = {name: member for name, member in members.items() if _is_link(member)}
            for name, member in members.items():
                if name not in links:
                    _write(archive, member, folder / name)
            targets = {name: os.fsdecode(archive.read(member)) for name, member in links.items()}
    except _DAMAGE as error:
        raise ProblemError(f"{path}: this is not a zip that can be read ({error})") from error
    # Links come last, and none lies below another, so nothing is ever written through one.
    for name, target in targets.items():
        if "\0" in target or not target or posixpath.isabs(target):
            raise ProblemError(f"{path}: the link {name} points outside the package")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(target)
    for name in targets:
        if not Path(os.path.realpath(folder / name)).is_relative_to(folder.resolve()):
            raise ProblemError(f"{path}: the link {name} points outside the package")


def _safe_members(path: Path, members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Return the files by name, having refused whatever is unsafe to unpack."""
    if len(members) > MAX_MEMBERS:
        raise ProblemError(f"{path}: it holds more than {MAX_MEMBERS:,} files")
    # zipfile never yields more than a member's stated size, so the sum can be trusted.
    if sum(member.file_size for member in members) > MAX_UNPACKED_MIB << 20:
        raise ProblemError(f"{path}: it unpacks to more than {MAX_UNPACKED_MIB:,} MiB")
    files = {}
    for member in members:
        spelt = member.filename.replace("\\", "/")  # as some Windows tools write them
        name = posixpath.normpath(spelt)
        if name.startswith("/") or ".." in spelt.split("/") or name[1:3] == ":/":
            raise ProblemError(f"{path}: {member.filename} points outside the package")
        if spelt.endswith("/") or name == ".":
            continue
        if member.flag_bits & 1:
            raise ProblemError(f"{path}: {name} is encrypted; unpack the zip first")
        if _is_link(member) and member.file_size > _MAX_LINK_BYTES:
            raise ProblemError(f"{path}: the link {name} is too long")
        if name in files:
            raise ProblemError(f"{path}: it holds {name} twice")
        files[name] = member
    for name in files:
        parent = name
        while parent := posixpath.dirname(parent):
            if parent in files:
                raise ProblemError(f"{path}: {name} lies below the file or link {parent}")
    return files


def _is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, destination.open("wb") as file:
        shutil.copyfileobj(packed, file)
