"""Accounts, their sessions and drafts, and the server's own secrets."""

from __future__ import annotations

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select, update

from hardcase._server.db.connection import Connections, Store
from hardcase._server.db.events import log, log_clarifications, log_submissions
from hardcase._server.db.tables import (
    Clarification,
    Draft,
    Participation,
    Secret,
    SignIn,
    SiteContest,
    SiteSubmission,
    User,
)
from hardcase._server.db.teams import TeamStore
from hardcase._server.refusals import RefusedError

SESSION_S = 14 * 24 * 3600
_SIGNED_IN = (
    select(User)
    .join(SignIn)
    .where(SignIn.digest == bindparam("digest"), SignIn.expires > bindparam("now"))
)


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


class UserStore(Store):
    def __init__(self, connections: Connections, teams: TeamStore) -> None:
        super().__init__(connections)
        self._teams = teams

    def all(self) -> Sequence[User]:
        with self._read() as session:
            return session.scalars(select(User).order_by(User.folded)).all()

    def get(self, user_id: int) -> User | None:
        with self._read() as session:
            return session.get(User, user_id)

    def named(self, name: str) -> User | None:
        with self._read() as session:
            return session.scalar(select(User).where(User.folded == folded(name)))

    def add(self, users: Sequence[User]) -> None:
        """They take part in each contest that is for everyone, unless it has ended."""
        with self._write() as session:
            for user in users:
                self._check_name(user.name, None)
                user.folded = folded(user.name)
                session.add(user)
            session.flush()
            self._teams.enrol_in_open_contests([user.id for user in users if not user.organiser])

    def edit(self, user_id: int, name: str, full_name: str, organiser: bool, hidden: bool) -> None:
        with self._write() as session:
            self._check_name(name, user_id)
            user = session.get_one(User, user_id)
            if (user.organiser, user.hidden) != (organiser, hidden):
                log_submissions(session, SiteSubmission.user_id == user_id)
            if user.organiser and not organiser:
                self._teams.enrol_in_open_contests([user_id])
            user.name, user.folded, user.full_name = name, folded(name), full_name
            user.organiser, user.hidden = organiser, hidden
            for each in session.scalars(select(Participation).filter_by(user_id=user_id)):
                log(session, each.contest_id, "teams", each.team_id)

    def remove(self, user_id: int) -> None:
        """Their submissions, questions and drafts go with them."""
        with self._write() as session:
            log_submissions(session, SiteSubmission.user_id == user_id)
            log_clarifications(session, Clarification.user_id == user_id)
            for each in session.scalars(select(Participation).filter_by(user_id=user_id)).all():
                self._teams.withdraw(each.contest_id, user_id)
            session.execute(delete(User).filter_by(id=user_id))

    def set_password(self, user_id: int, password_hash: str, but_for: str = "") -> None:
        """The user is signed out everywhere, but for the session with that cookie."""
        with self._write() as session:
            session.execute(update(User).filter_by(id=user_id).values(password_hash=password_hash))
            others = delete(SignIn).where(SignIn.digest != _digest(but_for))
            session.execute(others.filter_by(user_id=user_id))

    def start_session(self, user_id: int) -> str:
        cookie, now = secrets.token_urlsafe(), time.time()
        with self._write() as session:
            session.execute(delete(SignIn).where(SignIn.expires < now))
            session.add(SignIn(digest=_digest(cookie), user_id=user_id, expires=now + SESSION_S))
        return cookie

    def end_session(self, cookie: str) -> None:
        with self._write() as session:
            session.execute(delete(SignIn).filter_by(digest=_digest(cookie)))

    def of_session(self, cookie: str) -> User | None:
        with self._read() as session:
            return session.scalar(_SIGNED_IN, {"digest": _digest(cookie), "now": time.time()})

    def draft(self, user_id: int, contest_id: int, problem: str) -> Draft | None:
        with self._read() as session:
            return session.get(Draft, (user_id, contest_id, problem))

    def keep_draft(self, draft: Draft) -> None:
        """Unless a later one is kept already, or its user or contest is gone."""
        with self._write() as session:
            kept = self.draft(draft.user_id, draft.contest_id, draft.problem)
            has_place = self.get(draft.user_id) and session.get(SiteContest, draft.contest_id)
            if has_place and (kept is None or kept.edited <= draft.edited):
                session.merge(draft)

    def secret(self, name: str) -> str:
        """Made when it is first asked for, and kept."""
        with self._write() as session:
            if (kept := session.get(Secret, name)) is None:
                session.add(kept := Secret(name=name, value=secrets.token_urlsafe()))
            return kept.value

    def _check_name(self, name: str, own_id: int | None) -> None:
        if (holder := self.named(name)) and holder.id != own_id:
            raise RefusedError(422, f"there is already an account called {holder.name}")


def _digest(cookie: str) -> bytes:
    """A copy of the database must not let anyone in."""
    return hashlib.sha256(cookie.encode()).digest()
