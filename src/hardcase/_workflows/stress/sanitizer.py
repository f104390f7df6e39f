"""A second build of the program, with sanitizers, which shows errors that the output hides."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from hardcase._errors import HardcaseError
from hardcase._judging.case import CaseJudge
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case
from hardcase._sandbox.cancel import Cancelled, Scope
from hardcase._workflows.stress.candidate import LARGE_BYTES, CandidateInput
from hardcase._workflows.stress.failure_predicate import Failure

_BUILD_FROM = 60  # most bugs show within so many inputs, and then nothing is built
_EVERY = 5


class SanitizerTrial:
    """Builds while the search goes on, and then runs some of its inputs. Threads may share it."""

    def __init__(self, build: Callable[[], CaseJudge]) -> None:
        self.judge: CaseJudge | None = None
        self.failure: Failure | None = None
        self.found_at = math.inf
        self._scope, self._lock = Scope(), threading.Lock()
        self._thread = threading.Thread(target=self._build, args=(build,), daemon=True)

    def _build(self, build: Callable[[], CaseJudge]) -> None:
        self._scope.adopt_thread()
        with suppress(HardcaseError, Cancelled):  # not every machine has the sanitizers
            self.judge = build()

    def offer(self, number: int, candidate: CandidateInput, case: Case) -> None:
        """Perhaps try an input that the ordinary build has passed."""
        with self._lock:
            if number >= _BUILD_FROM and self._thread.ident is None:
                self._thread.start()
        is_chosen = number % _EVERY == 0 or (
            candidate.is_largest and len(candidate.data) < 50 * LARGE_BYTES
        )
        if self.judge and not self.failure and is_chosen:
            attempt = self.judge.attempt(case, check=False)
            if attempt.verdict is Verdict.RTE:
                self.failure, self.found_at = (candidate, attempt), time.monotonic()

    def close(self) -> None:
        self._scope.cancel()
        if self._thread.ident is not None:
            self._thread.join()
