"""Random choices that depend on the seed alone."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

_BITS = 53
_UNIT = 1 << _BITS


class RandomSource:
    """Built on `Random.random`, the one method whose stream Python promises never to change."""

    __slots__ = ("fraction",)

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed % (1 << 128)).random

    def below(self, bound: int) -> int:
        if bound < 1 << 32:
            return int(self.fraction() * bound)
        bits = 0
        for _ in range(bound.bit_length() // _BITS + 2):
            bits = bits << _BITS | int(self.fraction() * _UNIT)
        return bits % bound

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def many_between(self, low: int, high: int, count: int) -> list[int]:
        bound, fraction = high - low + 1, self.fraction
        if bound < 1 << 32:
            return [low + int(fraction() * bound) for _ in range(count)]
        return [low + self.below(bound) for _ in range(count)]

    def scaled(self, most: int) -> int:
        """One of 0..most, with every number of bits equally likely."""
        bits = self.between(0, most.bit_length())
        return self.between(1 << bits >> 1, min(most, (1 << bits) - 1))

    def percent(self, likelihood: int) -> bool:
        return self.fraction() * 100 < likelihood

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result, fraction = list(items), self.fraction
        for last in range(len(result) - 1, 0, -1):
            other = int(fraction() * (last + 1))
            result[last], result[other] = result[other], result[last]
        return result

    def fork(self) -> RandomSource:
        """A source whose use leaves this one's stream as it is."""
        return RandomSource(self.below(1 << 64))
