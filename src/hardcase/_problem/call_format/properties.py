"""What the values that tests put at one place have in common, and whether new ones must have it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from hardcase._inputs.syntax.evaluate import is_prime
from hardcase._problem.call_format.shapes import SEQUENCES, Property, Shape
from hardcase._problem.call_format.stated import Place, Statement
from hardcase._problem.call_format.text_properties import alphabet_of, properties_of_texts
from hardcase._problem.signature import INTEGER_BITS

_CHANCE = 0.02  # a property that is less likely than this to hold by chance is firm
_GROWTH = 3  # how far beyond the tests' sizes and numbers new ones may go, unless bounds are stated
_LEAST_HIGH, _LEAST_LONGEST, _MOST_LENGTH = 30, 10, 100_000
_LARGEST_PRIME_TESTED = 10**24
# As in "a list of distinct integers". "The distinct values" and their number are what is asked for.
_PROMISES_DISTINCT = (
    r"((?<!number )(?<!count )(?<!sum )(?<!product )of|are|is|all|with|given|contain\w*|ha(s|ve))"
    r" ((?!the |at )\w+ )?(distinct|unique|different)|no duplicate|permutation"
)


def describe(shape: Shape, statement: Statement, at: int, depth: int = 0) -> None:
    """Give a parameter's shape, and those within it, their ranges and properties."""
    if numbers := [x for x in shape.of_type(int, float) if type(x) is int or math.isfinite(x)]:
        _add(shape, (int, float), _of_numbers(shape, numbers, statement, (at, depth, False)))
    if sized := shape.of_type(str, dict, *SEQUENCES):
        _add(
            shape,
            (str, dict, *SEQUENCES),
            _of_lengths(shape, sized, statement, (at, depth, True)),
        )
    if texts := shape.of_type(str):
        written = "".join(each[:200] for each in texts[:50])
        shape.letters = alphabet_of(texts), written, written
        _add(shape, (str,), properties_of_texts(texts, statement))
    if (rows := shape.of_type(list, tuple)) and not shape.fields:
        _add(shape, (list, tuple), (_of_trees if shape.is_tree else _of_rows)(rows, statement))
    for inner in shape.inner():
        describe(inner, statement, at, depth + 1)


def _add(shape: Shape, kinds: tuple[type, ...], found: Iterator[Property]) -> None:
    """Keep those that the tests bear out. Each then holds for any value of another type."""

    def guarded(holds: Callable[[Any], object]) -> Callable[[Any], object]:
        def check(value: Any) -> object:
            try:
                return type(value) not in kinds or holds(value)
            except (TypeError, ValueError):
                return False

        return check

    for each in found:
        if all(map(holds := guarded(each.holds), shape.seen)):
            shape.properties.append(
                Property(each.kind, each.text, holds, each.is_firm, each.repair)
            )


def _of_numbers(
    shape: Shape, seen: list[Any], statement: Statement, place: Place
) -> Iterator[Property]:
    least, most = min(seen), max(seen)
    (low, high), is_parameter = statement.bounds(place, least, most), place[1] == 0
    reach = max(_GROWTH * min(max(-least, most, low or 0, -(high or 0)), 10**100), _LEAST_HIGH)
    shape.low, shape.high = -reach if low is None else low, reach if high is None else high
    if bits := INTEGER_BITS.get(shape.declared.name if shape.declared else ""):
        shape.low, shape.high = (
            max(shape.low, -(1 << bits - 1)),
            min(shape.high, (1 << bits - 1) - 1),
        )
    ends = min(shape.low, least), max(shape.high, most)
    kind = "range" if bits or high is not None else "reach"  # which only keeps new numbers near
    yield Property(kind, "is from {} to {}".format(*ends), lambda x: ends[0] <= x <= ends[1], True)
    is_binary = most <= 1 and len(seen) > 5
    if low is None:
        is_positive = statement.says(r"positive|natural")
        is_unsigned = is_positive or statement.says(r"(non-? ?|no |not |never )(be )?negative")
        may_be_negative = statement.says(r"(?<!non-)(?<!non )(?<!no )(?<!not )(?<!not be )negative")
        # A number that stands alone is mostly a count or a size. The items of a list are any.
        kind = "lower" if is_parameter else "lower item"
        if is_unsigned or not may_be_negative:
            is_firm = (is_unsigned or is_parameter or is_binary) and not may_be_negative
            yield Property("negative", "is not negative", lambda x: x >= 0, is_firm)
        yield Property(kind, "is not zero", lambda x: x != 0, is_positive and not may_be_negative)
        if least > 1:
            yield Property(
                kind, "is not 1", lambda x: x != 1, statement.says("greater than 1|n ?> ?1")
            )
    if high is None:
        yield Property("larger", f"is at most {most}", lambda x: x <= most, is_binary)
    if statement.says(r"not (a )?prime|composite") and is_parameter:
        yield Property(
            "prime",
            "is not a prime",
            lambda x: x > _LARGEST_PRIME_TESTED or not is_prime(int(x)),
            True,
        )
    if 0.5 ** len(set(seen)) < _CHANCE or statement.says("even|odd"):
        for rest, word in enumerate(("even", "odd")):
            yield Property("parity", f"is {word}", lambda x, r=rest: x % 2 == r, True)  # type: ignore[misc]


def _of_lengths(
    shape: Shape, seen: list[Any], statement: Statement, place: Place
) -> Iterator[Property]:
    def size(value: Any) -> int:
        return len(value) - (value.count(None) if shape.is_tree else 0)

    lengths = list(map(size, seen))
    least, most = min(lengths), max(lengths)
    (low, high), is_parameter = statement.bounds(place, least, most), place[1] == 0
    is_char = shape.declared and shape.declared.name == "char"
    is_fixed = least == most > 0 and (most <= 2 or len(seen) > 3) and len(seen) > 1
    if shape.fields or is_char or (is_fixed and low is high is None):
        low = high = most
    shape.shortest = int(low or 0)
    reach = max(_GROWTH * max(most, shape.shortest), _LEAST_LONGEST)
    shape.longest = min(int(high), _MOST_LENGTH) if high else reach
    ends = shape.shortest, max(shape.longest, most)
    text = "has a length from {} to {}".format(*ends)
    yield Property("length", text, lambda x: ends[0] <= size(x) <= ends[1], True)
    if low is None:
        is_promised = statement.says(
            r"non-? ?empty|not (be )?empty|never (be )?empty|at least (one|1|two|2)"
        )
        if is_promised or not statement.says("empty"):
            yield Property("empty", "is not empty", size, is_promised or not is_parameter)
        if least > 1:
            is_promised = statement.says(r"at least (two|2|three|3)")
            yield Property("single", "has more than one item", lambda x: size(x) != 1, is_promised)


def _of_rows(seen: list[Any], statement: Statement) -> Iterator[Property]:
    def is_firm(words: str, chance: Callable[[int], float]) -> bool:
        lengths = (min(len(each), 20) for each in {repr(x): x for x in seen}.values())
        return statement.says(words) or math.prod(map(chance, lengths)) < _CHANCE**2

    if max(map(len, seen)) < 2:
        return
    is_sorted = statement.says(r"(given|two|a|an|of|is|are|in) (\w+ )?sorted|non-?decreasing")
    yield Property(
        "unsorted",
        "is sorted",
        lambda x: all(a <= b for a, b in pairwise(x)),
        is_sorted,
        lambda x: type(x)(sorted(x)),
    )
    is_distinct = statement.says(_PROMISES_DISTINCT)
    yield Property(
        "repeats",
        "has no repeated item",
        lambda x: len({*map(repr, x)}) == len(x),
        is_distinct,
        lambda x: type(x)({repr(y): y for y in x}.values()),
    )
    if is_firm("permutation", lambda n: 0.5**n):
        yield from map(_permutation, (0, 1))
    if all(type(row) in (list, tuple, str) for each in seen for row in each):
        is_grid = (
            statement.says("matri|grid|board|same length|equal length")
            or type(seen[0][:1] and seen[0][0]) is not str
        )
        yield Property(
            "ragged",
            "has rows of one length",
            lambda x: len({*map(len, x)}) <= 1,
            is_grid,
            lambda x: type(x)(row[: min(map(len, x))] for row in x),
        )
        yield Property(
            "square", "is square", lambda x: all(len(row) == len(x) for row in x), True, _square
        )


def _permutation(first: int) -> Property:
    def holds(items: Any) -> bool:
        return sorted(items) == [*range(first, first + len(items))]

    def ranks(items: Any) -> Any:
        order = sorted(range(len(items)), key=items.__getitem__)
        return type(items)(first + x for x in sorted(range(len(items)), key=order.__getitem__))

    return Property("permutation", f"is a permutation from {first}", holds, True, ranks)


def _square(rows: Any) -> Any:
    side = min([len(rows), *map(len, rows)])
    return type(rows)(row[:side] for row in rows[:side])


def _in_order_places(tree: list[Any]) -> list[int]:
    """The positions of a tree's values, from left to right."""
    parents = [at for at, each in enumerate(tree) if each is not None]
    first_child = {at: 2 * rank + 1 for rank, at in enumerate(parents)}
    places, waiting = [], [(0, False)]
    while waiting:
        at, is_due = waiting.pop()
        if is_due:
            places.append(at)
        elif at in first_child:
            waiting += [(first_child[at] + 1, False), (at, True), (first_child[at], False)]
    return places


def _as_search_tree(tree: list[Any]) -> list[Any]:
    places = _in_order_places(tree)
    values = dict(zip(places, sorted(tree[at] for at in places), strict=True))
    return [values.get(at) for at in range(len(tree))]


def _of_trees(seen: list[Any], statement: Statement) -> Iterator[Property]:
    def is_distinct(tree: list[Any]) -> bool:
        return len({*tree} - {None}) == len(tree) - tree.count(None)

    is_search = statement.says(r"bst|search tree")
    yield Property(
        "unsorted",
        "is a search tree",
        lambda x: _as_search_tree(x) == x,
        is_search,
        _as_search_tree,
    )
    yield Property(
        "repeats",
        "has no repeated value",
        is_distinct,
        is_search or statement.says("unique|distinct"),
    )
