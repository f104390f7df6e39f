"""A layout: which lines an input has and what counts them, with no types or bounds yet.

Every field, loop and option has an id. The id of a loop also stands for its counter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

ROOT = 0  # the id of the outermost scope

# The latest token in each field, or the tokens of an array, or the number of a loop's round.
Bindings = dict[int, Any]

_FORMULAS: dict[str, Callable[..., int]] = {
    "{}": int,
    "{}-1": lambda n: int(n) - 1,
    "{}-2": lambda n: int(n) - 2,
    "{}+1": lambda n: int(n) + 1,
    "{}+2": lambda n: int(n) + 2,
    "2*{}": lambda n: 2 * int(n),
    "3*{}": lambda n: 3 * int(n),
    "2*{}-1": lambda n: 2 * int(n) - 1,
    "2*{}+1": lambda n: 2 * int(n) + 1,
    "{}^2": lambda n: int(n) ** 2,
    "2^{}": lambda n: 1 << min(int(n), 62),
    "{0}*({0}-1)/2": lambda n: int(n) * (int(n) - 1) // 2,
    "{}+{}": lambda n, m: int(n) + int(m),
    "{}*{}": lambda n, m: int(n) * int(m),
    "{}-{}": lambda n, m: int(n) - int(m),
    "{}-{}+1": lambda n, m: int(n) - int(m) + 1,
    "len({})": len,
    "sum({})": lambda tokens: sum(map(int, tokens)),
}


class Count(NamedTuple):
    """A formula over earlier fields; with no fields, a number."""

    formula: str
    fields: tuple[int, ...] = ()

    def value(self, bindings: Bindings) -> int:
        """The count for these values of its fields; negative where it has none."""
        if not self.fields:
            return int(self.formula)
        try:
            return _FORMULAS[self.formula](*map(bindings.__getitem__, self.fields))
        except ValueError:
            return -1

    def text(self, names: Mapping[int, str]) -> str:
        return self.formula.format(*(names[field] for field in self.fields))


class Row(NamedTuple):
    """One line: single tokens, then perhaps an array and more single tokens."""

    head: tuple[int, ...] = ()
    array: int | None = None
    length: Count | None = None  # None: the array fills the line
    tail: tuple[int, ...] = ()
    is_text: bool = False  # the one field in `head` is the whole line, spaces included

    @property
    def is_free(self) -> bool:
        """Whether any number of tokens would fit it."""
        return self.is_text or (self.array is not None and self.length is None)

    @property
    def fields(self) -> tuple[int, ...]:
        return self.head if self.array is None else (*self.head, self.array, *self.tail)


class Option(NamedTuple):
    id: int
    tag: str
    row: Row  # what follows the tag


class Choice(NamedTuple):
    """A line of one of several kinds, which its first token names."""

    options: tuple[Option, ...]


class Loop(NamedTuple):
    id: int
    times: Count | None  # None: until the terminator, or else the end of the file
    body: Layout
    terminator: tuple[str, ...] | None = None


Part = Row | Choice | Loop
Layout = tuple[Part, ...]


def all_parts(layout: Layout, scope: int = ROOT) -> Iterator[tuple[Row | Loop, int]]:
    """Every row and loop in the order of the file, with the id of the scope that it is in."""
    for part in layout:
        if isinstance(part, Choice):
            yield from ((option.row, option.id) for option in part.options)
            continue
        yield part, scope
        if isinstance(part, Loop):
            yield from all_parts(part.body, part.id)


def counting_fields(layout: Layout) -> set[int]:
    """The fields that set the length of an array or the rounds of a loop."""
    counts = (p.times if isinstance(p, Loop) else p.length for p, _ in all_parts(layout))
    return {field for count in counts if count for field in count.fields}
