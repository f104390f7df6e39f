"""Holding a large input in little more than its own size. Copied into exported validators."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

CHUNK = 1 << 18  # bytes that are split at once; a file of less is held in plain lists
BATCH = 1 << 14  # values that are converted at once


class Lines:
    """The lines of a file that ends with a newline, split a chunk at a time."""

    __slots__ = (
        "_data",
        "_offset",
        "at",
        "before",
        "hashes",
        "is_large",
        "keep",
        "lines",
        "repeats",
    )

    def __init__(self, data: bytes, keep: bool) -> None:
        self._data, self._offset = data, 0
        self.lines: list[str] = []
        self.at = 0  # the next line's place in `lines`
        self.before = 0  # how many lines came before those
        self.keep = keep  # whether records are wanted, or only the verdict
        self.is_large = len(data) > CHUNK and not keep
        # A long `distinct` block keeps only hashes; a second read compares those that repeat.
        self.hashes = array("q")
        self.repeats: set[int] = set()

    @property
    def taken(self) -> int:
        """How many lines have been read, so also the number of the current one."""
        return self.before + self.at

    def peek(self) -> str | None:
        """The next line, or None at the end of the file."""
        if self.at == len(self.lines):
            data, start = self._data, self._offset
            if start == len(data):
                return None
            end = data.rfind(b"\n", start, start + CHUNK)
            end = data.index(b"\n", start) if end < 0 else end
            self.before, self.at, self._offset, self.lines = self.taken, 0, end + 1, []
            self.lines = str(memoryview(data)[start:end], "latin-1").split("\n")
        return self.lines[self.at]

    def ahead(self, most: int) -> list[str]:
        """Up to so many of the next lines: at least one, unless the file has ended."""
        self.peek()
        return self.lines[self.at : self.at + most]


class LongLine:
    """The tokens of a line, as `split(" ")` gives them, without holding them all."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts, self._firsts = [0], [0]  # of each chunk: its offset and its first token
        while self._starts[-1] <= len(text):
            end = text.find(" ", self._starts[-1] + CHUNK)
            end = len(text) if end < 0 else end
            self._firsts.append(self._firsts[-1] + text.count(" ", self._starts[-1], end) + 1)
            self._starts.append(end + 1)
        self._latest: tuple[int, list[str]] = -1, []

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._chunk, range(len(self._starts) - 1)))

    def __getitem__(self, key: int | slice) -> Any:
        if isinstance(key, int):
            return self[key : key + 1][0]
        start, stop, _ = key.indices(len(self))
        tokens: list[str] = []
        while start + len(tokens) < stop:
            number = bisect_right(self._firsts, start + len(tokens)) - 1
            first = self._firsts[number]
            tokens += self._chunk(number)[start + len(tokens) - first : stop - first]
        return tokens

    def _chunk(self, number: int) -> list[str]:
        if self._latest[0] != number:
            text = self._text[self._starts[number] : self._starts[number + 1] - 1]
            self._latest = number, text.split(" ")
        return self._latest[1]


def tokens_of(text: str) -> Any:
    return LongLine(text) if len(text) > CHUNK else text.split(" ") if text else []


def extend_codes(codes: Any, more: Sequence[int]) -> Any:
    """Append codes, keeping them in the narrowest array that holds them."""
    if not isinstance(codes, array):
        codes.extend(more)
        return codes
    for kind in "bhiq"["bhiq".index(codes.typecode) :]:
        with suppress(OverflowError):
            added = array(kind, more)
            codes = codes if kind == codes.typecode else array(kind, codes)
            codes.extend(added)
            return codes
    return [*codes, *more]


def number_array(values: Iterable[int], count: int) -> Any:
    """Hold numbers below 2^31: in a list, which is faster, unless they are very many."""
    return list(values) if count <= 1 << 20 else array("i", values)


def repeated_codes(codes: Iterable[int], count: int) -> set[int]:
    """The values that come more than once among these `count`."""
    parts: list[Any] = [codes]
    if count > 1 << 16:  # a set takes 60 bytes a value, so look at one remainder at a time
        parts = [array("q") for _ in range(61)]
        for code in codes:
            try:
                parts[code % 61].append(code)
            except OverflowError:
                parts[code % 61] = [*parts[code % 61], code]
    found: set[int] = set()
    for part in parts:
        part = part if isinstance(part, (list, array)) else list(part)
        if len(set(part)) < len(part):
            seen: set[int] = set()
            for code in part:
                (found if code in seen else seen).add(code)
    return found
