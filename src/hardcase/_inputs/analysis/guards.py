"""Guards: the conditions, written or implied, that restrict each field's value.

A simple graph implies that there are few enough edges, a distinct array that its range is wide
enough, and so on. Drawing checks them early, so that it seldom has to start again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple

from hardcase._inputs.analysis.intervals import IntervalEvaluator, Span, first_possible
from hardcase._inputs.syntax.evaluate import compile_expression
from hardcase._inputs.syntax.nodes import (
    Distinct,
    Each,
    Either,
    Expr,
    Field,
    Line,
    Order,
    Repeat,
    Spec,
    Total,
    Where,
    all_nodes,
    constant,
    name_of,
)
from hardcase._inputs.syntax.parse_expression import combine
from hardcase._inputs.syntax.parse_field import size_of_range

if TYPE_CHECKING:
    from collections.abc import Mapping

    from hardcase._inputs.syntax.evaluate import Function
    from hardcase._inputs.syntax.nodes import Block, Values

_ZERO, _ONE = constant(0), constant(1)


class Guard(NamedTuple):
    condition: Expr
    holds: Function | None  # None while it depends on fields that come later
    known: frozenset[int]  # the earlier ids that it depends on


class Guards:
    """A format's guards, by the field that each restricts, with the limits that they leave."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec  # kept, so that the ids of its expressions stay theirs
        self.fields = dict(spec.fields)
        self._allowances: dict[int, int] = {}  # the id of each total, and of its repeat
        for node in all_nodes(spec.body):
            for part in node.body if isinstance(node, Repeat) else ():
                if isinstance(part, Total) and isinstance(node, Repeat):
                    self.fields[part.id] = Field(part.id, "", constant(-(1 << 64)), part.cap)
                    self._allowances[part.id] = node.id
        self.of: dict[int, list[Guard]] = {node_id: [] for node_id in spec.fields}
        self._nothing: Values = [None] * spec.id_count
        self._functions: dict[int, Function] = {}
        self.ranges = {
            s: (self.function(f.low), self.function(f.high)) for s, f in spec.fields.items()
        }
        self._collect(spec.body, ())
        # The conditions on each table's elements, with each side of an `and` apart.
        self.on_elements: dict[int, list[Each]] = {}
        for node in all_nodes(spec.body):
            for table in {each.table for each in node.elements} if isinstance(node, Each) else ():
                assert isinstance(node, Each)
                parts = [replace(node, condition=part) for part in conjuncts(node.condition)]
                self.on_elements.setdefault(table, []).extend(parts)
        # What each field can be in any input; absent if it can be nothing at all.
        self.limits: dict[int, Span] = {}
        for node_id in sorted(spec.fields):
            if (limits := self._limits_of(node_id)) is not None:
                self.limits[node_id] = limits

    def function(self, expr: Expr) -> Function:
        """One of the format's own expressions, compiled once. (Hashing a whole one is slow.)"""
        if id(expr) not in self._functions:
            self._functions[id(expr)] = compile_expression(expr, self.fields)
        return self._functions[id(expr)]

    def allow(self, node_id: int, span: Span, values: Values, limits: Mapping[int, Span]) -> bool:
        """Whether the guards may hold with the field in this span, given the values so far."""
        intervals = IntervalEvaluator(self.fields, values, limits, {node_id: span})
        return all(intervals.can_hold(guard.condition) for guard in self.of[node_id])

    def _limits_of(self, node_id: int) -> Span | None:
        def possible(low: int, high: int) -> bool:
            return self.allow(node_id, (low, high), self._nothing, self.limits)

        try:
            low, high = IntervalEvaluator(self.fields, self._nothing, self.limits).codes(node_id)
        except ArithmeticError:
            return None
        if self.fields[node_id].lengths or self.fields[node_id].is_derived:
            return self._limits_of_elements(node_id, low, high)
        if not possible(low, high):
            return None
        least, most = first_possible(low, high, possible), first_possible(high, low, possible)
        return low if least is None else least, high if most is None else most

    def _limits_of_elements(self, node_id: int, low: int, high: int) -> Span:
        """Narrow a table's range by the conditions that are on each element alone."""
        field = self.fields[node_id]
        alone = [
            node
            for node in self.on_elements.get(node_id, ())
            if len(node.elements) == 1 and len(node.indices) == len(field.lengths)
            if all(
                offset.op == "constant" and offset.value == 0
                for _, offset in node.elements[0].subscripts
            )
        ]

        def possible(low: int, high: int) -> bool:
            return all(
                IntervalEvaluator(
                    self.fields, self._nothing, self.limits, {node.elements[0].id: (low, high)}
                ).can_hold(node.condition)
                for node in alone
            )

        if not alone or field.once:
            return low, high
        least, most = first_possible(low, high, possible), first_possible(high, low, possible)
        return low if least is None else least, high if most is None else most

    def _collect(self, block: Block, around: tuple[Repeat | Either, ...]) -> None:
        for node in block:
            for condition in self._conditions(node):
                before = node.id if isinstance(node, Repeat) else len(self._nothing)
                self._add(condition, around, before)
            if isinstance(node, Repeat):
                self._collect(node.body, (*around, node))
            elif isinstance(node, Either):
                for option in node.options:
                    self._collect(option, (*around, node))

    def _add(self, condition: Expr, around: tuple[Repeat | Either, ...], before: int) -> None:
        """Make a condition a guard of each field that it depends on, directly or through ranges."""
        for node_id in sorted(
            (node_id for node_id in self.fields if node_id < before), reverse=True
        ):
            # A field before a block is bound by its conditions only if the block has a round.
            while around and node_id < around[-1].id:
                *outer, block = around
                if isinstance(block, Either):
                    return
                condition = _unless_empty(block.count, condition)
                around = tuple(outer)
            node_ids = self._dependencies(condition, node_id)
            # `x <= x` says that x has a non-empty range. It guards the earlier fields that set
            # that range; x itself needs no such guard.
            own_range = condition.op == "<=" and condition.args[0] is condition.args[1]
            if (
                node_id in node_ids
                and node_id in self.of
                and not (own_range and node_id in condition.field_ids())
            ):
                known = {
                    other
                    for other in node_ids
                    if other < node_id or self._allowances.get(other, node_id) < node_id
                }
                holds = (
                    compile_expression(condition, self.fields)
                    if node_ids == {node_id, *known}
                    else None
                )
                self.of[node_id].append(Guard(condition, holds, frozenset(known)))

    def _dependencies(self, condition: Expr, now: int) -> set[int]:
        """The ids in a condition, and in the ranges of those of them that come after `now`."""
        node_ids, waiting = set(), list(condition.field_ids())
        while waiting:
            node_id = waiting.pop()
            if node_id not in node_ids:
                node_ids.add(node_id)
                field = self.fields[node_id]
                if node_id > now:
                    waiting += [
                        s for e in (field.low, field.high, *field.lengths) for s in e.field_ids()
                    ]
        return node_ids

    def _conditions(self, node: object) -> Iterator[Expr]:
        if isinstance(node, Where):
            yield from conjuncts(node.condition)
        elif isinstance(node, Total):
            yield combine("<=", node.amount, name_of(self.fields[node.id]))
        elif isinstance(node, Line):
            for field in node.fields:
                if not field.implied:
                    yield from self._of_field(field)
        elif isinstance(node, Repeat):
            yield from self._of_repeat(node)

    def _of_field(self, field: Field) -> Iterator[Expr]:
        if field.free_length is not None:
            yield from self._of_field(self.fields[field.free_length])
        for length in field.lengths:
            yield combine(">=", length, _ZERO)
        cells = _product(field.lengths)
        if field.diagonal is not None:
            cells = combine("-", field.lengths[0], _ONE)
        if field.lengths:
            yield _unless_empty(cells, combine("<=", field.low, field.high))
        else:
            # Comparing a name with itself fails just when its range is empty, requests included.
            name = name_of(field)
            yield combine("<=", name, name)
        if field.distinct and field.shape != "permutation":
            yield _unless_empty(cells, combine("<=", cells, size_of_range(field.low, field.high)))
        if field.polygon or field.pattern in ("number", "positive"):
            yield combine(">=", field.lengths[0], constant(3 if field.polygon else 1))
        if field.pattern == "balanced":
            yield combine("==", combine("%", cells, constant(2)), _ZERO)
        if field.once and field.border is not None:
            inside = tuple(combine("-", length, constant(2)) for length in field.lengths)
            yield from (combine(">", length, _ZERO) for length in inside)
            cells = _product(inside)
        if field.once:
            yield combine(">=", cells, constant(len(field.once)))

    def _of_repeat(self, node: Repeat) -> Iterator[Expr]:
        if node.free_length is not None:
            yield from self._of_field(self.fields[node.free_length])
        yield combine(">=", node.count, _ZERO)
        for part in node.body:
            if isinstance(part, Total):
                most = combine("<=", combine("*", node.count, part.amount), part.cap)
                yield _unless_empty(node.count, most)
            elif isinstance(part, Distinct):
                fields = [self.fields[node_id] for node_id in part.fields]
                if not any(field.lengths for field in fields):
                    choices = _product(tuple(size_of_range(f.low, f.high) for f in fields))
                    if max(choices.field_ids(), default=-1) < node.id:
                        yield _unless_empty(node.count, combine("<=", node.count, choices))
            elif isinstance(part, Order) and part.strict:
                first, last = self.fields[part.fields[0]], self.fields[part.fields[-1]]
                low, high = (last.low, first.high) if part.descending else (first.low, last.high)
                choices = size_of_range(low, high)
                if max(choices.field_ids(), default=-1) < node.id:
                    needed = combine("*", node.count, constant(len(part.fields)))
                    yield _unless_empty(node.count, combine("<=", needed, choices))
        if node.graph and not node.graph.tree:
            yield from _of_graph(node)


def _of_graph(node: Repeat) -> Iterator[Expr]:
    graph, edges = node.graph, node.count
    assert graph is not None
    vertices = size_of_range(graph.source.low, graph.source.high)
    tree = combine("-", vertices, _ONE)
    no_loops = graph.acyclic or graph.loopless
    yield _unless_empty(edges, combine(">", tree if no_loops else vertices, _ZERO))
    if graph.connected:
        yield combine(">=", edges, tree)
    if graph.acyclic and not graph.directed:
        yield _unless_empty(edges, combine("<=", edges, tree))
    elif graph.simple and graph.bipartite:
        pairs = combine("//", combine("*", vertices, vertices), constant(4))
        yield combine(
            "<=",
            edges,
            combine("*", pairs, constant(2 if graph.directed and not graph.acyclic else 1)),
        )
    elif graph.simple:
        ways = constant(1 if graph.directed and not graph.acyclic else 2)
        yield combine("<=", combine("*", edges, ways), combine("*", vertices, tree))


def conjuncts(condition: Expr) -> Iterator[Expr]:
    if condition.op != "and":
        yield condition
        return
    for side in condition.args:
        yield from conjuncts(side)


def _product(factors: tuple[Expr, ...]) -> Expr:
    return reduce(lambda product, factor: combine("*", product, factor), factors, _ONE)


def _unless_empty(count: Expr, condition: Expr) -> Expr:
    return replace(combine("or", combine("<=", count, _ZERO), condition), text=condition.text)


@lru_cache(maxsize=32)
def guards_of(spec: Spec) -> Guards:
    return Guards(spec)
