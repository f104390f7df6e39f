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
    if encoding := wide_encoding(first):
        whole = map(str.encode, codecs.iterdecode(chain([first], rest), encoding, "replace"))
    elif b"\0" in first:
        return chain([first], rest)
    else:
        whole = chain([first.removeprefix(codecs.BOM_UTF8)], rest)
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


def wide_encoding(head: bytes) -> str | None:
    """Return the codec if content that starts with `head` is UTF-16 or UTF-32."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in head[:2] and len(head) % 2 == 0:  # no mark, but perhaps text all the same
        codec = "utf-16-be" if head[0] == 0 else "utf-16-le"
        text = head[:256].decode(codec, "replace")
        ascii_chars = len(text.encode("ascii", "ignore"))
        if "".join(text.split()).isprintable() and 2 * ascii_chars > len(text):
            return codec
    return None
