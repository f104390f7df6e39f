"""Submissions from their arrival to their stored grade. Each gets one, even across a crash."""

from __future__ import annotations

import itertools
import threading
import time
import uuid
from concurrent.futures import Future
from functools import partial
from typing import Any

import msgspec

from hardcase._contest.scoreboard import earned
from hardcase._errors import JudgeError
from hardcase._files.zips import is_zip
from hardcase._jobs.job import Executor, Job, result_of_error
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem, Source
from hardcase._server.problem_set import LiveProblemSet
from hardcase._server.refusals import RefusedError
from hardcase._server.store import Store
from hardcase._server.work_queue import WorkQueue
from hardcase._server.zipped_outputs import unzipped
from hardcase._workflows.stress import Counterexample, public_counterexample

API = "api"  # the owner of work that comes by the API
MOST_WAITING_BY_API, MOST_WAITING_BY_USER = 500, 5
_REJUDGING = "rejudging"
_COUNTEREXAMPLE_BUDGET_S = 10.0
_OPTIONS = GradeOptions(diagnose=True)


class Submissions:
    def __init__(
        self,
        store: Store,
        engine: Engine,
        problem_set: LiveProblemSet,
        queue: WorkQueue,
        executor: Executor,
    ) -> None:
        self._store, self._engine, self._problem_set = store, engine, problem_set
        self._queue, self._executor = queue, executor
        self._admitting = threading.Lock()
        self.progress: dict[int, list[Verdict]] = {}  # of those that are being graded
        self.searching: dict[int, int] = {}  # by user, the submission whose counterexample is due
        self.revisions: dict[int | None, int] = {}  # by user; changes with their submissions
        self._changes = itertools.count()
        for row in store.rows("SELECT * FROM submissions WHERE verdict IS NULL ORDER BY id"):
            self._enqueue(_REJUDGING if row["rejudgings"] else row["user"] or API, row)

    def submit(self, user: int | None, problem: str, source: Source) -> tuple[Any, Future[None]]:
        """Store it, and return its row and a future that is done once it has been graded."""
        token = str(uuid.uuid4())
        with self._admitting:
            self._queue.check_room(
                user or API, MOST_WAITING_BY_USER if user else MOST_WAITING_BY_API
            )
            with self._store.transaction() as database:
                number = database.execute(
                    "INSERT INTO submissions (token, user, problem, language, submitted)"
                    " VALUES (?, ?, ?, ?, ?)",
                    (token, user, problem, source.language, time.time()),
                ).lastrowid
                content = next(iter(source.files.values()))
                database.execute(
                    "INSERT INTO contents VALUES (?, ?, NULL, NULL)", (number, content)
                )
            row = self._store.row("SELECT * FROM submissions WHERE id = ?", number)
            return row, self._enqueue(user or API, row)

    def rejudge(self, column: str, value: object) -> int:
        """Grade again the site's submissions whose `id` or `problem` is `value`."""
        which = f"user IS NOT NULL AND {column} = ?"
        with self._store.transaction() as database:
            database.execute(
                f"UPDATE submissions SET verdict = NULL, rejudgings = rejudgings + 1 WHERE {which}",
                (value,),
            )
            rows = database.execute(
                f"SELECT * FROM submissions WHERE {which} ORDER BY id", (value,)
            )
            waiting = rows.fetchall()
        for row in waiting:
            self._enqueue(_REJUDGING, row)
        return len(waiting)

    def ask_for_counterexample(self, user: int, row: Any) -> None:
        if self.searching.setdefault(user, row["id"]) != row["id"]:
            raise RefusedError(429, "one search of yours is waiting already")
        self._queue.add_to_background(partial(self._search, user, row))

    def contents(self, row: Any) -> tuple[Source, Result | None, Counterexample | None]:
        source, result, found = self._store.row(
            "SELECT source, result, counterexample FROM contents WHERE submission = ?", row["id"]
        )
        graded = row["verdict"] is not None
        return (
            unzipped(source)
            if is_zip(source)
            else Source("submission", {"main": source}, row["language"]),
            msgspec.json.decode(result, type=Result) if graded else None,
            msgspec.json.decode(found, type=Counterexample) if graded and found else None,
        )

    def _enqueue(self, owner: object, row: Any) -> Future[None]:
        self.revisions[row["user"]] = next(self._changes)
        return self._queue.add(owner, partial(self._grade, row["id"], row["rejudgings"]))

    def _grade(self, number: int, rejudgings: int) -> None:
        still_due = "id = ? AND rejudgings = ? AND verdict IS NULL"
        if not (
            row := self._store.row(
                f"SELECT * FROM submissions WHERE {still_due}", number, rejudgings
            )
        ):
            return
        served = self._problem_set.current(exact=True).problems.get(row["problem"])
        verdicts = self.progress[number] = []
        try:
            source = self.contents(row)[0]
            if problem := served.problem if served else None:
                job = Job(problem=problem, source=source, options=_OPTIONS)
                result = self._executor.grade(job, lambda c: verdicts.append(c.verdict)).result
            else:
                error = JudgeError(served.error if served else "the problem is gone")
                result = result_of_error(error, Problem(id=row["problem"]), source)
            if self._queue.closed:  # stopping the server spoils the runs in progress
                return
            solved, points, groups = earned(problem, result) if problem else (False, 0.0, {})
            with self._store.transaction() as database:
                if database.execute(
                    "UPDATE submissions SET verdict = ?, solved = ?, points = ?, group_points = ?"
                    f" WHERE {still_due}",
                    (
                        result.verdict,
                        solved,
                        points,
                        msgspec.json.encode(groups) if groups else None,
                        number,
                        rejudgings,
                    ),
                ).rowcount:
                    database.execute(
                        "UPDATE contents SET result = ?, counterexample = NULL"
                        " WHERE submission = ?",
                        (msgspec.json.encode(result), number),
                    )
        finally:
            self.revisions[row["user"]] = next(self._changes)
            self.progress.pop(number, None)

    def _search(self, user: int, row: Any) -> None:
        try:
            served = self._problem_set.current(exact=True).problems.get(row["problem"])
            source, _, known = self.contents(row)
            if served and served.problem and not known:
                found = public_counterexample(
                    self._engine, served.problem, source, _COUNTEREXAMPLE_BUDGET_S
                )
                self._store.write(
                    "UPDATE contents SET counterexample = ? WHERE submission = ?",
                    msgspec.json.encode(found),
                    row["id"],
                )
        finally:
            self.searching.pop(user, None)
