"""Drawing one field so that the conditions on it hold, and later ones still can."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from hardcase._inputs.analysis.guards import Guard, guards_of
from hardcase._inputs.analysis.intervals import (
    IntervalEvaluator,
    Span,
    first_possible,
    nearest_possible,
)
from hardcase._inputs.analysis.solve import solve_for
from hardcase._inputs.draw.arrangements import arrange
from hardcase._inputs.draw.distribution import Distribution, Sampler
from hardcase._inputs.draw.elements import ElementSolver, sort_by_trend
from hardcase._inputs.draw.graph import TREE_SHAPES, parent_in
from hardcase._inputs.draw.polygon import most_convex_vertices, polygon_near
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.table import (
    Rows,
    adjust_aggregate,
    apply_options,
    fresh_cells,
    kept_cells,
)
from hardcase._inputs.syntax.evaluate import AGGREGATES, code_for
from hardcase._inputs.syntax.nodes import Expr, Field, Spec

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values

_UNIFORM = Distribution()
_MOST_ADJUSTMENTS = 24


class DeadEndError(Exception):
    """No value meets the format at this point. The message names what could not be met."""


class TooLargeError(DeadEndError):
    """The input would hold more values than the caller allows."""


class FieldDrawer:
    """Draws the fields of one input in turn, and holds the values so far."""

    def __init__(
        self, spec: Spec, style: Mapping[int, Distribution], rng: RandomSource, most_values: int
    ) -> None:
        self.spec = spec
        self.style = style
        self.rng = rng
        self.values: Values = [None] * spec.id_count
        self.looking_ahead = True
        self.looseness = 0  # how far single values may differ from the sample or template
        self._room = most_values
        self._guards = guards_of(spec)
        self.function = self._guards.function
        self._limits = dict(self._guards.limits)
        for node_id, distribution in style.items():
            if distribution.only:
                low, high = self._limits.get(node_id, distribution.only)
                self._limits[node_id] = (
                    max(low, distribution.only[0]),
                    min(high, distribution.only[1]),
                )
        for field in spec.fields.values():
            if field.polygon == "convex" and field.lengths[0].op == "name":
                self._limit_vertices(field, field.lengths[0].value)
        self._unguarded = {
            node_id
            for node_id, guards in self._guards.of.items()
            if not guards and not style.get(node_id, _UNIFORM).symbols
        }
        self._samplers: dict[int, Sampler] = {}
        self._known_spans: dict[tuple[Any, ...], Span] = {}

    def _limit_vertices(self, polygon: Field, count: int) -> None:
        if polygon.id in self._limits and count in self._limits:
            (low, high), (least, most) = self._limits[polygon.id], self._limits[count]
            self._limits[count] = least, max(least, min(most, most_convex_vertices(high - low)))

    def spend(self, values: int) -> None:
        self._room -= values
        if self._room < 0:
            raise TooLargeError("the limit on size")

    def intervals(self) -> IntervalEvaluator:
        return IntervalEvaluator(self._guards.fields, self.values, self._limits)

    def sampler(self, node_id: int) -> Sampler:
        if node_id not in self._samplers:
            self._samplers[node_id] = Sampler(self.style.get(node_id, _UNIFORM), self.rng)
        return self._samplers[node_id]

    def range_of(self, field: Field) -> tuple[int, int]:
        return self.function(field.low)(self.values), self.function(field.high)(self.values)

    def field(self, field: Field, template: Any) -> Any:
        if field.lengths:
            value: Any = self._table(field, template)
        elif field.implied == "vertex":
            value = template
        elif field.id in self._unguarded and not self.looseness:  # the usual case, kept short
            low, high = self._span(field)
            if template is None:
                value = self.sampler(field.id).one(low, high)
            else:
                value = low if template < low else high if template > high else template
        else:
            value = self._single_value(field, template)
        self.values[field.id] = value
        return value

    def _span(self, field: Field) -> tuple[int, int]:
        lowest, highest = self._guards.ranges[field.id]
        low, high = lowest(self.values), highest(self.values)
        if limits := self._limits.get(field.id):
            low = limits[0] if low < limits[0] else low
            high = limits[1] if high > limits[1] else high
        if low > high:
            raise DeadEndError(f"the range of {field.name}")
        return low, high

    def _single_value(self, field: Field, template: int | None) -> int:
        low, high = self._span(field)
        for guard in self._guards.of[field.id]:
            # The span changes with every round here, so a search for it could not be remembered.
            if any(self._guards.fields[node_id].implied == "term" for node_id in guard.known):
                low, high = solve_for(guard.condition, field, (low, high), self.intervals())
        if low > high:
            raise DeadEndError(f"what the round before leaves for {field.name}")
        sampler = self.sampler(field.id)
        code = self._preferred_code(sampler, low, high, template)
        if self._allows(field, code):
            return code
        if template is None and sampler.distribution.spread not in ("min", "max", "equal"):
            for _ in range(4):
                if self._allows(field, code := self._preferred_code(sampler, low, high, None)):
                    return code

        def possible(low: int, high: int) -> bool:
            if low == high:
                return self._allows(field, low)
            self.values[field.id] = None
            return self._guards.allow(field.id, (low, high), self.values, self._limits)

        span = self._narrow(field, low, high, possible)
        code = self._preferred_code(sampler, *span, template)
        found = code if possible(code, code) else nearest_possible(code, span, possible)
        return span[0] if found is None else found

    def _preferred_code(self, sampler: Sampler, low: int, high: int, template: int | None) -> int:
        if template is not None:
            code = template
        elif symbols := sampler.distribution.symbols:
            code = symbols[sampler.one(0, len(symbols) - 1)]
        else:
            code = sampler.one(low, high)
        code = low if code < low else high if code > high else code
        if self.looseness:
            return self.rng.between(
                max(low, code - self.looseness), min(high, code + self.looseness)
            )
        return code

    def _allows(self, field: Field, code: int) -> bool:
        values = self.values
        values[field.id] = code
        if field.symbols and code not in (self.sampler(field.id).distribution.symbols or (code,)):
            return False
        try:
            for condition, holds, _ in self._guards.of[field.id]:
                if holds:
                    if not holds(values):
                        return False
                elif self.looking_ahead and not self.intervals().can_hold(condition):
                    return False
        except ArithmeticError:
            return False
        return True

    def _narrow(
        self, field: Field, low: int, high: int, possible: Callable[[int, int], bool]
    ) -> Span:
        """The least and greatest code that the conditions leave."""
        guards = self._guards.of[field.id]
        known = [self.values[node_id] for guard in guards for node_id in guard.known]
        key = (field.id, low, high, self.looking_ahead, *known)
        remember = not any(isinstance(value, list) for value in known)
        if remember and key in self._known_spans:
            return self._known_spans[key]
        least = first_possible(low, high, possible)
        if least is None:
            texts = [guard.condition.text for guard in guards if guard.condition.text]
            raise DeadEndError(
                f"what the format asks of {field.name}" + "".join(f" ({t})" for t in texts[:1])
            )
        most = first_possible(high, least, possible)
        span = least, least if most is None else most
        if remember:
            self._known_spans[key] = span
        return span

    def _table(self, field: Field, template: Rows | None) -> Rows:
        *rows, width = (self.function(length)(self.values) for length in field.lengths)
        size = height, width = rows[0] if rows else 1, width
        count = height * width
        inside = count if field.border is None else max(height - 2, 0) * max(width - 2, 0)
        if min(size) < 0 or inside < len(field.once):
            raise DeadEndError(f"the length of {field.name}")
        self.spend(count + height)
        sampler = self.sampler(field.id)
        if self.looseness > 1 and template is None:
            sampler = Sampler(Distribution(symbols=sampler.distribution.symbols), self.rng)
        span = 0, 0
        if field.counter is not None:
            cells = self._counted_cells(field, field.counter, count, template, sampler)
        elif count <= (1 if field.diagonal is not None else 0):
            cells = [0] * count
        else:
            span = self._span(field)
            choices = len(sampler.distribution.symbols) or span[1] - span[0] + 1
            if field.distinct and count > choices:
                raise DeadEndError(f"the demand that {field.name} be distinct")
            if template is None:
                cells = fresh_cells(field, size, span, sampler, self.rng)
            else:
                cells = kept_cells(field, size, span, template, sampler)
        if field.pattern == "balanced" and count % 2:
            raise DeadEndError(f"an even length for {field.name}")
        if field.pattern in ("number", "positive") and not count:
            raise DeadEndError(f"the length of {field.name}")
        table = self._adjust(field, size, span, apply_options(field, size, cells, self.rng))
        if field.id in self._guards.on_elements:
            table = self._meet_elements(field, size, table, sampler if template is None else None)
        return self._polygon(field, table, span, sampler) if field.polygon else table

    def _polygon(self, field: Field, rows: Rows, span: Span, sampler: Sampler) -> Rows:
        points = [(x, y) for x, y in rows]
        found = (
            polygon_near(field, points, span, sampler.window(*span), self.rng)
            if len(rows) > 2
            else None
        )
        if found is None:
            raise DeadEndError(f"a {field.polygon} polygon of {len(rows)} vertices in its range")
        return [list(point) for point in found]

    def _meet_elements(
        self, field: Field, size: tuple[int, int], rows: Rows, sampler: Sampler | None
    ) -> Rows:
        """Change a table's cells until the conditions on its elements hold.

        `sampler` is None for a template, whose cells are to change as little as possible.
        """
        solver = ElementSolver(
            self._guards,
            field,
            self.values,
            self._limits,
            self.sampler(field.id).distribution.symbols,
        )

        def span_at(position: int) -> Span:
            if field.counter is not None:
                self.values[field.counter] = position + 1
            return self._span(field)

        direction = solver.direction() if field.counter is None else 0
        if direction and solver.broken(rows):
            cells = [cell for row in rows for cell in row]
            cells = sort_by_trend(cells, self._span(field), direction, self.looseness)
            rows, sampler = apply_options(field, size, cells, self.rng), None
        solver.solve(rows, span_at, sampler.one if sampler else None)
        if field.counter is not None:
            self.values[field.counter] = None
        cells = [cell for row in rows for cell in row]
        if field.distinct and len(set(cells)) < len(cells):
            raise DeadEndError(f"the demand that {field.name} be distinct")
        return apply_options(field, size, cells, self.rng)

    def _counted_cells(
        self, field: Field, counter: int, count: int, template: Rows | None, sampler: Sampler
    ) -> list[int]:
        """The cells of an array whose range changes along it."""
        given = template[0] if template else []
        if template is None and sampler.distribution.arrangement and count:
            given = sampler.many(*self.intervals().codes(field.id), count)
            given = arrange(given, sampler.distribution.arrangement, self.rng)
        cells = []
        for at in range(count):
            self.values[counter] = at + 1
            low, high = self._span(field)
            if template is None and (shape := sampler.distribution.structure) in TREE_SHAPES:
                cells.append(min(low + parent_in(shape, at + 1, count + 1, self.rng), high))
                continue
            cells.append(
                min(max(given[at], low), high) if at < len(given) else sampler.one(low, high)
            )
        self.values[counter] = None
        return cells

    def _adjust(self, field: Field, size: tuple[int, int], span: Span, rows: Rows) -> Rows:
        """Adjust a table until the conditions on its sum, counts and extremes hold."""
        guards = self._guards.of[field.id]
        for turn in range(_MOST_ADJUSTMENTS if guards else 0):
            self.values[field.id] = rows
            broken = next((guard for guard in guards if not self._holds(guard)), None)
            if broken is None:
                break
            parts = [
                part
                for part in broken.condition.walk()
                if part.op in AGGREGATES and part.op != "len" and part.args[0].value == field.id
            ]
            if not parts or field.counter is not None or not all(size):
                break
            cells = self._move_aggregate(
                field, parts[turn // 2 % len(parts)], broken, span, turn % 2 == 1
            )
            cells = kept_cells(field, (1, len(cells)), span, [cells], self.sampler(field.id))
            rows = apply_options(field, size, cells, self.rng)
        return rows

    def _holds(self, guard: Guard) -> bool:
        return (
            bool(guard.holds(self.values))
            if guard.holds
            else self.intervals().can_hold(guard.condition)
        )

    def _move_aggregate(
        self, field: Field, part: Expr, guard: Guard, span: Span, halfway: bool
    ) -> list[int]:
        """Move one aggregate to its nearest allowed value.

        Going halfway every other time settles aggregates that pull on each other, as the counts of
        opening and closing brackets do.
        """
        cells = [cell for row in self.values[field.id] for cell in row]
        if any(self.values[node_id] is None for node_id in part.field_ids()):
            return cells
        counting = part.op == "count"
        unit = 1 if counting else field.value(1)

        def possible(low: int, high: int) -> bool:
            assumed: dict[int | Expr, Span] = {part: (low * unit, high * unit)}
            intervals = IntervalEvaluator(self._guards.fields, self.values, self._limits, assumed)
            return intervals.can_hold(guard.condition)

        now = math.floor(self.function(part)(self.values) // unit)
        times = len(cells) if part.op == "sum" else 1
        within = (0, len(cells)) if counting else (span[0] * times, span[1] * times)
        target = nearest_possible(now, (min(within[0], now), max(within[1], now)), possible)
        sought = code_for(field, self.function(part.args[1])(self.values)) if counting else 0
        if target is None or sought is None or sought != int(sought):
            return cells
        if halfway and abs(target - now) > 1:
            target = (target + now) // 2
        return adjust_aggregate(part.op, cells, span, int(sought), target, self.rng)
