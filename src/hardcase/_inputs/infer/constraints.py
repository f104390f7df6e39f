"""A property that every example has, and how much reason there is to believe in it."""

from __future__ import annotations

from typing import Literal, NamedTuple

BELIEVED = 7.0  # bits: chance would give this less than once in a hundred times
_CHANCE = 2.0  # with less evidence than this, however common a property is, it stays a doubt


class Constraint(NamedTuple):
    # "high" and "low" are ends of a range, "line" follows the owner's line in the format, "words"
    # allows only the tokens seen, and the others are options of the kinds of field that they name.
    kind: Literal["high", "low", "line", "words", "array", "table", "graph", "polygon"]
    owner: int  # a field; for "graph" and "polygon", a loop
    text: str  # in the input language
    description: str
    evidence: float  # minus log2 of the chance that random values would have it
    prior: float = 0.0  # in bits too: how common it is in problems
    offset: int = 0  # of a range's end, from `text`
    term: int | None = None  # the field or counter that `text` names, if it is only a name
    vertices: str = ""  # of a graph
    # People write samples so of their own accord, as in `1 2 3 4 5`, and there are few to go by.
    may_be_habit: bool = False

    @property
    def weight(self) -> float:
        weight = self.evidence + self.prior
        return weight if self.evidence >= _CHANCE else min(weight, BELIEVED - 1)
