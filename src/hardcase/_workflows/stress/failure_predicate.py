"""What a shrinker asks of a smaller input: does the program still fail on it in the same way?"""

from __future__ import annotations

import time
from collections.abc import Iterable
from itertools import takewhile

from hardcase._inputs.shrink import OutOfTimeError
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._workflows.stress.candidate import CandidateInput, fingerprint
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.results import OnInput

Failure = tuple[CandidateInput, Attempt]


class FailurePredicate:
    """Tries inputs for one failure, each once and within one budget of time."""

    def __init__(
        self,
        engine: Engine,
        oracle: StressOracle,
        judge: CaseJudge,
        failure: Failure,
        budget_s: float,
        on_input: OnInput,
        *,
        is_guess: bool = False,
    ) -> None:
        """`is_guess` says that the inputs will be made with no declared format to go by."""
        self._engine, self._oracle, self._judge = engine, oracle, judge
        self._is_guess = is_guess
        self._test, self._verdict = failure[0].test, failure[1].verdict
        self._budget_s, self._deadline = budget_s, time.monotonic() + budget_s
        self._on_input = on_input
        self._smallest_bytes = len(failure[0].data)
        self._known: dict[bytes, Attempt | None] = {fingerprint(failure[0].data): failure[1]}
        self.notes: list[str] = []
        self.runs = 0
        self.is_out_of_time = False

    def deadline(self, share: float = 1.0) -> float:
        """When a step that starts now, and may use this share of the budget, has to end."""
        return min(self._deadline, time.monotonic() + self._budget_s * share)

    def failure_on(self, data: bytes, origin: str = "made while shrinking") -> Attempt | None:
        """The program's attempt, if the input is valid and it fails on that in the same way."""
        key = fingerprint(data)
        if key not in self._known:
            self._known[key] = self._try(
                CandidateInput(data, origin, self._test, is_guess=self._is_guess)
            )
            self.runs += 1
        return self._known[key]

    def first_failing(
        self, inputs: Iterable[bytes], *, share: float = 1.0
    ) -> tuple[int, bytes] | None:
        deadline = self.deadline(share)
        failing: list[int] = []

        def fails(numbered: tuple[int, bytes]) -> tuple[bytes, bool]:
            number, data = numbered
            if failing and failing[0] < number:  # it was queued ahead, and no longer matters
                return data, False
            if failed := self.failure_on(data) is not None:
                failing.append(number)
            return data, failed

        first = None
        # Runs that have started are left to end, since stopping one costs more than it would.
        wanted = takewhile(
            lambda _: not failing and time.monotonic() <= deadline, enumerate(inputs)
        )
        for number, (data, failed) in enumerate(self._engine.in_order(fails, wanted)):
            if failed and first is None:
                first = number, data
                self._smallest_bytes = min(self._smallest_bytes, len(data))
            self._on_input(f"shrinking: {self._smallest_bytes:,} bytes")
        if first is None and time.monotonic() > self._deadline:
            if not self.is_out_of_time:
                self.notes.append("time ran out while shrinking, so a smaller input may fail too")
            self.is_out_of_time = True
            raise OutOfTimeError
        return first

    def _try(self, candidate: CandidateInput) -> Attempt | None:
        try:
            case = self._oracle.case(candidate, may_defer=True)
            if case is None:
                return None
            attempt = self._judge.attempt(case)
            if attempt.loses_points and not self._oracle.is_valid_after_all(candidate, attempt):
                return None
            is_same_failure = attempt.verdict is self._verdict
            return attempt if is_same_failure and self._oracle.confirms_failure(attempt) else None
        except TrustedFailedError as error:
            is_odd = self._oracle.vouches_for(candidate) and not self._oracle.may_be_brute_force
            if is_odd and not self.notes:
                self.notes.append(f"on another valid input, {error}{candidate.whereabouts()}")
            return None
