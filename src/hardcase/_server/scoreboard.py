"""The contests' scoreboards, kept up to date from the log of events."""

from __future__ import annotations

import threading
from operator import attrgetter

from msgspec import Struct

from hardcase._contest.scoreboard import Standing, first_solves, ranked, standing_of
from hardcase._server.db import Database
from hardcase._server.db.tables import SiteContest
from hardcase._server.db.teams import Lineup

_MOST_USERS_BY_NAME = 200  # for more, one query of the whole contest is quicker


class Scoreboard(Struct, frozen=True):
    """Of the teams that are not hidden."""

    rows: list[tuple[int, Lineup, Standing]]
    first_solves: dict[str, float]


class _KeptScores:
    """One contest's standings as of one event, frozen and not."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.event: int | None = None
        self.settings: object = None
        self.teams: list[Lineup] = []
        self.standings: dict[Lineup, tuple[Standing, Standing]] = {}
        self.boards: dict[bool, Scoreboard] = {}


class Scoreboards:
    """Works out again only the teams that events have touched."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: dict[int, _KeptScores] = {}

    def of(self, contest: SiteContest, *, frozen: bool) -> Scoreboard:
        kept = self._kept.setdefault(contest.id, _KeptScores())
        with kept.lock:
            self._catch_up(contest, kept)
            if frozen not in kept.boards:
                rows = [(t, kept.standings[t][frozen]) for t in kept.teams if not t.is_hidden]
                kept.boards[frozen] = Scoreboard(ranked(rows), first_solves(s for _, s in rows))
            return kept.boards[frozen]

    def teams(self, contest: SiteContest) -> list[Lineup]:
        """Hidden ones too."""
        kept = self._kept.setdefault(contest.id, _KeptScores())
        with kept.lock:
            self._catch_up(contest, kept)
            return kept.teams

    def _catch_up(self, contest: SiteContest, kept: _KeptScores) -> None:
        db, rules, problems = self._db, contest.rules, frozenset(contest.problem_names)
        if kept.event is None or kept.settings != (rules, problems):
            kept.standings = {}
            event, teams_changed, touched = db.events.latest(contest.id), True, set[int | None]()
        else:
            event, teams_changed, touched = db.events.changes(contest.id, kept.event)
            if event == kept.event:
                return
        teams = db.teams.lineups(contest.id) if teams_changed else kept.teams
        stale = [
            team
            for team in teams
            if team not in kept.standings or any(each.id in touched for each in team.members)
        ]
        users = [member.id for team in stale for member in team.members]
        chosen = users if len(users) <= _MOST_USERS_BY_NAME else None
        scores = db.submissions.scores(contest.id, chosen) if users else {}
        for team in stale:
            clock = rules.clock(team.started, team.extra_minutes)
            own = [each for member in team.members for each in scores.get(member.id, ())]
            own.sort(key=attrgetter("submitted"))
            final = standing_of(rules, clock, problems, own, False)
            is_hiding = own and clock.is_frozen_at(own[-1].submitted)
            frozen = standing_of(rules, clock, problems, own, True) if is_hiding else final
            kept.standings[team] = final, frozen
        if teams_changed:
            kept.standings = {team: kept.standings[team] for team in teams}
        kept.event, kept.settings, kept.teams, kept.boards = event, (rules, problems), teams, {}
