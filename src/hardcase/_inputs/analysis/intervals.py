"""Interval arithmetic: the possible values of an expression whose names are partly unknown.

A span is the least and greatest possible value; for a condition, whether it must hold and whether
it can. Spans may be too wide, never too narrow.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.evaluate import (
    AGGREGATES,
    COMPARISONS,
    LARGEST_BITS,
    OPERATIONS,
    compile_expression,
    power,
)
from hardcase._inputs.syntax.nodes import Expr, Field

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values

Span = tuple[Any, Any]

_HUGE = 1 << (LARGEST_BITS + 1)
_ANYTHING = (-_HUGE, _HUGE)
_MOST_PROBES = 4000


class NoValueError(ArithmeticError):
    """A name's range is empty."""


class IntervalEvaluator:
    """Evaluates expressions to spans, given the values known so far.

    `assumed` fixes the span of an id or of an aggregate.
    """

    def __init__(
        self,
        fields: Mapping[int, Field],
        values: Values,
        limits: Mapping[int, Span],
        assumed: dict[int | Expr, Span] | None = None,
    ) -> None:
        self._fields = fields
        self._values = values
        self._limits = limits
        self._found = assumed or {}

    def can_hold(self, condition: Expr) -> bool:
        return bool(self.span(condition)[1])

    def codes(self, node_id: int) -> Span:
        """The span of a field's codes, not counting those of `diagonal` and `once`."""
        if node_id in self._found:
            return self._found[node_id]
        field, known = self._fields[node_id], self._values[node_id]
        if known is not None and not field.lengths:
            return known, known
        low, high = self.span(field.low)[0], self.span(field.high)[1]
        if node_id in self._limits:
            low, high = max(low, self._limits[node_id][0]), min(high, self._limits[node_id][1])
        if low > high:
            raise NoValueError
        self._found[node_id] = low, high
        return low, high

    def span(self, expr: Expr) -> Span:
        op = expr.op
        if op == "constant":
            return expr.value, expr.value
        if op == "name":
            field = self._fields[expr.value]
            low, high = self.codes(expr.value)
            if field.symbols:
                return min(field.symbols[low : high + 1]), max(field.symbols[low : high + 1])
            return field.value(low), field.value(high)
        if op in AGGREGATES:
            return self._aggregate(expr)
        if op in COMPARISONS:
            try:
                return _compare(op, self.span(expr.args[0]), self.span(expr.args[1]))
            except NoValueError:
                return False, False
        return _apply(op, *map(self.span, expr.args))

    def _aggregate(self, expr: Expr) -> Span:
        field = self._fields[expr.args[0].value]
        if self._values[field.id] is not None:
            if expr in self._found:
                return self._found[expr]
            if all(self._values[node_id] is not None for node_id in expr.field_ids()):
                value = compile_expression(expr, self._fields)(self._values)
                return value, value
        size = 1, 1
        for length in field.lengths:
            shortest, longest = self.span(length)
            size = size[0] * max(shortest, 0), size[1] * max(longest, 0)
        if expr.op == "len":
            return size
        if expr.op == "count" or not size[0]:
            try:
                self.codes(field.id)
            except NoValueError:
                return 0, 0
        if expr.op == "count":
            return 0, size[1]
        low, high = self.codes(field.id)
        if field.diagonal is not None:
            low, high = min(low, field.diagonal), max(high, field.diagonal)
        element = field.value(low), field.value(high)
        return _apply("*", size, element) if expr.op == "sum" else element


def _compare(op: str, left: Span, right: Span) -> Span:
    if op in (">", ">="):
        op, left, right = op.replace(">", "<"), right, left
    if op in ("<", "<="):
        return OPERATIONS[op](left[1], right[0]), OPERATIONS[op](left[0], right[1])
    must = left[0] == left[1] == right[0] == right[1]
    can = left[0] <= right[1] and right[0] <= left[1]
    return (must, can) if op == "==" else (not can, not must)


def _apply(op: str, left: Span, right: Span = (0, 0)) -> Span:
    low, high = left
    if op == "not":
        return not high, not low
    if op == "prime":
        if low != high or low >= 3 * 10**24:
            return False, high >= 2 and low < 3 * 10**24
        return (OPERATIONS[op](low),) * 2
    if op == "abs":
        return max(low, -high, 0), max(-low, high)
    if op in ("floor", "ceil"):
        return OPERATIONS[op](low), OPERATIONS[op](high)
    if op in ("+", "min", "max", "and", "or"):
        rising = OPERATIONS[{"and": "min", "or": "max"}.get(op, op)]
        return rising(low, right[0]), rising(high, right[1])
    if op == "-":
        return low - right[1], high - right[0]
    if op == "%":
        return _remainder(left, right)
    if op == "^":
        return _power(left, right)
    if op != "*" and right[0] <= 0 <= right[1]:
        return _ANYTHING
    corners = [OPERATIONS[op](one, other) for one in left for other in right]
    return min(corners), max(corners)


def _remainder(left: Span, right: Span) -> Span:
    if right[0] <= 0:
        return min(right[0], 0), max(right[1], 0)
    if right[0] == right[1] and left[0] // right[0] == left[1] // right[0]:
        return left[0] % right[0], left[1] % right[0]
    return 0, right[1] - 1


def _power(base: Span, exponent: Span) -> Span:
    least, most = max(exponent[0], 0), max(exponent[1], 0)

    def raised(number: Any, times: int) -> Any:
        try:
            return power(number, times)
        except ArithmeticError:
            return _HUGE if abs(number) > 1 else 0

    if base[0] < 0:
        largest = max(raised(max(-base[0], base[1]), most), 1)
        if least != most or largest == _HUGE:
            return -largest, largest
        if most % 2 == 0:
            base = _apply("abs", base)
    corners = [raised(number, times) for number in base for times in (least, most)]
    return min(corners), max(corners)


def first_possible(start: int, end: int, possible: Callable[[int, int], bool]) -> int | None:
    """The number nearest to `start` on the way to `end` that `possible` does not rule out.

    `possible(low, high)` may be false only if it is so for every number from low to high.
    """
    step = 1 if start <= end else -1
    for near in range(start, end + step, step)[:3]:
        if possible(near, near):
            return near
    waiting = [(min(start, end), max(start, end))]
    for _ in range(_MOST_PROBES + 2 * abs(end - start).bit_length()):
        if not waiting:
            break
        low, high = waiting.pop()
        if possible(low, high):
            if low == high:
                return low
            middle = (low + high) // 2
            waiting += [(middle + 1, high), (low, middle)][::step]
    return None


def nearest_possible(target: int, within: Span, possible: Callable[[int, int], bool]) -> int | None:
    found = [first_possible(target, end, possible) for end in within]
    return min((x for x in found if x is not None), key=lambda x: abs(x - target), default=None)
