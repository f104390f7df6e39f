"""What one person may see and do in one contest, now."""

from __future__ import annotations

import time

from hardcase._server.db.tables import SiteContest, Team


class ContestAccess:
    def __init__(
        self, contest: SiteContest, team: Team | None, *, is_known: bool, is_organiser: bool
    ) -> None:
        """`is_known` is false for the public, who have no account."""
        self.contest, self.team, self.is_organiser = contest, team, is_organiser
        self.rules = rules = contest.rules
        self.clock = rules.clock(team.started, team.extra_minutes) if team else rules.clock()
        self.phase = self.clock.phase(time.time())
        self.may_enter = is_organiser or team is not None or (is_known and contest.for_everyone)
        is_public = contest.audience == "public"
        self.knows_of_it = self.may_enter or is_public
        is_open = self.phase in ("running", "late", "over")
        # The public get at most the problems' titles. Statements are for those who may enter.
        self.sees_problems = is_organiser or (self.knows_of_it and is_open)
        self.sees_scoreboard = (
            is_organiser or is_public or (self.may_enter and contest.audience == "participants")
        )
        self.is_frozen = not is_organiser and bool(contest.freeze_minutes) and not contest.thawed
        self.may_ask_why = is_organiser or contest.counterexamples

    @property
    def team_id(self) -> int | None:
        return self.team.id if self.team else None

    @property
    def problem_names(self) -> list[str]:
        return self.contest.problem_names if self.sees_problems else []

    @property
    def address(self) -> str:
        return f"/contests/{self.contest.slug}"

    @property
    def organiser_address(self) -> str:
        return f"/organiser{self.address}"
