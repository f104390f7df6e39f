"""Handing jobs to Dask a few at a time, and taking exactly one grade back for each."""

from __future__ import annotations

import functools
import queue
import uuid
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import CancelledError
from typing import TypeAlias

from distributed import Client, Future, KilledWorker
from msgspec import Struct

from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.model import Problem
from hardcase._workflows.batch.assignments import Assignment
from hardcase._workflows.batch.cluster import worker
from hardcase._workflows.batch.cluster.packed_problem import PackedProblem
from hardcase._workflows.batch.cluster.worker_pool import POLL_S, WorkerPool
from hardcase._workflows.batch.jobs import Job, environment_key, unjudged
from hardcase._workflows.batch.rows import StoredGrade

_TASKS_PER_THREAD = 2  # one running and one waiting, so that no thread idles for a round trip
# Dask spends milliseconds on a task, so quick jobs travel together.
_TASK_S = 0.4
_MOST_JOBS_PER_TASK = 16
_ATTEMPTS = 3
_FETCH_TIMEOUT_S = 5

_Future: TypeAlias = "Future[tuple[list[StoredGrade], float]]"


class _Task(Struct, kw_only=True):
    jobs: list[Job]  # of one problem and language
    attempts: int = 0
    avoid: str = ""  # the name of a worker where it has failed
    workers: list[str] = []


class ClusterGrader:
    """Runs a batch's jobs on the workers of a Dask cluster."""

    def __init__(
        self,
        client: Client,
        *,
        sandbox: worker.Sandbox,
        most_jobs: int | None,
        patience_s: float,
        warn: Callable[[str], None],
    ) -> None:
        self._client = client
        self._sandbox = sandbox
        self._most_jobs = most_jobs
        self._pool = WorkerPool(client, sandbox, patience_s, warn)

    def environments(self, languages: tuple[str, ...]) -> Collection[str]:
        capabilities = self._pool.capable(languages).values()
        return {
            environment_key(capability.isolation, capability.fingerprints)
            for capability in capabilities
        }

    def infer_time_limit(self, problem: Problem) -> Problem:
        with Engine(sandbox=self._sandbox) as engine:
            return with_time_limit(engine, problem)

    def run(
        self,
        jobs: Iterator[Job],
        assignments: Mapping[str, Assignment],
        on_grade: Callable[[Job, StoredGrade], None],
    ) -> None:
        dispatch = _Dispatch(self._client, self._pool, self._sandbox, assignments, on_grade)
        waiting = _JobQueue(jobs)
        while True:
            room = _TASKS_PER_THREAD * max(1, sum(self._pool.threads().values()))
            while len(dispatch.running) < min(room, self._most_jobs or room):
                if dispatch.again:
                    dispatch.submit(dispatch.again.popleft())
                elif bundle := waiting.take(dispatch.jobs_per_task):
                    dispatch.submit(_Task(jobs=bundle))
                else:
                    break
            if not dispatch.running:
                return
            dispatch.collect()


class _JobQueue:
    def __init__(self, jobs: Iterator[Job]) -> None:
        self._jobs = jobs
        self._next = next(jobs, None)

    def take(self, most: Callable[[Job], int]) -> list[Job]:
        """Return the next jobs, for as long as they are of one kind."""
        bundle: list[Job] = []
        while self._next and len(bundle) < most(self._next):
            if bundle and _kind(bundle[0]) != _kind(self._next):
                break
            bundle.append(self._next)
            self._next = next(self._jobs, None)
        return bundle


def _kind(job: Job) -> tuple[str, tuple[str, ...]]:
    return job.problem, job.languages


class _Dispatch:
    """The tasks in flight. A job is in one task at a time, so it gets one grade."""

    def __init__(
        self,
        client: Client,
        pool: WorkerPool,
        sandbox: worker.Sandbox,
        assignments: Mapping[str, Assignment],
        on_grade: Callable[[Job, StoredGrade], None],
    ) -> None:
        self._client = client
        self._pool = pool
        self._sandbox = sandbox
        self._packed = functools.cache(lambda name: PackedProblem(assignments[name]))
        self._on_grade = on_grade
        self._finished: queue.SimpleQueue[_Future] = queue.SimpleQueue()
        self._usual_s: dict[tuple[str, tuple[str, ...]], float] = {}
        self.running: dict[_Future, _Task] = {}
        self.again: deque[_Task] = deque()

    def jobs_per_task(self, job: Job) -> int:
        usual_s = self._usual_s.get(_kind(job), _TASK_S)
        return max(1, min(_MOST_JOBS_PER_TASK, int(_TASK_S / max(usual_s, 1e-3))))

    def submit(self, task: _Task) -> None:
        first = task.jobs[0]
        packed = self._packed(first.problem)
        task.workers = []
        while not task.workers:
            capable = self._pool.capable(first.languages)
            if not capable:
                self._give_up(task, self._pool.why_none(first.languages))
                return
            others = [
                address for address, capability in capable.items() if capability.name != task.avoid
            ]
            task.workers = self._pool.with_problem(others or capable, packed)
        future = self._client.submit(
            worker.grade_jobs,
            self._sandbox,
            packed.key,
            task.jobs,
            key=f"hardcase-{uuid.uuid4().hex}",
            workers=task.workers,
        )
        self.running[future] = task
        future.add_done_callback(self._finished.put)

    def collect(self) -> None:
        try:
            future = self._finished.get(timeout=POLL_S)
        except queue.Empty:
            pass
        else:
            if task := self.running.pop(future, None):
                self._settle(task, future)
        # Dask moves a dead worker's tasks to the others that they allow, but not to a newcomer.
        live = self._pool.threads().keys()
        for future, task in list(self.running.items()):
            if live.isdisjoint(task.workers):
                self.again.append(self.running.pop(future))
                future.cancel()

    def _settle(self, task: _Task, future: _Future) -> None:
        try:
            grades, took_s = future.result(timeout=_FETCH_TIMEOUT_S)
        except worker.ProblemMissingError:
            self._pool.forget(self._packed(task.jobs[0].problem))
            self._retry(task, "the problem does not fit in the workers' caches")
        except (KilledWorker, CancelledError, TimeoutError):
            self._retry(task, "its workers were lost, again and again")
        except Exception as error:
            self._retry(task, f"the worker failed: {type(error).__name__}: {error}")
        else:
            kind, each_s = _kind(task.jobs[0]), took_s / len(grades)
            self._usual_s[kind] = (self._usual_s.get(kind, each_s) + each_s) / 2
            self.again += (_Task(jobs=[job]) for job in task.jobs[len(grades) :])
            for job, grade in zip(task.jobs, grades, strict=False):
                # The fault may be that worker's own, such as a full disk.
                if grade.result.verdict is Verdict.JE and not task.avoid and len(task.workers) > 1:
                    self.again.append(_Task(jobs=[job], avoid=grade.worker))
                else:
                    self._on_grade(job, grade)
        finally:
            future.release()

    def _retry(self, task: _Task, reason: str) -> None:
        """Try each job again by itself, so that one which brings a worker down takes no other."""
        if task.attempts + 1 >= _ATTEMPTS:
            self._give_up(task, reason)
        else:
            self.again += (_Task(jobs=[job], attempts=task.attempts + 1) for job in task.jobs)

    def _give_up(self, task: _Task, reason: str) -> None:
        for job in task.jobs:
            self._on_grade(
                job, StoredGrade(result=unjudged(job, reason), worker="", environment="")
            )
