"""When it is worth starting a warm process, which costs about as much as ten cold starts."""

from __future__ import annotations

import os
import threading

from hardcase._errors import UsageError
from hardcase._sandbox.facts import Command
from hardcase._sandbox.worker import Worker

_MODES = ("auto", "always", "never")
# Any of these shows that there is enough to come. The runs are for each job.
_MANY_PROGRAMS = 8
_MANY_RUNS_DONE = 48
_MANY_RUNS_AHEAD = 16
# A worker whose run is cancelled is replaced, so a new one first shows that it lasts.
_FIRST_COLD_RUNS = 2


class Warming:
    """Counts the runs that could be warm. HARDCASE_WARM overrides what the counts say."""

    def __init__(self, jobs: int, isolation: str) -> None:
        mode = os.environ.get("HARDCASE_WARM") or "auto"
        if mode not in _MODES:
            raise UsageError(f"HARDCASE_WARM must be one of {', '.join(_MODES)}, not {mode!r}")
        self._mode = "never" if isolation == "none" else mode
        self._jobs = jobs
        self._runs = 0
        self._programs: set[str] = set()
        self._worthwhile = mode == "always"
        self.in_thread = threading.local()  # `cold` is set while a thread's runs must not be warm

    def applies_to(self, command: Command) -> bool:
        if not command.warm or getattr(self.in_thread, "cold", False):
            return False
        return self._mode != "never" and command.view.role == "run"

    def expect(self, runs: int) -> None:
        """Say that about so many runs are to come."""
        self._worthwhile |= runs >= _MANY_RUNS_AHEAD * self._jobs

    def note_run(self, command: Command) -> bool:
        """Return whether warming is now worthwhile."""
        if not self._worthwhile:
            self._runs += 1
            self._programs.add(command.bundle.key)
            if len(self._programs) >= _MANY_PROGRAMS or self._runs >= _MANY_RUNS_DONE * self._jobs:
                self._worthwhile = True
        return self._worthwhile

    def is_due(self, worker: Worker) -> bool:
        has_lasted = self._mode == "always" or worker.uses >= _FIRST_COLD_RUNS
        return has_lasted and not worker.tried_warming
