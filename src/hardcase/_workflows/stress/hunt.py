"""Searching for an input on which a program fails."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Collection
from contextlib import closing

from hardcase._blob import SpooledBlob
from hardcase._errors import JudgeError, UsageError
from hardcase._judging.case import applied_limits
from hardcase._judging.engine import Engine
from hardcase._judging.results import AppliedLimits, Verdict
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._workflows.stress.offers import Offer, Offers
from hardcase._workflows.stress.reduce import Reduction, fingerprint, until
from hardcase._workflows.stress.referee import Referee, TrustedFailedError, about
from hardcase._workflows.stress.results import ORIGINS, Finding, Hunt, OnInput, Origin
from hardcase._workflows.stress.stand_in import StandIn
from hardcase._workflows.stress.suspect import Outcome, Suspect

__all__ = ["Finding", "Hunt", "Hunter"]

_REMEMBERED_BYTES = 64 << 20
_NOTHING_NEW = 5000  # after so many repeats and refusals in a row, the inputs have run out


def _ignore(_: str) -> None:
    pass


class Hunter:
    """One stream of inputs, for any number of programs. Safe to share between threads.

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
        remember: bool = True,
    ) -> None:
        self._engine, self._problem, self._seed = engine, problem, seed
        self.referee = Referee(engine, problem, trusted)
        self.offers = Offers(engine, problem, seed, origins)
        self._lock = threading.Lock()
        self._tests: dict[int, tuple[Offer, Case] | None] = {}
        self._room_bytes = _REMEMBERED_BYTES if remember else 0
        self._first_numbers: dict[bytes, int] = {}
        self._stand_in = StandIn(self.offers) if trusted else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.referee.warnings + (self._stand_in.warnings if self._stand_in else ())

    def hunt(
        self,
        program: Program,
        *,
        budget_s: float,
        shrink_s: float,
        max_inputs: int | None = None,
        pinned: bool = True,
        limits: AppliedLimits | None = None,
        on_input: OnInput = _ignore,
    ) -> Hunt:
        """Without `pinned`, the problem's tests are tried only in changed forms."""
        if self.offers.endless and not self.referee.can_answer:
            raise UsageError(
                f"{self._problem.id} has no reference solution to answer new inputs;"
                " name a trusted one with --against FILE"
            )
        limits = limits or applied_limits(self._problem, program.language)
        suspect = Suspect(self._engine, self._problem, program, limits)

        def attempt(number: int) -> tuple[Offer, Outcome] | None:
            test = self._test(number)
            if test is None or (test[0].pinned and not pinned):
                return None
            return test[0], suspect.outcome(test[1])

        started = time.monotonic()
        numbers = itertools.count() if self.offers.endless else range(len(self.offers.tests))
        wanted = until(numbers, lambda: time.monotonic() > started + budget_s)
        tried = idle = taken = 0
        found = None
        with closing(self._engine.in_order(attempt, wanted)) as attempts:
            for attempted in attempts:
                taken += 1
                idle = 0 if attempted else idle + 1
                if attempted:
                    tried += 1
                    on_input("searching")
                    found = attempted if self._is_failure(*attempted) else None
                if found or tried == max_inputs or idle == _NOTHING_NEW:
                    break
        search_s = time.monotonic() - started
        if found is None:
            ran_out = not self.offers.endless and taken == len(self.offers.tests)
            exhausted = ran_out or idle == _NOTHING_NEW
            return Hunt(tried=tried, finding=None, search_s=search_s, exhausted=exhausted)
        finding, runs = self.reduced(suspect, found, shrink_s, on_input)
        return Hunt(tried=tried, finding=finding, search_s=search_s, shrink_runs=runs)

    def case(self, data: bytes) -> Case:
        """An input that a hunt found, as a test with its answer."""
        case = self.referee.case(Offer(data, "found by a search"))
        if case is None:
            raise JudgeError("the input validators refuse an input that they accepted before")
        return case

    def reduced(
        self,
        suspect: Suspect,
        found: tuple[Offer, Outcome],
        budget_s: float,
        on_input: OnInput = _ignore,
    ) -> tuple[Finding, int]:
        """Shrink a failure. Also return how many inputs that took."""
        reduction = Reduction(
            self._engine, self.offers, self.referee, suspect, found, budget_s, on_input
        )
        return reduction.finding(self._seed), reduction.runs

    def _is_failure(self, offer: Offer, outcome: Outcome) -> bool:
        if outcome.verdict is Verdict.JE:
            raise JudgeError(outcome.message + about(offer))
        try:
            return self.referee.blames(outcome)
        except TrustedFailedError as error:
            self._blame_trusted(offer, error)
            return False

    def _test(self, number: int) -> tuple[Offer, Case] | None:
        if number in self._tests:
            return self._tests[number]
        offer = self.offers.numbered(number)
        case = self._case(offer, number) if offer else None
        test = (offer, case) if offer and case else None
        with self._lock:
            size = 200 + (2 * len(offer.data) if offer and case else 0)
            # Long answers are open files, and there may be only so many of those.
            if size <= self._room_bytes and (case is None or _is_cheap_to_keep(case)):
                self._room_bytes -= size
                self._tests[number] = test
        return test

    def _case(self, offer: Offer, number: int) -> Case | None:
        key = fingerprint(offer.data)
        with self._lock:
            first = self._first_numbers[key] = min(self._first_numbers.get(key, number), number)
        if first != number or (self._stand_in and self._stand_in.is_too_large(offer)):
            return None
        try:
            case = self.referee.case(offer)
        except TrustedFailedError as error:
            self._blame_trusted(offer, error)
            return None
        if case and self._stand_in:
            self._stand_in.answered(offer)
        return case

    def _blame_trusted(self, offer: Offer, error: TrustedFailedError) -> None:
        if not (self._stand_in and self._stand_in.excuse(offer, str(error))):
            raise JudgeError(f"{error}{about(offer)}") from error


def _is_cheap_to_keep(case: Case) -> bool:
    return not isinstance(case.answer, SpooledBlob)
