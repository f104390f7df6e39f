"""Searching for the valid input that costs a program most.

Fresh inputs of every style at the largest sizes find the kind of input that hurts; changing the
slowest ones so far then climbs from there.
"""

from __future__ import annotations

import math
import time
from contextlib import closing
from itertools import count, takewhile

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Record
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._workflows.stress.candidate import CandidateInput, fingerprint
from hardcase._workflows.stress.finding import describe_finding
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.results import Measure, OnInput, SearchResult
from hardcase._workflows.stress.sources import InputSources
from hardcase._workflows.stress.style_trials import StyleTrials

_LEADERS = 6
_FINALISTS = 3
_RESIZE_PERCENT = 8
# At first most inputs are fresh ones: for this share of the budget, or this many inputs.
_EXPLORING_SHARE, _EXPLORING_INPUTS = 0.4, 200
_MOST_FRUITLESS_INPUTS = 2000


class _Measurement(Struct):
    cost: float
    candidate: CandidateInput
    attempt: Attempt
    record: Record | None = None  # read when it is first changed


class SlowestSearch:
    def __init__(
        self,
        engine: Engine,
        sources: InputSources,
        oracle: StressOracle,
        judge: CaseJudge,
        measure: Measure,
    ) -> None:
        self._engine, self._sources, self._oracle = engine, sources, oracle
        self._judge, self._measure = judge, measure
        self._past_the_limit = Verdict.TLE if measure == "cpu" else Verdict.MLE
        self._leaders: list[_Measurement] = []
        self._seen: set[bytes] = set()
        self._styles = (
            StyleTrials(sources.format.spec) if sources.format.spec and sources.can_draw else None
        )
        self._trial_lead_s = 0.0

    def run(self, budget_s: float, on_input: OnInput) -> SearchResult:
        """Search until the budget is spent, or the program is past the limit."""
        sources, started = self._sources, time.monotonic()
        deadline = started + budget_s

        def measure(number: int) -> _Measurement | None:
            early = time.monotonic() < started + budget_s * _EXPLORING_SHARE
            exploring = early and number < len(sources.tests.cases) + _EXPLORING_INPUTS
            if number < len(sources.tests.cases):
                return self._measure_input(sources.tests.at(len(sources.tests.cases) - 1 - number))
            return self._new_entry(sources.rng(number), exploring)

        numbers = count() if sources.is_endless else range(len(sources.tests.cases))
        wanted = takewhile(lambda _: not self._leaders or time.monotonic() <= deadline, numbers)
        tried = idle = 0
        with closing(self._engine.in_order(measure, wanted)) as entries:
            for entry in entries:
                idle = 0 if entry else idle + 1
                if entry:
                    tried += 1
                    ranked = sorted([*self._leaders, entry], key=lambda each: -each.cost)
                    self._leaders = ranked[:_LEADERS]
                    on_input(f"worst so far: {self._cost_text(ranked[0].attempt)}")
                if idle == _MOST_FRUITLESS_INPUTS or (entry and entry.cost == math.inf):
                    break
        if not self._leaders:
            raise ProblemError("found no valid input to measure")
        search_s = time.monotonic() - started
        winner = max(map(self._measure_again, self._finalists()), key=lambda entry: entry.cost)
        attempt, answered = self._check_output(winner)
        finding = describe_finding(
            self._judge.program, sources, self._oracle, winner.candidate, attempt, answered=answered
        )
        exhausted = idle == _MOST_FRUITLESS_INPUTS or (
            not sources.is_endless and tried == len(sources.tests.cases)
        )
        return SearchResult(
            tried=tried,
            finding=finding,
            search_s=search_s,
            exhausted=exhausted,
            inferred_from=sources.format.inferred_from,
        )

    def _new_entry(self, rng: RandomSource, exploring: bool) -> _Measurement | None:
        styles = self._styles
        if styles is None or styles.is_at_full_size:
            if self._sources.format.spec and self._leaders and rng.percent(15 if exploring else 75):
                return self._measure_input(self._changed_leader(rng))
            if styles and not (self._sources.generators.recipes and rng.percent(10)):
                return self._trial(styles, rng)
            return self._measure_input(self._generate(rng))
        # Trials are many times quicker than inputs of full size, so the two share by time.
        started = time.monotonic()
        if trying := self._trial_lead_s < 0 or (styles.is_opening and exploring):
            entry = self._trial(styles, rng)
        elif style := styles.promote():
            entry = self._measure_input(self._sources.format.draw_largest(style, rng))
        else:
            candidate = self._generate(rng) if rng.percent(40) else None
            entry = self._measure_input(candidate or self._changed_leader(rng))
        self._trial_lead_s += (time.monotonic() - started) * (1 if trying else -1)
        return entry

    def _trial(self, styles: StyleTrials, rng: RandomSource) -> _Measurement | None:
        style, at_trial_size = styles.next(rng)
        entry = self._measure_input(self._sources.format.draw(at_trial_size, rng))
        if entry:
            styles.note(style, entry.cost)
        return entry

    def _generate(self, rng: RandomSource) -> CandidateInput | None:
        recipes = (
            self._sources.generators.recipes
        )  # those of the largest inputs, at the end, most often
        if not recipes:
            return None
        return self._sources.generators.generate(recipes[~rng.scaled(len(recipes) - 1)], rng)

    def _changed_leader(self, rng: RandomSource) -> CandidateInput | None:
        leaders = self._leaders
        if not leaders:
            return None
        parent = leaders[rng.scaled(len(leaders) - 1)]
        parent.record = parent.record or self._sources.format.read(parent.candidate.data)
        if parent.record is None:
            return None
        return self._sources.format.mutate(parent.candidate, parent.record, rng, _RESIZE_PERCENT)

    def _measure_input(self, candidate: CandidateInput | None) -> _Measurement | None:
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

    def _entry(self, candidate: CandidateInput, attempt: Attempt) -> _Measurement:
        if attempt.verdict is Verdict.JE:
            raise JudgeError(attempt.result.message + candidate.whereabouts())
        cost = attempt.result.cpu_s if self._measure == "cpu" else attempt.result.memory_kib
        past = attempt.verdict is self._past_the_limit
        return _Measurement(math.inf if past else cost, candidate, attempt)

    def _finalists(self) -> list[_Measurement]:
        past = self._leaders[0].attempt.verdict is self._past_the_limit
        return self._leaders[: 1 if past else _FINALISTS]

    def _measure_again(self, entry: _Measurement) -> _Measurement:
        """The lesser of two measurements, as the slowest of many runs owes something to noise."""
        again = self._entry(entry.candidate, self._judge.attempt(entry.attempt.case, check=False))
        return min(entry, again, key=lambda each: each.cost)

    def _check_output(self, entry: _Measurement) -> tuple[Attempt, bool]:
        """The winner's outcome with its output checked, and whether there was an answer."""
        answerable = self._oracle.can_answer or entry.candidate.is_pinned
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

    def _cost_text(self, attempt: Attempt) -> str:
        if self._measure == "cpu":
            return f"{attempt.result.cpu_s:.3f} s"
        return f"{attempt.result.memory_kib / 1024:.1f} MiB"
