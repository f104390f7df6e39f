"""Folders and archives as one kind of tree. Archives are read in memory, never unpacked."""

from __future__ import annotations

import gzip
import io
import os
import re
import tarfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from hardcase._files.zips import DAMAGE, ZipError, is_link, open_zip, why_unreadable
from hardcase._intake.hand_in import UnreadableError
from hardcase._intake.names import NameDecoder
from hardcase._text import natural_key

MAX_INNER_ARCHIVE_BYTES = 64 << 20
MAX_INNER_ARCHIVE_ENTRIES = 20_000
MAX_PATH_DEPTH = 32
_ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.gz|rar|7z|tar\.xz|tar\.bz2)$", re.IGNORECASE)
_DAMAGE = (*DAMAGE, tarfile.TarError)
_LINK = "it is a link, and links are not followed"

_Reader = Callable[[Any, int], bytes]  # from an archive's entry and a size to its first bytes


class FileNode:
    """A file or folder. `refusal` says why it must not be opened, if so."""

    __slots__ = ("is_folder", "name", "path", "refusal")

    def __init__(self, name: str, path: str, *, is_folder: bool, refusal: str = "") -> None:
        self.name = name
        self.path = path  # as shown: from the top of the submissions, through any archives
        self.is_folder = is_folder
        self.refusal = refusal

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and is_archive_name(self.name)

    def is_at(self, location: Path | None) -> bool:
        return False

    def children(self) -> list[FileNode]:
        raise NotImplementedError

    def read(self, limit: int) -> bytes:
        """Return the content, which must be at most `limit` bytes."""
        if self.refusal:
            raise UnreadableError(f"{self.path}: {self.refusal}")
        content = self.head(limit + 1)
        if len(content) > limit:
            raise UnreadableError(f"{self.path}: larger than the limit of {limit >> 10:,} KiB")
        return content

    def head(self, size: int) -> bytes:
        raise NotImplementedError

    def _below(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name


class DiskNode(FileNode):
    __slots__ = ("_decoder", "location")

    def __init__(
        self, name: str, path: str, location: bytes, decoder: NameDecoder, *, is_folder: bool
    ) -> None:
        super().__init__(name, path, is_folder=is_folder)
        self.location = location
        self._decoder = decoder

    @classmethod
    def top(cls, location: Path, decoder: NameDecoder) -> DiskNode:
        name = decoder.decode_all([os.fsencode(location.name)])[0]
        is_folder = location.is_dir()
        path = "" if is_folder else name
        return cls(name, path, os.fsencode(location.resolve()), decoder, is_folder=is_folder)

    def children(self) -> list[FileNode]:
        nodes = []
        with os.scandir(self.location) as listing:
            for entry in listing:
                is_folder = entry.is_dir(follow_symlinks=False)
                node = DiskNode("", "", entry.path, self._decoder, is_folder=is_folder)
                # A link could name a reference, or a private file that feedback would then show.
                if entry.is_symlink():
                    node.refusal = _LINK
                elif not is_folder and not entry.is_file():
                    node.refusal = "it is not a regular file"
                nodes.append(node)
        names = self._decoder.decode_all([os.path.basename(node.location) for node in nodes])
        for node, name in zip(nodes, names, strict=True):
            node.name, node.path = name, self._below(name)
        return sorted(nodes, key=_natural_order)

    def is_at(self, location: Path | None) -> bool:
        return self.is_folder and location is not None and self.location == os.fsencode(location)

    def head(self, size: int) -> bytes:
        with open(self.location, "rb") as file:
            return file.read(size)


class _PackedFile(FileNode):
    __slots__ = ("entry", "reader")

    def __init__(self, name: str, path: str, reader: _Reader, entry: object, refusal: str) -> None:
        super().__init__(name, path, is_folder=False, refusal=refusal)
        self.reader = reader
        self.entry = entry

    def head(self, size: int) -> bytes:
        try:
            return self.reader(self.entry, size)
        except _DAMAGE as error:
            raise UnreadableError(f"{self.path}: damaged in its archive ({error})") from error


class _PackedFolder(FileNode):
    __slots__ = ("_files", "_folders")

    def __init__(self, name: str, path: str) -> None:
        super().__init__(name, path, is_folder=True)
        self._folders: dict[str, _PackedFolder] = {}
        self._files: list[FileNode] = []  # one name can occur twice, and both may be someone's work

    def children(self) -> list[FileNode]:
        return sorted((*self._folders.values(), *self._files), key=_natural_order)

    def add(self, name: str, reader: _Reader, entry: object, refusal: str) -> None:
        """Add a file, or a folder if its name in the archive ends with a slash."""
        *parts, last = re.split(r"[/\\]", name)
        if ".." in (*parts, last) or len(parts) > MAX_PATH_DEPTH:
            is_deep = len(parts) > MAX_PATH_DEPTH
            refusal = "nested too deeply" if is_deep else "its name leads out of the archive"
            parts, last = [], name
        folder = self
        for part in parts:
            if part in ("", "."):
                continue
            if part not in folder._folders:
                folder._folders[part] = _PackedFolder(part, folder._below(part))
            folder = folder._folders[part]
        if last not in ("", "."):
            folder._files.append(_PackedFile(last, folder._below(last), reader, entry, refusal))


def is_archive_name(name: str) -> bool:
    return _ARCHIVE_SUFFIX.search(name) is not None


def without_archive_suffix(name: str) -> str:
    return _ARCHIVE_SUFFIX.sub("", name)


def open_archive(
    file: IO[bytes], name: str, path: str, decoder: NameDecoder, *, inner: bool = False
) -> FileNode:
    """Return the archive as a folder that is shown as `path`."""
    top = _PackedFolder(name, path)
    head = file.read(512)
    file.seek(0)
    most_entries = MAX_INNER_ARCHIVE_ENTRIES if inner else None
    try:
        if head.startswith(b"\x1f\x8b") or head[257:262] == b"ustar":
            _add_tar(top, _gunzipped(file) if head[0] == 0x1F else file, decoder, most_entries)
        elif head.startswith(b"PK") or name.lower().endswith(".zip"):
            _add_zip(top, file, decoder, most_entries)
        else:
            raise UnreadableError("only zip, tar and tar.gz archives can be opened")
    except UnreadableError as error:
        raise UnreadableError(f"{path or name}: {error}") from None
    except ZipError as error:
        raise UnreadableError(f"{path or name}: the archive {error}") from None
    except _DAMAGE as error:
        raise UnreadableError(f"{path or name}: the archive is damaged ({error})") from error
    return top


def _add_zip(top: _PackedFolder, file: IO[bytes], decoder: NameDecoder, most: int | None) -> None:
    archive = open_zip(file, most)
    entries = archive.infolist()
    archive.NameToInfo.clear()  # entries are opened directly, and this is large in a large zip
    reader = partial(_read_zipped, archive)
    for name, entry in zip(decoder.decode_all(list(map(_raw_name, entries))), entries, strict=True):
        top.add(name, reader, entry, _LINK if is_link(entry) else why_unreadable(entry))


def _raw_name(entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 0x800:
        return entry.orig_filename.encode()
    extra = entry.extra
    while len(extra) >= 4:
        end = 4 + int.from_bytes(extra[2:4], "little")
        if extra[:2] == b"up" and len(extra[9:end]) > 0:  # Info-ZIP's Unicode path field
            return extra[9:end]
        extra = extra[end:]
    return entry.orig_filename.encode("cp437")  # undoes zipfile's own guess


def _read_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, size: int) -> bytes:
    with archive.open(entry) as file:
        return file.read(size)


def _gunzipped(file: IO[bytes]) -> IO[bytes]:
    content = gzip.GzipFile(fileobj=file).read(MAX_INNER_ARCHIVE_BYTES + 1)
    if len(content) > MAX_INNER_ARCHIVE_BYTES:
        raise UnreadableError(f"it unpacks to more than {MAX_INNER_ARCHIVE_BYTES >> 20} MiB")
    return io.BytesIO(content)


def _add_tar(top: _PackedFolder, file: IO[bytes], decoder: NameDecoder, most: int | None) -> None:
    archive = tarfile.TarFile(fileobj=file, encoding="utf-8")
    entries = []
    for entry in archive:
        entries.append(entry)
        if most is not None and len(entries) > most:
            raise UnreadableError(f"the archive holds more than {most:,} files")
    names = decoder.decode_all([entry.name.encode(errors="surrogateescape") for entry in entries])
    reader = partial(_read_tarred, archive)
    for name, entry in zip(names, entries, strict=True):
        top.add(name + "/" * entry.isdir(), reader, entry, "" if entry.isfile() else _LINK)


def _read_tarred(archive: tarfile.TarFile, entry: tarfile.TarInfo, size: int) -> bytes:
    file = archive.extractfile(entry)
    return file.read(size) if file else b""


def _natural_order(node: FileNode) -> list[str | int]:
    return [*natural_key(node.name.casefold()), node.name]
