"""The sizes of an input format, and which combinations of them are valid."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.intervals import IntervalEvaluator, first_possible
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.syntax.nodes import Either, Field, Line, Repeat, Spec, Total, all_nodes

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Values

Point = tuple[int, ...]  # a value for each size

_MOST_SIZES = 5
_MOST_CORNERS = 3
_LEAST_NUMBER = 10  # a number that stays below this is a kind of query, not an amount of work


class Size(Struct, frozen=True):
    id: int
    name: str
    least: int
    most: int


class SizeSpace:
    """What can grow in a format. `caps` lowers the bounds of sizes, by name."""

    def __init__(self, spec: Spec, caps: Mapping[str, int] = {}) -> None:
        self.spec, self._guards = spec, guards_of(spec)
        sizes = []
        for field in _growing_fields(spec):
            least, most = self._guards.limits.get(field.id, (0, 0))
            if (most := min(most, caps.get(field.name, most))) > max(least, 1):
                sizes.append(Size(field.id, field.name, max(least, 1), most))
        self.sizes = tuple(sorted(sizes[:_MOST_SIZES], key=lambda size: size.id))
        # The largest valid inputs: more than one where a bound is on a product or a total.
        self.corners = tuple(dict.fromkeys(self._corners()))[:_MOST_CORNERS]

    def named(self, point: Point) -> dict[str, int]:
        return {size.name: value for size, value in zip(self.sizes, point, strict=True)}

    def scaled(self, corner: Point, fraction: float) -> Point:
        return self.nearest(tuple(round(value * fraction) for value in corner))

    def between(self, low: Point, high: Point) -> Point:
        """The valid point nearest to their geometric mean."""
        return self.nearest(tuple(round(math.sqrt(a * b)) for a, b in zip(low, high, strict=True)))

    def nearest(self, wanted: Point) -> Point:
        """The valid point that is as large as it can be without passing `wanted`, or just above."""
        values = self._no_values()
        for size, value in zip(self.sizes, wanted, strict=True):
            values[size.id] = self._allowed(size, min(max(value, size.least), size.most), values)
        for count, total in self._totals():
            intervals = self._intervals(values)
            room = intervals.span(total.cap)[1] // max(intervals.span(total.amount)[1], 1)
            values[count.id] = max(min(values[count.id], int(room)), count.least)
        return tuple(values[size.id] for size in self.sizes)

    def values_in(self, point: Point) -> float:
        """About how many values an input of these sizes holds."""
        values = self._no_values()
        for size, value in zip(self.sizes, point, strict=True):
            values[size.id] = value
        return _count_values(self.spec.body, self._intervals(values))

    def _no_values(self) -> Values:
        return [None] * self.spec.id_count

    def _intervals(self, values: Values) -> IntervalEvaluator:
        return IntervalEvaluator(self._guards.fields, values, self._guards.limits)

    def _allowed(self, size: Size, wanted: int, values: Values) -> int:
        def possible(low: int, high: int) -> bool:
            return self._guards.allow(size.id, (low, high), values, self._guards.limits)

        try:
            low, high = self._intervals(values).codes(size.id)
        except ArithmeticError:
            return wanted
        wanted = min(max(wanted, low), high)
        found = (first_possible(wanted, end, possible) for end in (low, high))
        return next((value for value in found if value is not None), wanted)

    def _totals(self) -> Iterator[tuple[Size, Total]]:
        """Each size that counts the rounds of a block with a total."""
        for node in all_nodes(self.spec.body):
            for size in self.sizes:
                if isinstance(node, Repeat) and node.count.field_ids() == {size.id}:
                    yield from ((size, part) for part in node.body if isinstance(part, Total))

    def _corners(self) -> Iterator[Point]:
        """The sizes raised evenly, and then each one raised first."""
        least = self.nearest(tuple(size.least for size in self.sizes))
        even = least
        for step in range(1, 41):
            wanted = tuple(round(size.most ** (step / 40)) for size in self.sizes)
            if any(map(int.__lt__, point := self.nearest(wanted), even)):
                break
            even = point
        indices = range(len(self.sizes))
        found = [even, *(self._raised(least, first) for first in reversed(indices))]
        for index in indices:
            found = [self._raised(point, index) for point in found]
        if any(self._totals()):  # an even split of a total is slowest for no program
            del found[0]
        yield from (
            a for a in found if not any(a != b and all(map(int.__le__, a, b)) for b in found)
        )

    def _raised(self, point: Point, index: int) -> Point:
        """Raise one size as far as it goes without lowering another."""

        def with_value(value: int) -> Point:
            return self.nearest((*point[:index], value, *point[index + 1 :]))

        low, high = point[index], self.sizes[index].most
        while low < high:
            middle = (low + high + 1) // 2
            lowers = any(map(int.__lt__, with_value(middle), point))
            low, high = (low, middle - 1) if lowers else (middle, high)
        return with_value(low)


def _growing_fields(spec: Spec) -> list[Field]:
    """The sizes, and then the single numbers that may set an amount of work, as a capacity does."""
    roles, blocks = roles_of(spec), [spec.body]
    match spec.body:
        case Line(items=[_]), Repeat(body=case):  # many cases, or a list of single values
            blocks.append(case)
    numbers = [
        field
        for block in blocks
        for node in block
        if isinstance(node, Line)
        for field in node.fields
        if field.kind == "int" and not field.lengths and not field.implied
        if roles.of(field) == "values" and not field.high.field_ids()
        if field.high.value >= _LEAST_NUMBER and (block is spec.body or len(node.fields) == 1)
    ]
    return [spec.fields[size] for size in sorted(roles.sizes)] + numbers


def _count_values(block: Block, intervals: IntervalEvaluator) -> float:
    count = 0.0
    for node in block:
        if isinstance(node, Line):
            for field in node.fields:
                count += math.prod(max(intervals.span(each)[1], 0) for each in field.lengths)
        elif isinstance(node, Repeat):
            count += max(intervals.span(node.count)[1], 0) * _count_values(node.body, intervals)
        elif isinstance(node, Either):
            count += max(_count_values(option, intervals) for option in node.options)
    return count
