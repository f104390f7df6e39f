"""Cutting a stream of work short."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def until(items: Iterable[T], over: Callable[[], bool]) -> Iterator[T]:
    """The items, for as long as `over` is false before each is made."""
    if over():
        return
    for item in items:
        yield item
        if over():
            return
