"""What has been inferred about a problem's inputs, and the formats that follow from it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from math import inf
from typing import NamedTuple

from hardcase._errors import ProblemError
from hardcase._inputs.format import InputFormat
from hardcase._inputs.infer.columns import Table
from hardcase._inputs.infer.constraints import BELIEVED, Constraint, discounted_for_habit
from hardcase._inputs.infer.examples import example_of, without_empty_lines
from hardcase._inputs.infer.graphs import graph_properties
from hardcase._inputs.infer.match import Matches, matches_of
from hardcase._inputs.infer.polygons import with_polygons
from hardcase._inputs.infer.ranges import (
    SMALL_SIZE,
    Extent,
    Quantity,
    Range,
    Width,
    aims_at_extremes,
    extents,
    guessed_range,
    is_fixed,
    is_full_test_set,
)
from hardcase._inputs.infer.relations import relations
from hardcase._inputs.infer.render import Hypothesis, render
from hardcase._inputs.infer.sequences import sequence_properties
from hardcase._inputs.infer.symbols import likely_alphabet, seen_alphabets, whole_classes

_FULL_TESTS_PRIOR, _COMMON_PRIOR, _UNTRIED_EXCEPTION = 1.5, 3.0, 2.0  # in bits
_LARGE_BYTES, _LARGE_INDEX = 20_000, 100


class Departure(NamedTuple):
    description: str
    is_serious: bool  # it is more than a step to a smaller or slightly larger number


class Step(NamedTuple):
    """How far a format departs from the examples."""

    width: Width
    least_weight: float  # constraints that weigh less are left out

    def keeps(self, constraint: Constraint) -> bool:
        is_habit = constraint.may_be_habit and self.width > Width.LIKELY
        return constraint.weight >= self.least_weight and not is_habit


STRICTEST = Step(Width.SEEN, -inf)
LIKELIEST = Step(Width.LIKELY, BELIEVED)
# From the inputs that are surest to be valid to those that are least so.
STEPS = (
    STRICTEST,
    Step(Width.LIKELY, -inf),
    Step(Width.LIKELY, 3.5),
    Step(Width.WIDE, 4.5),
    Step(Width.WIDEST, BELIEVED),
)


def _for_a_full_test_set(constraint: Constraint, has_extremes: bool) -> Constraint:
    """Believe a property more, since a jury would have tested any exception that is allowed."""
    is_common = has_extremes and constraint.prior >= _COMMON_PRIOR
    return constraint._replace(
        prior=constraint.prior + _FULL_TESTS_PRIOR,
        evidence=constraint.evidence + _UNTRIED_EXCEPTION * is_common,
    )


class Model:
    """A layout, the properties of the examples, and what probing has settled."""

    def __init__(
        self, table: Table, smallest: Sequence[bytes], possible_counts: Iterable[int] = ()
    ) -> None:
        self.table = table
        self.smallest_examples = [self.tidy(d) for d in smallest if len(d) <= 50 * _LARGE_BYTES]
        self.has_full_tests = is_full_test_set(table)
        self.extents = extents(table)
        self._has_negatives = any(extent.low < -1 for extent in self.extents.values())
        self.constraints = [
            *relations(table),
            *sequence_properties(table),
            *graph_properties(table),
        ]
        if not self.has_full_tests:
            self.constraints = [discounted_for_habit(table, each) for each in self.constraints]
        else:
            has_extremes = aims_at_extremes(self.extents.values())
            self.constraints = [
                _for_a_full_test_set(each, has_extremes) for each in self.constraints
            ]
        self.constraints = with_polygons(table, self.constraints)
        self.alphabets = {
            field: seen_alphabets(column)
            for field, column in table.columns.items()
            if column.kind in ("char", "string")
        }
        # Numbers that may count something after all keep the values that they were seen with.
        self.possible_counts = {
            Quantity(field, "value") for field in possible_counts
        } & self.extents.keys()
        self.is_often_refused = False  # by the validator, for a rule that the model lacks
        self.probe_results: dict[Constraint, bool] = {}
        self.lows: dict[Quantity, int] = {}
        self.highs: dict[Quantity, int] = {}
        self.confirmed: set[tuple[Quantity, str]] = set()  # ends past which inputs were refused
        self.open_alphabets: dict[int, bool] = {}
        self.witnesses: dict[tuple[Quantity, int], bytes] = {}  # valid inputs that have a value

    def copy(self) -> Model:
        """A model whose probing leaves this one as it is."""
        other = copy(self)
        other.probe_results, other.open_alphabets = (
            dict(self.probe_results),
            dict(self.open_alphabets),
        )
        other.lows, other.highs = dict(self.lows), dict(self.highs)
        other.witnesses, other.confirmed = dict(self.witnesses), set(self.confirmed)
        return other

    def hypothesis(self, step: Step) -> Hypothesis:
        ranges = {quantity: self._range(quantity, step.width) for quantity in self.extents}
        alphabets = {field: self._alphabets(field, step.width) for field in self.alphabets}
        kept = (c for c in self.constraints if self.probe_results.get(c, step.keeps(c)))
        known_maxima = frozenset(quantity.owner for quantity, end in self.confirmed if end == "max")
        return Hypothesis(ranges, alphabets, tuple(kept), known_maxima)

    def format(self, hypothesis: Hypothesis) -> InputFormat:
        return InputFormat(render(self.table, hypothesis), "the inferred format")

    def is_fixed(self, quantity: Quantity, width: Width = Width.LIKELY) -> bool:
        extent = self.extents[quantity]
        positions = len(self.alphabets.get(quantity.owner, ()))
        if quantity.aspect == "symbols" and 1 < positions == extent.low == extent.high:
            return True  # a pattern, such as that of 12:30
        return quantity in self.possible_counts or is_fixed(
            self.table, quantity, extent, self.has_full_tests, width
        )

    def _range(self, quantity: Quantity, width: Width) -> Range:
        extent = self.extents[quantity]
        if self.is_fixed(quantity, width):
            low, high = extent.low, extent.high
        else:
            # -1 may mean "none". Beside other negative numbers it is just one of them.
            if (
                extent.low == -1
                and self._has_negatives
                and width > Width.SEEN
                and not self.has_full_tests
            ):
                extent = extent._replace(low=-2)
            low, high = guessed_range(extent, width, self.has_full_tests)
            # An index starts near 0. As high as a large sample has it, it would keep n high too.
            own = (c for c in self.constraints if c[:2] == ("high", quantity.owner))
            if low > _LARGE_INDEX and any(c.term in self.table.sizes for c in own):
                low = 1
        return self.lows.get(quantity, low), self.highs.get(quantity, high)

    def _alphabets(self, field: int, width: Width) -> list[set[str]]:
        seen = self.alphabets[field]
        if field in self.open_alphabets:
            return list(map(whole_classes, seen)) if self.open_alphabets[field] else seen
        if width == Width.SEEN:
            return seen
        return [likely_alphabet(symbols, self.has_full_tests) for symbols in seen]

    def matches(self, data: bytes) -> Matches | None:
        """The tokens of each field of one input. None if it does not follow the layout."""
        example = example_of(data)
        if example is None:
            return None
        layout = self.table.layout
        return matches_of(layout, [example]) or matches_of(layout, [without_empty_lines(example)])

    def tidy(self, data: bytes) -> bytes:
        """The input with the spaces and line ends that a format asks for."""
        if len(data) > _LARGE_BYTES and self._may_skip_tidying(data):
            return data
        matches = self.matches(data)
        return "".join(f"{line}\n" for line in matches.lines).encode() if matches else data

    def _may_skip_tidying(self, data: bytes) -> bool:
        """Whether the input has only single spaces, and cannot lack a last, empty line."""
        untidy = (b"\r", b"\t", b"  ", b" \n", b"\n ", b"\n\n")
        last = [*self.table.columns.values()][-1]
        if last.is_array and not all(last.cells):
            return False
        return (
            data.endswith(b"\n") and 32 < data[0] < 128 and not any(part in data for part in untidy)
        )

    def extents_of(self, data: bytes) -> dict[Quantity, Extent]:
        """The least and greatest of each quantity that occurs in one input."""
        matches = self.matches(data)
        if matches is None:
            return {}
        table = Table(self.table.layout, matches, types_from=self.table)
        with suppress(ValueError):  # a word where the examples have numbers
            return {q: extent for q, extent in extents(table).items() if extent.values}
        return {}

    @cached_property
    def loosest_hypothesis(self) -> Hypothesis:
        """The hypothesis that allows whatever any other does."""
        ranges = {}
        for quantity, extent in self.extents.items():
            most = max(extent.high, -extent.low, 10**18) * 100
            if quantity.aspect == "value":
                ranges[quantity] = -most, most
            elif quantity.aspect == "symbols" and self.is_fixed(quantity):
                ranges[quantity] = extent.low, extent.high
            else:
                ranges[quantity] = min(extent.low, int(quantity.aspect == "symbols")), 10**9
        alphabets = {
            field: list(map(whole_classes, seen)) for field, seen in self.alphabets.items()
        }
        return Hypothesis(ranges, alphabets, ())

    @cached_property
    def _checks(self) -> dict[Constraint, InputFormat]:
        return {
            c: self.format(self.loosest_hypothesis._replace(constraints=(c,)))
            for c in self.constraints
        }

    def breaks(self, data: bytes, constraint: Constraint) -> bool:
        """Whether an input that the loosest format allows lacks this property."""
        try:
            return self._checks[constraint].fault(data) is not None
        except ProblemError:
            return False

    def allows(self, data: bytes) -> bool:
        """Whether an input has the layout, the types and the symbols of the examples."""
        return self.format(self.loosest_hypothesis).fault(data) is None

    def broken_by(self, data: bytes) -> list[Constraint]:
        """The properties of the examples that an allowed input lacks."""
        standing = [c for c in self.constraints if self.probe_results.get(c, True)]
        if len(data) > _LARGE_BYTES:  # each check reads all of it, so take the weak ones as broken
            return [c for c in standing if c.weight < BELIEVED or self.breaks(data, c)]
        return [c for c in standing if self.breaks(data, c)]

    def hypothesis_for(self, data: bytes, step: Step) -> Hypothesis:
        """A step's hypothesis, loosened just enough for this input, and for it to get smaller."""
        hypothesis, broken = self.hypothesis(step), self.broken_by(data)
        ranges = dict(hypothesis.ranges)
        for quantity, own in self.extents_of(data).items():
            low, high = ranges[quantity]
            if own.is_size and quantity.aspect != "symbols" and quantity not in self.lows:
                low = min(low, SMALL_SIZE)
            ranges[quantity] = min(low, own.low), max(high, own.high)
        symbols = set(data.decode())
        alphabets = {
            field: [own | (whole_classes(own) & symbols) for own in alphabets]
            for field, alphabets in hypothesis.alphabets.items()
        }
        kept = tuple(c for c in hypothesis.constraints if c not in broken)
        fitted = Hypothesis(ranges, hypothesis.alphabets, kept)
        return fitted._replace(alphabets=alphabets) if self.format(fitted).fault(data) else fitted

    def departures(self, data: bytes) -> list[Departure]:
        """The ways in which an input is unlike every example, the most serious first."""
        if not self.allows(data):
            return [Departure("an input need not have the layout of the examples", True)]
        found = [
            Departure(f"it need not be that {constraint.description}, as in every example", True)
            for constraint in sorted(self.broken_by(data), key=lambda c: -c.weight)
            if len(data) <= _LARGE_BYTES or constraint.weight >= BELIEVED
        ]
        for quantity, own in self.extents_of(data).items():
            seen, safe = self.extents[quantity], self._range(quantity, Width.SEEN)
            if own.high > seen.high:
                text = f"{seen.name} may be {own.high}, above the examples' {seen.high}"
                found.append(Departure(text, own.high > self._range(quantity, Width.LIKELY)[1]))
            if own.low < seen.low:
                text = f"{seen.name} may be {own.low}, below the examples' {seen.low}"
                found.append(Departure(text, own.low < min(safe[0], SMALL_SIZE)))
        return sorted(dict.fromkeys(found), key=lambda departure: not departure.is_serious)
