"""Searching for an input on which a program fails."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Collection
from contextlib import closing

from hardcase._blob import SpooledBlob
from hardcase._errors import JudgeError, UsageError
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import AppliedLimits, Verdict
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._workflows.stress.brute_force_limit import BruteForceLimit
from hardcase._workflows.stress.candidates import CandidateInput, CandidateSource, fingerprint
from hardcase._workflows.stress.deadline import until
from hardcase._workflows.stress.failure_predicate import Failure
from hardcase._workflows.stress.finding import judge_under_test
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.reduction import reduce_failure
from hardcase._workflows.stress.results import ORIGINS, Finding, OnInput, Origin, SearchResult

_REMEMBERED_BYTES = 64 << 20
_MOST_FRUITLESS_INPUTS = (
    5000  # after so many repeats and refusals in a row, the inputs have run out
)


def _ignore(_: str) -> None:
    pass


class FailureSearch:
    """One stream of inputs, on which any number of programs can be tried, from any thread.

    With `remember`, inputs and their answers are kept, so that each further program costs only its
    own runs.
    """

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        *,
        seed: int = 0,
        trusted: Program | None = None,
        origins: Collection[Origin] = ORIGINS,
        generator: GeneratorCommand | None = None,
        remember: bool = True,
    ) -> None:
        self._engine, self._problem = engine, problem
        self.oracle = StressOracle(engine, problem, trusted)
        self.candidates = CandidateSource(engine, problem, seed, origins, generator)
        self._lock = threading.Lock()
        self._tests: dict[int, tuple[CandidateInput, Case] | None] = {}
        self._room_bytes = _REMEMBERED_BYTES if remember else 0
        self._first_numbers: dict[bytes, int] = {}
        self._size_limit = BruteForceLimit(self.candidates) if trusted else None

    @property
    def warnings(self) -> tuple[str, ...]:
        unanswered = self._size_limit.warnings if self._size_limit else ()
        return self.candidates.warnings + self.oracle.warnings + unanswered

    def search(
        self,
        program: Program,
        *,
        budget_s: float,
        shrink_s: float,
        max_inputs: int | None = None,
        pinned: bool = True,
        limits: AppliedLimits | None = None,
        on_input: OnInput = _ignore,
    ) -> SearchResult:
        """Without `pinned`, the problem's tests are tried only in changed forms."""
        if self.candidates.endless and not self.oracle.can_answer:
            raise UsageError(
                f"{self._problem.id} has no reference solution to answer new inputs;"
                " name a trusted one with --against FILE"
            )
        limits = limits or applied_limits(self._problem, program.language)
        judge = judge_under_test(self._engine, self._problem, program, limits)

        def tried_on(number: int) -> Failure | None:
            test = self._test(number)
            if test is None or (test[0].pinned and not pinned):
                return None
            return test[0], judge.attempt(test[1])

        started = time.monotonic()
        numbers = (
            itertools.count() if self.candidates.endless else range(len(self.candidates.tests))
        )
        wanted = until(numbers, lambda: time.monotonic() > started + budget_s)
        tried = idle = taken = 0
        found = None
        with closing(self._engine.in_order(tried_on, wanted)) as attempts:
            for attempted in attempts:
                taken += 1
                idle = 0 if attempted else idle + 1
                if attempted:
                    tried += 1
                    on_input("searching")
                    found = attempted if self._is_failure(*attempted) else None
                if found or tried == max_inputs or idle == _MOST_FRUITLESS_INPUTS:
                    break
        search_s = time.monotonic() - started
        if found is None:
            ran_out = not self.candidates.endless and taken == len(self.candidates.tests)
            exhausted = ran_out or idle == _MOST_FRUITLESS_INPUTS
            return SearchResult(tried=tried, finding=None, search_s=search_s, exhausted=exhausted)
        finding, runs = self.reduced(judge, found, shrink_s, on_input)
        return SearchResult(tried=tried, finding=finding, search_s=search_s, shrink_runs=runs)

    def case(self, data: bytes) -> Case:
        """An input that a search found, as a test with its answer."""
        case = self.oracle.case(CandidateInput(data, "found by a search"))
        if case is None:
            raise JudgeError("the input validators refuse an input that they accepted before")
        return case

    def reduced(
        self,
        judge: CaseJudge,
        found: Failure,
        budget_s: float,
        on_input: OnInput = _ignore,
    ) -> tuple[Finding, int]:
        """Shrink a failure. Also return how many inputs that took."""
        return reduce_failure(
            self._engine, self.candidates, self.oracle, judge, found, budget_s, on_input
        )

    def _is_failure(self, candidate: CandidateInput, attempt: Attempt) -> bool:
        if attempt.verdict is Verdict.JE:
            raise JudgeError(attempt.result.message + candidate.whereabouts())
        try:
            return self.oracle.confirms_failure(attempt)
        except TrustedFailedError as error:
            self._note_trusted_failure(candidate, error)
            return False

    def _test(self, number: int) -> tuple[CandidateInput, Case] | None:
        if number in self._tests:
            return self._tests[number]
        candidate = self.candidates.numbered(number)
        case = self._case(candidate, number) if candidate else None
        test = (candidate, case) if candidate and case else None
        with self._lock:
            size = 200 + (2 * len(candidate.data) if candidate and case else 0)
            # Long answers are open files, and there may be only so many of those.
            if size <= self._room_bytes and (case is None or _is_cheap_to_keep(case)):
                self._room_bytes -= size
                self._tests[number] = test
        return test

    def _case(self, candidate: CandidateInput, number: int) -> Case | None:
        key = fingerprint(candidate.data)
        with self._lock:
            first = self._first_numbers[key] = min(self._first_numbers.get(key, number), number)
        if first != number or (self._size_limit and self._size_limit.is_too_large(candidate)):
            return None
        try:
            case = self.oracle.case(candidate)
        except TrustedFailedError as error:
            self._note_trusted_failure(candidate, error)
            return None
        if case and self._size_limit:
            self._size_limit.answered(candidate)
        return case

    def _note_trusted_failure(self, candidate: CandidateInput, error: TrustedFailedError) -> None:
        if not (self._size_limit and self._size_limit.note_failure(candidate, str(error))):
            raise JudgeError(f"{error}{candidate.whereabouts()}") from error


def _is_cheap_to_keep(case: Case) -> bool:
    return not isinstance(case.answer, SpooledBlob)
