"""Reading a program's files."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from hardcase._errors import UsageError
from hardcase._files.decoding import decode_text
from hardcase._problem.programs import Source
from hardcase._text import did_you_mean

MAX_FILES = 1000
_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_BINARY_KINDS = {
    b"\x7fELF": "a compiled program",
    b"\xca\xfe\xba\xbe": "a compiled program",
    b"\xcf\xfa\xed\xfe": "a compiled program",
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x1f\x8b": "a compressed archive",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich-text document",
}


def read_source(
    path: str | os.PathLike[str],
    *,
    language: str | None = None,
    entry: str | None = None,
    limit_kib: int = 1024,
    links_within: str | os.PathLike[str] | None = None,
) -> Source:
    """Read a file, or a folder without its hidden and binary files. The bytes stay as they are.

    A link in the folder may lead anywhere in `links_within`, which is the folder by default.
    """
    name = os.fspath(path)
    try:
        if os.path.isdir(name):
            files = _read_folder(name, limit_kib, os.fspath(links_within or name))
        else:
            content = _read_file(name, limit_kib)
            _check_text(content, name)
            files = {os.path.basename(name): content}
    except FileNotFoundError as cause:
        raise UsageError(f"{name}: no such file{_nearest_file(name)}") from cause
    except OSError as cause:
        raise UsageError(f"cannot read {cause.filename or name}: {cause.strerror}") from cause
    return Source(name, files, language, entry)


def source_from_text(
    text: str | bytes, *, language: str, name: str = "submission", limit_kib: int = 1024
) -> Source:
    """A program of one file. The file has no extension: its language gives it one."""
    content = text.encode("utf-8", "replace") if isinstance(text, str) else text
    _check_size(len(content), name, limit_kib)
    _check_text(content, name)
    return Source(name, {"main": content}, language)


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that editors and operating systems leave behind."""
    return name.startswith((".", "#")) or name.endswith("~") or name in _LITTER


def _read_file(path: str, limit_kib: int) -> bytes:
    with open(path, "rb") as file:
        content = file.read((limit_kib << 10) + 1)
    if not _binary_kind(content):  # that is the more useful complaint
        _check_size(len(content), path, limit_kib)
    return content


def _read_folder(folder: str, limit_kib: int, within: str) -> dict[str, bytes]:
    files = {}
    size = 0
    for count, path in enumerate(_files_under(folder, within), 1):
        if count > MAX_FILES:
            raise UsageError(f"{folder} has more than the {MAX_FILES:,} files that a source may")
        content = _read_file(path, limit_kib)
        if not _binary_kind(content):
            size += len(content)
            _check_size(size, folder, limit_kib)
            files[os.path.relpath(path, folder).replace(os.sep, "/")] = content
    if all(map(_is_blank, files.values())):
        raise UsageError(f"{folder} holds no source code")
    return files


def _files_under(folder: str, within: str) -> Iterator[str]:
    def fail(error: OSError) -> None:
        raise error

    inside = os.path.join(os.path.realpath(within), "")
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for name in sorted(names):
            path = os.path.join(parent, name)
            if is_litter(name) or not os.path.exists(path):
                continue
            # A link could pull an answer file, or someone else's work, into the sandbox.
            if not os.path.realpath(path).startswith(inside):
                raise UsageError(f"{path} is a link to a file outside {within}")
            if stat.S_ISREG(os.stat(path).st_mode):
                yield path


def _check_size(size: int, name: str, limit_kib: int) -> None:
    if size > limit_kib << 10:
        raise UsageError(f"{name} is larger than the {limit_kib:,} KiB that a source may have")


def _check_text(content: bytes, name: str) -> None:
    if kind := _binary_kind(content):
        raise UsageError(f"{name} is {kind}, not source code")
    if _is_blank(content):
        raise UsageError(f"{name} is empty")


def _binary_kind(content: bytes) -> str | None:
    for magic, kind in _BINARY_KINDS.items():
        if content.startswith(magic):
            return kind
    if b"\0" not in content:
        return None
    return "a binary file" if "\0" in decode_text(content).text else None


def _is_blank(content: bytes) -> bool:
    return not content.strip(b" \t\r\n\f\v\0\xef\xbb\xbf\xfe\xff")  # or a byte-order mark alone


def _nearest_file(path: str) -> str:
    folder, name = os.path.split(path)
    try:
        return did_you_mean(name, os.listdir(folder or "."))
    except OSError:
        return ""
