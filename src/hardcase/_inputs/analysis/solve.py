"""The range that a plain condition leaves for one field, which spares a search for it."""

from __future__ import annotations

from math import ceil, floor

from hardcase._inputs.analysis.intervals import IntervalEvaluator, Span
from hardcase._inputs.syntax.evaluate import code_for
from hardcase._inputs.syntax.nodes import Expr, Field

_FAR = 1 << 8192
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def solve_for(condition: Expr, field: Field, span: Span, intervals: IntervalEvaluator) -> Span:
    """Narrow a span of codes by comparisons in which the field is only added or subtracted."""
    op = condition.op
    if (
        op == "or"
        and not _has(condition.args[0], field)
        and not intervals.can_hold(condition.args[0])
    ):
        return solve_for(condition.args[1], field, span, intervals)
    if op == "and":
        for side in condition.args:
            span = solve_for(side, field, span, intervals)
    if op not in _MIRRORED or field.symbols:
        return span
    own, other = condition.args
    if _has(other, field):
        op, own, other = _MIRRORED[op], other, own
    if _has(other, field) or not _has(own, field):
        return span
    low, high = intervals.span(other)
    low, high = -_FAR if "<" in op else low, _FAR if ">" in op else high
    while own.op != "name":
        if own.op == "abs":
            own, low = own.args[0], -high
            continue
        if own.op not in ("+", "-") or all(_has(arg, field) for arg in own.args):
            return span
        is_left = _has(own.args[0], field)
        least, most = intervals.span(own.args[is_left])
        if own.op == "+":
            low, high = low - most, high - least
        else:
            low, high = (low + least, high + most) if is_left else (least - high, most - low)
        own = own.args[not is_left]
    return max(span[0], ceil(code_for(field, low))), min(span[1], floor(code_for(field, high)))


def _has(expr: Expr, field: Field) -> bool:
    if expr.op == "name":
        return bool(expr.value == field.id)
    return any(_has(arg, field) for arg in expr.args)
