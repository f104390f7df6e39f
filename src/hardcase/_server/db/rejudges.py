"""Rejudges: new judgements that have no effect until they are applied."""

from __future__ import annotations

import time
from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import delete, func, select
from sqlalchemy.orm import aliased

from hardcase._server.db.connection import Store
from hardcase._server.db.events import log
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import Judgement, Rejudge, SiteSubmission


class Revision(Struct, frozen=True):
    """A submission that a rejudge has judged otherwise."""

    submission: SiteSubmission
    old: Judgement
    new: Judgement


class RejudgeStore(Store):
    def get(self, number: int) -> Rejudge | None:
        with self._read() as session:
            return session.get(Rejudge, number)

    def of_contest(self, contest_id: int) -> Sequence[Rejudge]:
        query = select(Rejudge).filter_by(contest_id=contest_id).order_by(Rejudge.id.desc())
        with self._read() as session:
            return session.scalars(query).all()

    def add(self, contest_id: int, description: str, which: Selection) -> tuple[int, list[int]]:
        """Return its id, and those of the judgements to be made."""
        with self._write() as session:
            rejudge = Rejudge(contest_id=contest_id, description=description, created=time.time())
            session.add(rejudge)
            session.flush()
            current = select(SiteSubmission.id, Judgement.id).join(SiteSubmission.judgement)
            new = [
                Judgement(
                    submission_id=number,
                    rejudge_id=rejudge.id,
                    replaces_id=old,
                    is_current=False,
                    has_held=False,
                )
                for number, old in session.execute(
                    current.where(*which.conditions()).order_by(SiteSubmission.id)
                )
            ]
            session.add_all(new)
            session.flush()
            return rejudge.id, [each.id for each in new]

    def progress(self, number: int) -> tuple[int, int]:
        """How many of its judgements are made, and how many there are."""
        query = select(func.count(Judgement.verdict), func.count()).filter_by(rejudge_id=number)
        with self._read() as session:
            done, total = session.execute(query).one()
            return done, total

    def revisions(self, rejudge: Rejudge) -> list[Revision]:
        """While it is open they are measured against what holds now, which another may have set."""
        old, new = aliased(Judgement), aliased(Judgement)
        is_old = old.is_current if rejudge.state == "open" else old.id == new.replaces_id
        query = (
            select(SiteSubmission, old, new)
            .join(new, new.submission_id == SiteSubmission.id)
            .join(old, (old.submission_id == SiteSubmission.id) & is_old)
            .where(new.rejudge_id == rejudge.id, new.verdict.is_not(None), old.id < new.id)
            .where(old.verdict.is_distinct_from(new.verdict) | (old.points != new.points))
        )
        with self._read() as session:
            return [Revision(*row) for row in session.execute(query.order_by(SiteSubmission.id))]

    def apply(self, number: int) -> None:
        """A judge error replaces nothing, and neither does what a later rejudge has overtaken."""
        old, new = aliased(Judgement), aliased(Judgement)
        query = (
            select(old, new, SiteSubmission.user_id)
            .join_from(new, SiteSubmission, new.submission_id == SiteSubmission.id)
            .join(old, (old.submission_id == new.submission_id) & old.is_current)
            .where(new.rejudge_id == number, new.verdict != "JE", old.id < new.id)
        )
        with self._write() as session:
            rejudge, pairs = session.get_one(Rejudge, number), session.execute(query).all()
            rejudge.state = "applied"
            for before, _, _ in pairs:
                before.is_current = False
            session.flush()
            for before, after, user_id in pairs:
                after.is_current, after.has_held, after.replaces_id = True, True, before.id
                log(session, rejudge.contest_id, "judgements", before.id, user_id)
                log(session, rejudge.contest_id, "judgements", after.id, user_id)

    def drop(self, number: int) -> None:
        with self._write() as session:
            session.get_one(Rejudge, number).state = "dropped"
            session.execute(delete(Judgement).filter_by(rejudge_id=number))
