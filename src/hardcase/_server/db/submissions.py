"""Submissions, their files and their judgements."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from sqlalchemy import ColumnElement, func, select, tuple_
from sqlalchemy.orm import contains_eager

from hardcase._contest.scoreboard import ScoredSubmission
from hardcase._judging.results import Result
from hardcase._server.db.connection import Store
from hardcase._server.db.events import log, log_submissions
from hardcase._server.db.report import document_of, result_in
from hardcase._server.db.tables import (
    Explanation,
    Judgement,
    JudgementReport,
    Participation,
    SiteSubmission,
    SubmittedFile,
)

WAITING = "waiting"  # in place of a verdict


class Selection(Struct, frozen=True, kw_only=True):
    """Some of the site's submissions. Whatever is left out does not narrow them."""

    contest_ids: Collection[int] | None = None
    user_ids: Collection[int] | None = None
    ids: Collection[int] | None = None
    problem: str = ""
    verdict: str = ""
    before: int | None = None
    without_ignored: bool = False

    def conditions(self) -> list[ColumnElement[bool]]:
        table = SiteSubmission
        lists = {
            table.contest_id: self.contest_ids,
            table.user_id: self.user_ids,
            table.id: self.ids,
        }
        found: list[ColumnElement[bool]] = [table.user_id.is_not(None)]
        found += (column.in_(ids) for column, ids in lists.items() if ids is not None)
        found += [table.problem == self.problem] if self.problem else []
        found += [table.id < self.before] if self.before else []
        found += [~table.ignored] if self.without_ignored else []
        if self.verdict:
            found.append(Judgement.verdict == (None if self.verdict == WAITING else self.verdict))
        return found


class SubmissionStore(Store):
    def get(self, number: int) -> SiteSubmission | None:
        with self._read() as session:
            return session.get(SiteSubmission, number)

    def with_token(self, token: str) -> SiteSubmission | None:
        """One that came by the grading API."""
        with self._read() as session:
            return session.scalar(select(SiteSubmission).filter_by(token=token, user_id=None))

    def latest(self, which: Selection, most: int | None = None) -> Sequence[SiteSubmission]:
        """The newest first."""
        query = (
            select(SiteSubmission)
            .join(SiteSubmission.judgement)
            .options(contains_eager(SiteSubmission.judgement))
            .where(*which.conditions())
        )
        with self._read() as session:
            return session.scalars(query.order_by(SiteSubmission.id.desc()).limit(most)).all()

    def count(self, which: Selection) -> int:
        return sum(self.count_by_contest(which).values())

    def count_by_contest(self, which: Selection) -> dict[int | None, int]:
        query = select(SiteSubmission.contest_id, func.count()).join(SiteSubmission.judgement)
        with self._read() as session:
            found = session.execute(query.where(*which.conditions()).group_by("contest_id"))
            return dict(found.tuples().all())

    def scores(
        self, contest_id: int, user_ids: Collection[int] | None = None
    ) -> dict[int, list[ScoredSubmission]]:
        """By user, in order, those that are not ignored."""
        which = Selection(contest_ids=[contest_id], user_ids=user_ids, without_ignored=True)
        query = (
            select(SiteSubmission.user_id, SiteSubmission.problem, SiteSubmission.submitted)
            .add_columns(Judgement.verdict, Judgement.solved)
            .add_columns(Judgement.points, Judgement.group_points)
            .join(SiteSubmission.judgement)
            .where(*which.conditions())
        )
        found: dict[int, list[ScoredSubmission]] = {}
        with self._read() as session:
            for user_id, *score in session.connection().execute(query.order_by(SiteSubmission.id)):
                found.setdefault(user_id, []).append(ScoredSubmission(*score))
        return found

    def progress_of(self, user_id: int) -> dict[tuple[int | None, str], bool]:
        """By contest and problem, for each that they or their teams have tried: is it solved?"""
        own_teams = select(Participation.team_id).where(Participation.user_id == user_id)
        mates = select(Participation.user_id, Participation.contest_id).where(
            Participation.team_id.in_(own_teams), Participation.user_id != user_id
        )
        table = SiteSubmission
        query = (
            select(table.contest_id, table.problem, func.max(Judgement.solved))
            .join(table.judgement)
            .where((table.user_id == user_id) | tuple_(table.user_id, table.contest_id).in_(mates))
            .where(~table.ignored)
            .group_by(table.contest_id, table.problem)
        )
        with self._read() as session:
            return {(row[0], row[1]): row[2] for row in session.connection().execute(query)}

    def add(self, submission: SiteSubmission, files: Mapping[str, bytes]) -> int:
        """Return the id of its judgement, which is yet to be made."""
        with self._write() as session:
            session.add(submission)
            session.flush()
            number = submission.id
            session.add_all(
                SubmittedFile(submission_id=number, name=name, content=content)
                for name, content in files.items()
            )
            session.add(
                judgement := Judgement(submission_id=number, is_current=True, has_held=True)
            )
            log(session, submission.contest_id, "submissions", number, submission.user_id)
            session.flush()
            return judgement.id

    def set_ignored(self, number: int, ignored: bool) -> None:
        with self._write() as session:
            session.get_one(SiteSubmission, number).ignored = ignored
            log_submissions(session, SiteSubmission.id == number)

    def files(self, number: int) -> dict[str, bytes]:
        with self._read() as session:
            found = session.scalars(select(SubmittedFile).filter_by(submission_id=number))
            return {each.name: each.content for each in found}

    def judgement(self, judgement_id: int) -> Judgement | None:
        with self._read() as session:
            return session.get(Judgement, judgement_id)

    def judgements(self, number: int) -> Sequence[Judgement]:
        """Those that hold now, or once did."""
        query = select(Judgement).where(Judgement.submission_id == number, Judgement.has_held)
        with self._read() as session:
            return session.scalars(query.order_by(Judgement.id)).all()

    def judgements_in(self, contest_id: int, ids: Collection[int] | None) -> Sequence[Judgement]:
        """Those that are made, and hold now or once did."""
        query = (
            select(Judgement)
            .join(SiteSubmission)
            .where(SiteSubmission.contest_id == contest_id)
            .where(Judgement.has_held, Judgement.verdict.is_not(None))
            .where(*([] if ids is None else [Judgement.id.in_(ids)]))
        )
        with self._read() as session:
            return session.scalars(query.order_by(Judgement.id)).all()

    def languages(self, contest_id: int) -> set[str]:
        query = select(SiteSubmission.language).filter_by(contest_id=contest_id).distinct()
        with self._read() as session:
            return set(session.scalars(query))

    def waiting(self) -> list[tuple[Judgement, int | None]]:
        """The judgements that are yet to be made, each with its submission's user."""
        query = select(Judgement, SiteSubmission.user_id).join(SiteSubmission)
        with self._read() as session:
            found = session.execute(query.where(Judgement.verdict.is_(None)).order_by(Judgement.id))
            return [(judgement, user_id) for judgement, user_id in found]

    def finish(
        self,
        judgement_id: int,
        started: float,
        result: Result,
        earned: tuple[bool, float, dict[str, float]],
    ) -> None:
        with self._write() as session:
            if (judgement := session.get(Judgement, judgement_id)) is None:
                return  # it was dropped meanwhile
            judgement.solved, judgement.points = earned[:2]
            judgement.verdict, judgement.group_points = result.verdict.value, earned[2] or None
            judgement.most_cpu_s = max((case.cpu_s for case in result.cases), default=None)
            judgement.started, judgement.ended = started, time.time()
            session.add(JudgementReport(judgement_id=judgement_id, document=document_of(result)))
            if judgement.is_current:
                whose = session.get_one(SiteSubmission, judgement.submission_id)
                log(session, whose.contest_id, "judgements", judgement_id, whose.user_id)

    def result(self, judgement_id: int) -> Result | None:
        with self._read() as session:
            report = session.get(JudgementReport, judgement_id)
            return result_in(report.document) if report else None

    def explanation(self, judgement_id: int) -> Explanation | None:
        with self._read() as session:
            return session.get(Explanation, judgement_id)

    def keep_explanation(self, explanation: Explanation) -> None:
        with self._write() as session:
            if session.get(Judgement, explanation.judgement_id):
                session.merge(explanation)
