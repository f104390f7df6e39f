"""Making valid inputs: from nothing, or as close as can be to a template.

A template is a record that need not be valid or whole. Shrinking and mutation edit records freely
and leave it to this module to repair them, so only drawing knows how to satisfy a format.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from hardcase._errors import ProblemError
from hardcase._inputs.analysis.guards import conjuncts
from hardcase._inputs.draw.arrangements import arrange, make_distinct
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.elements import instances_of, sort_by_trend, trend
from hardcase._inputs.draw.field import DeadEndError, FieldDrawer, TooLargeError
from hardcase._inputs.draw.graph import Edge, allowed_edges, fresh_edges, repair_edges
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.request import parse_request
from hardcase._inputs.syntax.nodes import (
    Distinct,
    Each,
    Either,
    Graph,
    Line,
    Order,
    Repeat,
    Spec,
    Total,
    Where,
    all_nodes,
    own_ids,
)
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._inputs.validate.read_graph import check_graph
from hardcase._inputs.validate.read_steps import distinct_key
from hardcase._inputs.write import lines_of, write

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Record

MOST_VALUES = 20_000_000


def draw_requested(spec: Spec, request: Mapping[str, object], seed: int) -> bytes:
    style = parse_request(spec, request)
    asked = ", ".join(f"{key}: {value}" for key, value in request.items())
    try:
        return write(spec, draw(spec, style, RandomSource(seed), attempts=40))
    except TooLargeError:
        reason = f"it would hold more than {MOST_VALUES:,} values"
    except DeadEndError as error:
        reason = f"found no way to meet {error}; loosen the request, or use a generator"
    raise ProblemError(f"{spec.origin}: cannot draw {{{asked}}}: {reason}")


def draw(
    spec: Spec,
    style: Mapping[int, Distribution],
    rng: RandomSource,
    template: Record | None = None,
    *,
    attempts: int = 6,
    most_values: int = MOST_VALUES,
) -> Record:
    """Make a valid input in this style, as near to the template as the format allows.

    Raises DeadEndError if it finds none, and TooLargeError past `most_values`.
    """
    for attempt in range(attempts):
        drawer = _Drawer(spec, style, rng, most_values)
        drawer.share_totals = attempt > 0
        drawer.looseness = (1 << max(attempt - 3, 0)) - 1
        try:
            return drawer.block(spec.body, template or {})
        except TooLargeError:
            raise
        except DeadEndError:
            if attempt == attempts - 1:
                raise
    raise ValueError("attempts must be positive")


class _Drawer(FieldDrawer):
    """Draws whole blocks; its base class draws their fields."""

    share_totals = False  # share a total out evenly, even if the style asks for large values

    def block(self, block: Block, template: Record) -> Record:
        values = self.values
        record: Record = {}
        try:
            for node in block:
                if isinstance(node, Line):
                    for field in node.fields:
                        if field.free_length is not None:
                            self._length(field.free_length, template, record)
                        record[field.id] = self.field(field, template.get(field.id))
                elif isinstance(node, Repeat):
                    if node.free_length is not None:
                        self._length(node.free_length, template, record)
                    record[node.id] = self._repeat(node, template.get(node.id))
                elif isinstance(node, Either):
                    record[node.id] = self._either(node, template.get(node.id))
                elif isinstance(node, Where) and not self.function(node.condition)(values):
                    raise DeadEndError(f"the condition {node.condition.text}")
                elif isinstance(node, Each):
                    holds = self.function(node.condition)
                    if not all(
                        holds(values) for _ in instances_of(self._guards, node).each(values)
                    ):
                        raise DeadEndError(f"the condition {node.condition.text}")
        except ArithmeticError:
            raise DeadEndError("an expression that has no value") from None
        return record

    def _length(self, node_id: int, template: Record, record: Record) -> None:
        record[node_id] = self.field(self.spec.fields[node_id], template.get(node_id))

    def _either(self, node: Either, template: tuple[int, Record] | None) -> tuple[int, Record]:
        last = len(node.options) - 1
        if self.looseness:
            template = self.rng.between(0, last), {}
        option, inner = template or (self.sampler(node.id).one(0, last), {})
        return option, self.block(node.options[option], inner)

    def _repeat(self, node: Repeat, given: list[Record] | None) -> list[Record]:
        count = self.function(node.count)(self.values)
        if count < 0:
            raise DeadEndError(f"the count {node.count.text}")
        self.spend(count)
        self._forget(_inner_ids(self.spec, node.id))
        templates = self._arranged_templates(node, count) if given is None else given[:count]
        templates += [{} for _ in range(count - len(templates))]
        if node.previous and given is None and count:
            self._follow_trend(node, templates)
        if node.graph and count:
            templates = self._edges(node, node.graph, given, templates)
        elif node.graph and node.graph.connected and self._vertices(node.graph)[1] > 1:
            raise DeadEndError(f"the options of {node.graph.name}")
        records = self._rounds(node, templates)
        orders = [part for part in node.body if isinstance(part, Order)]
        if not all(_is_in_order(order, records) for order in orders):
            for order in orders:
                self._sort(order, records)
            records = self._rounds(node, records)  # to repair what depends on the moved values
            for order in orders:
                if not _is_in_order(order, records):
                    raise DeadEndError(f"a '{order.text}' line")
        return records

    def _follow_trend(self, node: Repeat, templates: list[Record]) -> None:
        """Spread out values that must rise or fall, which would else reach their bound at once."""
        sources = dict(node.previous)
        own = {node_id for node_id in own_ids(node.body) if node_id in self.spec.fields}
        for where in (part for part in node.body if isinstance(part, Where)):
            condition = where.condition
            for part in conjuncts(condition.args[1]) if condition.field_ids() & {*sources} else ():
                if direction := trend(part, {*sources}, own):
                    node_ids = sorted(
                        {sources.get(node_id, node_id) for node_id in part.field_ids()} & own
                    )
                    lows, highs = zip(*map(self.intervals().codes, node_ids), strict=True)
                    span, places = (
                        (min(lows), max(highs)),
                        [(t, s) for t in templates for s in node_ids],
                    )
                    codes = self.sampler(node_ids[0]).many(*span, len(places))
                    for (template, node_id), code in zip(
                        places, sort_by_trend(codes, span, direction, self.looseness), strict=True
                    ):
                        template[node_id] = code

    def _sort(self, order: Order, records: list[Record]) -> None:
        places = [(record, node_id) for record in records for node_id in order.fields]
        codes = sorted(record[node_id] for record, node_id in places)
        if order.strict:
            lows, highs = zip(*map(self.intervals().codes, order.fields), strict=True)
            codes = make_distinct(codes, min(lows), max(highs), None)
        for (record, node_id), code in zip(
            places, codes[:: -1 if order.descending else 1], strict=True
        ):
            record[node_id] = code

    def _rounds(self, node: Repeat, templates: list[Record]) -> list[Record]:
        count, inner = len(templates), _inner_ids(self.spec, node.id)
        rounds = _RepeatDrawer(self, node, count)
        outer = self.looseness, self.looking_ahead
        # Checking conditions on later fields is slow, so long blocks do it only after a failure.
        self.looking_ahead = count < 30
        try:
            return [rounds.next(template, inner) for template in templates]
        finally:
            self.looseness, self.looking_ahead = outer
            self._forget(inner)

    def _forget(self, node_ids: slice) -> None:
        self.values[node_ids] = [None] * (node_ids.stop - node_ids.start)

    def _arranged_templates(self, node: Repeat, count: int) -> list[Record]:
        """Templates that put a block's single values in the requested order across its rounds."""
        templates: list[Record] = [{} for _ in range(count)]
        for node_id in own_ids(node.body) if count else ():
            distribution = self.style.get(node_id)
            if distribution and distribution.arrangement and node_id in self.spec.fields:
                field = self.spec.fields[node_id]
                if not field.lengths and not field.implied:
                    codes = self.sampler(node_id).many(*self.intervals().codes(node_id), count)
                    for template, code in zip(
                        templates, arrange(codes, distribution.arrangement, self.rng), strict=True
                    ):
                        template[node_id] = code
        return templates

    def _vertices(self, graph: Graph) -> tuple[int, int]:
        low, high = self.range_of(graph.source)
        return low, high - low + 1

    def _edges(
        self, node: Repeat, graph: Graph, given: list[Record] | None, templates: list[Record]
    ) -> list[Record]:
        (first, size), count = self._vertices(graph), len(templates)
        if not _graph_exists(graph, size, count):
            raise DeadEndError(f"the options of {graph.name}")
        source, target = graph.source.id, graph.target.id
        if given is None:
            shape = self.sampler(node.id).distribution.structure
            edges = fresh_edges(graph, size, count, shape, self.rng)
        else:
            old = [Edge(r[source] - first, r[target] - first, at) for at, r in enumerate(given)]
            edges = repair_edges(graph, size, count, old, self.rng)
            templates = [{} if edge.origin is None else given[edge.origin] for edge in edges]
        if graph.ordered:
            edges = [Edge(min(edge[:2]), max(edge[:2])) for edge in edges]
        edges = self._edges_within_conditions(node, graph, edges)
        if len(edges) != count:
            raise DeadEndError(f"what the format asks of the edges of {graph.name}")
        return [
            {**template, source: first + edge.source, target: first + edge.target}
            for template, edge in zip(templates, edges, strict=True)
        ]

    def _edges_within_conditions(self, node: Repeat, graph: Graph, edges: list[Edge]) -> list[Edge]:
        """Make the edges meet the conditions on their ends, by turning them or choosing others."""
        (first, size), values = self._vertices(graph), self.values
        ends = graph.source.id, graph.target.id
        wheres = (part.condition for part in node.body if isinstance(part, Where))
        tests = [
            self.function(part)
            for condition in wheres
            for part in conjuncts(condition)
            if max(part.field_ids(), default=-1) in ends
        ]
        if not tests:
            return edges

        def allows(source: int, target: int) -> bool:
            values[ends[0]], values[ends[1]] = first + source, first + target
            return all(test(values) for test in tests)

        def is_valid(edges: list[Edge]) -> bool:
            try:
                check_graph(
                    graph, range(size), [e.source for e in edges], [e.target for e in edges], 0
                )
            except InvalidInputError:
                return False
            return all(allows(edge.source, edge.target) for edge in edges)

        turned = [e if allows(e.source, e.target) else Edge(e.target, e.source) for e in edges]
        if is_valid(turned):
            return turned
        others = allowed_edges(graph, size, len(edges), allows, self.rng)
        return others if is_valid(others) else []


def _is_in_order(order: Order, records: list[Record]) -> bool:
    codes = (record[node_id] for record in records for node_id in order.fields)
    return all(order.allows(earlier, later) for earlier, later in pairwise(codes))


def _graph_exists(graph: Graph, size: int, count: int) -> bool:
    """Whether a graph can have this many vertices and this many (at least one) edges."""
    if size < (2 if graph.acyclic or graph.loopless else 1) or (
        graph.connected and count < size - 1
    ):
        return False
    if graph.acyclic and not graph.directed:
        return count < size
    ways = 1 if graph.directed and not graph.acyclic else 2
    if graph.simple and graph.bipartite:
        return count * ways <= size * size // 4 * 2
    return not graph.simple or count * ways <= size * (size - 1)


@lru_cache(maxsize=256)
def _inner_ids(spec: Spec, node_id: int) -> slice:
    """The ids that lie inside a repeat."""
    repeat = next(n for n in all_nodes(spec.body) if isinstance(n, Repeat) and n.id == node_id)
    last = node_id if repeat.counter is None else repeat.counter
    for node in all_nodes(repeat.body):
        if isinstance(node, Line):
            last = max([last, *(field.id for field in node.fields)])
        elif not isinstance(node, Where):
            last = max(last, node.id)
    return slice(node_id + 1, last + 1)


class _RepeatDrawer:
    """Draws the rounds of one repeat, within its totals and its `distinct` lines."""

    def __init__(self, drawer: _Drawer, node: Repeat, count: int) -> None:
        self._drawer = drawer
        self._node = node
        self._count = count
        self._done = 0
        self._latest: Record = {}
        self._outer_looseness = drawer.looseness
        self._looseness = 0  # the looseness that last got a round drawn after a failure
        self._seen: list[tuple[Distinct, set[Any]]] = [
            (part, set()) for part in node.body if isinstance(part, Distinct)
        ]
        self._totals = [part for part in node.body if isinstance(part, Total)] if count else []
        self._left = [drawer.function(total.cap)(drawer.values) for total in self._totals]
        self._least = [max(drawer.intervals().span(total.amount)[0], 0) for total in self._totals]
        self._greedy = [
            not drawer.share_totals and self._is_greedy(total) for total in self._totals
        ]
        self._attempts = 12 + (30 * count if self._seen else 0)

    def _is_greedy(self, total: Total) -> bool:
        """Whether the first rounds may use up the total, since they were asked to be large."""
        spec = self._drawer.spec
        node_ids = {*total.amount.field_ids()}
        node_ids |= {
            s for node_id in node_ids for e in spec.fields[node_id].lengths for s in e.field_ids()
        }
        style = [self._drawer.style.get(node_id) for node_id in node_ids]
        return any(
            distribution and (distribution.only or distribution.spread in ("max", "high"))
            for distribution in style
        )

    def next(self, template: Record, inner: slice) -> Record:
        drawer = self._drawer
        drawer.looseness = self._outer_looseness
        blank = [None] * (inner.stop - inner.start)
        for attempt in range(self._attempts):
            drawer.values[inner] = blank
            for node_id, current in self._node.previous:
                drawer.values[node_id] = self._latest.get(current)
            try:
                self._latest = self._attempt(template, fair=attempt < 2 and not template)
                return self._latest
            except TooLargeError:
                raise
            except DeadEndError:
                drawer.spend(1)
                if attempt == self._attempts - 1:
                    raise
            if not drawer.looking_ahead and not self._seen:
                drawer.looking_ahead = True
            elif attempt > 0 or self._seen:
                drawer.looking_ahead = drawer.looking_ahead or attempt > 8
                if attempt > 0 and self._looseness.bit_length() < 64:
                    self._looseness = self._looseness * 2 + 1
                drawer.looseness = max(self._looseness, self._outer_looseness)
        raise AssertionError("unreachable")

    def _attempt(self, template: Record, *, fair: bool) -> Record:
        drawer, node, values = self._drawer, self._node, self._drawer.values
        if node.counter is not None:
            values[node.counter] = self._done + 1
        if not (self._totals or self._seen or node.free_length is not None):
            record = drawer.block(node.body, template)
            self._done += 1
            return record
        rounds_left = self._count - self._done
        for total, left, least, greedy in zip(
            self._totals, self._left, self._least, self._greedy, strict=True
        ):
            allowance = left - least * (rounds_left - 1)
            if fair and not greedy:
                allowance = min(allowance, max(least, 2 * left // rounds_left))
            values[total.id] = allowance
        record = drawer.block(node.body, template)
        amounts = [drawer.function(total.amount)(values) for total in self._totals]
        for total, amount in zip(self._totals, amounts, strict=True):
            if amount > values[total.id]:
                raise DeadEndError(f"the total of {total.amount.text}")
        keys = [distinct_key(part, values) for part, _ in self._seen]
        if any(key in seen for key, (_, seen) in zip(keys, self._seen, strict=True)):
            raise DeadEndError("a 'distinct' line")
        if node.free_length is not None and lines_of(node.body, record)[:1] in ([], [node.until]):
            raise DeadEndError("a round that does not look like the end of its block")
        for key, (_, seen) in zip(keys, self._seen, strict=True):
            seen.add(key)
        if amounts:
            self._left = [left - amount for left, amount in zip(self._left, amounts, strict=True)]
        self._done += 1
        return record
