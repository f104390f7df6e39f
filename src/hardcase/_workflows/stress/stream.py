"""The stream of tests that a search runs a program on: each input, validated and answered."""

from __future__ import annotations

import threading
import time

from msgspec.structs import replace

from hardcase._blob import SpooledBlob
from hardcase._errors import JudgeError
from hardcase._problem.model import Case
from hardcase._workflows.stress.brute_force_limit import BruteForceLimit
from hardcase._workflows.stress.candidate import CandidateInput, fingerprint
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.schedule import Schedule
from hardcase._workflows.stress.sources import InputSources
from hardcase._workflows.stress.time_share import TimeShare

AnsweredInput = tuple[CandidateInput, Case]

_REMEMBERED_BYTES = 64 << 20
_SLOW_S = 0.5


class CaseStream:
    """Gives None for an input that is invalid, a repeat or unanswered. Threads may share it."""

    def __init__(
        self, sources: InputSources, schedule: Schedule, oracle: StressOracle, *, remember: bool
    ) -> None:
        self._schedule, self._oracle = schedule, oracle
        self.time_share = TimeShare()
        self._lock = threading.Lock()
        self._remembered: dict[int, AnsweredInput | None] = {}
        self._room_bytes = _REMEMBERED_BYTES if remember else 0
        self._first_numbers: dict[bytes, int] = {}
        is_fallible = oracle.may_be_brute_force or not sources.format.is_declared
        self._size_limit = BruteForceLimit(sources) if is_fallible else None
        self._knows_validity = bool(sources.format.known and sources.format.known.is_complete)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._size_limit.warnings if self._size_limit else ()

    def at(self, number: int) -> AnsweredInput | None:
        if number in self._remembered:
            return self._remembered[number]
        candidate = self._schedule.input_at(number)
        test = self._answer(candidate, number) if candidate else None
        with self._lock:
            size = 200 + (2 * len(test[0].data) if test else 0)
            # Long answers are open files, and there may be only so many of those.
            if size <= self._room_bytes and not (test and isinstance(test[1].answer, SpooledBlob)):
                self._room_bytes -= size
                self._remembered[number] = test
        return test

    def strict_at(self, number: int) -> AnsweredInput | None:
        """Of a second series, in which each input keeps every property of the examples."""
        candidate = self._schedule.strict_input_at(number)
        return self._answer(candidate, ~number) if candidate else None

    def _answer(self, candidate: CandidateInput, number: int) -> AnsweredInput | None:
        key = fingerprint(candidate.data)
        with self._lock:
            # An input with a negative number is extra, and gives way to any that was seen.
            first = self._first_numbers.setdefault(key, number)
            if 0 <= number < first or first < 0 <= number:
                first = self._first_numbers[key] = number
        if first != number or not (
            candidate.is_largest or candidate.test or self.time_share.allows(candidate.data)
        ):
            return None
        if self._size_limit and self._size_limit.is_too_large(candidate):
            return self._without_answer(candidate)
        started = time.monotonic()
        try:
            case = self._oracle.case(candidate, may_defer=True)
        except TrustedFailedError as error:
            self.time_share.note(candidate.data, time.monotonic() - started)
            self.note_trusted_failure(
                candidate, error, was_slow=time.monotonic() - started > _SLOW_S
            )
            return self._without_answer(candidate)
        if case and self._size_limit:
            self._size_limit.note_answer(candidate)
        return (replace(candidate, answer_s=time.monotonic() - started), case) if case else None

    def _without_answer(self, candidate: CandidateInput) -> AnsweredInput | None:
        """A largest input is worth running though no brute force can answer it: it may crash."""
        if not (candidate.is_largest and self._knows_validity and self._oracle.checks_afterwards):
            return None
        case = self._oracle.case(candidate, answered=False)
        return (replace(candidate, has_answer=False), case) if case else None

    def note_trusted_failure(
        self, candidate: CandidateInput, error: TrustedFailedError, *, was_slow: bool
    ) -> None:
        """Raises JudgeError, unless the input may be invalid or too large for a brute force."""
        if was_slow:
            self._schedule.note_time_out(candidate)
        limit = self._size_limit if candidate.is_guess or self._oracle.may_be_brute_force else None
        if not (limit and limit.note_failure(candidate, str(error), was_slow=was_slow)):
            raise JudgeError(f"{error}{candidate.whereabouts()}") from error
