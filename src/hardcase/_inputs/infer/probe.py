"""Settling a model's doubts by experiment: making inputs, and seeing which a program accepts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from hardcase._errors import ProblemError
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.mutate import mutate
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.infer.aim import id_of, must_go_too, opposite_of, place_value
from hardcase._inputs.infer.constraints import BELIEVED, Constraint
from hardcase._inputs.infer.model import STEPS, STRICTEST, Model
from hardcase._inputs.infer.ranges import Quantity, round_numbers
from hardcase._inputs.infer.render import Hypothesis
from hardcase._inputs.infer.symbols import whole_classes
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._inputs.write import write

_LARGEST_VALUE = 10**18
_FIRST_DRAWS, _RELAXATIONS = 6, 10
_SMALL_BYTES = 600


class ProbeBudget(NamedTuple):
    runs: int
    seconds: float
    largest_size: int  # larger inputs are not made
    exact: bool  # whether to find a bound that is not a round number to its last digit


class _OutOfBudgetError(Exception):
    pass


def probe_with_validator(
    models: Sequence[Model], accepts: Callable[[bytes], bool], budget: ProbeBudget
) -> Model:
    """Refine a model: what a validator accepts is allowed, and what it always refuses is not."""
    prober = _Prober(models, accepts, budget)
    with suppress(_OutOfBudgetError):
        prober.choose_layout()
        prober.relax_at_random()
        for quantity in reversed(prober.model.extents):  # k must come down before n can
            prober.find_low(quantity)
        prober.test_constraints()
        # Large sizes may need room for many different values, and large values large sizes.
        extents = prober.model.extents
        values = [quantity for quantity in extents if not extents[quantity].is_size]
        for quantity in (*values, *(q for q in extents if q not in values), *values):
            prober.find_high(quantity)
        prober.test_alphabets()
        prober.test_constraints()  # wider ranges let more of them be broken
    return prober.conclusion()


def probe_with_solution(
    models: Sequence[Model], survives: Callable[[bytes], bool], budget: ProbeBudget
) -> Model:
    """Refine a model: an input that a right solution crashes on is taken to be invalid."""
    prober = _Prober(models, survives, budget, proves_validity=False)
    with suppress(_OutOfBudgetError):
        prober.choose_layout()
        if prober.trusts_refusals:
            prober.test_constraints()
            for quantity in prober.model.extents:
                prober.test_guessed_range(quantity)
    return prober.model


class _Prober:
    def __init__(
        self,
        models: Sequence[Model],
        accepts: Callable[[bytes], bool],
        budget: ProbeBudget,
        *,
        proves_validity: bool = True,
    ) -> None:
        self._models, self._accepts, self._budget = models, accepts, budget
        self._proves_validity = proves_validity
        self._deadline = time.monotonic() + budget.seconds
        self._answers: dict[bytes, bool] = {}
        self._rng = RandomSource(0)
        self._use(models[0])

    def _use(self, model: Model) -> None:
        self.model = model.copy()
        self._valid = list(model.smallest_examples)
        self._known = {q: (extent.low, extent.high) for q, extent in model.extents.items()}
        self._follow_their_bound: set[Quantity] = set()  # they went as high as others let them
        self._acceptance = 0.0  # of inputs that depart from the examples in no known way

    @property
    def trusts_refusals(self) -> bool:
        """False where most inputs are refused for a reason that the model does not have."""
        return self._acceptance >= (0.45 if self._proves_validity else 0.8)

    @property
    def _tries(self) -> int:
        return 2 if self._acceptance == 1 else 4

    def conclusion(self) -> Model:
        model = self.model
        model.is_often_refused = not self.trusts_refusals
        guessed = model.hypothesis(STEPS[1]).ranges
        for quantity, (low, high) in self._known.items():
            if low < guessed[quantity][0]:
                model.lows[quantity] = low
            if quantity in self._follow_their_bound:
                bounds = (
                    c
                    for c in self._unrefuted_constraints()
                    if c.owner == quantity.owner and c.kind == "high"
                )
                terms = (self._known.get(Quantity(c.term or 0, "value"), (0, 0))[1] for c in bounds)
                high = max(high, *terms, 0)
            if high > guessed[quantity][1]:
                model.highs[quantity] = high
        return model

    def _run(self, data: bytes) -> bool:
        if data not in self._answers:
            if len(self._answers) >= self._budget.runs:
                raise _OutOfBudgetError
            self._answers[data] = self._accepts(data)
        return self._answers[data]

    def _test(self, data: bytes) -> bool:
        """Run one input. An accepted one shows that everything about it is allowed."""
        accepted, model = self._run(data), self.model
        if accepted and self._proves_validity:
            for quantity, extent in model.extents_of(data).items():
                low, high = self._known[quantity]
                self._known[quantity] = min(low, extent.low), max(high, extent.high)
                for value in {extent.low, extent.high} - {low, high}:
                    model.witnesses.setdefault((quantity, value), data)
                if quantity in model.lows:
                    model.lows[quantity] = min(model.lows[quantity], extent.low)
                if quantity in model.highs:
                    model.highs[quantity] = max(model.highs[quantity], extent.high)
            if len(data) <= _SMALL_BYTES:
                self._valid.append(data)
                for constraint in self._unrefuted_constraints():
                    if model.breaks(data, constraint):
                        model.probe_results[constraint] = False
        return accepted

    def _unrefuted_constraints(self) -> list[Constraint]:
        return [c for c in self.model.constraints if self.model.probe_results.get(c, True)]

    def _safest_hypothesis(self) -> Hypothesis:
        """What is known to be allowed."""
        strictest = self.model.hypothesis(STRICTEST)
        return strictest._replace(ranges=dict(self._known))

    def _inputs(
        self, hypothesis: Hypothesis, attempts: int, aim: tuple[Quantity, int] | None = None
    ) -> Iterator[bytes]:
        """Different small inputs, both new ones and changes to valid ones."""
        try:
            spec = self.model.format(hypothesis).spec
        except ProblemError:
            return
        seen, rng, valid = set(), self._rng, self._valid
        node_id = aim and id_of(spec, self.model, aim[0])
        most = 5000 + (6 * self._budget.largest_size if aim else 0)
        for attempt in range(attempts):
            if time.monotonic() > self._deadline:
                raise _OutOfBudgetError
            style = random_style(spec, rng, rng.between(1, 5))
            with suppress(DeadEndError, InvalidInputError):
                record = read(spec, rng.choice(valid)) if attempt % 2 and valid else None
                if aim and node_id is not None:
                    record = record or draw(spec, style, rng, attempts=2, most_values=most)
                    style = {**style, **place_value(spec, record, spec.fields[node_id], aim[1])}
                if record is None or aim:
                    record = draw(spec, style, rng, record, attempts=2, most_values=most)
                else:
                    record = mutate(spec, record, rng, most_values=most)
                if (data := write(spec, record)) not in seen:
                    seen.add(data)
                    yield data

    def _share_accepted(self, hypothesis: Hypothesis) -> float:
        inputs = islice(self._inputs(hypothesis, 3 * _FIRST_DRAWS), _FIRST_DRAWS)
        answers = list(map(self._run, inputs))
        return sum(answers) / len(answers) if answers else 0.0

    def choose_layout(self) -> None:
        """Choose among rival layouts, on inputs unlike the examples, where they differ."""
        if len(self._models) > 1:
            shares = []
            for model in self._models:
                self._use(model)
                shares.append(self._share_accepted(self._with_other_sizes()))
                if shares[-1] == 1:
                    break
            best = max(shares)
            self._use(self._models[shares.index(best) if best > shares[0] + 0.3 else 0])
            if best > 0.8:
                self.model.possible_counts = set()
        self._acceptance = self._share_accepted(self._safest_hypothesis())

    def _with_other_sizes(self) -> Hypothesis:
        """The numbers that may be sizes vary a little and apart from each other; no others do."""
        safest = self._safest_hypothesis()
        loose = {q for q, e in self.model.extents.items() if e.is_size} | self.model.possible_counts
        ranges = {
            q: (min(low, max(low - 2, 1)) if q in loose else low, high)
            for q, (low, high) in safest.ranges.items()
        }
        owners = {quantity.owner for quantity in loose}
        kept = tuple(c for c in safest.constraints if not (c.owner in owners and c.term in owners))
        return safest._replace(ranges=ranges, constraints=kept)

    def relax_at_random(self) -> None:
        """Drop many constraints at once. That is quick, and refutes those that imply each other."""
        for _ in range(_RELAXATIONS):
            standing = self._unrefuted_constraints()
            kept = [c for c in standing if self._rng.percent(90 if c.weight >= BELIEVED else 45)]
            if len(kept) < len(standing):
                for data in self._inputs(
                    self._safest_hypothesis()._replace(constraints=tuple(kept)), 2
                ):
                    self._test(data)

    def test_constraints(self) -> None:
        """Break each constraint, and as few others as can be."""
        model = self.model
        for constraint in sorted(
            self._unrefuted_constraints(), key=lambda c: (-abs(c.offset), c.weight)
        ):
            if constraint in model.probe_results or (
                constraint.weight >= 30 and not self._budget.exact
            ):
                continue
            if constraint.weight >= BELIEVED and not (
                self._proves_validity or constraint.may_be_habit
            ):
                continue
            others = tuple(
                c for c in self._unrefuted_constraints() if not must_go_too(c, constraint, model)
            )
            without = self._safest_hypothesis()._replace(constraints=others)
            inputs = self._inputs(without, 10)
            if opposite := opposite_of(without, constraint):
                inputs = chain(self._inputs(opposite, 4), inputs)
            breaking = (data for data in inputs if model.breaks(data, constraint))
            answers = []
            for data in islice(breaking, self._tries + 1):
                answers.append(self._test(data))
                if answers[-1] and self._proves_validity:
                    break
            # A solution crashes on only some of the inputs that break a rule.
            refused = not any(answers) if self._proves_validity else answers.count(False) > 1
            if answers and refused and self.trusts_refusals:
                model.probe_results[constraint] = True

    def _allows(self, quantity: Quantity, value: int) -> bool | None:
        """Whether an input with this value is accepted. None if none could be made."""
        low, high = self._known[quantity]
        hypothesis = self._safest_hypothesis()
        if not self._proves_validity:  # nothing gets refuted, so leave out what is weak
            hypothesis = hypothesis._replace(
                constraints=self.model.hypothesis(STEPS[2]).constraints
            )
        ranges = {**hypothesis.ranges, quantity: (min(low, value), max(high, value))}
        # A value may need others to move with it: more edges for more vertices, say.
        guessed = self.model.hypothesis(STEPS[2]).ranges
        roomy = {q: (min(own[0], guessed[q][0]), own[1]) for q, own in ranges.items()}
        if value > high:
            sizes = [q for q in ranges if q > quantity and self.model.extents[q].is_size]
            roomy = {**ranges, **{q: (ranges[q][0], max(ranges[q][1], value)) for q in sizes}}
        for each in (ranges, roomy):
            inputs = self._inputs(hypothesis._replace(ranges=each), 6, (quantity, value))
            answer = None
            reaching = (data for data in inputs if self._reaches(data, quantity, value))
            for data in islice(reaching, self._tries):
                if answer := self._test(data):
                    break
            if answer is not None or roomy == ranges:
                return answer
        return None

    def _reaches(self, data: bytes, quantity: Quantity, value: int) -> bool:
        extent = self.model.extents_of(data).get(quantity)
        return extent is not None and value in (extent.low, extent.high)

    def find_low(self, quantity: Quantity) -> None:
        extent = self.model.extents[quantity]
        low = self._known[quantity][0]
        lowest = int(quantity.aspect == "symbols") if extent.is_size else -_LARGEST_VALUE
        rungs = [*(-n for n in round_numbers(_LARGEST_VALUE)), *range(-1, 5), *round_numbers(low)]
        self._climb(quantity, sorted({n for n in rungs if lowest <= n < low}, reverse=True), -1)

    def find_high(self, quantity: Quantity) -> None:
        extent = self.model.extents[quantity]
        high = self._known[quantity][1]
        if (quantity, "max") in self.model.confirmed:
            return
        highest = self._budget.largest_size if extent.is_size else _LARGEST_VALUE
        rungs = {high + 1, *round_numbers(highest)}
        self._climb(quantity, sorted(n for n in rungs if high < n <= highest), 1)

    def _climb(self, quantity: Quantity, rungs: list[int], sign: int) -> None:
        """Find the last of these values that is allowed, by galloping and then bisection."""
        good, bad, stride, refused = -1, len(rungs), 1, None
        while bad - good > 1:
            at = min(good + stride, bad - 1) if bad == len(rungs) else (good + bad) // 2
            answer = self._allows(quantity, rungs[at])
            if answer:
                good, stride = at, stride * 3
            else:
                bad, refused = at, rungs[at] if answer is False else None
        if sign > 0:
            self._follow_their_bound.discard(quantity)
            if refused is None and bad < len(rungs):
                self._follow_their_bound.add(quantity)
        if refused is None or not self.trusts_refusals:
            return
        allowed = self._known[quantity][sign > 0]
        if self._budget.exact or abs(refused - allowed) <= 50:
            middle = allowed + sign  # a round bound, the usual kind, takes this one step
            while (refused - allowed) * sign > 1:
                allowed, refused = (
                    (middle, refused) if self._allows(quantity, middle) else (allowed, middle)
                )
                middle = (allowed + refused) // 2
        bound = self._known[quantity][sign > 0]
        (self.model.highs if sign > 0 else self.model.lows)[quantity] = bound
        self.model.confirmed.add((quantity, "max" if sign > 0 else "min"))

    def test_guessed_range(self, quantity: Quantity) -> None:
        """Take back the part of a guessed range that the solution crashes on."""
        model, (seen_low, seen_high) = self.model, self._known[quantity]
        low, high = model.hypothesis(STEPS[2]).ranges[quantity]
        for value in range(low, min(seen_low, low + 3)):
            if self._allows(quantity, value) is not False:
                break
            model.lows[quantity] = value + 1
        # A brute force fails on large sizes whatever the problem allows.
        is_wider = high > seen_high and not model.extents[quantity].is_size
        if is_wider and self._allows(quantity, high) is False:
            model.highs[quantity] = seen_high

    def test_alphabets(self) -> None:
        model = self.model
        for field, seen in model.alphabets.items():
            whole = list(map(whole_classes, seen))
            if whole == seen:
                continue
            safest = self._safest_hypothesis()
            wider = safest._replace(alphabets={**safest.alphabets, field: whole})
            narrow = model.format(model.loosest_hypothesis._replace(alphabets=safest.alphabets))
            new = (data for data in self._inputs(wider, 12) if narrow.fault(data))
            answers = list(map(self._run, islice(new, 5)))
            if answers and (all(answers) or self.trusts_refusals):
                model.open_alphabets[field] = sum(answers) >= len(answers) * self._acceptance * 0.9
