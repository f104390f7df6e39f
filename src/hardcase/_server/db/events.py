"""The ordered log of what has changed in each contest."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, func, insert, literal, null, select
from sqlalchemy.orm import Session

from hardcase._server.db.connection import Store
from hardcase._server.db.tables import Clarification, Event, EventKind, Judgement, SiteSubmission

_NOTICES = ("contest", "teams", "clarifications")


class EventStore(Store):
    @property
    def notices(self) -> int:
        """A number that changes with each contest, team and clarification. It costs no query."""
        return self._connections.notices

    def latest(self, contest_id: int) -> int:
        with self._read() as session:
            return (
                session.scalar(select(func.max(Event.id)).where(Event.contest_id == contest_id))
                or 0
            )

    def after(self, contest_id: int, last: int, most: int) -> Sequence[Event]:
        query = select(Event).where(Event.contest_id == contest_id, Event.id > last)
        with self._read() as session:
            return session.scalars(query.order_by(Event.id).limit(most)).all()

    def changes(self, contest_id: int, last: int) -> tuple[int, bool, set[int | None]]:
        """Since that event: the latest one, whether teams changed, and whose scores may have."""
        query = select(Event.id, Event.kind, Event.user_id).where(
            Event.contest_id == contest_id, Event.id > last
        )
        with self._read() as session:
            rows = session.execute(query).all()
        return (
            max((row.id for row in rows), default=last),
            any(row.kind == "teams" for row in rows),
            {row.user_id for row in rows},
        )


def log(
    session: Session,
    contest_id: int | None,
    kind: EventKind,
    subject_id: int | None = None,
    user_id: int | None = None,
) -> None:
    if contest_id is not None:
        values = {"kind": kind, "subject_id": subject_id, "user_id": user_id}
        session.info["is_notice"] = session.info.get("is_notice") or kind in _NOTICES
        session.add(Event(contest_id=contest_id, time=time.time(), **values))


def log_submissions(session: Session, *which: ColumnElement[bool]) -> None:
    """Note that these submissions have changed hands, or who may see them."""
    session.flush()
    own = (SiteSubmission.contest_id, SiteSubmission.user_id)
    _log_each(session, "submissions", select(SiteSubmission.id, *own).where(*which))
    judged = select(Judgement.id, *own).join(SiteSubmission).where(Judgement.has_held)
    _log_each(session, "judgements", judged.where(*which))


def log_clarifications(session: Session, *which: ColumnElement[bool]) -> None:
    found = select(Clarification.id, Clarification.contest_id, null()).where(*which)
    _log_each(session, "clarifications", found)


def _log_each(session: Session, kind: EventKind, subjects: Any) -> None:
    columns = ("subject_id", "contest_id", "user_id", "kind", "may_withdraw", "time")
    rows = subjects.add_columns(literal(kind), literal(True), literal(time.time()))
    session.execute(insert(Event).from_select(columns, rows.order_by(subjects.selected_columns[0])))
