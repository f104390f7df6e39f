"""What the organiser decides: the times, the kind of scoreboard, and what learners may ask for."""

from __future__ import annotations

import time
from datetime import datetime
from typing import Literal

from msgspec import Struct

from hardcase._problem.contest import Contest


class ContestRules(Struct, frozen=True, kw_only=True):
    """Times are seconds since the epoch."""

    start: float | None = None
    end: float | None = None
    scoreboard: Literal["icpc", "points"] = "icpc"
    penalty_minutes: int = 20
    freeze_minutes: int = 0  # before the end; it lasts until the organiser sets this to 0
    counterexamples: bool = False

    @property
    def has_started(self) -> bool:
        return self.start is None or time.time() >= self.start

    @property
    def has_ended(self) -> bool:
        return self.end is not None and time.time() >= self.end

    @property
    def freeze(self) -> float | None:
        return self.end - 60 * self.freeze_minutes if self.end and self.freeze_minutes else None

    def counts(self, submitted: float) -> bool:
        return (self.start or submitted) <= submitted and (self.end is None or submitted < self.end)


def rules_of(contest: Contest, *, scored: bool) -> ContestRules:
    """Those that hold until the organiser saves others."""
    start = datetime.fromisoformat(contest.start).timestamp() if contest.start else None
    end = start + 60 * contest.duration_minutes if start and contest.duration_minutes else None
    return ContestRules(start=start, end=end, scoreboard="points" if scored else "icpc")
