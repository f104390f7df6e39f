"""Searching for the valid input that costs a program most.

Fresh inputs of every style at the largest sizes find the kind of input that hurts; changing the
dearest ones so far then climbs from there.
"""

from __future__ import annotations

import itertools
import math
import time
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._workflows.stress.offers import Offer, Offers
from hardcase._workflows.stress.reduce import fingerprint, until
from hardcase._workflows.stress.referee import Referee, TrustedFailedError, about
from hardcase._workflows.stress.results import Hunt, Measure, OnInput
from hardcase._workflows.stress.style_trials import StyleTrials
from hardcase._workflows.stress.suspect import Outcome, Suspect

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

_LEADERS = 6
_FINALISTS = 3
_RESIZE_PERCENT = 8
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
        self._styles = StyleTrials(offers.spec) if offers.spec and offers.drawing else None
        self._trial_lead_s = 0.0

    def run(self, budget_s: float, on_input: OnInput) -> Hunt:
        """Stops early once the program is past the limit, since nothing can be measured there."""
        offers, started = self._offers, time.monotonic()

        def attempt(number: int) -> _Entry | None:
            early = time.monotonic() < started + budget_s * _EXPLORING_SHARE
            exploring = early and number < len(offers.tests) + _EXPLORING_INPUTS
            if number < len(offers.tests):
                return self._measured(offers.test(len(offers.tests) - 1 - number))
            return self._new_entry(offers.rng(number), exploring)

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
                    ranked = sorted([*self._leaders, entry], key=lambda each: -each.cost)
                    self._leaders = ranked[:_LEADERS]
                    on_input(f"worst so far: {self._shown(ranked[0].outcome)}")
                if idle == _NOTHING_NEW or (entry and entry.cost == math.inf):
                    break
        if not self._leaders:
            raise ProblemError("found no valid input to measure")
        search_s = time.monotonic() - started
        winner = max(map(self._measured_again, self._finalists()), key=lambda entry: entry.cost)
        outcome, answered = self._judged(winner)
        finding = self._suspect.finding(offers, winner.offer, outcome, answered=answered)
        exhausted = idle == _NOTHING_NEW or (not offers.endless and tried == len(offers.tests))
        return Hunt(tried=tried, finding=finding, search_s=search_s, exhausted=exhausted)

    def _new_entry(self, rng: RandomSource, exploring: bool) -> _Entry | None:
        styles = self._styles
        if styles is None or styles.full_size:
            if self._offers.spec and self._leaders and rng.percent(15 if exploring else 75):
                return self._measured(self._changed_leader(rng))
            if styles and not (self._offers.recipes and rng.percent(10)):
                return self._trial(styles, rng)
            return self._measured(self._generated(rng))
        # Trials are many times quicker than inputs of full size, so the two share by time.
        started = time.monotonic()
        if trying := self._trial_lead_s < 0 or (styles.opening and exploring):
            entry = self._trial(styles, rng)
        elif style := styles.promoted():
            entry = self._measured(self._offers.largest(style, rng))
        else:
            offer = self._generated(rng) if rng.percent(40) else None
            entry = self._measured(offer or self._changed_leader(rng))
        self._trial_lead_s += (time.monotonic() - started) * (1 if trying else -1)
        return entry

    def _trial(self, styles: StyleTrials, rng: RandomSource) -> _Entry | None:
        style, at_trial_size = styles.next(rng)
        entry = self._measured(self._offers.styled(at_trial_size, rng))
        if entry:
            styles.note(style, entry.cost)
        return entry

    def _generated(self, rng: RandomSource) -> Offer | None:
        recipes = self._offers.recipes  # those of the largest inputs, at the end, most often
        if not recipes:
            return None
        return self._offers.generated(recipes[~rng.scaled(len(recipes) - 1)], rng)

    def _changed_leader(self, rng: RandomSource) -> Offer | None:
        leaders = self._leaders
        if not leaders:
            return None
        parent = leaders[rng.scaled(len(leaders) - 1)]
        parent.record = parent.record or self._offers.parsed(parent.offer.data)
        if parent.record is None:
            return None
        return self._offers.changed(parent.offer, parent.record, rng, _RESIZE_PERCENT)

    def _measured(self, offer: Offer | None) -> _Entry | None:
        if offer is None:
            return None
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
        return _Entry(math.inf if past else cost, offer, outcome)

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
