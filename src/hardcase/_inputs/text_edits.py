"""Changing an input by line and token, where no format says what they mean.

Most results are invalid, so these are of use only under a validator.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardcase._inputs.draw.random_source import RandomSource

Words = list[list[bytes]]  # the tokens of each line

_NUMBER = re.compile(rb"-?[0-9]{1,30}")
_MOST_COUNTS = 4


def split(data: bytes) -> Words:
    return [line.split(b" ") for line in data.removesuffix(b"\n").split(b"\n")]


def join(lines: Words) -> bytes:
    return b"".join(b" ".join(line) + b"\n" for line in lines)


def number_in(token: bytes) -> int | None:
    return int(token) if _NUMBER.fullmatch(token) else None


def with_token(lines: Words, row: int, at: int, token: bytes) -> Words:
    return [*lines[:row], [*lines[row][:at], token, *lines[row][at + 1 :]], *lines[row + 1 :]]


def with_counts_adjusted(lines: Words, row: int, change: int) -> Iterator[Words]:
    """Yield the input with each likely count changed, after items came or went at this line."""
    nearest_first = dict.fromkeys([0, row - 1, row, *range(row - 2, max(row - 200, 0), -1)])
    rows = [each for each in nearest_first if 0 <= each < len(lines)]
    # A count stands on a short line, or at the start of its own.
    rows.sort(key=lambda each: each not in (0, row - 1) and len(lines[each]) > 1)
    found = 0
    for each in rows:
        for at, token in enumerate(lines[each][: 4 if len(lines[each]) <= 4 else 1]):
            number = number_in(token)
            if number is not None and number + change >= 0 and found < _MOST_COUNTS:
                found += 1
                yield with_token(lines, each, at, b"%d" % (number + change))
    yield lines


def mutate_text(data: bytes, rng: RandomSource) -> bytes:
    """The input with a few random changes."""
    lines = split(data)
    for _ in range(1 + rng.scaled(3)):
        row = rng.below(len(lines))
        lines = (
            _resize_line(lines, row, rng) if rng.percent(25) else _replace_token(lines, row, rng)
        )
    return join(lines)


def _resize_line(lines: Words, row: int, rng: RandomSource) -> Words:
    """Drop or double one line or one token."""
    copies, line = rng.choice((0, 2)), lines[row]
    if len(line) > 2 and rng.percent(50):
        at = rng.below(len(line))
        lines = [*lines[:row], line[:at] + [line[at]] * copies + line[at + 1 :], *lines[row + 1 :]]
    elif len(lines) > 1:
        lines = lines[:row] + [line] * copies + lines[row + 1 :]
    return rng.choice(list(with_counts_adjusted(lines, row, copies - 1)))


def _replace_token(lines: Words, row: int, rng: RandomSource) -> Words:
    at = rng.below(len(lines[row]))
    token, number = lines[row][at], number_in(lines[row][at])
    alike = [line for line in lines if len(line) == len(lines[row])]
    other = rng.choice(alike)[at]
    if rng.percent(35) or not token:
        token = other
    elif number is not None:
        nearby = number - 1, number + 1, number // 2, 2 * number, 0, 1, rng.below(abs(number) + 3)
        token = b"%d" % rng.choice(nearby)
    elif other.isascii() and token.isascii() and other:
        place = rng.below(len(token))
        token = token[:place] + bytes([rng.choice(other)]) + token[place + 1 :]
    return with_token(lines, row, at, token)
