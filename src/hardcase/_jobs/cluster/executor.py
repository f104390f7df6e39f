"""Handing jobs to Dask a few at a time, and taking exactly one result back for each."""

from __future__ import annotations

import queue
import time
import uuid
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError
from typing import TypeAlias

from distributed import Client, Future, KilledWorker
from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._jobs.cluster import worker
from hardcase._jobs.cluster.packed_problem import PackedProblem
from hardcase._jobs.cluster.worker_pool import POLL_S, WorkerPool
from hardcase._jobs.job import Item, Job, JobResult, OnCase, Outcome, result_of_error
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.model import Problem

_TASKS_PER_THREAD = 2  # one running and one waiting, so that no thread idles for a round trip
# Dask spends milliseconds on a task, so quick jobs travel together.
_TASK_S = 0.4
_MOST_JOBS_PER_TASK = 16
_ATTEMPTS = 3
_FETCH_TIMEOUT_S = 5

_Future: TypeAlias = "Future[tuple[list[JobResult], float]]"


class _Task(Struct, kw_only=True):
    jobs: list[Job]  # of one problem and language
    packed: PackedProblem
    attempts: int = 0
    avoid: str = ""  # the name of a worker where it has failed
    workers: list[str] = []


class DaskExecutor:
    """Runs jobs on the workers of a Dask cluster."""

    def __init__(
        self,
        client: Client,
        *,
        sandbox: str,
        most_jobs: int | None,
        patience_s: float,
        warn: Callable[[str], None],
    ) -> None:
        self._client = client
        self._sandbox = sandbox
        self._most_jobs = most_jobs
        self._pool = WorkerPool(client, sandbox, patience_s, warn)
        self._packed: dict[str, tuple[Problem, PackedProblem]] = {}  # by id, for `grade`

    def environments(self, languages: tuple[str, ...]) -> Collection[str]:
        return {each.environment for each in self._pool.capable(languages).values()}

    def with_time_limit(self, problem: Problem) -> Problem:
        with Engine(sandbox=self._sandbox) as engine:
            return with_time_limit(engine, problem)

    def grade(self, job: Job, on_case: OnCase | None = None) -> JobResult:
        results: list[JobResult] = []
        dispatch = _Dispatch(
            self._client, self._pool, self._sandbox, lambda _, r: results.append(r)
        )
        try:
            dispatch.again.append(_Task(jobs=[job], packed=self._pack(job, self._packed)))
            while not results:
                if dispatch.again:
                    dispatch.submit(dispatch.again.popleft())
                else:
                    dispatch.collect()
        except Exception as error:
            return JobResult(result=result_of_error(error, job.problem, job.source))
        return results[0]

    def grade_all(self, jobs: Iterator[Job], on_result: Callable[[Job, JobResult], None]) -> None:
        dispatch = _Dispatch(self._client, self._pool, self._sandbox, on_result)
        waiting = _JobQueue(jobs)
        latest: dict[str, tuple[Problem, PackedProblem]] = {}
        while True:
            room = _TASKS_PER_THREAD * max(1, sum(self._pool.threads().values()))
            while len(dispatch.running) < min(room, self._most_jobs or room):
                if dispatch.again:
                    dispatch.submit(dispatch.again.popleft())
                elif bundle := waiting.take(dispatch.jobs_per_task):
                    if bundle[0].problem.id not in latest:
                        latest.clear()  # together the problems may be larger than memory
                    dispatch.submit(_Task(jobs=bundle, packed=self._pack(bundle[0], latest)))
                else:
                    break
            if not dispatch.running:
                return
            dispatch.collect()

    def run_all(
        self,
        work: Callable[[Engine, Item], Outcome],
        items: Iterator[Item],
        on_outcome: Callable[[Item, Outcome | Exception], None],
    ) -> None:
        running: dict[Future[Outcome], tuple[Item, list[str]]] = {}
        again: list[Item] = []
        while True:
            room = _TASKS_PER_THREAD * max(1, sum(self._pool.threads().values()))
            while len(running) < min(room, self._most_jobs or room):
                if (item := again.pop() if again else next(items, None)) is None:
                    break
                if not (capable := list(self._pool.capable(("python",)))):
                    raise JudgeError(self._pool.why_none(("python",)))
                given = worker.run_with_engine, self._sandbox, work, item
                future = self._client.submit(
                    *given, key=f"hardcase-{uuid.uuid4().hex}", workers=capable
                )
                running[future] = item, capable
            if not running:
                return
            time.sleep(POLL_S / 10)
            for future, (item, capable) in list(running.items()):
                if future.done():
                    del running[future]
                    try:
                        outcome: Outcome | Exception = future.result(timeout=_FETCH_TIMEOUT_S)
                    except Exception as error:
                        outcome = error
                    on_outcome(item, outcome)
                elif (
                    self._pool.threads().keys().isdisjoint(capable)
                    or future.key in self._pool.stranded
                ):
                    again.append(running.pop(future)[0])
                    future.cancel()

    def _pack(self, job: Job, known: dict[str, tuple[Problem, PackedProblem]]) -> PackedProblem:
        """Packing reads all the tests, so it is done once for a problem that is `known`."""
        problem, packed = known.get(job.problem.id, (None, None))
        if problem is not job.problem or packed is None:
            is_timed = job.problem.judging.limits.time_s or job.options.time_limit_s
            packed = PackedProblem(job.problem if is_timed else self.with_time_limit(job.problem))
            known[job.problem.id] = job.problem, packed
        return packed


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


def _kind(job: Job) -> tuple[int, str | None]:
    return id(job.problem), job.source.language


class _Dispatch:
    """The tasks in flight. A job is in one task at a time, so it gets one result."""

    def __init__(
        self,
        client: Client,
        pool: WorkerPool,
        sandbox: str,
        on_result: Callable[[Job, JobResult], None],
    ) -> None:
        self._client = client
        self._pool = pool
        self._sandbox = sandbox
        self._on_result = on_result
        self._finished: queue.SimpleQueue[_Future] = queue.SimpleQueue()
        self._usual_s: dict[tuple[int, str | None], float] = {}
        self.running: dict[_Future, _Task] = {}
        self.again: deque[_Task] = deque()

    def jobs_per_task(self, job: Job) -> int:
        usual_s = self._usual_s.get(_kind(job), _TASK_S)
        return max(1, min(_MOST_JOBS_PER_TASK, int(_TASK_S / max(usual_s, 1e-3))))

    def submit(self, task: _Task) -> None:
        languages, packed = task.jobs[0].languages, task.packed
        task.workers = []
        while not task.workers:
            capable = self._pool.capable(languages)
            if not capable:
                self._give_up(task, self._pool.why_none(languages))
                return
            others = [
                address for address, capability in capable.items() if capability.name != task.avoid
            ]
            task.workers = self._pool.with_problem(others or capable, packed)
        future = self._client.submit(
            worker.grade_jobs,
            self._sandbox,
            packed.key,
            [replace(job, problem=Problem(id="")) for job in task.jobs],  # the workers have it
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
        # Dask moves a dead worker's tasks to the others that they allow, but not to a newcomer,
        # and it leaves a silent worker's where they are.
        live = self._pool.threads().keys()
        for future, task in list(self.running.items()):
            if live.isdisjoint(task.workers) or future.key in self._pool.stranded:
                self.again.append(self.running.pop(future))
                future.cancel()

    def _settle(self, task: _Task, future: _Future) -> None:
        try:
            grades, took_s = future.result(timeout=_FETCH_TIMEOUT_S)
        except worker.ProblemMissingError:
            self._pool.forget(task.packed)
            self._retry(task, "the problem does not fit in the workers' caches")
        except (KilledWorker, CancelledError, TimeoutError):
            self._retry(task, "its workers were lost, again and again")
        except Exception as error:
            self._retry(task, f"the worker failed: {type(error).__name__}: {error}")
        else:
            kind, each_s = _kind(task.jobs[0]), took_s / len(grades)
            self._usual_s[kind] = (self._usual_s.get(kind, each_s) + each_s) / 2
            self.again += (
                _Task(jobs=[job], packed=task.packed) for job in task.jobs[len(grades) :]
            )
            for job, grade in zip(task.jobs, grades, strict=False):
                # The fault may be that worker's own, such as a full disk.
                if grade.result.verdict is Verdict.JE and not task.avoid and len(task.workers) > 1:
                    self.again.append(_Task(jobs=[job], packed=task.packed, avoid=grade.worker))
                else:
                    self._on_result(job, grade)
        finally:
            future.release()

    def _retry(self, task: _Task, reason: str) -> None:
        """Try each job again by itself, so that one which brings a worker down takes no other."""
        if task.attempts + 1 >= _ATTEMPTS:
            self._give_up(task, reason)
        else:
            self.again += (
                replace(task, jobs=[job], attempts=task.attempts + 1) for job in task.jobs
            )

    def _give_up(self, task: _Task, reason: str) -> None:
        for job in task.jobs:
            result = result_of_error(JudgeError(reason), job.problem, job.source)
            self._on_result(job, JobResult(result=result))
