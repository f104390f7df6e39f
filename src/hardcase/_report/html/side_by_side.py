"""Laying out expected and actual lines next to each other."""

from __future__ import annotations

import re

from msgspec import Struct

from hardcase._judging.results import Difference


class Side(Struct, frozen=True):
    """One line; `marked` is the stretch that differs from the other side."""

    number: int | None = None  # None: there is no such line
    before: str = ""
    marked: str = ""
    after: str = ""


class Pair(Struct, frozen=True):
    expected: Side
    got: Side
    is_first_difference: bool


def paired_lines(difference: Difference) -> list[Pair]:
    """Align the sides on the first difference, which may be on different lines of each."""
    expected = dict(enumerate(difference.expected, difference.expected_from))
    got = dict(enumerate(difference.got, difference.got_from))
    offsets = {
        0,
        *(number - difference.expected_line for number in expected),
        *(number - difference.got_line for number in got),
    }
    pairs = []
    for offset in sorted(offsets):
        left, right = difference.expected_line + offset, difference.got_line + offset
        # Before the first difference the rule accepted the lines, however they differ.
        pairs.append(
            Pair(
                _side(left, expected.get(left), got.get(right, "") if offset >= 0 else None),
                _side(right, got.get(right), expected.get(left, "") if offset >= 0 else None),
                offset == 0,
            )
        )
    return pairs


def _side(number: int, line: str | None, other: str | None) -> Side:
    if line is None:
        return Side()
    if other is None or other == line:
        return Side(number, line)
    words, other_words = re.findall(r"\s+|\S+", line), re.findall(r"\s+|\S+", other)
    start = _shared(words, other_words)
    end = len(words) - _shared(words[start:][::-1], other_words[start:][::-1])
    return Side(number, "".join(words[:start]), "".join(words[start:end]), "".join(words[end:]))


def _shared(first: list[str], second: list[str]) -> int:
    """Count the words that both begin with."""
    pairs = list(zip(first, second, strict=False))
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(pairs))
