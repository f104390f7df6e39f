"""Bytes that may be too large to hold: test data and program output."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

CHUNK_BYTES = 1 << 18


class Blob:
    """Bytes that can be streamed any number of times, from any thread."""

    __slots__ = ()

    def chunks(self) -> Iterator[bytes]:
        """Yield the content in non-empty pieces of any size."""
        raise NotImplementedError

    def read(self, limit: int | None = None) -> bytes:
        """Return the content, or its first `limit` bytes."""
        if limit is None:
            return b"".join(self.chunks())
        head = b""
        for chunk in self.chunks():
            head += chunk
            if len(head) >= limit:
                break
        return head[:limit]

    def size(self) -> int:
        """In bytes, which takes reading them."""
        return sum(map(len, self.chunks()))

    def save(self, path: str | os.PathLike[str]) -> None:
        with open(path, "wb") as file:
            file.writelines(self.chunks())

    def sha256(self) -> str:
        import hashlib

        digest = hashlib.sha256()
        for chunk in self.chunks():
            digest.update(chunk)
        return digest.hexdigest()


class MemoryBlob(Blob):
    __slots__ = ("content",)

    def __init__(self, content: bytes) -> None:
        self.content = content

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, len(self.content), CHUNK_BYTES):
            yield self.content[start : start + CHUNK_BYTES]


class FileBlob(Blob):
    """A file by name. With `tidy` it reads as UTF-8 with LF line ends, however it was saved."""

    __slots__ = ("path", "tidy")

    def __init__(self, path: str | os.PathLike[str], *, tidy: bool = False) -> None:
        self.path = os.fspath(path)
        self.tidy = tidy

    def chunks(self) -> Iterator[bytes]:
        return tidied(self._stored_chunks()) if self.tidy else self._stored_chunks()

    def _stored_chunks(self) -> Iterator[bytes]:
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            while chunk := os.read(descriptor, CHUNK_BYTES):
                yield chunk
        finally:
            os.close(descriptor)


class SpooledBlob(Blob):
    """A nameless temporary file, which goes away with this object."""

    __slots__ = ("_file",)

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __del__(self) -> None:
        self._file.close()

    def chunks(self) -> Iterator[bytes]:
        offset = 0
        while chunk := os.pread(self._file.fileno(), CHUNK_BYTES, offset):
            offset += len(chunk)
            yield chunk


EMPTY = MemoryBlob(b"")


def tidied(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Drop a byte-order mark, turn UTF-16 into UTF-8 and CR or CRLF into LF; end the last line.

    Binary data, known by a NUL near its start, is left as it is.
    """
    rest = iter(chunks)
    first = next(rest, b"")
    whole: Iterator[bytes]
    if (encoding := text_encoding(first)) is None:
        return chain([first], rest)
    if encoding == "utf-8-sig":
        whole = chain([first.removeprefix(codecs.BOM_UTF8)], rest)
    else:
        whole = map(str.encode, codecs.iterdecode(chain([first], rest), encoding, "replace"))
    return _with_line_feeds(whole)


def _with_line_feeds(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    last = b"\n"
    for chunk in chunks:
        chunk = held + chunk
        held = b""
        if b"\r" in chunk:
            if chunk.endswith(b"\r"):  # its LF may open the next chunk
                cut = -2 if chunk.endswith(b"\r\r") else -1
                chunk, held = chunk[:cut], chunk[cut:]
            # CR CR LF is what a Windows program makes of CRLF that it writes in text mode.
            chunk = chunk.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if chunk:
            last = chunk
            yield chunk
    if held or not last.endswith(b"\n"):
        yield b"\n"


def text_encoding(head: bytes) -> str | None:
    """The form of Unicode of content that starts with `head`, or None for binary data."""
    if b"\0" not in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-8-sig"
    import json

    encoding = json.detect_encoding(head)
    if encoding in ("utf-16", "utf-32"):  # it has a byte-order mark
        return encoding
    # Numbers stored in binary have zero bytes too, and must reach a program unchanged.
    text = "".join(head[:256].decode(encoding, "replace").split())
    is_text = text.isprintable() and 2 * len(text.encode("ascii", "ignore")) > len(text)
    return encoding if is_text and not encoding.startswith("utf-8") else None
