"""Recognising a block of lines as the vertices of a polygon."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from hardcase._inputs.infer.columns import Column, Table
from hardcase._inputs.infer.constraints import Constraint
from hardcase._inputs.infer.layout import Loop, Row
from hardcase._inputs.syntax.nodes import Field, constant
from hardcase._inputs.validate.polygons import double_area, polygon_fault

_SIMPLE = Field(0, "", constant(0), constant(0), polygon="simple")
# Each random vertex after the third about halves the chance that no sides cross.
_BITS_A_VERTEX = 1.1
_EDGES_PRIOR = 2.0  # pairs that could be either are more often edges


def with_polygons(table: Table, constraints: list[Constraint]) -> list[Constraint]:
    """Add polygons. One can have no other properties, so whichever has more evidence stays."""
    for loop in table.loops.values():
        row = loop.body[0]
        if len(loop.body) > 1 or not loop.times or not isinstance(row, Row) or row.array:
            continue
        columns = [table.columns[field] for field in row.head]
        if len(columns) != 2 or not all(each.is_number and each.cells for each in columns):
            continue
        found = list(_properties(table, loop, columns))
        rivals = [each for each in constraints if each.owner in (loop.id, *row.head)]
        strongest = max((c.weight for c in rivals if not c.text.startswith("distinct")), default=0)
        strongest += _EDGES_PRIOR * any(each.kind == "graph" for each in rivals)
        if found and max(each.weight for each in found) > strongest:
            constraints = [*(each for each in constraints if each not in rivals), *found]
    return constraints


def _properties(table: Table, loop: Loop, columns: list[Column]) -> Iterator[Constraint]:
    rounds = table.matches.rounds[loop.id]
    if min(rounds) < 3 or max(rounds) < 4:
        return
    scale = 10 ** max(digits for column in columns for digits in column.digits)
    xs, ys = (
        column.values if scale == 1 else [int(Fraction(token) * scale) for token in column.cells]
        for column in columns
    )
    polygons = list(table.runs(list(zip(xs, ys, strict=True)), loop.id))
    if any(polygon_fault(_SIMPLE, points) for points in polygons):
        return
    subject = f"the polygon of {', '.join(table.names[column.id] for column in columns)}"
    evidence = _BITS_A_VERTEX * sum(len(points) - 3 for points in set(map(tuple, polygons)))

    def found(option: str, predicate: str, evidence: float, prior: float) -> Constraint:
        return Constraint("polygon", loop.id, option, f"{subject} {predicate}", evidence, prior)

    yield found("", "is simple", evidence, 3)
    if not any(polygon_fault(replace(_SIMPLE, polygon="convex"), each) for each in polygons):
        yield found("convex", "is convex", evidence, 1)
    if len(signs := {double_area(points) > 0 for points in polygons}) == 1:
        direction = "counterclockwise" if True in signs else "clockwise"
        yield found(direction, f"goes {direction}", min(evidence, len(polygons)), 3)
