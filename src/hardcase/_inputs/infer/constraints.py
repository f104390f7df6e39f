"""A property that every example has, and how much reason there is to believe in it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from hardcase._inputs.infer.columns import Table

BELIEVED = 7.0  # bits: chance would give this less than once in a hundred times
_CHANCE = 2.0  # with less evidence than this, however common a property is, it stays a doubt
_ENOUGH_LISTS = 3  # so many lists that are not mere counting show more than a habit
_ORDER_WORDS = ("sorted", "descending", "strictly", "distinct")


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


def discounted_for_habit(table: Table, constraint: Constraint) -> Constraint:
    """Weigh a property less if people write samples so anyway: in order, or from 1 to n."""
    column = table.columns.get(constraint.owner)
    if column is None or not column.is_number:
        return constraint
    loop = table.loops.get(column.scope)
    count = column.row.length if column.is_array else loop and loop.times
    is_about_one_list = constraint.text.startswith(_ORDER_WORDS) and "," not in constraint.text
    is_up_to_its_length = count == ("{}", (constraint.term,)) and len(column.row.fields) == 1
    is_by_round = loop is not None and constraint.term == loop.id
    if not (is_about_one_list or is_up_to_its_length or is_by_round):
        return constraint
    lists = column.values if column.is_array else table.runs(column.values, column.scope)
    telling = {tuple(values) for values in lists if len(values) > 2 and not _is_counting(values)}
    if not telling:
        return constraint._replace(
            evidence=min(constraint.evidence, 1), prior=min(constraint.prior, 2)
        )
    return constraint._replace(may_be_habit=len(telling) < _ENOUGH_LISTS)


def _is_counting(values: Sequence[Any]) -> bool:
    return all(later - earlier == values[1] - values[0] for earlier, later in pairwise(values))
