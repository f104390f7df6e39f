"""Deciding when to run a slow validator only on the inputs that a program fails.

A validator in Python can take ten times as long as two compiled solutions together. The same
failure is found either way, since no input is reported before the validator has accepted it.
"""

from __future__ import annotations

import threading

_FIRST_VALIDATIONS = 8
_WORTHWHILE = 2.5  # times the cost of a solution's run


class DeferredValidation:
    """Keeps the times of validators and of the trusted solution. Threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._validations = self._valid = 0
        self._validator_s = self._solution_s = float("inf")  # the least that each has taken
        self._stopped = False

    @property
    def is_worthwhile(self) -> bool:
        if self._stopped or self._validations < _FIRST_VALIDATIONS or not self._valid:
            return False
        return self._validator_s > _WORTHWHILE * self._solution_s

    def note_validation(self, seconds: float, *, valid: bool) -> None:
        with self._lock:
            self._validations, self._valid = self._validations + 1, self._valid + valid
            self._validator_s = min(self._validator_s, seconds)

    def note_answer(self, seconds: float) -> None:
        self._solution_s = min(self._solution_s, seconds)

    def stop(self) -> None:
        """A program has hung on an invalid input, which costs more than deferring saves."""
        self._stopped = True
