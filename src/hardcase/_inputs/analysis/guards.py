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
from hardcase._inputs.syntax.evaluate import compiled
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
from hardcase._inputs.syntax.parse_expression import combined
from hardcase._inputs.syntax.parse_field import size_of_range

if TYPE_CHECKING:
    from collections.abc import Mapping

    from hardcase._inputs.syntax.evaluate import Function
    from hardcase._inputs.syntax.nodes import Block, Values

_ZERO, _ONE = constant(0), constant(1)


class Guard(NamedTuple):
    condition: Expr
    holds: Function | None  # None while it depends on fields that come later
    known: frozenset[int]  # the earlier slots that it depends on


class Guards:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec  # kept, so that the ids of its expressions stay theirs
        self.fields = dict(spec.fields)
        self._allowances: dict[int, int] = {}  # the slot of each total, and of its repeat
        for node in all_nodes(spec.body):
            for part in node.body if isinstance(node, Repeat) else ():
                if isinstance(part, Total) and isinstance(node, Repeat):
                    self.fields[part.slot] = Field(part.slot, "", constant(-(1 << 64)), part.cap)
                    self._allowances[part.slot] = node.slot
        self.of: dict[int, list[Guard]] = {slot: [] for slot in spec.fields}
        self._nothing: Values = [None] * spec.slots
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
        for slot in sorted(spec.fields):
            if (limits := self._limits_of(slot)) is not None:
                self.limits[slot] = limits

    def function(self, expr: Expr) -> Function:
        """One of the format's own expressions, compiled once. (Hashing a whole one is slow.)"""
        if id(expr) not in self._functions:
            self._functions[id(expr)] = compiled(expr, self.fields)
        return self._functions[id(expr)]

    def allow(self, slot: int, span: Span, values: Values, limits: Mapping[int, Span]) -> bool:
        """Whether the guards may hold with the field in this span, given the values so far."""
        intervals = IntervalEvaluator(self.fields, values, limits, {slot: span})
        return all(intervals.can_hold(guard.condition) for guard in self.of[slot])

    def _limits_of(self, slot: int) -> Span | None:
        def possible(low: int, high: int) -> bool:
            return self.allow(slot, (low, high), self._nothing, self.limits)

        try:
            low, high = IntervalEvaluator(self.fields, self._nothing, self.limits).codes(slot)
        except ArithmeticError:
            return None
        if self.fields[slot].lengths or self.fields[slot].is_derived:
            return self._limits_of_elements(slot, low, high)
        if not possible(low, high):
            return None
        least, most = first_possible(low, high, possible), first_possible(high, low, possible)
        return low if least is None else least, high if most is None else most

    def _limits_of_elements(self, slot: int, low: int, high: int) -> Span:
        """Narrow a table's range by the conditions that are on each element alone."""
        field = self.fields[slot]
        alone = [
            node
            for node in self.on_elements.get(slot, ())
            if len(node.elements) == 1 and len(node.indices) == len(field.lengths)
            if all(
                offset.op == "constant" and offset.value == 0
                for _, offset in node.elements[0].subscripts
            )
        ]

        def possible(low: int, high: int) -> bool:
            return all(
                IntervalEvaluator(
                    self.fields, self._nothing, self.limits, {node.elements[0].slot: (low, high)}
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
                before = node.slot if isinstance(node, Repeat) else len(self._nothing)
                self._add(condition, around, before)
            if isinstance(node, Repeat):
                self._collect(node.body, (*around, node))
            elif isinstance(node, Either):
                for option in node.options:
                    self._collect(option, (*around, node))

    def _add(self, condition: Expr, around: tuple[Repeat | Either, ...], before: int) -> None:
        """Make a condition a guard of each field that it depends on, directly or through ranges."""
        for slot in sorted((slot for slot in self.fields if slot < before), reverse=True):
            # A field before a block is bound by its conditions only if the block has a round.
            while around and slot < around[-1].slot:
                *outer, block = around
                if isinstance(block, Either):
                    return
                condition = _unless_empty(block.count, condition)
                around = tuple(outer)
            slots = self._reached(condition, slot)
            # `x <= x` says that x has a non-empty range. It guards the earlier fields that set
            # that range; x itself needs no such guard.
            own_range = condition.op == "<=" and condition.args[0] is condition.args[1]
            if slot in slots and slot in self.of and not (own_range and slot in condition.slots()):
                known = {
                    other
                    for other in slots
                    if other < slot or self._allowances.get(other, slot) < slot
                }
                holds = compiled(condition, self.fields) if slots == {slot, *known} else None
                self.of[slot].append(Guard(condition, holds, frozenset(known)))

    def _reached(self, condition: Expr, now: int) -> set[int]:
        """The slots in a condition, and in the ranges of those of them that come after `now`."""
        slots, waiting = set(), list(condition.slots())
        while waiting:
            slot = waiting.pop()
            if slot not in slots:
                slots.add(slot)
                field = self.fields[slot]
                if slot > now:
                    waiting += [
                        s for e in (field.low, field.high, *field.lengths) for s in e.slots()
                    ]
        return slots

    def _conditions(self, node: object) -> Iterator[Expr]:
        if isinstance(node, Where):
            yield from conjuncts(node.condition)
        elif isinstance(node, Total):
            yield combined("<=", node.amount, name_of(self.fields[node.slot]))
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
            yield combined(">=", length, _ZERO)
        cells = _product(field.lengths)
        if field.diagonal is not None:
            cells = combined("-", field.lengths[0], _ONE)
        if field.lengths:
            yield _unless_empty(cells, combined("<=", field.low, field.high))
        else:
            # Comparing a name with itself fails just when its range is empty, requests included.
            name = name_of(field)
            yield combined("<=", name, name)
        if field.distinct and field.shape != "permutation":
            yield _unless_empty(cells, combined("<=", cells, size_of_range(field.low, field.high)))
        if field.polygon or field.pattern in ("number", "positive"):
            yield combined(">=", field.lengths[0], constant(3 if field.polygon else 1))
        if field.pattern == "balanced":
            yield combined("==", combined("%", cells, constant(2)), _ZERO)
        if field.once and field.border is not None:
            inside = tuple(combined("-", length, constant(2)) for length in field.lengths)
            yield from (combined(">", length, _ZERO) for length in inside)
            cells = _product(inside)
        if field.once:
            yield combined(">=", cells, constant(len(field.once)))

    def _of_repeat(self, node: Repeat) -> Iterator[Expr]:
        if node.free_length is not None:
            yield from self._of_field(self.fields[node.free_length])
        yield combined(">=", node.count, _ZERO)
        for part in node.body:
            if isinstance(part, Total):
                most = combined("<=", combined("*", node.count, part.amount), part.cap)
                yield _unless_empty(node.count, most)
            elif isinstance(part, Distinct):
                fields = [self.fields[slot] for slot in part.fields]
                if not any(field.lengths for field in fields):
                    choices = _product(tuple(size_of_range(f.low, f.high) for f in fields))
                    if max(choices.slots(), default=-1) < node.slot:
                        yield _unless_empty(node.count, combined("<=", node.count, choices))
            elif isinstance(part, Order) and part.strict:
                first, last = self.fields[part.fields[0]], self.fields[part.fields[-1]]
                low, high = (last.low, first.high) if part.descending else (first.low, last.high)
                choices = size_of_range(low, high)
                if max(choices.slots(), default=-1) < node.slot:
                    needed = combined("*", node.count, constant(len(part.fields)))
                    yield _unless_empty(node.count, combined("<=", needed, choices))
        if node.graph and not node.graph.tree:
            yield from _of_graph(node)


def _of_graph(node: Repeat) -> Iterator[Expr]:
    graph, edges = node.graph, node.count
    assert graph is not None
    vertices = size_of_range(graph.source.low, graph.source.high)
    tree = combined("-", vertices, _ONE)
    no_loops = graph.acyclic or graph.loopless
    yield _unless_empty(edges, combined(">", tree if no_loops else vertices, _ZERO))
    if graph.connected:
        yield combined(">=", edges, tree)
    if graph.acyclic and not graph.directed:
        yield _unless_empty(edges, combined("<=", edges, tree))
    elif graph.simple and graph.bipartite:
        pairs = combined("//", combined("*", vertices, vertices), constant(4))
        yield combined(
            "<=",
            edges,
            combined("*", pairs, constant(2 if graph.directed and not graph.acyclic else 1)),
        )
    elif graph.simple:
        ways = constant(1 if graph.directed and not graph.acyclic else 2)
        yield combined("<=", combined("*", edges, ways), combined("*", vertices, tree))


def conjuncts(condition: Expr) -> Iterator[Expr]:
    if condition.op != "and":
        yield condition
        return
    for side in condition.args:
        yield from conjuncts(side)


def _product(factors: tuple[Expr, ...]) -> Expr:
    return reduce(lambda product, factor: combined("*", product, factor), factors, _ONE)


def _unless_empty(count: Expr, condition: Expr) -> Expr:
    return replace(combined("or", combined("<=", count, _ZERO), condition), text=condition.text)


@lru_cache(maxsize=32)
def guards_of(spec: Spec) -> Guards:
    return Guards(spec)
