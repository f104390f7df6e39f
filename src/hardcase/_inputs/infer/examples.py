"""An example input, split into lines and tokens."""

from __future__ import annotations

import re
from typing import NamedTuple

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
DECIMAL = re.compile(r"(?:0|-?[1-9][0-9]{0,29}|-0(?=\.))(?:\.[0-9]{1,100})?")

_PRINTABLE = bytes(range(32, 127)) + b"\n"


class Example(NamedTuple):
    texts: list[str]  # the lines as they are, since spaces matter in a line of text
    lines: list[list[str]]  # the tokens of each line


def example_of(data: bytes) -> Example | None:
    """Split an input. None if it has bytes that no format can describe.

    Line ends, tabs and empty lines at the end are tidied, as samples are often pasted.
    """
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\t", b" ")
    if data.translate(None, _PRINTABLE):
        return None
    texts = data.decode().split("\n")
    while texts and not texts[-1].strip():
        texts.pop()
    return Example(texts, list(map(str.split, texts)))


def without_empty_lines(example: Example) -> Example:
    return Example(
        [text for text in example.texts if text.strip()], list(filter(None, example.lines))
    )
