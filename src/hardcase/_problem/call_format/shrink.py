"""Simpler versions of a value, the boldest first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardcase._problem.call_format.shapes import SEQUENCES, in_order

_MOST_PLACES = 64  # of a long value, at which single items are made simpler


def simpler(value: Any) -> Iterator[Any]:
    kind = type(value)
    if kind in (int, float):
        yield from _simpler_numbers(value)
    elif kind is str:
        yield from map("".join, _shorter(list(value)))
        yield from map(" ".join, _shorter(value.split(" ")) if " " in value else ())
        for char in sorted(set(value)):
            least = next((x for x in "aA0" if x < char <= {"a": "z", "A": "Z", "0": "9"}[x]), None)
            yield from [value.replace(char, least)] if least else ()
    elif kind is dict:
        yield from map(dict, _shorter(list(value.items())))
        yield from ({**value, key: each} for key in value for each in simpler(value[key]))
    elif kind in SEQUENCES:
        items = in_order(value)
        yield from map(kind, _shorter(items))
        if items and all(type(row) is list and row for row in items):  # a column at a time
            for at in range(min(len(items[0]), _MOST_PLACES)):
                yield kind(row[:at] + row[at + 1 :] for row in items)
        for at, item in enumerate(items[:_MOST_PLACES]):
            yield from (kind([*items[:at], each, *items[at + 1 :]]) for each in simpler(item))


def size_of(value: Any) -> tuple[int, float]:
    """By which values are ordered from the simplest: how many parts, and how large they are."""
    if type(value) in (int, float):
        return 1, min(abs(value), 1e300) + 0.5 * (value < 0) + len(
            repr(value) if type(value) is float else ""
        )
    if type(value) is str:
        return 1 + len(value), sum(map(ord, value))
    if type(value) is dict or type(value) in SEQUENCES:
        sizes = list(map(size_of, value.items() if type(value) is dict else value))
        return 1 + sum(each[0] for each in sizes), sum(each[1] for each in sizes)
    return 1, 0


def _shorter(items: list[Any]) -> Iterator[list[Any]]:
    length = len(items)
    while length:
        starts = range(0, len(items), length)
        yield from (items[:at] + items[at + length :] for at in starts[:_MOST_PLACES])
        length //= 2


def _simpler_numbers(value: Any) -> Iterator[Any]:
    if value != value or abs(value) == float("inf"):
        return
    kind, sign = type(value), -1 if value < 0 else 1
    whole = int(value)
    steps = (
        whole - sign * (abs(whole) >> shift) for shift in range(1, min(whole.bit_length(), 40))
    )
    for each in dict.fromkeys((0, 1, 2, abs(value), whole, round(value, 1), *steps)):
        if size_of(kind(each)) < size_of(value):
            yield kind(each)
