"""Normal forms of output, as streams of non-empty chunks, and ways to find a place in a stream.

Two outputs are equal under a rule when their normal forms are. All the work is done a chunk at a
time by methods of `bytes`: a Python step for each token would be twenty times as slow.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hardcase._blob import Blob
from hardcase._problem.model import Comparison

Chunks = Iterable[bytes]

WHITESPACE = b" \t\n\v\f\r"
_BLANKS = b" \t\v\f\r"
_TO_SPACES = bytes.maketrans(WHITESPACE, b" " * len(WHITESPACE))
_BLANKS_TO_SPACES = bytes.maketrans(_BLANKS, b" " * len(_BLANKS))
_TO_SKELETON = bytes(byte if byte in WHITESPACE else ord("x") for byte in range(256))
_TO_MASK = _TO_SKELETON.translate(_TO_SPACES)


def normal_form(blob: Blob, rule: Comparison, *, keep_case: bool = False) -> Chunks:
    chunks: Chunks = blob.chunks()
    if rule.rule == "tokens":
        chunks = _spaced_tokens(chunks)
    elif rule.rule == "lines":
        chunks = _trimmed_lines(blob)
    return map(bytes.lower, chunks) if rule.ignore_case and not keep_case else chunks


def _spaced_tokens(chunks: Chunks) -> Iterator[bytes]:
    """Each token with one space after it."""
    in_token = False
    for chunk in chunks:
        chunk = _squeezed(chunk.translate(_TO_SPACES), b" ")
        if chunk := chunk if in_token else chunk.removeprefix(b" "):
            in_token = not chunk.endswith(b" ")
            yield chunk
    if in_token:
        yield b" "


def _squeezed(chunk: bytes, byte: bytes) -> bytes:
    while byte * 2 in chunk:
        chunk = chunk.replace(byte * 2, byte)
    return chunk


class SingleSpaced(Blob):
    """Another blob with one space for each run of blanks, and none at the start of a line."""

    __slots__ = ("_blob",)

    def __init__(self, blob: Blob) -> None:
        self._blob = blob

    def chunks(self) -> Iterator[bytes]:
        last = b"\n"
        for chunk in self._blob.chunks():
            text = last + chunk.translate(_BLANKS_TO_SPACES)
            while b"  " in text:
                text = text.replace(b"  ", b" ")
            if text := text.replace(b"\n ", b"\n")[1:]:
                last = text[-1:]
                yield text


def _trimmed_lines(blob: Blob) -> Iterator[bytes]:
    """Each line without the blanks at its end and with one LF; no empty lines at the end."""
    # Whitespace is held back until a token follows. It is then read again rather than stored.
    again = _Reader(blob.chunks())
    offset = held_from = held_breaks = 0
    started = False
    for chunk in blob.chunks():
        if body := chunk.rstrip():
            lead = len(body) - len(body.lstrip())
            for done in range(0, held_breaks, 1 << 16):
                yield b"\n" * min(held_breaks - done, 1 << 16)
            if held_from < offset and b"\n" not in body[:lead]:
                yield from again.between(held_from, offset)
            yield _without_end_blanks(body)
            started, held_from, held_breaks = True, offset + len(body), 0
        if breaks := chunk.count(b"\n", len(body)):
            held_from = offset + chunk.rindex(b"\n") + 1
            held_breaks += breaks
        offset += len(chunk)
    if started:
        yield b"\n"


def _without_end_blanks(chunk: bytes) -> bytes:
    chunk = chunk.replace(b"\r\n", b"\n") if b"\r" in chunk else chunk
    chunk = chunk.replace(b" \n", b"\n")
    if b" \n" in chunk.translate(_BLANKS_TO_SPACES):
        return b"\n".join(map(bytes.rstrip, chunk.split(b"\n")))
    return chunk


def skeleton(chunks: Chunks) -> Iterator[bytes]:
    """The whitespace as it is, with an x for each token."""
    in_token = False
    for chunk in chunks:
        chunk = _squeezed(chunk.translate(_TO_SKELETON).replace(b"xxxx", b"x"), b"x")
        if chunk := chunk.removeprefix(b"x") if in_token else chunk:
            in_token = chunk.endswith(b"x")
            yield chunk


class _Reader:
    """Reads stretches of a stream, each after the last."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = iter(chunks)
        self._chunk = b""
        self._offset = 0

    def between(self, start: int, stop: int) -> Iterator[bytes]:
        while True:
            if piece := self._chunk[max(start - self._offset, 0) : stop - self._offset]:
                yield piece
            if stop <= self._offset + len(self._chunk):
                return
            self._offset += len(self._chunk)
            self._chunk = next(self._chunks, b"")
            if not self._chunk:
                return


def between(chunks: Chunks, start: int, stop: int = 1 << 62) -> Iterator[bytes]:
    return _Reader(chunks).between(start, stop)


def first_mismatch(first: Chunks, second: Chunks) -> int | None:
    """Return the length of the common start, or None if that is all of both."""
    firsts, seconds = iter(first), iter(second)
    one = other = b""
    offset = 0
    while True:
        one, other = one or next(firsts, b""), other or next(seconds, b"")
        if not one or not other:
            return None if one == other else offset
        size = min(len(one), len(other))
        if not (one.startswith(other) or other.startswith(one)):
            return offset + _common_length(one[:size], other[:size])
        offset += size
        one, other = one[size:], other[size:]


def _common_length(one: bytes, other: bytes) -> int:
    differing_bits = (int.from_bytes(one) ^ int.from_bytes(other)).bit_length()
    return len(one) - (differing_bits + 7) // 8


def position(chunks: Chunks, separator: bytes) -> tuple[int, int]:
    """Return how many separators there are, and how many bytes follow the last."""
    count = tail = 0
    for chunk in chunks:
        last = chunk.rfind(separator)
        count += chunk.count(separator) if last >= 0 else 0
        tail = len(chunk) - last - 1 if last >= 0 else tail + len(chunk)
    return count, tail


def count_tokens(chunks: Chunks) -> int:
    return sum(mask.count(b" x") for mask in _masks(chunks))


def token_start(chunks: Chunks, index: int) -> int:
    """Return the offset of a token, counted from 0, or the stream's length if it has fewer."""
    return _edge(chunks, b" x", index)


def token_end(chunks: Chunks, index: int) -> int:
    return _edge(chunks, b"x ", index)


def _edge(chunks: Chunks, edge: bytes, index: int) -> int:
    offset = 0
    for mask in _masks(chunks):
        if index < (count := mask.count(edge)):
            return offset + len(mask) - len(mask.split(edge, index + 1)[-1]) - len(edge)
        index -= count
        offset += len(mask) - 1
    return offset


def _masks(chunks: Chunks) -> Iterator[bytes]:
    """Each chunk as spaces and x's, after one for the byte before it."""
    mask = b" "
    for chunk in chunks:
        mask = mask[-1:] + chunk.translate(_TO_MASK)
        yield mask
