"""The formulas that could count something, and what each costs.

Costs here and in the search are in bits: a format that costs one more is half as likely to be
the one that a problem's author chose.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from hardcase._inputs.infer.layout import Count

_OF_ONE = {
    "{}": 0.0,
    "{}-1": 1.5,
    "{}+1": 4.0,
    "2*{}": 4.0,
    "{}-2": 7.0,
    "{}+2": 7.5,
    "3*{}": 7.5,
    "2*{}-1": 7.0,
    "2*{}+1": 7.0,
    "{}^2": 7.0,
    "2^{}": 7.0,
    "{0}*({0}-1)/2": 7.0,
}
_OF_TWO = {"{}+{}": 6.0, "{}*{}": 6.0}
_REUSE = 1.5
_MOST_NUMBERS = 8


class EarlierFields(NamedTuple):
    """The fields that have been read at some point of a layout."""

    numbers: tuple[int, ...] = ()  # always a small integer that is not negative
    strings: tuple[int, ...] = ()
    arrays: tuple[int, ...] = ()  # of such integers
    used: frozenset[int] = frozenset()  # those that count something already
    trivial: frozenset[int] = frozenset()  # numbers that are always 0 or always 1
    next_id: int = 1


def possible_counts(known: EarlierFields) -> Iterator[tuple[Count, float]]:
    numbers = known.numbers
    if len(numbers) > _MOST_NUMBERS:
        numbers = numbers[: _MOST_NUMBERS // 2] + numbers[-_MOST_NUMBERS // 2 :]
    # Counts tend to be given in the order of what they count, and to count one thing each.
    unused = [field for field in numbers if field not in known.used]
    costs = {f: 1 + (0.25 * unused.index(f) if f in unused else _REUSE) for f in numbers}
    for formula, cost in _OF_ONE.items():
        for field in numbers:
            yield Count(formula, (field,)), cost + costs[field]
    for formula, cost in _OF_TWO.items():
        for pair in combinations([field for field in numbers if field not in known.trivial], 2):
            yield Count(formula, pair), cost + max(map(costs.__getitem__, pair))
    for field in known.strings[-2:]:
        yield Count("len({})", (field,)), 6.0
    for field in known.arrays[-2:]:
        yield Count("sum({})", (field,)), 8.0


def counts_on_the_line(field: int) -> Iterator[tuple[Count, float]]:
    """Lengths for an array that comes after this field on its line."""
    for formula in ("{}", "2*{}", "3*{}", "{}-1", "{}+1"):
        yield Count(formula, (field,)), 1 + _OF_ONE[formula] + (3 if "1" in formula else 0)


def counts_by_round(known: EarlierFields, counter: int) -> Iterator[tuple[Count, float]]:
    """Lengths for the rows of a triangle."""
    for formula in ("{}", "{}-1", "{}+1", "2*{}-1"):
        yield Count(formula, (counter,)), 4.0
    for field in known.numbers[-_MOST_NUMBERS:]:
        for formula in ("{}-{}", "{}-{}+1"):
            yield Count(formula, (field, counter)), 5.0
