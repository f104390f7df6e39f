"""Shrinking by line and token, where no format explains an input but a validator can judge it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hardcase._inputs.shrink.state import Oracle, OutOfTimeError
from hardcase._inputs.text_edits import (
    Words,
    join,
    number_in,
    split,
    with_counts_adjusted,
    with_token,
)

_MOST_TOKENS = 300  # values are simplified only in an input that is short enough to read


def shrink_text(data: bytes, oracle: Oracle) -> bytes:
    """Return the smallest failing input found. The oracle must refuse invalid ones."""
    with suppress(OutOfTimeError):
        before = None
        while data != before:
            before = data
            for edits in (_without_lines, _without_tokens, _with_simpler_tokens):
                while found := oracle.first_failing(map(join, edits(split(data)))):
                    data = found[1]
    return data


def _runs(length: int) -> Iterator[tuple[int, int]]:
    """Halves, then quarters and so on, last first."""
    size = length // 2
    while size:
        for stop in range(length, size - 1, -size):
            yield stop - size, stop
        size //= 2


def _without_lines(lines: Words) -> Iterator[Words]:
    for start, stop in _runs(len(lines)):
        yield from with_counts_adjusted(lines[:start] + lines[stop:], start, start - stop)


def _without_tokens(lines: Words) -> Iterator[Words]:
    for row, line in enumerate(lines):
        for start, stop in _runs(len(line)) if len(line) > 2 else ():
            shorter = [*lines[:row], line[:start] + line[stop:], *lines[row + 1 :]]
            yield from with_counts_adjusted(shorter, row, start - stop)
        if len(line) == 1 and number_in(line[0]) is None and line[0].isascii():
            for start, stop in _runs(len(line[0])):
                shorter = with_token(lines, row, 0, line[0][:start] + line[0][stop:])
                yield from with_counts_adjusted(shorter, row, start - stop)


def _with_simpler_tokens(lines: Words) -> Iterator[Words]:
    if sum(map(len, lines)) > _MOST_TOKENS:
        return
    for row, line in enumerate(lines):
        for at, token in enumerate(line):
            number = number_in(token) or 0
            for simpler in dict.fromkeys((0, 1, int(number / 10), int(number / 2))):
                if abs(simpler) < abs(number):
                    yield with_token(lines, row, at, b"%d" % simpler)
