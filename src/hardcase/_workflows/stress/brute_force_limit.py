"""Learning which inputs are too large for a trusted solution that is only a brute force."""

from __future__ import annotations

import threading

from hardcase._inputs.records import cells_of
from hardcase._text import counted
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.sources import InputSources

_Size = tuple[int, int]  # values, then bytes

_LEAST_ANSWERS = 3  # a solution that fails before giving this many is simply broken
_MOST_FAILURES = 100  # the same, for guessed inputs


class BruteForceLimit:
    """The size from which the trusted solution has failed to answer. Threads may share it."""

    def __init__(self, sources: InputSources) -> None:
        self._sources = sources
        self._lock = threading.Lock()
        self._answers = self._failures = 0
        self._largest_answered: _Size = (0, 0)
        self._too_large: _Size | None = None
        self._first_reason = ""

    @property
    def warnings(self) -> tuple[str, ...]:
        if not self._failures:
            return ()
        larger = ", and larger ones were left out" if self._too_large else ""
        return (f"{counted(self._failures, 'input')} got no answer{larger}: {self._first_reason}",)

    def is_too_large(self, candidate: CandidateInput) -> bool:
        return self._too_large is not None and self._size(candidate) >= self._too_large

    def note_answer(self, candidate: CandidateInput) -> None:
        size = self._size(candidate)
        with self._lock:
            self._answers += 1
            self._largest_answered = max(self._largest_answered, size)

    def note_failure(self, candidate: CandidateInput, reason: str, *, was_slow: bool) -> bool:
        """Note a failure, and return whether the search may go on."""
        size = self._size(candidate)
        with self._lock:
            self._failures += 1
            self._first_reason = self._first_reason or reason.partition("\n")[0]
            # A quick crash on a guessed input more likely means that the input is invalid.
            if size > self._largest_answered and (was_slow or not candidate.is_guess):
                self._too_large = min(self._too_large or size, size)
            return self._answers >= _LEAST_ANSWERS or (
                candidate.is_guess and (self._answers > 0 or self._failures < _MOST_FAILURES)
            )

    def _size(self, candidate: CandidateInput) -> _Size:
        spec = self._sources.format.spec if self._sources.format.is_declared else None
        record = spec and self._sources.format.read(candidate.data)
        values = (
            len(cells_of(spec, record).codes) if spec and record else len(candidate.data.split())
        )
        return values, len(candidate.data)
