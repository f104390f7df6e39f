"""Searching for the valid input that costs a program most.

Fresh inputs of every style at the largest sizes find the kind of input that hurts; changing the
dearest ones so far then climbs from there.
"""

from __future__ import annotations

import itertools
import time
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._workflows.stress.offers import Offer, Offers
from hardcase._workflows.stress.reduce import fingerprint, until
from hardcase._workflows.stress.referee import Referee, TrustedFailedError, about
from hardcase._workflows.stress.results import Hunt, Measure, OnInput
from hardcase._workflows.stress.suspect import Outcome, Suspect

if TYPE_CHECKING:
    from hardcase._inputs.syntax import Record

_LEADERS = 6
_FINALISTS = 3
# At first most inputs are fresh ones: for this share of the budget, or this many inputs.
_EXPLORING_SHARE, _EXPLORING_INPUTS = 0.4, 200
_NOTHING_NEW = 2000


class _Entry(Struct):
    cost: float
    offer: Offer
    outcome: Outcome
    record: Record | None = None  # read when it is first changed


class SlowestSearch:
    def __init__(
        self, engine: Engine, offers: Offers, referee: Referee, suspect: Suspect, measure: Measure
    ) -> None:
        self._engine, self._offers, self._referee, self._suspect = engine, offers, referee, suspect
        self._measure = measure
        self._past_the_limit = Verdict.TLE if measure == "cpu" else Verdict.MLE
        self._leaders: list[_Entry] = []
        self._seen: set[bytes] = set()

    def run(self, budget_s: float, on_input: OnInput) -> Hunt:
        """Stops early once the program is past the limit, since nothing can be measured there."""
        offers, started = self._offers, time.monotonic()

        def attempt(number: int) -> _Entry | None:
            early = time.monotonic() < started + budget_s * _EXPLORING_SHARE
            exploring = early and number < len(offers.tests) + _EXPLORING_INPUTS
            offer = self._offer(number, exploring)
            return self._measured(offer) if offer else None

        numbers = itertools.count() if offers.endless else range(len(offers.tests))
        wanted = until(
            numbers, lambda: bool(self._leaders) and time.monotonic() > started + budget_s
        )
        tried = idle = 0
        with closing(self._engine.in_order(attempt, wanted)) as entries:
            for entry in entries:
                idle = 0 if entry else idle + 1
                if entry:
                    tried += 1
                    self._leaders = sorted([*self._leaders, entry], key=lambda e: -e.cost)[
                        :_LEADERS
                    ]
                    on_input(f"worst so far: {self._shown(self._leaders[0].outcome)}")
                if idle == _NOTHING_NEW or (
                    entry and entry.outcome.verdict is self._past_the_limit
                ):
                    break
        if not self._leaders:
            raise ProblemError("found no valid input to measure")
        search_s = time.monotonic() - started
        winner = max(map(self._measured_again, self._finalists()), key=lambda entry: entry.cost)
        outcome, answered = self._judged(winner)
        finding = self._suspect.finding(offers, winner.offer, outcome, answered=answered)
        exhausted = idle == _NOTHING_NEW or (not offers.endless and tried == len(offers.tests))
        return Hunt(tried=tried, finding=finding, search_s=search_s, exhausted=exhausted)

    def _offer(self, number: int, exploring: bool) -> Offer | None:
        offers, chance = self._offers, self._offers.chance(number)
        if number < len(offers.tests):
            return offers.test(len(offers.tests) - 1 - number)
        can_make = offers.drawing or offers.recipes
        if (
            offers.spec
            and self._leaders
            and not (can_make and chance.percent(85 if exploring else 25))
        ):
            leaders = self._leaders
            parent = leaders[chance.scaled(len(leaders) - 1)]
            parent.record = parent.record or offers.parsed(parent.offer.data)
            origin = parent.offer.origin.removesuffix(", changed") + ", changed"
            return offers.changed(parent.record, origin, chance, 8) if parent.record else None
        if offers.recipes and not (offers.drawing and chance.percent(90)):
            return offers.generated(offers.recipes[~chance.scaled(len(offers.recipes) - 1)], chance)
        if not offers.drawing:
            return None
        # The worst input is not always the largest, and the largest may be too large to draw.
        return offers.drawn(chance, None if chance.percent(85) else chance.scaled(1 << 20))

    def _measured(self, offer: Offer) -> _Entry | None:
        key = fingerprint(offer.data)
        if key in self._seen:
            return None
        self._seen.add(key)
        try:
            case = self._referee.case(offer, answered=self._suspect.converses)
        except TrustedFailedError as error:
            raise JudgeError(f"{error}{about(offer)}") from error
        return self._entry(offer, self._suspect.outcome(case, check=False)) if case else None

    def _entry(self, offer: Offer, outcome: Outcome) -> _Entry:
        if outcome.verdict is Verdict.JE:
            raise JudgeError(outcome.message + about(offer))
        cost = outcome.cpu_s if self._measure == "cpu" else outcome.memory_kib
        past = outcome.verdict is self._past_the_limit
        return _Entry(float("inf") if past else cost, offer, outcome)

    def _finalists(self) -> list[_Entry]:
        past = self._leaders[0].outcome.verdict is self._past_the_limit
        return self._leaders[: 1 if past else _FINALISTS]

    def _measured_again(self, entry: _Entry) -> _Entry:
        """The dearest of many runs owes something to noise, so take the lesser of two."""
        again = self._entry(entry.offer, self._suspect.outcome(entry.outcome.case, check=False))
        return min(entry, again, key=lambda each: each.cost)

    def _judged(self, entry: _Entry) -> tuple[Outcome, bool]:
        """The winner's outcome with its output checked, and whether there was an answer."""
        if self._suspect.converses or not (self._referee.can_answer or entry.offer.pinned):
            return entry.outcome, False
        try:
            case = self._referee.case(entry.offer)
        except TrustedFailedError as error:
            if self._referee.stand_in:
                return entry.outcome, False
            raise JudgeError(f"{error}{about(entry.offer)}") from error
        assert case
        outcome = replace(entry.outcome, case=case)
        return self._suspect.checked(outcome) if outcome.verdict is Verdict.AC else outcome, True

    def _shown(self, outcome: Outcome) -> str:
        if self._measure == "cpu":
            return f"{outcome.cpu_s:.3f} s"
        return f"{outcome.memory_kib / 1024:.1f} MiB"
