"""Calls whose arguments and results are built-in data, which cross with no numbers in the table.

Numbering a container costs more than a short call does, and is only needed if both sides keep it.
So the arguments are lent: if the submission has kept no hold of them when it returns, only their
changes go back. A result to which nothing else refers is given away. In every other case both sides
number what was lent after all, and the answer is an ordinary message.

A call is the tuple (the target's number, a method's name or None, arguments, loan), where a loan is
its first number and its containers. Keywords and known objects add two parts. The answer is
(value,), or else (value, the place of the argument that it is or None, changes, how many containers
the value has).
"""

from __future__ import annotations

import sys
from operator import is_

from hardcase._programs.drivers.set_order import is_easily_copied

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SCALARS = frozenset((type(None), bool, int, float, str, bytes))
are_scalars = SCALARS.issuperset
# PyPy has no counts of references, so there everything counts as held.
_COUNTS_REFERENCES = hasattr(sys, "getrefcount")
references: Callable[[object], int] = getattr(sys, "getrefcount", lambda _: 1 << 30)
_MOST_DEPTH, _NAN_BYTE = 12, 0xF8


def may_hold_nan(message: bytes) -> bool:
    """By how pickle writes one. A NaN equals nothing, so it needs a number to be found again."""
    return _NAN_BYTE in message and (b"G\x7f\xf8" in message or b"G\xff\xf8" in message)


def collect(value: Any, found: dict[int, Any], numbers: Any, depth: int = _MOST_DEPTH) -> bool:
    """Whether it is a container of built-in data alone. Adds its containers to `found`, by id.

    `numbers` has the ids of what the other side knows already, which must not be copied.
    """
    kind = type(value)
    if kind is list or kind is tuple:
        items = value
    elif kind is dict:
        items = [*value, *value.values()]
    elif kind is set and are_scalars(map(type, value)) and is_easily_copied(value):
        items = ()
    else:
        return False
    if (identity := id(value)) in numbers:
        return False
    found[identity] = value
    if are_scalars(map(type, items)):
        return True
    for each in items:
        if type(each) in SCALARS or id(each) in found:
            continue
        if type(each) is tuple and id(each) not in numbers and are_scalars(map(type, each)):
            continue
        if not (depth and collect(each, found, numbers, depth - 1)):
            return False
    return True


def with_names_and_objects(call: tuple[Any, ...], keywords: Any, numbers: Any) -> tuple[Any, ...]:
    """Add the names of the last arguments, and the places of those that go as their numbers."""
    given, places = [*call[2]], []
    for at, each in enumerate(given):
        if id(each) in numbers:
            given[at] = numbers[id(each)]
            places.append(at)
    return call[0], call[1], given, call[3], [*keywords], places


def split_arguments(given: list[Any], names: list[str], places: list[int], objects: Any) -> Any:
    """The inverse of that. Return the arguments by position and by name."""
    for at in places:
        given[at] = objects.get(given[at], ...)
    if not names:
        return given, {}
    return given[: -len(names)], dict(zip(names, given[-len(names) :]))  # noqa: B905 (PyPy is older)


def containers_to_give(result: list[Any], numbers: Any) -> int:
    """How many the one item of `result` has, or 0 unless nothing else refers to any of them."""
    found: dict[int, Any] = {}
    if collect(result[0], found, numbers):
        for each in found.values():
            if references(each) > _HELD_ONCE:
                return 0
        return len(found)
    return 0


def _count_when_held_once(result: list[Any]) -> int:
    """It depends on the version of Python."""
    found = {0: result[0]}
    for each in found.values():
        return references(each)
    return 0


_HELD_ONCE = _count_when_held_once([[]]) if _COUNTS_REFERENCES else 0


def borrow(containers: list[Any]) -> tuple[list[Any], list[int]]:
    """The items of each as the call begins, and how many references there are to each."""
    items = []
    for each in containers:
        items.append([*each, *each.values()] if type(each) is dict else [*each])
    each = None
    return items, [*map(references, containers)]


def changes_in(containers: list[Any], items: list[Any], counts: list[int]) -> list[Any] | None:
    """Given what `borrow` did, the changed ones with their places. None if they need numbers."""
    if [*map(references, containers)] != counts or not _COUNTS_REFERENCES:
        return None
    changes, at = [], 0
    for value in containers:
        before, now = items[at], [*value, *value.values()] if type(value) is dict else value
        if len(now) != len(before) or not all(map(is_, now, before)):
            if type(value) is set or not are_scalars(map(type, [*before, *now])):
                return None
            changes.append((at, value))
        at += 1  # noqa: SIM113 (this is quicker)
    return changes


def take_changes(containers: list[Any], changes: list[Any]) -> None:
    for at, now in changes:
        value = containers[at]
        if type(value) is list:
            value[:] = now
        else:
            dict.clear(value)
            dict.update(value, now)
