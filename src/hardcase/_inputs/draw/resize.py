"""Taking items out of an input, or doubling them, along everything that one size measures.

Dropping city 3 of n drops row and column 3 of each n by n matrix and element 3 of each array of n,
takes vertex 3 out of each graph, and renumbers every index. The result is a template: what is still
wrong, such as a broken condition, is repaired by drawing from it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.roles import linear, roles_of
from hardcase._inputs.records import blocks, copy_record
from hardcase._inputs.syntax.nodes import (
    Either,
    Expr,
    Field,
    Line,
    Repeat,
    Spec,
    all_nodes,
    own_ids,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Node, Record


class Dimension(NamedTuple):
    """One size in one input, such as this case's n, with its value and its minimum."""

    block: int  # its place in `_sized_blocks`
    id: int
    size: int
    least: int


def _sized_blocks(spec: Spec, record: Record) -> Iterator[tuple[Block, Record]]:
    return blocks(spec.body, record, roles_of(spec).sized_blocks)


def _block_of(spec: Spec, record: Record, dimension: Dimension) -> tuple[Block, Record]:
    return next(islice(_sized_blocks(spec, record), dimension.block, None))


def dimensions(spec: Spec, record: Record) -> list[Dimension]:
    """Outer sizes first; within a block the later first, as queries come after what they ask of."""
    sizes, limits = roles_of(spec).sizes, guards_of(spec).limits
    return [
        Dimension(number, node_id, inner[node_id], max(limits.get(node_id, (0, 0))[0], 0))
        for number, (block, inner) in enumerate(_sized_blocks(spec, record))
        for node_id in reversed(own_ids(block))
        if node_id in sizes and spec.fields[node_id].kind == "int"
    ]


def has_graph(spec: Spec, size: int) -> bool:
    """Whether the size counts the vertices of a graph that is not a tree."""
    indices = roles_of(spec).indices
    graphs = (node.graph for node in all_nodes(spec.body) if isinstance(node, Repeat))
    return any(g and not g.tree and size in indices.get(g.source.id, ())[:1] for g in graphs)


def is_square(spec: Spec, field: Field, size: int) -> bool:
    return [linear(length, spec) for length in field.lengths] == [(size, 1, 0)] * 2


def referenced_positions(spec: Spec, record: Record, dimension: Dimension) -> list[int]:
    """The positions along a dimension that single indices, other than edges' ends, refer to."""
    indices = roles_of(spec).indices
    start = _block_of(spec, record, dimension)
    positions = {
        inner[node_id] - indices[node_id].base
        for block, inner in blocks(*start)
        for node_id in own_ids(block)
        if node_id in indices and indices[node_id].size == dimension.id
        if not spec.fields[node_id].lengths and not spec.fields[node_id].implied
    }
    return sorted(position for position in positions if 0 <= position < dimension.size)


def drop_positions(
    spec: Spec,
    record: Record,
    dimension: Dimension,
    gone: Sequence[int],
    *,
    successor: int | None = None,
    contract: bool = False,
) -> Record:
    """Drop the items at these ascending positions.

    An index to a dropped item moves to position `successor`, or else to a neighbour. A dropped
    vertex loses its edges; with `contract`, and always in a tree, they go to a neighbour. With
    both, a square matrix is treated as a graph too: the successor gets the dropped item's row.
    """
    result = copy_record(record)
    _Cut(spec, dimension.id, gone, successor, contract).apply(*_block_of(spec, result, dimension))
    return result


def _blocks_holding(spec: Spec, matters: Callable[[Node], bool]) -> set[int]:
    """The repeats and eithers that have such a node inside. Others need not be gone through."""
    outer = (node for node in all_nodes(spec.body) if isinstance(node, (Repeat, Either)))
    return {node.id for node in outer if any(map(matters, islice(all_nodes((node,)), 1, None)))}


@lru_cache(maxsize=32)
def _blocks_with_graphs(spec: Spec) -> set[int]:
    return _blocks_holding(spec, lambda node: isinstance(node, Repeat) and node.graph is not None)


@lru_cache(maxsize=256)
def _blocks_sized_by(spec: Spec, size: int) -> set[int]:
    indices = {node_id for node_id, index in roles_of(spec).indices.items() if index.size == size}

    def matters(node: Node) -> bool:
        if isinstance(node, Line):
            return any(field.lengths or field.id in indices for field in node.fields)
        return isinstance(node, Repeat)

    return _blocks_holding(spec, matters)


class _Cut:
    def __init__(
        self, spec: Spec, node_id: int, gone: Sequence[int], successor: int | None, contract: bool
    ) -> None:
        self._spec = spec
        self._node_id = node_id
        self._gone = gone
        self._is_gone = (gone if isinstance(gone, range) else set(gone)).__contains__
        self._successor = None if successor is None or self._is_gone(successor) else successor
        self._contract = contract
        self._merged: dict[int, int] = {}
        self._bases = {s: i.base for s, i in roles_of(spec).indices.items() if i.size == node_id}

    def apply(self, block: Block, record: Record) -> None:
        record[self._node_id] -= len(self._gone)
        # Graphs go first, since they decide where the indices to their dropped vertices lead.
        for inner_block, inner in blocks(block, record, _blocks_with_graphs(self._spec)):
            for node in inner_block:
                if isinstance(node, Repeat) and self._is_graph(node):
                    self._cut_graph(node, inner_block, inner)
        self._cut_block(block, record)

    def _is_graph(self, node: Repeat) -> bool:
        return node.graph is not None and node.graph.source.id in self._bases

    def _cut_block(self, block: Block, record: Record) -> None:
        for inner_block, inner in blocks(
            block, record, _blocks_sized_by(self._spec, self._node_id)
        ):
            for node in inner_block:
                if isinstance(node, Line):
                    for field in node.fields:
                        inner[field.id] = self._cut_field(field, inner[field.id])
                elif isinstance(node, Repeat) and not self._is_graph(node):
                    inner[node.id] = self._kept_items(inner[node.id], node.count)

    def _cut_field(self, field: Field, value: Any) -> Any:
        if field.lengths:
            if len(field.lengths) == 2:
                value = self._kept_items(self._contract_rows(field, value), field.lengths[0])
            value = [self._kept_items(row, field.lengths[-1]) for row in value]
        if field.shape == "permutation":  # close the gaps, keeping the order
            first = min(value[0], default=0)
            ranks = {code: first + rank for rank, code in enumerate(sorted(value[0]))}
            return [[ranks[code] for code in value[0]]]
        if field.id not in self._bases:
            return value
        base = self._bases[field.id]
        if field.lengths:
            return [[self._new_position(code - base) + base for code in row] for row in value]
        return self._new_position(value - base) + base

    def _contract_rows(self, field: Field, rows: list[list[int]]) -> list[list[int]]:
        if self._successor is None or not (
            self._contract and is_square(self._spec, field, self._node_id)
        ):
            return rows
        return [
            rows[self._gone[0]] if at == self._successor else row for at, row in enumerate(rows)
        ]

    def _kept_items(self, items: list[Any], length: Expr) -> list[Any]:
        form = linear(length, self._spec)
        if form is None or form.id != self._node_id or form.factor < 1 or not items:
            return items
        # With n-1 items, such as parents, the first of the n has none; with n+1 it has two.
        owners = ((at - form.offset) // form.factor for at in range(len(items)))
        kept = [item for item, owner in zip(items, owners, strict=True) if not self._is_gone(owner)]
        return kept[max(len(kept) - (len(items) - form.factor * len(self._gone)), 0) :]

    def _new_position(self, position: int) -> int:
        if self._is_gone(position):
            position = (
                self._merged.get(position, position) if self._successor is None else self._successor
            )
        return position - bisect_left(self._gone, position)

    def _cut_graph(self, node: Repeat, block: Block, record: Record) -> None:
        graph = node.graph
        assert graph is not None
        source, target, base = graph.source.id, graph.target.id, self._bases[graph.source.id]
        edges = [(edge[source] - base, edge[target] - base) for edge in record[node.id]]
        merged = dict(self._merges(edges)) if self._contract or graph.tree else {}
        self._merged = merged | self._merged
        lost, seen = [], set()
        for number, (ends, edge) in enumerate(zip(edges, record[node.id], strict=True)):
            one, other = (merged.get(end, end) for end in ends)
            key = (one, other) if graph.directed else (min(one, other), max(one, other))
            collapsed = (one == other and ends[0] != ends[1]) or (graph.simple and key in seen)
            if collapsed or self._is_gone(one) or self._is_gone(other):
                lost.append(number)
            seen.add(key)
            edge[source], edge[target] = one + base, other + base
        count = linear(node.count, self._spec)
        if count and count.id in record and count.id != self._node_id and count[1:] == (1, 0):
            _Cut(self._spec, count.id, lost, None, False).apply(block, record)
        else:
            numbers = set(lost)
            record[node.id] = [e for at, e in enumerate(record[node.id]) if at not in numbers]

    def _merges(self, edges: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Pair each dropped vertex with the nearest one that stays."""
        neighbours: dict[int, list[int]] = {}
        for one, other in edges:
            neighbours.setdefault(one, []).append(other)
            neighbours.setdefault(other, []).append(one)
        home = {vertex: vertex for vertex in neighbours if not self._is_gone(vertex)}
        waiting = list(home)
        for vertex in waiting:
            for neighbour in neighbours[vertex]:
                if neighbour not in home:
                    home[neighbour] = home[vertex]
                    waiting.append(neighbour)
                    yield neighbour, home[vertex]


def duplicate_positions(spec: Spec, record: Record, dimension: Dimension, doubled: range) -> Record:
    """Add a copy of the items at these positions after the last item."""

    def grown(items: list[Any], length: Expr) -> list[Any]:
        form = linear(length, spec)
        if form is None or form.id != dimension.id or form.factor < 1:
            return items
        return items + items[doubled.start * form.factor : doubled.stop * form.factor]

    result = copy_record(record)
    block, owner = _block_of(spec, result, dimension)
    owner[dimension.id] += len(doubled)
    for inner_block, inner in list(blocks(block, owner, _blocks_sized_by(spec, dimension.id))):
        for node in inner_block:
            if isinstance(node, Repeat) and not node.graph:
                inner[node.id] = grown(inner[node.id], node.count)
            for field in node.fields if isinstance(node, Line) else ():
                if len(field.lengths) == 2:
                    inner[field.id] = grown(inner[field.id], field.lengths[0])
                if field.lengths:
                    inner[field.id] = [grown(row, field.lengths[-1]) for row in inner[field.id]]
    return result
