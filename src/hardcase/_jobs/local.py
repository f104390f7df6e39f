"""The executor that runs jobs on this machine."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing

from hardcase._jobs.job import Item, Job, JobResult, OnCase, Outcome, environment_of, run_job
from hardcase._judging.engine import Engine
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.model import Problem

LOCAL_WORKER = "local"


class LocalExecutor:
    """Runs jobs on the cores of an engine."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._environments: dict[tuple[str, ...], str] = {}

    def environments(self, languages: tuple[str, ...]) -> Collection[str]:
        if languages not in self._environments:
            self._environments[languages] = environment_of(self._engine, languages)
        return {self._environments[languages]} - {""}

    def with_time_limit(self, problem: Problem) -> Problem:
        return with_time_limit(self._engine, problem)

    def grade(self, job: Job, on_case: OnCase | None = None) -> JobResult:
        self._engine.toolchains.forget_missing()  # a server outlives the installing of a compiler
        return run_job(self._engine, job, LOCAL_WORKER, on_case)

    def grade_all(self, jobs: Iterator[Job], on_result: Callable[[Job, JobResult], None]) -> None:
        self._each(lambda job: run_job(self._engine, job, LOCAL_WORKER), jobs, on_result)

    def run_all(
        self,
        work: Callable[[Engine, Item], Outcome],
        items: Iterator[Item],
        on_outcome: Callable[[Item, Outcome | Exception], None],
    ) -> None:
        def outcome_of(item: Item) -> Outcome | Exception:
            try:
                return work(self._engine, item)
            except Exception as error:
                return error

        self._each(outcome_of, items, on_outcome)

    def _each(
        self,
        do: Callable[[Item], Outcome],
        jobs: Iterator[Item],
        on_result: Callable[[Item, Outcome], None],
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
                    done = do(job)
                    with lock:
                        if not stopped.is_set():
                            on_result(job, done)
            except BaseException:
                stopped.set()
                raise

        with closing(self._engine.in_order(work, range(self._engine.jobs))) as workers:
            try:
                list(workers)
            finally:
                with lock:
                    stopped.set()
