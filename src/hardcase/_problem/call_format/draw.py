"""Making a value of a shape: afresh, or by one small change to another."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from typing import Any

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.evaluate import is_prime
from hardcase._problem.call_format.shapes import SEQUENCES, Shape, in_order
from hardcase._problem.call_format.text_properties import OTHER_CHARACTERS

_ROUND_NUMBERS = (0, 1, 2, 3, 9, 10, 11, 99, 100, 101, 1000)


def large_number(rng: RandomSource, digits: int) -> int:
    """One that is hard for a search by trial, or for arithmetic through floats."""
    least: int = 10 ** (digits - 1)
    number, power = rng.between(least, 10 * least - 1), rng.choice((2, 3))
    way = rng.below(4)
    if way == 0:
        return next(filter(is_prime, count(number)))
    if way == 1:
        return int(round(number ** (1 / power)) ** power + rng.choice((0, 0, 1, -1)))
    return number if way == 2 else rng.choice((least, 10 * least - 1, 1 << least.bit_length()))


class Drawer:
    """`scale` is about the largest length to draw. Numbers grow with it too."""

    def __init__(self, rng: RandomSource, scale: int, constants: list[Any]) -> None:
        """`constants` are those of the statement and the reference, where behaviour may change."""
        self._rng, self._scale = rng, scale
        self._numbers = [each for each in constants if type(each) in (int, float)]
        self._words = [each for each in constants if type(each) is str and each]
        self._keeps_loose = rng.percent(60)
        self._is_narrow = rng.percent(30)  # so that values repeat

    def draw(self, shape: Shape) -> Any:
        like: Any = self._rng.choice(shape.seen) if shape.seen else 0
        kind: Any = type(like)
        if kind in (int, float):
            return self._number(shape, kind)
        if kind is bool:
            return self._rng.percent(50)
        if kind is str:
            return self._text(shape, like)
        if kind is dict and shape.keys and shape.items:
            return {self.draw(shape.keys): self.draw(shape.items) for _ in self._length(shape)}
        if kind in SEQUENCES and shape.fields:
            return kind(map(self.draw, shape.fields))
        if kind in SEQUENCES and shape.items:
            inner = Drawer(self._rng, min(self._scale, 12), []) if shape.items.inner() else self
            items = [inner.draw(shape.items) for _ in self._length(shape)]
            return self._repaired(shape, self._as_tree(items) if shape.is_tree else kind(items))
        return like

    def change(self, shape: Shape, value: Any) -> Any:
        rng, kind = self._rng, type(value)
        if kind in (int, float) and rng.percent(70):
            step = rng.choice((1, -1, 1, -1, 2, -2, 10) if kind is int else (1, -1, 0.5, -0.5, 0.1))
            changed = rng.choice((value + step, value + step, value + step, -value, value * 2))
            return kind(round(changed, 6))
        if kind is str and value:
            return self._changed_text(shape, value)
        if kind is dict and value and shape.keys and shape.items:
            key, fresh = rng.choice(list(value)), self.change(shape.keys, rng.choice(list(value)))
            rest = {other: each for other, each in value.items() if other != key}
            changed = {**value, key: self.change(shape.items, value[key])}
            return rng.choice(
                (rest, changed, {**rest, fresh: value[key]}, {**value, fresh: value[key]})
            )
        if kind in SEQUENCES and value and (shape.fields or shape.items):
            items = in_order(value)
            at = rng.below(len(items))
            inner = shape.fields[at] if shape.fields else shape.items
            assert inner
            if shape.fields or shape.is_tree or rng.percent(40):
                items[at] = self.change(inner, items[at])
            else:
                items = self._rearranged(items, self.draw(inner))
            return self._repaired(shape, kind(items))
        return self.draw(shape)

    def _rearranged(self, items: list[Any], fresh: Any) -> list[Any]:
        rng = self._rng
        at, other = rng.below(len(items)), rng.between(0, len(items))
        start, end = sorted((at, other))
        return rng.choice(
            (
                items[:at] + items[at + 1 :],
                items[:start] + items[end:],
                items[start : end + 1],
                [*items[:other], fresh, *items[other:]],
                [*items[:at], fresh, *items[at + 1 :]],
                [*items[:other], items[at], *items[other:]],
                [*items[:at], items[at], *items[at:]],
                items[:start] + items[start:end][::-1] + items[end:],
                rng.choice((items[::-1], items + items, items + items[::-1], rng.shuffled(items))),
            )
        )

    def _length(self, shape: Shape) -> range:
        least = max(shape.shortest, any(x.kind == "empty" and x.is_firm for x in shape.properties))
        most = max(least, min(shape.longest, least + self._scale))
        return range(most if self._rng.percent(15) else self._rng.between(least, most))

    def _number(self, shape: Shape, kind: type) -> Any:
        rng, seen = self._rng, shape.of_type(int, float)
        low = shape.low
        if any(x.kind == "negative" and (x.is_firm or self._keeps_loose) for x in shape.properties):
            low = 0
        way = rng.below(10)
        if way == 0:
            value = rng.choice(seen)
        elif way == 1 and not self._is_narrow:
            value = rng.choice([*_ROUND_NUMBERS, *self._numbers, *self._numbers]) + rng.choice(
                (0, 0, 1, -1)
            )
        elif way == 2 and not self._is_narrow and self._scale > 4:
            value = rng.choice((low, shape.high, rng.between(int(low), int(shape.high))))
        elif way == 3 and not self._is_narrow and self._scale > 4:
            value = rng.scaled(int(max(-low, shape.high))) * (
                -1 if low < 0 and rng.percent(40) else 1
            )
        else:
            reach, centre = (
                2 if self._is_narrow else 3 + 2 * self._scale,
                min(max(0, low), shape.high),
            )
            value = rng.between(
                int(max(low, centre - reach)), int(min(shape.high, centre + reach + 1))
            )
        if kind is float:
            value = round(value + rng.choice((0, 0, 0.5, 0.25, 0.1, rng.fraction())), 3)
        return kind(min(max(value, low), shape.high))

    def _letters(self, shape: Shape) -> str:
        """Those to choose from: all that may be, as often as in the tests, or just a few."""
        letters = self._rng.choice(shape.letters) or "a"
        return "".join(self._rng.choice(letters) for _ in range(3)) if self._is_narrow else letters

    def _text(self, shape: Shape, like: str) -> str:
        rng = self._rng
        if rng.percent(30):
            return like if rng.percent(50) or not like else self._changed_text(shape, like)
        words = [word for each in shape.of_type(str)[:50] for word in each.split()]
        if " " in like and words and rng.percent(50):
            return " ".join(rng.choice(words) for _ in range(rng.between(1, min(self._scale, 8))))
        letters = self._letters(shape)
        return "".join(rng.choice(letters) for _ in self._length(shape))

    def _changed_text(self, shape: Shape, text: str) -> str:
        rng, other = self._rng, str(self._rng.choice(shape.of_type(str)))
        way = rng.below(10)
        if way < 2 and " " in text:
            fresh = rng.choice([*other.split(), *self._words, text.split(" ")[0]])
            return " ".join(self._rearranged(text.split(" "), fresh))
        if way == 2:
            return text[: rng.between(0, len(text))] + other[rng.between(0, len(other)) :]
        if way == 3:
            at = rng.below(len(text))
            return rng.choice((text.swapcase(), text[:at] + text[at].swapcase() + text[at + 1 :]))
        if way < 7 and not self._keeps_loose and rng.percent(50):
            at = rng.between(0, len(text))
            if " " in text[at:] and rng.percent(30):
                return text[:at] + text[at:].replace(" ", rng.choice(("  ", "\n", "\t")), 1)
            return text[:at] + rng.choice(OTHER_CHARACTERS) + text[at:]
        start = rng.between(0, len(other))
        pieces = [other[start : start + rng.between(1, 4)], *self._words]
        fresh = rng.choice(pieces) if way < 6 else rng.choice(self._letters(shape))
        return "".join(self._rearranged(list(text), fresh))

    def _as_tree(self, values: list[Any]) -> list[Any]:
        tree: list[Any] = []
        places, gaps = 1, self._rng.choice((0, 30, 60))
        for value in values:
            while places > 1 and self._rng.percent(gaps):
                tree.append(None)
                places -= 1
            tree.append(value)
            places += 1
        return tree

    def _repaired(self, shape: Shape, value: Any) -> Any:
        for each in shape.properties:
            if each.repair and (each.is_firm or self._keeps_loose) and not each.holds(value):
                with suppress(TypeError):
                    value = each.repair(value)
        return value
