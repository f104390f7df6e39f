"""What kind of test a call would be: which edges its arguments and its answer are at."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise
from typing import Any

from hardcase._problem import plain_data
from hardcase._problem.call_format.shapes import SEQUENCES

_MOST_ITEMS = 30


def traits_of(arguments: list[Any], answer: bytes) -> set[str]:
    """Each trait alone, and with the kind of answer, as that tells which branch was taken."""
    traits = {f"{at} {each}" for at, value in enumerate(arguments) for each in _traits(value)}
    for (first, a), (second, b) in combinations(enumerate(arguments), 2):
        a, b = (len(x) if hasattr(x, "__len__") else x for x in (a, b))
        with suppress(TypeError):
            traits.add(f"{first} {(a > b) - (a < b)} {second}")
    outcome = "other"
    with suppress(ValueError):
        value = plain_data.loads(answer)
        is_unchanged = type(value) is not bool and any(value == each for each in arguments)
        outcome = "unchanged" if is_unchanged else next(_traits(value), "")
    return traits | {f"{each}: {outcome}" for each in traits}


def _traits(value: Any) -> Iterator[str]:
    """The most telling comes first."""
    if type(value) in (int, float):
        yield str(value) if value in (0, 1, -1) else "negative" if value < 0 else "positive"
        yield "two" if value == 2 else "large" if abs(value) > 20 else "small"
        yield "fraction" if value % 1 else "odd" if value % 2 else "even"
    elif type(value) in (str, dict, *SEQUENCES):
        yield ("empty", "single")[len(value)] if len(value) < 2 else "several"
        yield "long" if len(value) > 7 else f"length {len(value) % 2}"
        items: list[Any] = list(value.items() if type(value) is dict else value)[:_MOST_ITEMS]
        kinds = (
            [_kind(x) for x in items]
            if type(value) is str
            else [next(_traits(x), "") for x in items]
        )
        yield from (f"has {each}" for each in kinds)
        if len(items) > 1:
            yield from (f"starts {kinds[0]}", f"ends {kinds[-1]}")
            yield from (f"only {kinds[0]}",) * (len(set(kinds)) == 1)
            distinct = len(set(map(repr, items)))
            yield (
                "all equal"
                if distinct == 1
                else "distinct"
                if distinct == len(items)
                else "repeats"
            )
            yield from (f"twice {kinds[n]}" for n, (a, b) in enumerate(pairwise(items)) if a == b)
            with suppress(TypeError):
                if type(value) is not str:
                    yield (
                        "rising"
                        if items == sorted(items)
                        else "falling"
                        if items == sorted(items, reverse=True)
                        else "mixed"
                    )
                    yield from (
                        f"tie for {f.__name__}" for f in (min, max) if items.count(f(items)) > 1
                    )
    else:
        yield repr(value) if value is None or type(value) is bool else type(value).__name__


def _kind(char: str) -> str:
    return (
        "a"
        if char.islower()
        else "A"
        if char.isupper()
        else "9"
        if char.isdigit()
        else char
        if char in " .-\n"
        else "!"
    )
