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
from hardcase._workflows.batch.rows import Grade

LOCAL_WORKER = "local"


class LocalGrader:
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
        deliver: Callable[[Job, Grade], None],
    ) -> None:
        turn = threading.Lock()
        stopped = threading.Event()

        # Each lane takes the next job when it is free, so a slow program holds up no other.
        def lane(_: int) -> None:
            try:
                while True:
                    with turn:
                        job = None if stopped.is_set() else next(jobs, None)
                    if job is None:
                        return
                    problem = assignments[job.problem].problem
                    grade = run_job(self._engine, problem, job, LOCAL_WORKER)
                    with turn:
                        if not stopped.is_set():
                            deliver(job, grade)
            except BaseException:
                stopped.set()
                raise

        with closing(self._engine.in_order(lane, range(self._engine.jobs))) as lanes:
            try:
                list(lanes)
            finally:
                with turn:
                    stopped.set()
