"""Changing a table's cells, in order, so that the conditions on its elements hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from hardcase._inputs.analysis.guards import Guards
from hardcase._inputs.analysis.intervals import IntervalEvaluator, Span, nearest_possible
from hardcase._inputs.analysis.solve import solve_for
from hardcase._inputs.draw.arrangements import make_distinct
from hardcase._inputs.syntax.nodes import Each, Expr, Field
from hardcase._inputs.validate.read_elements import Instances

if TYPE_CHECKING:
    from hardcase._inputs.draw.table import Rows
    from hardcase._inputs.syntax.nodes import Values
    from hardcase._inputs.validate.read_elements import Place

_STEPS = 1000  # that are taken one by one before a search by halves; primes lie closer than this


def trend(condition: Expr, earlier: set[int], later: set[int]) -> int:
    """Tell whether a comparison makes values rise (1), fall (-1) or neither (0)."""
    if condition.op not in ("<", "<=", ">", ">="):
        return 0
    left, right = (side.field_ids() for side in condition.args)
    rising = 1 if "<" in condition.op else -1
    if left & earlier and right & later and not (left & later or right & earlier):
        return rising
    return (
        -rising if left & later and right & earlier and not (left & earlier or right & later) else 0
    )


def sort_by_trend(codes: list[int], span: Span, direction: int, squeeze: int) -> list[int]:
    """Sort codes to rise or fall. `squeeze` moves them towards the start, to leave room."""
    low, high = span
    start = low if direction > 0 else high
    codes = sorted(start + direction * (abs(code - start) // (squeeze + 1)) for code in codes)
    if len(codes) <= high - low + 1:
        codes = make_distinct(codes, low, high, None)
    return codes[::direction]


@lru_cache(maxsize=256)
def instances_of(guards: Guards, node: Each) -> Instances:
    return Instances(node, guards.fields)


class _Rule(NamedTuple):
    node: Each
    places: list[Place]
    ranges: list[range]
    own: Place  # the element that is drawn last in this table
    exact: bool  # whether all else in the condition is known by then


class ElementSolver:
    """Repairs one table, cell by cell, under the conditions that name its elements."""

    def __init__(
        self,
        guards: Guards,
        field: Field,
        values: Values,
        limits: Mapping[int, Span],
        symbols: Sequence[int],
    ) -> None:
        """`symbols` are the only codes to use, unless there are none."""
        self._symbols = symbols
        self._ended: dict[int, int] = {}
        self._operations = {
            part.op for node in guards.on_elements[field.id] for part in node.condition.walk()
        }
        self._guards, self._field, self._values, self._limits = guards, field, values, limits
        self._rules = [rule for node in guards.on_elements[field.id] if (rule := self._rule(node))]

    def _rule(self, node: Each) -> _Rule | None:
        values, node_id = self._values, self._field.id
        try:
            places, ranges = instances_of(self._guards, node).layout(values)
        except TypeError:  # it depends on a length that comes later
            return None
        used = node.condition.field_ids()
        places = [place for place in places if place[0] in used]
        own = [place for place in places if place[1] == node_id]
        if not own:
            return None
        others = used - {*node.indices, *(place[0] for place in places)}
        exact = all(place[1] <= node_id for place in places) and all(
            other < node_id for other in others
        )
        # With a fixed element and a running one, the running one is what gives way.
        last = max(own, key=lambda p: (p[2] is not None, p[4] is not None, p[3], p[5]))
        return _Rule(node, places, ranges, last, exact)

    def direction(self) -> int:
        """Whether the conditions make the table rise (1) or fall (-1) from cell to cell."""
        found = {
            trend(
                rule.node.condition,
                {p[0] for p in rule.places if p[1] == self._field.id and p is not rule.own},
                {rule.own[0]},
            )
            for rule in self._rules
        } - {0}
        return found.pop() if len(found) == 1 else 0

    def broken(self, rows: Rows) -> str:
        """The text of a condition that is known to be broken, or nothing."""
        self._values[self._field.id] = rows
        for rule in self._rules:
            if rule.exact and all(each.table <= self._field.id for each in rule.node.elements):
                holds = self._guards.function(rule.node.condition)
                for _ in instances_of(self._guards, rule.node).each(self._values):
                    if not holds(self._values):
                        return rule.node.condition.text
        return ""

    def solve(
        self, rows: Rows, span_at: Callable[[int], Span], sample: Callable[[int, int], int] | None
    ) -> None:
        """Change cells in place: to a new `sample` if there is one, else as little as possible."""
        field, taken = self._field, set[int]()
        self._values[field.id] = rows
        for number, row in enumerate(rows):
            for at, code in enumerate(row):
                if (field.diagonal is not None and at == number) or code in field.once:
                    continue
                due = [
                    (rule, each)
                    for rule in self._rules
                    for each in self._instances_ending_at(rule, number, at)
                ]

                def possible(
                    low: int, high: int, due: Sequence[tuple[_Rule, list[int]]] = due
                ) -> bool:
                    if low == high and (low in taken or low not in (self._symbols or (low,))):
                        return False
                    return all(self._allows(rule, numbers, low, high) for rule, numbers in due)

                if not possible(code, code):
                    span = span_at(at)
                    for rule, numbers in due:
                        span = self._narrow_span(rule, numbers, span)
                    row[at] = self._replacement(code, span, possible, sample)
                if field.distinct:
                    taken.add(row[at])

    def _replacement(
        self,
        code: int,
        span: Span,
        possible: Callable[[int, int], bool],
        sample: Callable[[int, int], int] | None,
    ) -> int:
        low, high = span
        if low > high:
            return code
        wanted = min(max(code, low), high)
        for _ in range(3 if sample else 0):
            if sample and possible(wanted := sample(low, high), wanted):
                return wanted
        # Distinct cells that all want one value go on from where the last of them ended.
        start = self._ended.get(wanted, wanted) if self._field.distinct else wanted
        steps = range(_STEPS if "prime" in self._operations else 4)
        for near in (start + sign * step for step in steps for sign in (-1, 1)):
            if low <= near <= high and possible(near, near):
                self._ended[wanted] = near
                return near
        found = nearest_possible(wanted, span, possible)
        return wanted if found is None else found

    def _instances_ending_at(self, rule: _Rule, row: int, column: int) -> Iterator[list[int]]:
        """Yield a rule's indices for each instance of it that this cell completes."""
        _, _, row_index, row_offset, column_index, column_offset = rule.own
        ranges = dict(zip(rule.node.indices, rule.ranges, strict=True))
        for index, number in (
            (row_index, row - row_offset),
            (column_index, column - column_offset),
        ):
            if number not in (range(1) if index is None else ranges[index]):
                return
            if index is not None:
                ranges[index] = range(number, number + 1)
        yield from map(list, product(*ranges.values()))

    def _load(self, rule: _Rule, numbers: list[int]) -> None:
        values = self._values
        for node_id, number in zip(rule.node.indices, numbers, strict=True):
            values[node_id] = number
        for node_id, table, row_index, row, column_index, column in rule.places:
            values[node_id] = None
            if table <= self._field.id:
                cells = values[table][row if row_index is None else row + values[row_index]]
                values[node_id] = cells[
                    column if column_index is None else column + values[column_index]
                ]

    def _intervals(self, assumed: dict[int | Expr, Span]) -> IntervalEvaluator:
        return IntervalEvaluator(self._guards.fields, self._values, self._limits, assumed)

    def _allows(self, rule: _Rule, numbers: list[int], low: int, high: int) -> bool:
        self._load(rule, numbers)
        if low == high and rule.exact:
            self._values[rule.own[0]] = low
            return bool(self._guards.function(rule.node.condition)(self._values))
        return self._intervals({rule.own[0]: (low, high)}).can_hold(rule.node.condition)

    def _narrow_span(self, rule: _Rule, numbers: list[int], span: Span) -> Span:
        self._load(rule, numbers)
        own = self._guards.fields[rule.own[0]]
        return solve_for(rule.node.condition, own, span, self._intervals({}))
