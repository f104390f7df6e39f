"""Giving the copy of a set the order of the original, on which a test may rest.

That order comes from the set's history, and shows in where CPython's hash table has each item. So
the places are read from the original, and the copy is made by adding and removing placeholders.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_SLOTS, _FEWEST_SLOTS = 1 << 16, 8
_REMOVED = -1  # the hash in a slot whose item is gone


class _Placeholder:
    def __init__(self, slot: int) -> None:
        self._slot = slot

    def __hash__(self) -> int:
        return self._slot


def is_easily_copied(value: Any) -> bool:
    """Whether adding its items in turn gives a set like it, or else nothing better can be done."""
    if sys.implementation.name != "cpython":
        return True
    copy = set(items := [*set.__iter__(value)])
    return [*copy] == items and set.__sizeof__(copy) == set.__sizeof__(value)


def layout_of(value: Any) -> tuple[Any, ...]:
    """The table's size, the slots of the items, and those of removed ones.

    Empty if there is no need, or the set is too large.
    """
    if is_easily_copied(value):
        return ()
    from ctypes import c_ssize_t

    _, _, mask, table = (c_ssize_t * 4).from_address(id(value) + object.__basicsize__)
    if mask >= _MOST_SLOTS:
        return ()
    words = (c_ssize_t * (2 * mask + 2)).from_address(table)[:]  # a key and its hash in turn
    taken = [slot for slot in range(mask + 1) if words[2 * slot]]
    removed = [slot for slot in taken if words[2 * slot + 1] == _REMOVED]
    return mask + 1, [slot for slot in taken if words[2 * slot + 1] != _REMOVED], removed


def rearrange(value: Any, items: list[Any], size: int, slots: Any, removed: Any) -> None:
    """Fill a set anew. Whatever the layout is, it ends up with just these items."""
    if size > _MOST_SLOTS or len(slots) != len(items):
        raise ValueError(size)
    holders = {slot: _Placeholder(slot) for slot in (*slots, *removed)}
    # An update from a dict takes the least power of two above twice its length, from five items on.
    fewest, most = (max(size // 4, 5), size // 2 - 1) if size > _FEWEST_SLOTS else (0, 0)
    for slot in range(size):
        if len(holders) < fewest:
            holders.setdefault(slot, _Placeholder(slot))
    set.clear(value)
    set.update(value, dict.fromkeys([*holders.values()][:most]))
    set.update(value, [*holders.values()][most:])
    for slot, item in zip(slots, items):  # noqa: B905 (PyPy is older)
        set.discard(value, holders[slot])
        set.add(value, item)  # into the one slot that is free on its way
    for each in holders.values():
        set.discard(value, each)
