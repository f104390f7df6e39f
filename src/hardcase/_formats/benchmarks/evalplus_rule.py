"""When EvalPlus accepts a returned value."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from hardcase._formats.benchmarks.comparing import is_close
from hardcase._problem.function_tasks import Call, Match, ValueRule

_RELATIVE_TOLERANCE, _FLOAT_TOLERANCE = 1e-7, 1e-6
_AS_SETS = (
    *("similar_elements", "find_char_long", "common_in_nested_lists", "extract_singly"),
    *("larg_nnum", "intersection_array", "find_dissimilar", "Diff"),
)
_ONLY_NOT_NONE = ("check_str", "text_match_three", "text_starta_endb")


class EvalPlusRule(ValueRule, frozen=True):
    """Equal, or else close; some tasks have a rule of their own."""

    dataset: str
    function: str
    tolerance: float

    def match(self, call: Call, earlier: Sequence[Call]) -> Match:
        try:
            return self._own_rule(call) or self._usual_rule(call, earlier)
        except (TypeError, ValueError, ArithmeticError, RecursionError):
            return "wrong"  # as is any exception in the harness's comparison

    def _usual_rule(self, call: Call, earlier: Sequence[Call]) -> Match:
        if call.identical or call.returned == call.expected:
            return "right"
        # Once a float has been expected, the harness keeps its tolerance for the later calls.
        tolerance = self.tolerance or _FLOAT_TOLERANCE * any(
            _is_floats(each.expected) for each in (call, *earlier)
        )
        if not tolerance or type(call.returned) is not type(call.expected):
            return "wrong"
        (shape, got), (wanted_shape, wanted) = _as_array(call.returned), _as_array(call.expected)
        pairs = list(zip(got, wanted, strict=True))
        if shape != wanted_shape or not all(
            is_close(a, b, _RELATIVE_TOLERANCE, tolerance) for a, b in pairs
        ):
            return "wrong"
        unequal_integers = any(type(a) is type(b) is int and a != b for a, b in pairs)
        return "lenient" if unequal_integers else "right"

    def _own_rule(self, call: Call) -> Match | None:
        name = self.function
        if self.dataset == "humaneval" and name == "find_zero":
            terms = [each * math.pow(call.returned, n) for n, each in enumerate(call.arguments[0])]
            return "right" if abs(sum(terms)) <= self.tolerance else "wrong"
        if self.dataset != "mbpp":
            return None
        if name in _ONLY_NOT_NONE:
            found = call.returned if isinstance(call.returned, bool) else call.returned is not None
            return "right" if found == (call.expected is not None) else "wrong"
        if call.identical or call.returned == call.expected:
            return "right"
        if name in _AS_SETS and set(call.returned) == set(call.expected):
            return "right" if len(call.returned) == len(call.expected) else "lenient"
        if name == "are_equivalent" or (name == "sum_div" and call.returned == 0):
            return "lenient"
        # These two statements can be read in a second way.
        if name == "surface_Area":
            edge, height = call.arguments
            area = round(edge**2 + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2))
            return "right" if abs(call.returned - area) <= self.tolerance else None
        if name == "digit_distance_nums":
            width = max(len(str(number)) for number in call.arguments)
            first, second = (map(int, str(number).zfill(width)) for number in call.arguments)
            distance = sum(abs(a - b) for a, b in zip(first, second, strict=True))
            return "right" if call.returned == distance else None
        return None


def _is_floats(value: object) -> bool:
    items = value if isinstance(value, list | tuple) and value else [value]
    return all(isinstance(item, float) for item in items)


def _as_array(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The shape and the numbers of a value that NumPy takes as an array of numbers."""
    if isinstance(value, int | float | complex):
        return (), [value]
    if not isinstance(value, list | tuple):
        raise TypeError("not a number")
    rows = list(map(_as_array, value))
    if len({shape for shape, _ in rows}) > 1:
        raise ValueError("rows of different lengths")
    return (len(rows), *(rows[0][0] if rows else ())), [x for _, row in rows for x in row]
