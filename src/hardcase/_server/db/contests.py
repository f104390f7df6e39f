"""Contests and their lists of problems."""

from __future__ import annotations

import itertools
import re
import time
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sqlalchemy import delete, select, update

from hardcase._server.db.connection import Connections, Store
from hardcase._server.db.events import log, log_submissions
from hardcase._server.db.tables import (
    ContestProblem,
    Participation,
    SiteContest,
    SiteSubmission,
    Team,
)
from hardcase._server.db.teams import TeamStore

_RESERVED_SLUGS = ("new",)


class ContestStore(Store):
    """Every page needs its contest, so they are kept in memory between changes."""

    def __init__(self, connections: Connections, teams: TeamStore) -> None:
        super().__init__(connections)
        self._teams = teams
        self._changes = 0
        self._kept: tuple[int, list[SiteContest]] = (-1, [])

    def all(self) -> list[SiteContest]:
        """The oldest first."""
        changes, (kept_at, contests) = self._changes, self._kept
        if kept_at != changes or self._connections.is_writing:
            with self._read() as session:
                contests = list(session.scalars(select(SiteContest).order_by(SiteContest.id)))
            if not self._connections.is_writing:
                self._kept = changes, contests
        return contests

    def get(self, contest_id: int | None) -> SiteContest | None:
        return next((each for each in self.all() if each.id == contest_id), None)

    def named(self, slug: str) -> SiteContest | None:
        return next((each for each in self.all() if each.slug == slug), None)

    def add(self, title: str) -> int:
        """Make a contest that has no problems and no people yet, and return its id."""
        plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:30].strip("-") or "contest"
        with self._write() as session:
            taken = {*session.scalars(select(SiteContest.slug)), *_RESERVED_SLUGS}
            names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            slug = next(name for name in names if name not in taken)
            contest = SiteContest(slug=slug, title=title, created=time.time(), problems=[])
            session.add(contest)
            session.flush()
            self._connections.after_commit(self._forget)
            return contest.id

    @contextmanager
    def editing(self, contest_id: int) -> Iterator[SiteContest]:
        """Yield the contest to be changed, then do what follows from the changes."""
        with self._write() as session:
            contest = session.get_one(SiteContest, contest_id)
            rules, names = contest.rules, contest.problem_names
            yield contest
            now = contest.rules
            if (now.end, now.freeze_minutes) != (rules.end, rules.freeze_minutes):
                is_over = now.clock().phase(time.time()) == "over"
                contest.thawed = contest.thawed if is_over else None
                contest.finalized = contest.finalized if is_over else None
            if now.own_minutes and not rules.own_minutes:  # those at work have started already
                at_work = select(Participation.team_id).join(
                    SiteSubmission,
                    (SiteSubmission.user_id == Participation.user_id)
                    & (SiteSubmission.contest_id == Participation.contest_id),
                )
                teams = update(Team).where(Team.contest_id == contest_id, Team.id.in_(at_work))
                session.execute(teams.where(Team.started.is_(None)).values(started=now.start))
                log(session, contest_id, "teams")
            if now != rules or set(names) != set(contest.problem_names):
                log_submissions(session, SiteSubmission.contest_id == contest_id)
            if contest.for_everyone and now.clock().phase(time.time()) != "over":
                self._teams.enrol_everyone(contest_id)
            log(session, contest_id, "contest")
            self._connections.after_commit(self._forget)

    def remove(self, contest_id: int) -> None:
        with self._write() as session:
            session.execute(delete(SiteSubmission).filter_by(contest_id=contest_id))
            session.execute(delete(SiteContest).filter_by(id=contest_id))
            self._connections.after_commit(self._forget)

    def _forget(self) -> None:
        self._changes += 1


def set_problems(contest: SiteContest, weights: Mapping[str, float | None]) -> None:
    """Give a contest that is being edited these problems, in this order."""
    known = {each.problem: each for each in contest.problems}
    contest.problems = [known.get(name) or ContestProblem(problem=name) for name in weights]
    for position, each in enumerate(contest.problems):
        each.position, each.weight = position, weights[each.problem]
