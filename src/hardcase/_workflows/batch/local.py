"""Grading a batch on this machine."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing

from hardcase._errors import UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.model import Problem
from hardcase._workflows.batch.assignments import Assignment
from hardcase._workflows.batch.jobs import Job, environment_key, run_job
from hardcase._workflows.batch.rows import StoredGrade

LOCAL_WORKER = "local"


class LocalGrader:
    """Runs a batch's jobs on this machine's cores."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._environments: dict[tuple[str, ...], tuple[str, ...]] = {}

    def environments(self, languages: tuple[str, ...]) -> Collection[str]:
        if languages not in self._environments:
            try:
                fingerprints = [self._engine.fingerprint(language) for language in languages]
            except UsageError:  # each job will say what to install
                self._environments[languages] = ()
            else:
                key = environment_key(self._engine.isolation, fingerprints)
                self._environments[languages] = (key,)
        return self._environments[languages]

    def infer_time_limit(self, problem: Problem) -> Problem:
        return with_time_limit(self._engine, problem)

    def run(
        self,
        jobs: Iterator[Job],
        assignments: Mapping[str, Assignment],
        on_grade: Callable[[Job, StoredGrade], None],
    ) -> None:
        lock = threading.Lock()
        stopped = threading.Event()

        # Each thread takes the next job when it is free, so a slow program holds up no other.
        def work(_: int) -> None:
            try:
                while True:
                    with lock:
                        job = None if stopped.is_set() else next(jobs, None)
                        if job is None:
                            return
                        problem = assignments[job.problem].problem
                    grade = run_job(self._engine, problem, job, LOCAL_WORKER)
                    with lock:
                        if not stopped.is_set():
                            on_grade(job, grade)
            except BaseException:
                stopped.set()
                raise

        with closing(self._engine.in_order(work, range(self._engine.jobs))) as workers:
            try:
                list(workers)
            finally:
                with lock:
                    stopped.set()
