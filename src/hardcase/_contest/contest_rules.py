"""A contest's times and how it ranks, and what those times come to for one team."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Phase = Literal["before", "unstarted", "running", "late", "over"]


class TeamClock(Struct, frozen=True, kw_only=True):
    """When one team's submissions count. Times are seconds since the epoch."""

    opens: float  # the contest's start
    start: float | None  # None: the team has yet to start its own clock
    end: float | None
    closes: float | None  # after the end, where late work is taken
    freeze: float | None

    def counts(self, submitted: float) -> bool:
        has_begun = self.start is not None and self.start <= submitted
        return has_begun and (self.closes is None or submitted < self.closes)

    def is_frozen_at(self, submitted: float) -> bool:
        return self.freeze is not None and submitted >= self.freeze

    def phase(self, now: float) -> Phase:
        if now < self.opens:
            return "before"
        if self.closes is not None and now >= self.closes:
            return "over"
        if self.start is None:
            return "unstarted"
        return "late" if self.end is not None and now >= self.end else "running"


class ContestRules(Struct, frozen=True, kw_only=True):
    start: float
    end: float | None = None
    by_points: bool = False  # else by the ICPC rule
    penalty_minutes: int = 20
    freeze_minutes: int = 0  # before the end
    own_minutes: int | None = None  # each team starts a clock of this length when it likes
    late_s: float = 0.0  # for how long after the end work is still taken

    def clock(self, started: float | None = None, extra_minutes: int = 0) -> TeamClock:
        """Extra time moves a team's end, but not its freeze."""
        start: float | None = self.start
        end = self.end
        if self.own_minutes:
            start = None if started is None else max(started, self.start)
            if start is not None:
                end = min(start + 60 * self.own_minutes, end or float("inf"))
        own_end = end and end + 60 * extra_minutes
        return TeamClock(
            opens=self.start,
            start=start,
            end=own_end,
            closes=own_end and own_end + self.late_s,
            freeze=end - 60 * self.freeze_minutes if end and self.freeze_minutes else None,
        )
