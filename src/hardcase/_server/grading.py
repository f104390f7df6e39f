"""Submissions from their arrival to their stored judgement. Each gets one, even across a crash."""

from __future__ import annotations

import errno
import os
import time
import uuid
from concurrent.futures import Future
from functools import partial

from hardcase._contest.scoreboard import earned
from hardcase._errors import JudgeError
from hardcase._jobs.job import Executor, Job, result_of_error
from hardcase._judging.grade import GradeOptions
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._server.db import Database
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import SiteSubmission
from hardcase._server.problem_set import LiveProblemSet
from hardcase._server.refusals import StorageError
from hardcase._server.sources import stored_source
from hardcase._server.work_queue import WorkQueue

API = "api"  # the owner of work that comes by the API
MOST_WAITING_BY_API, MOST_WAITING_BY_USER = 500, 5
_REJUDGING = "rejudging"
_OPTIONS = GradeOptions(diagnose=True)


class Grading:
    def __init__(
        self, db: Database, problem_set: LiveProblemSet, queue: WorkQueue, executor: Executor
    ) -> None:
        self._db, self._problem_set, self._queue, self._executor = db, problem_set, queue, executor
        self.progress: dict[int, list[Verdict]] = {}  # of the judgements that are being made
        for judgement, user_id in db.submissions.waiting():
            self._enqueue(_REJUDGING if judgement.rejudge_id else user_id or API, judgement.id)

    def submit(
        self,
        problem: str,
        source: Source,
        contest_id: int | None = None,
        user_id: int | None = None,
    ) -> tuple[SiteSubmission, Future[None]]:
        """Store it, and return it with a future that is done once it has been graded."""
        submission = SiteSubmission(
            token=str(uuid.uuid4()),
            contest_id=contest_id,
            user_id=user_id,
            problem=problem,
            language=source.language,
            entry=source.entry,
            submitted=time.time(),
        )
        owner, graded = user_id or API, Future[None]()
        with self._db.transaction():
            self._queue.check_room(owner, MOST_WAITING_BY_USER if user_id else MOST_WAITING_BY_API)
            judgement_id = self._db.submissions.add(submission, source.files)
            self._db.after_commit(partial(self._enqueue, owner, judgement_id, graded))
        return submission, graded

    def rejudge(self, contest_id: int, description: str, which: Selection) -> int:
        """Start a rejudge, and return its number."""
        with self._db.transaction():
            number, judgement_ids = self._db.rejudges.add(contest_id, description, which)
            for each in judgement_ids:
                self._db.after_commit(partial(self._enqueue, _REJUDGING, each))
        return number

    def _enqueue(self, owner: object, judgement_id: int, done: Future[None] | None = None) -> None:
        self._queue.add(owner, partial(self._judge, judgement_id), done)

    def _judge(self, judgement_id: int) -> None:
        store, started = self._db.submissions, time.time()
        judgement = store.judgement(judgement_id)
        if not (submission := judgement and store.get(judgement.submission_id)):
            return  # its rejudge was dropped, or its account removed
        try:
            problem, result = self._queue.once_there_is_room(
                partial(self._grade, judgement_id, submission)
            )
            scores = earned(problem, result) if problem else (False, 0.0, {})
            self._queue.once_there_is_room(
                partial(store.finish, judgement_id, started, result, scores)
            )
        finally:
            self.progress.pop(judgement_id, None)

    def _grade(
        self, judgement_id: int, submission: SiteSubmission
    ) -> tuple[Problem | None, Result]:
        verdicts = self.progress[judgement_id] = []
        served = self._problem_set.get(submission.problem, exact=True)
        source = stored_source(self._db, submission)
        if served.problem is None:
            return None, result_of_error(JudgeError(served.error), Problem(id=served.id), source)
        job = Job(problem=served.problem, source=source, options=_OPTIONS)
        result = self._executor.grade(job, lambda case: verdicts.append(case.verdict)).result
        if result.verdict is Verdict.JE and os.strerror(errno.ENOSPC) in result.message[:300]:
            raise StorageError
        return served.problem, result
