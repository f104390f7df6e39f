"""Reading a file of JSON records one at a time: JSON Lines or a JSON document, perhaps gzipped.

This builds on the standard library's parser. Streaming ones such as ijson refuse what published
benchmarks hold: Infinity, integers beyond 64 bits, and tabs within strings.
"""

from __future__ import annotations

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import IO, Any, cast

from msgspec import Struct

from hardcase._blob import text_encoding

MAX_RECORD_CHARACTERS = 1 << 31
_READ_CHARACTERS = 1 << 16
_BLANK = " \t\r\n\xa0\ufeff\x1a\x1e"  # joined files have a byte-order mark at each seam
_BLANKS = re.compile(f"[{_BLANK}]*")
_ONE_DOCUMENT = re.compile(r'\s*(?:\[|\{\s*"\d+"\s*:|\{\s*\n)')
_KEYED_BY_NUMBER = re.compile(r'\{\s*"\d+"\s*:')


class JsonRecord(Struct, frozen=True):
    """A line of JSON Lines, or a member of a JSON document."""

    line: int
    text: str
    value: Any = None
    fault: str = ""  # why this line has no value
    member: int | str | None = None  # its position in an array, or its key in an object


def read_records(
    file: io.BufferedReader,
    most_characters: int = MAX_RECORD_CHARACTERS,
    parse_float: Callable[[str], Any] = float,
) -> Iterator[JsonRecord]:
    """Yield each line's value, or the members of an array or of an object keyed by numbers.

    A bad line is a record with a `fault`. A bad document raises ValueError, which names the line.
    Bytes that are not UTF-8 stay in the text as surrogate escapes.
    """
    try:
        if file.peek(2).startswith(b"\x1f\x8b"):
            file = cast("io.BufferedReader", gzip.GzipFile(fileobj=file))
        head = file.peek(256)[:256]
        encoding = text_encoding(head) or "utf-8-sig"
        errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
        with io.TextIOWrapper(file, encoding, errors) as text:
            if _ONE_DOCUMENT.match(head.decode(encoding, "replace")):
                yield from _Document(text, parse_float).records()
            else:
                yield from _lines(text, most_characters, parse_float)
    except (EOFError, zlib.error) as error:
        raise gzip.BadGzipFile(str(error)) from error


def parse(text: str, parse_float: Callable[[str], Any] = float) -> Any:
    """As `json.loads`, for integers of any length. Raises ValueError."""
    value, end = _value_at(text := text.strip(), 0, parse_float)
    if end < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def _value_at(text: str, start: int, parse_float: Callable[[str], Any]) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(strict=False, parse_float=parse_float).raw_decode(text, start)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except json.JSONDecodeError:
        raise
    except ValueError:  # an integer has more digits than `int` takes
        slower = json.JSONDecoder(
            strict=False, parse_float=parse_float, parse_int=lambda digits: int(Decimal(digits))
        )
        return slower.raw_decode(text, start)


def _reason(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return str(error)


def _lines(text: IO[str], most: int, parse_float: Callable[[str], Any]) -> Iterator[JsonRecord]:
    for number, line in enumerate(iter(lambda: text.readline(most), ""), 1):
        if len(line) == most and not line.endswith("\n"):
            while (rest := text.readline(1 << 20)) and not rest.endswith("\n"):
                pass
            yield JsonRecord(number, "", fault=f"longer than the limit of {most >> 20} MiB")
        elif line := line.strip(_BLANK).removesuffix(","):
            try:
                yield JsonRecord(number, line, parse(line, parse_float))
            except ValueError as error:
                yield JsonRecord(number, line, fault=_reason(error))


class _Document:
    """JSON values that span lines. Only the one that is being read is held."""

    def __init__(self, text: IO[str], parse_float: Callable[[str], Any]) -> None:
        self._file, self._parse_float = text, parse_float
        self._text, self._at, self._line = "", 0, 1

    def records(self) -> Iterator[JsonRecord]:
        while opening := self._peek():
            if opening != "[" and not _KEYED_BY_NUMBER.match(self._text, self._at):
                yield self._record(None)
                continue
            closing, position = "]" if self._take(opening) == "[" else "}", 0
            while self._peek() != closing:
                key = str(self._record(None).value) if closing == "}" else None
                if key is not None:
                    self._take(":")
                yield self._record(position if key is None else key)
                position += 1
                if self._peek() != closing:
                    self._take(",")
            self._take(closing)

    def _record(self, member: int | str | None) -> JsonRecord:
        self._peek()
        while True:
            try:
                value, end = _value_at(self._text, self._at, self._parse_float)
            except ValueError as error:
                at = getattr(error, "pos", self._at)
                is_cut = "Unterminated" in str(error) or at >= len(self._text) - len("-Infinity")
                line = self._line + self._text.count("\n", self._at, at)
                if not (is_cut and self._read_more()):
                    raise ValueError(f"line {line}: {_reason(error)}") from None
            else:
                record = JsonRecord(self._line, self._text[self._at : end], value, member=member)
                self._move_to(end)
                return record

    def _peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            self._move_to(_BLANKS.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _take(self, wanted: str) -> str:
        if (found := self._peek()) != wanted:
            shown = repr(found) if found else "the end of the file"
            raise ValueError(f"line {self._line}: not JSON (expected {wanted!r}, got {shown})")
        self._at += 1
        return found

    def _move_to(self, at: int) -> None:
        self._line += self._text.count("\n", self._at, at)
        self._at = at

    def _read_more(self) -> bool:
        """Double what is held, so that a long record is parsed only a few times."""
        held = len(self._text) - self._at
        if held > MAX_RECORD_CHARACTERS:
            raise ValueError(f"line {self._line}: a record is longer than the limit of 2 GiB")
        more = self._file.read(max(_READ_CHARACTERS, held))
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
