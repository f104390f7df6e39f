"""What the values that tests put at one place have in common, and whether new ones must have it."""

from __future__ import annotations

import math
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from hardcase._problem.call_format.shapes import SEQUENCES, Property, Shape
from hardcase._problem.call_format.stated import Statement
from hardcase._problem.signature import INTEGER_BITS

CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_CHANCE = 0.02  # a property that is less likely than this to hold by chance is firm
_GROWTH = 3  # how far beyond the tests' sizes and numbers new ones may go, unless bounds are stated
_LEAST_HIGH, _LEAST_LONGEST, _MOST_LENGTH = 30, 10, 100_000
_BRACKETS = ("()", "[]", "{}", "<>")


def describe(shape: Shape, statement: Statement, at: int, depth: int = 0) -> None:
    """Give a parameter's shape, and those within it, their ranges and properties."""

    def bounds(is_length: bool) -> tuple[Any, Any]:
        places = (at, depth, is_length), (at, -1, is_length)
        found = (
            [side[x] for x in places if x in side] for side in (statement.lows, statement.highs)
        )
        low, high = (each[0] if each else None for each in found)
        return low, high

    if numbers := [x for x in shape.of_type(int, float) if type(x) is int or math.isfinite(x)]:
        _add(shape, (int, float), _of_numbers(shape, numbers, statement, *bounds(False)))
    if sized := shape.of_type(str, dict, *SEQUENCES):
        _add(shape, (str, dict, *SEQUENCES), _of_lengths(shape, sized, statement, *bounds(True)))
    if texts := shape.of_type(str):
        _add(shape, (str,), _of_texts(texts, statement))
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
    shape: Shape, seen: list[Any], statement: Statement, low: Any, high: Any
) -> Iterator[Property]:
    least, most = min(seen), max(seen)
    # A bound that a test breaks was misread, or is about something else.
    low = low if low is not None and low <= least else None
    high = high if high is not None and high >= most else None
    reach = max(_GROWTH * min(max(-least, most), 10**100), _LEAST_HIGH)
    shape.low, shape.high = -reach if low is None else low, reach if high is None else high
    if bits := INTEGER_BITS.get(shape.declared.name if shape.declared else ""):
        shape.low, shape.high = (
            max(shape.low, -(1 << bits - 1)),
            min(shape.high, (1 << bits - 1) - 1),
        )
    ends = min(shape.low, least), max(shape.high, most)
    yield Property(
        "range", "is from {} to {}".format(*ends), lambda x: ends[0] <= x <= ends[1], True
    )
    if low is None:
        is_positive = statement.says(r"positive|natural")
        is_unsigned = is_positive or statement.says(r"non-? ?negative")
        may_be_negative = statement.says(r"(?<!non-)(?<!non )negative")
        if not may_be_negative or is_unsigned:
            yield Property(
                "negative", "is not negative", lambda x: x >= 0, is_unsigned and not may_be_negative
            )
        yield Property("zero", "is not zero", lambda x: x != 0, is_positive and not may_be_negative)
        if least > 1:
            yield Property(
                "one", "is not 1", lambda x: x != 1, statement.says("greater than 1|n ?> ?1")
            )
    if high is None:
        yield Property(
            "larger", f"is at most {most}", lambda x: x <= most, most <= 1 and len(seen) > 5
        )
    if 0.5 ** len(set(seen)) < _CHANCE or statement.says("even|odd"):
        for rest, word in enumerate(("even", "odd")):
            yield Property("parity", f"is {word}", lambda x, r=rest: x % 2 == r, True)  # type: ignore[misc]


def _of_lengths(
    shape: Shape, seen: list[Any], statement: Statement, low: Any, high: Any
) -> Iterator[Property]:
    def size(value: Any) -> int:
        return len(value) - (value.count(None) if shape.is_tree else 0)

    lengths = list(map(size, seen))
    least, most = min(lengths), max(lengths)
    low = low if low is not None and low <= least else None
    high = high if high is not None and high >= most else None
    is_char = shape.declared and shape.declared.name == "char"
    is_fixed = least == most > 0 and (most <= 2 or len(seen) > 3) and len(seen) > 1
    if shape.fields or is_char or (is_fixed and low is high is None):
        low = high = most
    shape.shortest = int(low or 0)
    shape.longest = min(int(high), _MOST_LENGTH) if high else max(_GROWTH * most, _LEAST_LONGEST)
    ends = shape.shortest, max(shape.longest, most)
    text = "has a length from {} to {}".format(*ends)
    yield Property("length", text, lambda x: ends[0] <= size(x) <= ends[1], True)
    if low is None:
        is_promised = statement.says(
            r"non-? ?empty|not (be )?empty|never (be )?empty|at least (one|1|two|2)"
        )
        if is_promised or not statement.says("empty"):
            yield Property("empty", "is not empty", size, is_promised)
        if least > 1:
            is_promised = statement.says(r"at least (two|2|three|3)")
            yield Property("single", "has more than one item", lambda x: size(x) != 1, is_promised)


def _pattern(text: str) -> str:
    """The text with each run of letters or of digits as one sign."""
    return re.sub(r"[0-9]+", "0", re.sub(r"[A-Za-z]+", "a", text))


def alphabet_of(texts: list[str]) -> str:
    """The characters seen, and the rest of a class such as the digits where several of it were."""
    counts = Counter("".join(texts))
    widened = set(counts)
    for members in CLASSES:
        found = [counts[each] for each in members if each in counts]
        if len(found) > 3 or sum(found) < 4 * len(found):
            widened |= set(members)
    return "".join(sorted(widened))


def is_balanced(text: str) -> bool:
    text = re.sub(r"[^()\[\]{}<>]", "", text)
    while text != (text := re.sub(r"\(\)|\[\]|\{\}|<>", "", text)):
        pass
    return not text


def _of_texts(seen: list[str], statement: Statement) -> Iterator[Property]:
    alphabet, distinct = frozenset(alphabet_of(seen)), set(seen)
    shown = "".join(sorted(alphabet))
    for members in CLASSES:
        shown = shown.replace(members, f"{members[0]}-{members[-1]}")
    yield Property("alphabet", f"has only the characters {shown!r}", alphabet.issuperset, True)
    if len(seen) >= 3 * len(distinct) and any(len(each) > 1 for each in distinct):
        yield Property("choice", "is one of those in the tests", distinct.__contains__, True)
    patterns = set(map(_pattern, distinct))
    if len(distinct) > 1 and len(patterns) <= len(distinct) / 3 and max(map(len, patterns)) > 1:
        yield Property(
            "pattern", "is laid out as in the tests", lambda x: _pattern(x) in patterns, True
        )
    words = [word for each in distinct for word in each.split()]
    if " " in alphabet and len(words) >= 3 * len(vocabulary := set(words)):
        yield Property(
            "words", "has only the tests' words", lambda x: vocabulary >= {*x.split()}, True
        )
    if " " in alphabet:
        yield Property(
            "spacing", "has single spaces between words", lambda x: " ".join(x.split()) == x, False
        )
    if any(pair[0] in alphabet for pair in _BRACKETS):
        yield Property("brackets", "has balanced brackets", is_balanced, True)
        yield Property(
            "brackets",
            "has no space within brackets",
            lambda x: all(map(is_balanced, x.split())),
            True,
        )
    if "0" in alphabet and "2" in alphabet:
        yield Property(
            "leading zero",
            "has no number with a leading zero",
            lambda x: not re.search(r"(?<![\d.])0\d", x),
            True,
        )
        yield Property(
            "zero", "has no number 0", lambda x: not re.search(r"(?<![\d.])0(?![\d.])", x), False
        )


def _of_rows(seen: list[Any], statement: Statement) -> Iterator[Property]:
    def is_firm(words: str, chance: Callable[[int], float]) -> bool:
        lengths = (min(len(each), 20) for each in {repr(x): x for x in seen}.values())
        return statement.says(words) or math.prod(map(chance, lengths)) < _CHANCE**2

    if max(map(len, seen)) < 2:
        return
    is_sorted = statement.says(r"(given|two|a|an|of|is|are) (\w+ )?sorted|non-?decreasing")
    yield Property(
        "unsorted",
        "is sorted",
        lambda x: all(a <= b for a, b in pairwise(x)),
        is_sorted,
        lambda x: type(x)(sorted(x)),
    )
    is_distinct = statement.says(r"distinct|unique|no duplicate|permutation|different")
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
