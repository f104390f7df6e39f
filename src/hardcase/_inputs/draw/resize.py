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
from hardcase._inputs.records import blocks, copied
from hardcase._inputs.syntax.nodes import (
    Either,
    Expr,
    Field,
    Line,
    Repeat,
    Spec,
    all_nodes,
    own_slots,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Node, Record


class Dimension(NamedTuple):
    """One size in one input, such as this case's n, with its value and its minimum."""

    block: int  # its place in `_sized_blocks`
    slot: int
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
        Dimension(number, slot, inner[slot], max(limits.get(slot, (0, 0))[0], 0))
        for number, (block, inner) in enumerate(_sized_blocks(spec, record))
        for slot in reversed(own_slots(block))
        if slot in sizes and spec.fields[slot].kind == "int"
    ]


def has_graph(spec: Spec, size: int) -> bool:
    """Whether the size counts the vertices of a graph that is not a tree."""
    indices = roles_of(spec).indices
    graphs = (node.graph for node in all_nodes(spec.body) if isinstance(node, Repeat))
    return any(g and not g.tree and size in indices.get(g.source.slot, ())[:1] for g in graphs)


def is_square(spec: Spec, field: Field, size: int) -> bool:
    return [linear(length, spec) for length in field.lengths] == [(size, 1, 0)] * 2


def pointed_at(spec: Spec, record: Record, dimension: Dimension) -> list[int]:
    """The positions along a dimension that single indices, other than edges' ends, refer to."""
    indices = roles_of(spec).indices
    start = _block_of(spec, record, dimension)
    positions = {
        inner[slot] - indices[slot].base
        for block, inner in blocks(*start)
        for slot in own_slots(block)
        if slot in indices and indices[slot].size == dimension.slot
        if not spec.fields[slot].lengths and not spec.fields[slot].implied
    }
    return sorted(position for position in positions if 0 <= position < dimension.size)


def without(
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
    result = copied(record)
    _Cut(spec, dimension.slot, gone, successor, contract).apply(*_block_of(spec, result, dimension))
    return result


def _blocks_holding(spec: Spec, matters: Callable[[Node], bool]) -> set[int]:
    """The repeats and eithers that have such a node inside. Others need not be gone through."""
    outer = (node for node in all_nodes(spec.body) if isinstance(node, (Repeat, Either)))
    return {node.slot for node in outer if any(map(matters, islice(all_nodes((node,)), 1, None)))}


@lru_cache(maxsize=32)
def _around_graphs(spec: Spec) -> set[int]:
    return _blocks_holding(spec, lambda node: isinstance(node, Repeat) and node.graph is not None)


@lru_cache(maxsize=256)
def _affected(spec: Spec, size: int) -> set[int]:
    indices = {slot for slot, index in roles_of(spec).indices.items() if index.size == size}

    def matters(node: Node) -> bool:
        if isinstance(node, Line):
            return any(field.lengths or field.slot in indices for field in node.fields)
        return isinstance(node, Repeat)

    return _blocks_holding(spec, matters)


class _Cut:
    def __init__(
        self, spec: Spec, slot: int, gone: Sequence[int], successor: int | None, contract: bool
    ) -> None:
        self._spec = spec
        self._slot = slot
        self._gone = gone
        self._is_gone = (gone if isinstance(gone, range) else set(gone)).__contains__
        self._successor = None if successor is None or self._is_gone(successor) else successor
        self._contract = contract
        self._merged: dict[int, int] = {}
        self._bases = {s: i.base for s, i in roles_of(spec).indices.items() if i.size == slot}

    def apply(self, block: Block, record: Record) -> None:
        record[self._slot] -= len(self._gone)
        # Graphs go first, since they decide where the indices to their dropped vertices lead.
        for inner_block, inner in blocks(block, record, _around_graphs(self._spec)):
            for node in inner_block:
                if isinstance(node, Repeat) and self._is_graph(node):
                    self._cut_graph(node, inner_block, inner)
        self._cut_block(block, record)

    def _is_graph(self, node: Repeat) -> bool:
        return node.graph is not None and node.graph.source.slot in self._bases

    def _cut_block(self, block: Block, record: Record) -> None:
        for inner_block, inner in blocks(block, record, _affected(self._spec, self._slot)):
            for node in inner_block:
                if isinstance(node, Line):
                    for field in node.fields:
                        inner[field.slot] = self._cut_field(field, inner[field.slot])
                elif isinstance(node, Repeat) and not self._is_graph(node):
                    inner[node.slot] = self._kept(inner[node.slot], node.count)

    def _cut_field(self, field: Field, value: Any) -> Any:
        if field.lengths:
            if len(field.lengths) == 2:
                value = self._kept(self._contracted(field, value), field.lengths[0])
            value = [self._kept(row, field.lengths[-1]) for row in value]
        if field.shape == "permutation":  # close the gaps, keeping the order
            first = min(value[0], default=0)
            ranks = {code: first + rank for rank, code in enumerate(sorted(value[0]))}
            return [[ranks[code] for code in value[0]]]
        if field.slot not in self._bases:
            return value
        base = self._bases[field.slot]
        if field.lengths:
            return [[self._renumbered(code - base) + base for code in row] for row in value]
        return self._renumbered(value - base) + base

    def _contracted(self, field: Field, rows: list[list[int]]) -> list[list[int]]:
        if self._successor is None or not (
            self._contract and is_square(self._spec, field, self._slot)
        ):
            return rows
        return [
            rows[self._gone[0]] if at == self._successor else row for at, row in enumerate(rows)
        ]

    def _kept(self, items: list[Any], length: Expr) -> list[Any]:
        form = linear(length, self._spec)
        if form is None or form.slot != self._slot or form.factor < 1 or not items:
            return items
        # With n-1 items, such as parents, the first of the n has none; with n+1 it has two.
        owners = ((at - form.offset) // form.factor for at in range(len(items)))
        kept = [item for item, owner in zip(items, owners, strict=True) if not self._is_gone(owner)]
        return kept[max(len(kept) - (len(items) - form.factor * len(self._gone)), 0) :]

    def _renumbered(self, position: int) -> int:
        if self._is_gone(position):
            position = (
                self._merged.get(position, position) if self._successor is None else self._successor
            )
        return position - bisect_left(self._gone, position)

    def _cut_graph(self, node: Repeat, block: Block, record: Record) -> None:
        graph = node.graph
        assert graph is not None
        source, target, base = graph.source.slot, graph.target.slot, self._bases[graph.source.slot]
        edges = [(edge[source] - base, edge[target] - base) for edge in record[node.slot]]
        merged = dict(self._merges(edges)) if self._contract or graph.tree else {}
        self._merged = merged | self._merged
        lost, seen = [], set()
        for number, (ends, edge) in enumerate(zip(edges, record[node.slot], strict=True)):
            one, other = (merged.get(end, end) for end in ends)
            key = (one, other) if graph.directed else (min(one, other), max(one, other))
            collapsed = (one == other and ends[0] != ends[1]) or (graph.simple and key in seen)
            if collapsed or self._is_gone(one) or self._is_gone(other):
                lost.append(number)
            seen.add(key)
            edge[source], edge[target] = one + base, other + base
        count = linear(node.count, self._spec)
        if count and count.slot in record and count.slot != self._slot and count[1:] == (1, 0):
            _Cut(self._spec, count.slot, lost, None, False).apply(block, record)
        else:
            numbers = set(lost)
            record[node.slot] = [e for at, e in enumerate(record[node.slot]) if at not in numbers]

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


def with_doubled(spec: Spec, record: Record, dimension: Dimension, doubled: range) -> Record:
    """Add a copy of the items at these positions after the last item."""

    def grown(items: list[Any], length: Expr) -> list[Any]:
        form = linear(length, spec)
        if form is None or form.slot != dimension.slot or form.factor < 1:
            return items
        return items + items[doubled.start * form.factor : doubled.stop * form.factor]

    result = copied(record)
    block, owner = _block_of(spec, result, dimension)
    owner[dimension.slot] += len(doubled)
    for inner_block, inner in list(blocks(block, owner, _affected(spec, dimension.slot))):
        for node in inner_block:
            if isinstance(node, Repeat) and not node.graph:
                inner[node.slot] = grown(inner[node.slot], node.count)
            for field in node.fields if isinstance(node, Line) else ():
                if len(field.lengths) == 2:
                    inner[field.slot] = grown(inner[field.slot], field.lengths[0])
                if field.lengths:
                    inner[field.slot] = [grown(row, field.lengths[-1]) for row in inner[field.slot]]
    return result
