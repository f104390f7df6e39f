"""The ranges of numbers and lengths: what the examples show, and steps that reach past that."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from hardcase._inputs.infer.columns import Table
from hardcase._inputs.infer.layout import ROOT

Range = tuple[int, int]

SMALL_SIZE = 3  # few problems forbid it, where many forbid 1 or 2


class Width(IntEnum):
    """How far ranges reach."""

    SEEN = 0  # no higher than the examples
    LIKELY = 1  # to the next round number
    WIDE = 2
    WIDEST = 3  # far enough for overflows


_FURTHEST_SIZE = {Width.WIDE: 100, Width.WIDEST: 1000}
_FURTHEST_VALUE = {Width.WIDE: 1000, Width.WIDEST: 10**9}


class Quantity(NamedTuple):
    """A number of the input, or a length that the input does not state."""

    owner: int  # a field or a loop
    aspect: str  # "value", "length" (of an array), "symbols" (of a string) or "rounds"


class Extent(NamedTuple):
    """What the examples show of one quantity."""

    name: str
    low: int
    high: int
    values: int  # how many there are
    different: int
    at_high: int  # how many are the greatest
    is_size: bool


def is_full_test_set(table: Table) -> bool:
    """Whether the examples look like a full set of tests, which would go to the bounds."""
    if table.examples < 8:
        return False
    if table.examples >= 15:
        return True
    tokens = sum(len(column.tokens) for column in table.columns.values())
    longest = max((len(t) for c in table.columns.values() for t in c.distinct), default=0)
    return tokens > 100 * table.examples or longest > 4


def aims_at_extremes(found: Iterable[Extent]) -> bool:
    """Whether a size is small in some tests and, more than by chance, a round number in others."""
    return any(
        (each.at_high > 1 and each.high % 10 == 0) or (each.high % 500 == 0)
        for each in found
        if each.is_size and each.high >= max(20, 5 * each.low)
    )


def extents(table: Table) -> dict[Quantity, Extent]:
    return {
        quantity: _extent(name, values, is_size)
        for quantity, name, values, is_size in _quantities(table)
    }


def _quantities(table: Table) -> Iterator[tuple[Quantity, str, Sequence[Any], bool]]:
    for field, column in table.columns.items():
        name = table.names[field]
        if column.is_array and not column.row.length:
            lengths = list(map(len, column.cells))
            yield Quantity(field, "length"), f"the length of {name}", lengths, True
        if column.is_number:
            yield Quantity(field, "value"), name, column.flat, field in table.sizes
        elif column.kind == "string" and not column.string_length:
            name = f"the length of {'a token of ' * column.is_array}{name}"
            yield Quantity(field, "symbols"), name, list(map(len, column.tokens)), True
    for loop in table.loops.values():
        if not loop.times:
            rounds = table.matches.rounds[loop.id]
            yield Quantity(loop.id, "rounds"), "the number of rounds", rounds, True


def _extent(name: str, values: Sequence[Any], is_size: bool) -> Extent:
    if not values:
        return Extent(name, 1, 1, 0, 0, 0, is_size)
    low, high = math.floor(min(values)), math.ceil(max(values))
    return Extent(name, low, high, len(values), len(set(values)), values.count(high), is_size)


def round_up(number: int) -> int:
    """The round number that the greatest of many values falls just short of, if there is one."""
    if number <= 64 or number & (number + 1) == 0 or number & (number - 1) == 0:
        return number
    unit: int = 10 ** (len(str(number)) - 1)
    for step, percent in ((unit, 108), (unit // 2, 102)):
        if (rounded := -(-number // step) * step) * 100 <= number * percent:
            return rounded
    all_ones = (1 << number.bit_length()) - 1
    return all_ones if number > 10**4 and all_ones * 100 <= number * 101 else number


def round_numbers(most: int) -> Iterator[int]:
    """10, 20, 50, 100, 200 and so on."""
    for power in range(1, len(str(most))):
        yield from (n for first in (1, 2, 5) if (n := first * 10**power) <= most)


def _next_round_number(number: int) -> int:
    if number >= 100 and str(number).rstrip("0") == "1":  # as likely a bound as any
        return number
    return next(n for n in round_numbers(100 * number + 100) if n > number)


def is_fixed(
    table: Table, quantity: Quantity, extent: Extent, has_full_tests: bool, width: Width
) -> bool:
    """Whether the examples show all of a range: a constant, or the few values of a flag."""
    if extent.different == 1:
        column = table.columns.get(quantity.owner)
        if quantity.aspect == "symbols" and column:
            return len(column.distinct) > (1 if extent.low > 5 else 3) and extent.low > 1
        return has_full_tests or extent.high == 0
    if extent.is_size or extent.low < -1 or has_full_tests:
        return False
    choices = extent.high - extent.low + 1
    column = table.columns.get(quantity.owner)
    is_first = (
        column
        and column.scope != ROOT
        and len(column.row.head) > 1
        and column.id == column.row.head[0]
    )
    if is_first and choices == 2 and extent.high <= 2 and extent.values > 3:
        return True  # the kind of a query
    # Small samples are made of 1, 2 and 3 whatever is allowed, so only 0 and 1 stay for good.
    if (extent.high > 1 and width > Width.LIKELY) or extent.values <= table.examples:
        return False
    return (
        choices <= 3
        and extent.high <= 3
        and extent.values >= (3 if extent.high < 2 else 3 * choices)
    )


def guessed_range(extent: Extent, width: Width, has_full_tests: bool) -> Range:
    return _guessed_low(extent, width, has_full_tests), _guessed_high(extent, width, has_full_tests)


def _guessed_high(extent: Extent, width: Width, has_full_tests: bool) -> int:
    high = max(extent.high, -extent.low) if extent.low < -1 and not has_full_tests else extent.high
    if width == Width.SEEN or high <= 0:
        return extent.high
    if has_full_tests:
        rounded = round_up(high)
        return rounded if extent.at_high == 1 or 0 < (rounded - high) * 50 < high - 1000 else high
    furthest = (_FURTHEST_SIZE if extent.is_size else _FURTHEST_VALUE).get(width, 0)
    return max(_next_round_number(high), furthest)


def _guessed_low(extent: Extent, width: Width, has_full_tests: bool) -> int:
    low, high = extent.low, extent.high
    if low < -1:
        mirrored = extent._replace(low=-high if high > 1 else 0, high=-low, at_high=1)
        return -_guessed_high(mirrored, width, has_full_tests)
    if low <= 1:  # zero, and -1 for "none", are allowed only where they were seen
        return low
    # Years, say, lie close together and far from 1.
    if not extent.is_size and min(extent.different, 50) * math.log2(high / (high - low + 1)) > 12:
        return low
    if has_full_tests:
        is_bound = width <= Width.LIKELY and (low <= 10 or low in round_numbers(low))
        return low if is_bound else min(low, SMALL_SIZE) if width <= Width.LIKELY else 1
    return min(low, SMALL_SIZE if extent.is_size else 2) if width == Width.SEEN else 1
