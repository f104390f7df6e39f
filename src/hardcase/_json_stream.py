"""Reading JSON that is too large to hold, one record at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

MAX_RECORD_CHARACTERS = 1 << 31
_READ_CHARACTERS = 1 << 16
_SPACE = re.compile(r"[\s\ufeff\x1a\x1e]*")  # joined files have a byte-order mark at each seam
_LONGEST_LITERAL = len("-Infinity")


def _integer(digits: str) -> int:
    """Some answers have more digits than `int` takes."""
    return int(digits) if len(digits) < 4000 else int(Decimal(digits))


_DECODER = json.JSONDecoder(strict=False)
_LONG_DECODER = json.JSONDecoder(strict=False, parse_int=_integer)


def _value_at(text: str, start: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except ValueError:
        return _LONG_DECODER.raw_decode(text, start)


def parse(text: str) -> Any:
    """`json.loads`, for integers of any length."""
    text = text.strip()
    value, end = _value_at(text, 0)
    if end < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return value


class JsonStream:
    """A text of JSON values. Its methods raise ValueError, which names the line."""

    def __init__(self, text: IO[str]) -> None:
        self._file = text
        self._text, self._at = "", 0
        self._line, self._counted = 1, 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """Return the next character that is not white space, or nothing at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> tuple[Any, str]:
        """Return the next value, and its text."""
        self.peek()
        while True:
            try:
                value, end = _value_at(self._text, self._at)
            except RecursionError:
                raise ValueError(f"line {self.line}: nested too deeply") from None
            except json.JSONDecodeError as error:
                is_cut = "Unterminated" in error.msg or (
                    error.pos >= len(self._text) - _LONGEST_LITERAL
                )
                line = self.line + self._text.count("\n", self._at, error.pos)
                if not (is_cut and self._read_more()):
                    reason = re.sub(r"( starting)? at$", "", error.msg)
                    raise ValueError(f"line {line}: not JSON ({reason})") from None
            else:
                text, self._at = self._text[self._at : end], end
                return value, text

    def members(self) -> Iterator[str | None]:
        """Enter an array or object. Yield each member's key, for the caller to take its value."""
        closing = "]" if self._take("[{") == "[" else "}"
        while self.peek() != closing:
            key = None
            if closing == "}":
                key = str(self.value()[0])
                self._take(":")
            self.peek()
            yield key
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, wanted: str) -> str:
        found = self.peek()
        if not found or found not in wanted:
            shown = repr(found) if found else "the end of the file"
            raise ValueError(f"line {self.line}: not JSON (expected {wanted[0]!r}, got {shown})")
        self._at += 1
        return found

    def _read_more(self) -> bool:
        """Double what is held, and go on to the line's end: most records are one line."""
        held = len(self._text) - self._at
        if held > MAX_RECORD_CHARACTERS:
            raise ValueError(f"line {self.line}: a record is longer than the limit of 2 GiB")
        more = self._file.read(max(_READ_CHARACTERS, held))
        more += self._file.readline(max(16 * _READ_CHARACTERS, 3 * held))
        _ = self.line
        self._text, self._at, self._counted = self._text[self._at :] + more, 0, 0
        return bool(more)
