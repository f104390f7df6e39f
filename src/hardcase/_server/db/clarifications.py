"""Questions, answers and announcements."""

from __future__ import annotations

import time
from collections.abc import Sequence

from sqlalchemy import bindparam, select

from hardcase._server.db.connection import Store
from hardcase._server.db.events import log
from hardcase._server.db.tables import Clarification, Participation

_ALL = (
    select(Clarification)
    .where(Clarification.contest_id == bindparam("contest"), Clarification.id > bindparam("after"))
    .order_by(Clarification.id)
)
_MEMBERS = select(Participation.user_id).where(Participation.team_id == bindparam("team"))
_FOR_TEAM = _ALL.where(Clarification.user_id.is_(None) | Clarification.user_id.in_(_MEMBERS))


class ClarificationStore(Store):
    def all(self, contest_id: int, after: int = 0) -> Sequence[Clarification]:
        with self._read() as session:
            return session.scalars(_ALL, {"contest": contest_id, "after": after}).all()

    def for_team(
        self, contest_id: int, team_id: int | None, after: int = 0
    ) -> Sequence[Clarification]:
        """The team's own, and those for everyone."""
        values = {"contest": contest_id, "team": team_id, "after": after}
        with self._read() as session:
            return session.scalars(_FOR_TEAM, values).all()

    def add(self, message: Clarification) -> None:
        message.sent = time.time()
        with self._write() as session:
            session.add(message)
            session.flush()
            log(session, message.contest_id, "clarifications", message.id)
