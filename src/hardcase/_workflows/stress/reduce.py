"""From a failing input to the smallest one that can be found."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import blake2b
from typing import TypeVar

from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.shrink import OutOfTimeError, shrink
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._problem.model import Recipe
from hardcase._workflows.stress.offers import Offer, Offers
from hardcase._workflows.stress.referee import Referee, TrustedFailedError, about
from hardcase._workflows.stress.results import Finding, OnInput
from hardcase._workflows.stress.suspect import Outcome, Suspect

T = TypeVar("T")
_Make = Callable[[Offer, RandomSource], Offer | None]

_SHRINKABLE = (Verdict.WA, Verdict.RTE, Verdict.AC)  # AC: with only part of the points
_MOST_TESTS, _SMALL_TEST_BYTES = 100, 4096  # of those that shrinking may start again from
_GENERATIONS_A_ROUND = 8
_FRUITLESS_ROUNDS = 10
_REMAKING_SHARE = 0.15  # of the budget
_NUMBER_ARGUMENT = re.compile(r"(|[^=]*=)([1-9][0-9]{0,17})")


def fingerprint(data: bytes) -> bytes:
    return blake2b(data, digest_size=12).digest()


class Reduction:
    """One failure being made smaller. It is the shrinker's oracle."""

    def __init__(
        self,
        engine: Engine,
        offers: Offers,
        referee: Referee,
        suspect: Suspect,
        found: tuple[Offer, Outcome],
        budget_s: float,
        on_input: OnInput,
    ) -> None:
        self._engine, self._offers, self._referee, self._suspect = engine, offers, referee, suspect
        self._found, self._outcome = found
        self._budget_s = budget_s
        self._deadline = time.monotonic() + budget_s
        self._on_input = on_input
        self._known: dict[bytes, Outcome | None] = {}  # None: it does not fail in the same way
        self._notes: list[str] = []
        self._smallest_bytes = len(self._found.data)
        self.runs = 0

    def finding(self, seed: int) -> Finding:
        found, outcome, spec = self._found, self._outcome, self._offers.spec
        shrunk = False
        if outcome.verdict not in _SHRINKABLE or self._budget_s <= 0:
            return self._suspect.finding(self._offers, found, outcome)
        if not self._referee.can_answer:
            self._notes.append("not shrunk: there is no reference solution to answer other inputs")
        elif spec is None:
            self._notes.append(
                "the smallest failure that was found: shrinking it needs a declared input format"
            )
            found, outcome = self._smallest_generated(self._any_generated)
        elif self._offers.parsed(found.data) is None:
            self._notes.append("not shrunk: this test does not follow the declared input format")
        else:
            others, shrunk = self._other_tests(), True
            data = shrink(spec, found.data, self, seed, others=others, remake=self._remade)
            if data != found.data:
                outcome = self._known[fingerprint(data)] or outcome
        if not self._fails_again(outcome):
            self._notes.append(
                "the program does not always fail on this input: it may use uninitialised memory,"
                " the clock or random numbers"
            )
        finding = self._suspect.finding(self._offers, found, outcome)
        return replace(finding, shrunk=shrunk, notes=tuple(self._notes))

    def _other_tests(self) -> list[bytes]:
        heads = (test.input.read(_SMALL_TEST_BYTES) for test in self._offers.tests[:_MOST_TESTS])
        return [
            head for head in heads if len(head) < _SMALL_TEST_BYTES and head != self._found.data
        ]

    def _fails_again(self, outcome: Outcome) -> bool:
        again = (self._suspect.outcome(outcome.case) for _ in range(2))
        return all(each.falls_short and each.verdict is outcome.verdict for each in again)

    def _failure(self, offer: Offer) -> Outcome | None:
        try:
            case = self._referee.case(offer)
            if case is None:
                return None
            outcome = self._suspect.outcome(case)
            alike = outcome.verdict is self._outcome.verdict
            return outcome if alike and self._referee.blames(outcome) else None
        except TrustedFailedError as error:
            if not (self._referee.stand_in or self._notes):
                self._notes.append(f"on another valid input, {error}{about(offer)}")
            return None

    def first_failing(
        self, inputs: Iterable[bytes], *, share: float = 1.0
    ) -> tuple[int, bytes] | None:
        deadline = min(self._deadline, time.monotonic() + self._budget_s * share)
        failing: list[int] = []

        def attempt(numbered: tuple[int, bytes]) -> tuple[bytes, bool]:
            number, data = numbered
            if failing and failing[0] < number:  # it was queued ahead, and no longer matters
                return data, False
            key = fingerprint(data)
            if key not in self._known:
                offer = Offer(data, "made while shrinking", self._found.like)
                self._known[key] = self._failure(offer)
                self.runs += 1
            if self._known[key]:
                failing.append(number)
            return data, self._known[key] is not None

        first = None
        # Runs that have started are left to end, since stopping one costs more than it would.
        wanted = until(enumerate(inputs), lambda: bool(failing) or time.monotonic() > deadline)
        for number, (data, failed) in enumerate(self._engine.in_order(attempt, wanted)):
            if failed and first is None:
                first = number, data
                self._smallest_bytes = min(self._smallest_bytes, len(data))
            self._on_input(f"shrinking: {self._smallest_bytes:,} bytes")
        if first is None and time.monotonic() > self._deadline:
            self._notes.append("time ran out while shrinking, so a smaller input may fail too")
            raise OutOfTimeError
        return first

    def _remade(self) -> bytes | None:
        """A generator can make a shorter chain, say, where dropping any link would break it."""
        recipe = self._found.recipe
        if not (recipe and any(map(_NUMBER_ARGUMENT.fullmatch, recipe.args))):
            return None
        found, outcome = self._smallest_generated(self._lowered, _REMAKING_SHARE)
        self._known[fingerprint(found.data)] = outcome
        return None if found is self._found else found.data

    def _smallest_generated(self, make: _Make, share: float = 1.0) -> tuple[Offer, Outcome]:
        """Ask the generators for more, until they have long given no smaller failure."""
        found, outcome = self._found, self._outcome
        deadline = min(self._deadline, time.monotonic() + self._budget_s * share)
        number = fruitless = 0
        while fruitless < _FRUITLESS_ROUNDS and time.monotonic() < deadline:
            numbers = range(number, number + _GENERATIONS_A_ROUND)
            number = numbers.stop
            wanted = until(numbers, lambda: time.monotonic() > deadline)
            fruitless += 1
            for made in self._engine.in_order(partial(self._failure_under, make, found), wanted):
                if made and len(made[0].data) < len(found.data):
                    (found, outcome), fruitless = made, 0
                self._on_input(f"looking for a failure under {len(found.data):,} bytes")
        return found, outcome

    def _failure_under(
        self, make: _Make, found: Offer, number: int
    ) -> tuple[Offer, Outcome] | None:
        offer = make(found, self._offers.rng(~number))
        if offer is None or len(offer.data) >= len(found.data):
            return None
        self.runs += 1
        offer = replace(offer, like=found.like)
        outcome = self._failure(offer)
        return (offer, outcome) if outcome else None

    def _any_generated(self, found: Offer, rng: RandomSource) -> Offer | None:
        offers = self._offers
        # Arguments that the author never gave may make nonsense, which only a validator can tell.
        if found.recipe and self._referee.has_validators and rng.percent(75):
            return self._lowered(found, rng)
        recipes = [r for r in offers.recipes if offers.usual_bytes(r) <= 2 * len(found.data)]
        recipes += [found.recipe] if found.recipe else []
        return offers.generated(rng.choice(recipes), rng) if recipes else None

    def _lowered(self, found: Offer, rng: RandomSource) -> Offer | None:
        assert found.recipe
        try:
            return self._offers.generated(_with_a_lower_number(found.recipe, rng), rng)
        except JudgeError:
            return None


def _with_a_lower_number(recipe: Recipe, rng: RandomSource) -> Recipe:
    args = list(recipe.args)
    numbers = [(at, m) for at, arg in enumerate(args) if (m := _NUMBER_ARGUMENT.fullmatch(arg))]
    if numbers:
        at, match = rng.choice(numbers)
        value = int(match[2])
        lower = rng.scaled(value - 1) if rng.percent(50) else rng.between(value // 2, value - 1)
        args[at] = f"{match[1]}{lower}"
    return replace(recipe, args=tuple(args))


def until(items: Iterable[T], over: Callable[[], bool]) -> Iterator[T]:
    """The items, for as long as `over` is false before each is made."""
    if over():
        return
    for item in items:
        yield item
        if over():
            return
