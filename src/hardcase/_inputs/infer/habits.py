"""Allowing for the way that people write samples: in order, with no repeats, from 1 to n."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from hardcase._inputs.infer.columns import Table
from hardcase._inputs.infer.constraints import Constraint

_ENOUGH_LISTS = 3  # so many lists that are not mere counting show more than a habit
_ORDER_WORDS = ("sorted", "descending", "strictly", "distinct")


def discounted_for_habit(table: Table, constraint: Constraint) -> Constraint:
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
    return len({later - earlier for earlier, later in pairwise(values)}) == 1
