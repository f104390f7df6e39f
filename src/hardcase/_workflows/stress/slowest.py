"""Searching for the valid input that costs a program most.

Fresh inputs of every style at the largest sizes find the kind of input that hurts; changing the
slowest ones so far then climbs from there.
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
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._workflows.stress.candidates import CandidateInput, CandidateSource, fingerprint
from hardcase._workflows.stress.deadline import until
from hardcase._workflows.stress.finding import describe_finding
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.results import Measure, OnInput, SearchResult
from hardcase._workflows.stress.style_trials import StyleTrials

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

_LEADERS = 6
_FINALISTS = 3
_RESIZE_PERCENT = 8
# At first most inputs are fresh ones: for this share of the budget, or this many inputs.
_EXPLORING_SHARE, _EXPLORING_INPUTS = 0.4, 200
_MOST_FRUITLESS_INPUTS = 2000


class _Measured(Struct):
    cost: float
    candidate: CandidateInput
    attempt: Attempt
    record: Record | None = None  # read when it is first changed


class SlowestSearch:
    def __init__(
        self,
        engine: Engine,
        candidates: CandidateSource,
        oracle: StressOracle,
        judge: CaseJudge,
        measure: Measure,
    ) -> None:
        self._engine, self._candidates, self._oracle, self._judge = (
            engine,
            candidates,
            oracle,
            judge,
        )
        self._measure = measure
        self._past_the_limit = Verdict.TLE if measure == "cpu" else Verdict.MLE
        self._leaders: list[_Measured] = []
        self._seen: set[bytes] = set()
        self._styles = (
            StyleTrials(candidates.spec) if candidates.spec and candidates.drawing else None
        )
        self._trial_lead_s = 0.0

    def run(self, budget_s: float, on_input: OnInput) -> SearchResult:
        """Stops early once the program is past the limit, since nothing can be measured there."""
        candidates, started = self._candidates, time.monotonic()

        def measured(number: int) -> _Measured | None:
            early = time.monotonic() < started + budget_s * _EXPLORING_SHARE
            exploring = early and number < len(candidates.tests) + _EXPLORING_INPUTS
            if number < len(candidates.tests):
                return self._measured(candidates.test(len(candidates.tests) - 1 - number))
            return self._new_entry(candidates.rng(number), exploring)

        numbers = itertools.count() if candidates.endless else range(len(candidates.tests))
        wanted = until(
            numbers, lambda: bool(self._leaders) and time.monotonic() > started + budget_s
        )
        tried = idle = 0
        with closing(self._engine.in_order(measured, wanted)) as entries:
            for entry in entries:
                idle = 0 if entry else idle + 1
                if entry:
                    tried += 1
                    ranked = sorted([*self._leaders, entry], key=lambda each: -each.cost)
                    self._leaders = ranked[:_LEADERS]
                    on_input(f"worst so far: {self._shown(ranked[0].attempt)}")
                if idle == _MOST_FRUITLESS_INPUTS or (entry and entry.cost == math.inf):
                    break
        if not self._leaders:
            raise ProblemError("found no valid input to measure")
        search_s = time.monotonic() - started
        winner = max(map(self._measured_again, self._finalists()), key=lambda entry: entry.cost)
        attempt, answered = self._judged(winner)
        finding = describe_finding(
            self._judge.program,
            candidates,
            self._oracle,
            winner.candidate,
            attempt,
            answered=answered,
        )
        exhausted = idle == _MOST_FRUITLESS_INPUTS or (
            not candidates.endless and tried == len(candidates.tests)
        )
        return SearchResult(
            tried=tried,
            finding=finding,
            search_s=search_s,
            exhausted=exhausted,
            inferred_from=candidates.inferred_from,
        )

    def _new_entry(self, rng: RandomSource, exploring: bool) -> _Measured | None:
        styles = self._styles
        if styles is None or styles.full_size:
            if self._candidates.spec and self._leaders and rng.percent(15 if exploring else 75):
                return self._measured(self._changed_leader(rng))
            if styles and not (self._candidates.recipes and rng.percent(10)):
                return self._trial(styles, rng)
            return self._measured(self._generated(rng))
        # Trials are many times quicker than inputs of full size, so the two share by time.
        started = time.monotonic()
        if trying := self._trial_lead_s < 0 or (styles.opening and exploring):
            entry = self._trial(styles, rng)
        elif style := styles.promoted():
            entry = self._measured(self._candidates.largest(style, rng))
        else:
            candidate = self._generated(rng) if rng.percent(40) else None
            entry = self._measured(candidate or self._changed_leader(rng))
        self._trial_lead_s += (time.monotonic() - started) * (1 if trying else -1)
        return entry

    def _trial(self, styles: StyleTrials, rng: RandomSource) -> _Measured | None:
        style, at_trial_size = styles.next(rng)
        entry = self._measured(self._candidates.styled(at_trial_size, rng))
        if entry:
            styles.note(style, entry.cost)
        return entry

    def _generated(self, rng: RandomSource) -> CandidateInput | None:
        recipes = self._candidates.recipes  # those of the largest inputs, at the end, most often
        if not recipes:
            return None
        return self._candidates.generated(recipes[~rng.scaled(len(recipes) - 1)], rng)

    def _changed_leader(self, rng: RandomSource) -> CandidateInput | None:
        leaders = self._leaders
        if not leaders:
            return None
        parent = leaders[rng.scaled(len(leaders) - 1)]
        parent.record = parent.record or self._candidates.parsed(parent.candidate.data)
        if parent.record is None:
            return None
        return self._candidates.changed(parent.candidate, parent.record, rng, _RESIZE_PERCENT)

    def _measured(self, candidate: CandidateInput | None) -> _Measured | None:
        if candidate is None:
            return None
        key = fingerprint(candidate.data)
        if key in self._seen:
            return None
        self._seen.add(key)
        try:
            case = self._oracle.case(candidate, answered=not self._oracle.checks_afterwards)
        except TrustedFailedError as error:
            if not self._oracle.vouches_for(candidate):
                return None
            raise JudgeError(f"{error}{candidate.whereabouts()}") from error
        attempt = self._judge.attempt(case, check=False) if case else None
        if attempt is None or (
            attempt.verdict is Verdict.JE and not self._oracle.vouches_for(candidate)
        ):
            return None
        return self._entry(candidate, attempt)

    def _entry(self, candidate: CandidateInput, attempt: Attempt) -> _Measured:
        if attempt.verdict is Verdict.JE:
            raise JudgeError(attempt.result.message + candidate.whereabouts())
        cost = attempt.result.cpu_s if self._measure == "cpu" else attempt.result.memory_kib
        past = attempt.verdict is self._past_the_limit
        return _Measured(math.inf if past else cost, candidate, attempt)

    def _finalists(self) -> list[_Measured]:
        past = self._leaders[0].attempt.verdict is self._past_the_limit
        return self._leaders[: 1 if past else _FINALISTS]

    def _measured_again(self, entry: _Measured) -> _Measured:
        """The slowest of many runs owes something to noise, so take the lesser of two."""
        again = self._entry(entry.candidate, self._judge.attempt(entry.attempt.case, check=False))
        return min(entry, again, key=lambda each: each.cost)

    def _judged(self, entry: _Measured) -> tuple[Attempt, bool]:
        """The winner's outcome with its output checked, and whether there was an answer."""
        answerable = self._oracle.can_answer or entry.candidate.pinned
        if not (self._oracle.checks_afterwards and answerable):
            return entry.attempt, False
        try:
            case = self._oracle.case(entry.candidate)
        except TrustedFailedError as error:
            if self._oracle.may_be_brute_force or not self._oracle.vouches_for(entry.candidate):
                return entry.attempt, False
            raise JudgeError(f"{error}{entry.candidate.whereabouts()}") from error
        assert case
        return self._judge.checked(replace(entry.attempt.execution, case=case)), True

    def _shown(self, attempt: Attempt) -> str:
        if self._measure == "cpu":
            return f"{attempt.result.cpu_s:.3f} s"
        return f"{attempt.result.memory_kib / 1024:.1f} MiB"
