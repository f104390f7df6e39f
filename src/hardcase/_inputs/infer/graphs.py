"""Recognising a block of lines as the edges of a tree or graph."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from math import exp
from typing import NamedTuple

from hardcase._inputs.infer.columns import Column, Table
from hardcase._inputs.infer.constraints import Constraint
from hardcase._inputs.infer.layout import Loop, Row
from hardcase._inputs.infer.relations import BITS_A_MISS
from hardcase._inputs.validate.connectivity import from_zero, is_dag, spanning_edges


class _EdgeList(NamedTuple):
    """One graph of one example, with vertices from 0."""

    size: int
    sources: list[int]
    targets: list[int]


def graph_properties(table: Table) -> Iterator[Constraint]:
    for loop in table.loops.values():
        row = loop.body[0]
        if len(loop.body) > 1 or not isinstance(row, Row) or row.array or len(row.head) < 2:
            continue
        ends = table.columns[row.head[0]], table.columns[row.head[1]]
        if not all(end.kind == "int" and end.cells and min(end.values) >= 0 for end in ends):
            continue
        if found := _vertices(table, loop, *ends):
            yield from _properties(loop, table.names, ends, *found)


def _vertices(
    table: Table, loop: Loop, source: Column, target: Column
) -> tuple[str, list[_EdgeList]] | None:
    """The range of the vertices, by the earlier number that fits them most closely."""
    scope = table.matches.parents[loop.id]
    first = min(*source.values, *target.values, 1)
    runs = [list(table.runs(end.values, loop.id)) for end in (source, target)]
    needed = [max(*us, *vs) - first + 1 if us else 0 for us, vs in zip(*runs, strict=True)]
    choices = []
    for column in table.visible_from(loop.id, scope):
        if column.kind != "int" or column.is_array:
            continue
        values = table.repeated_for(column.values, column.scope, scope)
        # With n edges and no count of vertices, there may be n+1 of those.
        for extra in (0, 1) if loop.times == ("{}", (column.id,)) else (0,):
            sizes = [value + extra for value in values]
            if all(map(operator.le, needed, sizes)) and max(sizes) <= 3 * max(needed):
                unused = sum(
                    1 - need / size for need, size in zip(needed, sizes, strict=True) if need
                )
                counts_edges = loop.times == ("{}", (column.id,))
                choices.append((unused / len(sizes) + 0.3 * counts_edges, column.id, extra, sizes))
    if not choices:
        return None
    _, field, extra, sizes = min(choices)
    last = table.names[field] + ("-1", "", "+1")[first + extra]
    graphs = [
        _EdgeList(size, [u - first for u in us], [v - first for v in vs])
        for size, us, vs in zip(sizes, *runs, strict=True)
    ]
    return f"{first}..{last}", graphs


def _properties(
    loop: Loop,
    names: dict[int, str],
    ends: tuple[Column, Column],
    vertices: str,
    graphs: list[_EdgeList],
) -> Iterator[Constraint]:
    subject = f"the graph of {names[ends[0].id]}, {names[ends[1].id]}"
    shapes = [(max(graph.size, 1), len(graph.sources)) for graph in graphs]
    compact = [from_zero(range(size), sources, targets) for size, sources, targets in graphs]
    spanning = [spanning_edges(*graph) for graph in compact]

    def found(option: str, predicate: str, evidence: float, prior: float) -> Constraint:
        description = f"{subject} {predicate}"
        return Constraint("graph", loop.id, option, description, evidence, prior, vertices=vertices)

    # A random graph is connected about as often as it has no vertex without edges.
    isolated = BITS_A_MISS * sum(n * exp(-2 * m / n) for n, m in shapes if n > 1)
    is_connected = all(tree >= n - 1 for tree, (n, _) in zip(spanning, shapes, strict=True))
    is_forest = all(tree == m for tree, (_, m) in zip(spanning, shapes, strict=True))
    if is_connected and is_forest and loop.times and loop.times.formula != "{}":
        yield found("tree", "is a tree", 2 + isolated, 6)
    elif is_connected:
        yield found("connected", "is connected", isolated, 4.5)
    if is_forest:
        cycles = sum(max(2 * m - n, 0) / 2 for n, m in shapes)
        yield found("acyclic", "has no cycle", cycles, 1)
    if any(any(map(operator.eq, graph.sources, graph.targets)) for graph in graphs):
        return
    loops = BITS_A_MISS * sum(m / n for n, m in shapes)
    yield found("loopless", "has no loop", loops, 5)
    repeats = BITS_A_MISS * sum((m / n) ** 2 for n, m in shapes)
    pairs = [list(zip(graph.sources, graph.targets, strict=True)) for graph in graphs]
    if all(len({(min(pair), max(pair)) for pair in edges}) == len(edges) for edges in pairs):
        yield found("simple", "has no repeated edge", repeats, 5)
    elif all(len(set(edges)) == len(edges) for edges in pairs):
        yield found("directed simple", "has no repeated edge", repeats / 2, 5)
    if all(source < target for edges in pairs for source, target in edges):
        # People write small graphs this way of their own accord, so a few edges say little.
        edges_seen = sum(m for _, m in shapes)
        yield found("ordered", "has the lesser end first", edges_seen / 4, 0)
    elif not is_forest and all(is_dag(*graph) for graph in compact):
        cycles = sum(max(m - n + 1, 0) / 2 for n, m in shapes)
        yield found("directed acyclic", "has no directed cycle", cycles, 1)
