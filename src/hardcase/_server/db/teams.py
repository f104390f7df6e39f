"""Who takes part in a contest, and in which team."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct
from sqlalchemy import bindparam, delete, exists, func, select
from sqlalchemy.orm import Session

from hardcase._server.db.connection import Store
from hardcase._server.db.events import log, log_clarifications, log_submissions
from hardcase._server.db.tables import (
    Clarification,
    Participation,
    SiteContest,
    SiteSubmission,
    Team,
    User,
)

_TEAM_OF = (
    select(Team)
    .join(Participation)
    .where(Participation.contest_id == bindparam("contest"))
    .where(Participation.user_id == bindparam("user"))
)


class Member(Struct, frozen=True, gc=False):
    id: int
    name: str
    full_name: str
    is_hidden: bool  # as every organiser is


class Lineup(Struct, frozen=True):
    """A team together with its members."""

    id: int
    own_name: str
    set_hidden: bool
    started: float | None
    extra_minutes: int
    members: tuple[Member, ...]

    @property
    def name(self) -> str:
        return self.own_name or self.members[0].full_name or self.members[0].name

    @property
    def is_hidden(self) -> bool:
        return self.set_hidden or all(each.is_hidden for each in self.members)


class TeamStore(Store):
    def of_user(self, contest_id: int, user_id: int) -> Team | None:
        with self._read() as session:
            return session.scalar(_TEAM_OF, {"contest": contest_id, "user": user_id})

    def by_contest(self, user_id: int) -> dict[int, Team]:
        query = select(Team).join(Participation).where(Participation.user_id == user_id)
        with self._read() as session:
            return {team.contest_id: team for team in session.scalars(query)}

    def lineups(self, contest_id: int, team_id: int | None = None) -> list[Lineup]:
        """In the order of their names."""
        query = (
            select(Team.id, Team.name, Team.hidden, Team.started, Team.extra_minutes)
            .add_columns(User.id, User.name, User.full_name, User.hidden | User.organiser)
            .join_from(Team, Participation)
            .join(User)
            .where(Team.contest_id == contest_id, *([Team.id == team_id] if team_id else []))
        )
        found: dict[tuple[Any, ...], list[Member]] = {}
        with self._read() as session:
            for row in session.connection().execute(query.order_by(User.folded)):
                found.setdefault(row[:5], []).append(Member(*row[5:]))
        teams = (Lineup(*team, members=tuple(members)) for team, members in found.items())  # type: ignore[misc]
        return sorted(teams, key=lambda team: team.name.casefold())

    def member_ids(self, team_id: int) -> list[int]:
        with self._read() as session:
            return list(session.scalars(select(Participation.user_id).filter_by(team_id=team_id)))

    def most_extra_minutes(self, contest_id: int) -> int:
        query = select(func.max(Team.extra_minutes)).where(Team.contest_id == contest_id)
        with self._read() as session:
            return session.scalar(query) or 0

    def enrol(self, contest_id: int, user_ids: Collection[int]) -> int:
        """Each who is not yet in the contest takes part alone. Returns how many those are."""
        with self._write() as session:
            present = select(Participation.user_id).filter_by(contest_id=contest_id)
            new = set(user_ids) - set(session.scalars(present))
            is_final = bool(
                session.get_one(SiteContest, contest_id).finalized
            )  # they only practise
            teams = {
                user_id: Team(contest_id=contest_id, hidden=is_final) for user_id in sorted(new)
            }
            session.add_all(teams.values())
            session.flush()
            for user_id, team in teams.items():
                session.add(Participation(contest_id=contest_id, user_id=user_id, team_id=team.id))
                log(session, contest_id, "teams", team.id)
            _log_work_of(session, contest_id, new)
            return len(new)

    def enrol_everyone(self, contest_id: int) -> None:
        with self._write() as session:
            self.enrol(contest_id, session.scalars(select(User.id).where(~User.organiser)).all())

    def enrol_in_open_contests(self, user_ids: Collection[int]) -> None:
        with self._write() as session:
            for contest in session.scalars(select(SiteContest).filter_by(for_everyone=True)).all():
                if contest.rules.clock().phase(time.time()) != "over":
                    self.enrol(contest.id, user_ids)

    def withdraw(self, contest_id: int, user_id: int) -> None:
        with self._write() as session:
            if place := session.get(Participation, (contest_id, user_id)):
                _log_work_of(session, contest_id, [user_id])
                log(session, contest_id, "teams", place.team_id)
                session.delete(place)
                _drop_empty_teams(session, contest_id)

    def put_together(self, contest_id: int, name: str, user_ids: Collection[int]) -> None:
        """Move them into the team of that name, or, with no name, each into a team alone.

        Nobody gets a fresh clock by it, and nobody loses extra time.
        """
        with self._write() as session:
            self.enrol(contest_id, user_ids)
            for user_id in user_ids:
                place = session.get_one(Participation, (contest_id, user_id))
                old = session.get_one(Team, place.team_id)
                named = select(Team).where(Team.contest_id == contest_id, Team.name != "")
                same = (
                    t for t in session.scalars(named).all() if t.name.casefold() == name.casefold()
                )
                if (team := next(same, None)) is None:
                    team = Team(contest_id=contest_id, name=name, extra_minutes=0)
                    session.add(team)
                    session.flush()
                team.started = min(filter(None, (team.started, old.started)), default=None)
                team.extra_minutes = max(team.extra_minutes, old.extra_minutes)
                place.team_id = team.id
                log(session, contest_id, "teams", team.id)
            _drop_empty_teams(session, contest_id)
            _log_work_of(session, contest_id, user_ids)

    @contextmanager
    def editing(self, team_id: int) -> Iterator[Team]:
        with self._write() as session:
            yield (team := session.get_one(Team, team_id))
            log(session, team.contest_id, "teams", team.id)
            _log_work_of(session, team.contest_id, self.member_ids(team_id))


def _log_work_of(session: Session, contest_id: int, user_ids: Collection[int]) -> None:
    for table, note in ((SiteSubmission, log_submissions), (Clarification, log_clarifications)):
        note(session, table.contest_id == contest_id, table.user_id.in_(user_ids))


def _drop_empty_teams(session: Session, contest_id: int) -> None:
    session.flush()
    is_empty = ~exists().where(Participation.team_id == Team.id)
    session.execute(delete(Team).where(Team.contest_id == contest_id, is_empty))
