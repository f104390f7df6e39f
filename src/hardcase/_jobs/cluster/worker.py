"""What runs in the processes of a Dask cluster.

The coroutines are for `Client.run`, which calls them on the worker's event loop: they do their
work on another thread, or the worker would miss its heartbeats.
"""

from __future__ import annotations

import asyncio
import atexit
import functools
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from distributed import get_worker
from distributed.metrics import time as dask_time
from msgspec import Struct
from msgspec.structs import replace

from hardcase import _cache
from hardcase._errors import HardcaseError
from hardcase._jobs.cluster import packed_problem
from hardcase._jobs.job import Job, JobResult, environment_of, run_job
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem
from hardcase._sandbox.cancel import Scope
from hardcase._version import __version__

_CACHE_KIND = "cluster-problems"
_OPEN_PROBLEMS = 32
_LONGEST_TASK_S = 2.0

# Module state, since Dask tasks share nothing else, and an engine is slow to start.
_engines: dict[str, Engine] = {}
_engines_lock = threading.Lock()


class WorkerCapability(Struct, frozen=True, kw_only=True):
    """What a worker answers when asked whether it can grade in some languages."""

    name: str
    refusal: str = ""
    isolation: str = ""
    environment: str = ""


class ProblemMissingError(Exception):
    """The worker's cache has dropped the problem, which must be sent again."""


async def report_capability(
    version: str, sandbox: str, languages: Sequence[str], dask_worker: Any
) -> WorkerCapability:
    name = str(dask_worker.name)
    if version != __version__:
        return WorkerCapability(name=name, refusal=f"it has hardcase {__version__}, not {version}")

    def examine() -> WorkerCapability:
        engine = _engine(sandbox, dask_worker.state.nthreads)
        for language in languages:
            engine.fingerprint(language)  # raises the reason why its toolchain cannot be used
        environment = environment_of(engine, languages)
        return WorkerCapability(name=name, isolation=engine.isolation, environment=environment)

    try:
        return await asyncio.to_thread(examine)
    except HardcaseError as error:
        return WorkerCapability(name=name, refusal=str(error))


async def has_problem(key: str) -> bool:
    return await asyncio.to_thread(_cache.lookup, _CACHE_KIND, key) is not None


async def receive(transfer: str, message: packed_problem.Message, dask_worker: Any) -> None:
    folder = Path(dask_worker.local_directory, transfer)
    await asyncio.to_thread(packed_problem.store_message, folder, message)


async def move_to_cache(transfer: str, key: str, dask_worker: Any) -> None:
    """Move a problem that has arrived whole into the cache."""
    arrived = Path(dask_worker.local_directory, transfer)

    def fill(folder: Path) -> None:
        packed_problem.verify(arrived)
        for path in arrived.iterdir():
            shutil.move(path, folder / path.name)

    try:
        await asyncio.to_thread(_cache.obtain, _CACHE_KIND, key, fill)
    finally:
        await asyncio.to_thread(shutil.rmtree, arrived, ignore_errors=True)
    dask_worker.log_event("hardcase", {"received": key})


def worker_states(silence_s: float, dask_scheduler: Any) -> tuple[dict[str, int], set[str]]:
    """On the scheduler: the threads of each worker that answers, and the tasks of the others."""
    threads, stranded = {}, set()
    for address, state in dask_scheduler.workers.items():
        if dask_time() - state.last_seen < silence_s:
            threads[address] = state.nthreads
        else:
            stranded |= {task.key for task in state.processing}
    return threads, stranded


def grade_jobs(
    sandbox: str, problem_key: str, jobs: Sequence[Job]
) -> tuple[list[JobResult], float]:
    """Return the grades of the first jobs, and the seconds that they took.

    Slow jobs end the task early: their grades should be committed, and the rest can run elsewhere.
    """
    worker = get_worker()
    engine = _engine(sandbox, worker.state.nthreads)
    problem, _lease = _problem(problem_key)
    started = time.monotonic()
    # Dask's threads already fill the cores, so each submission's tests run one after another.
    Scope().adopt_thread()
    grades = []
    for job in jobs:
        grades.append(run_job(engine, replace(job, problem=problem), str(worker.name)))
        if time.monotonic() - started > _LONGEST_TASK_S:
            break
    return grades, time.monotonic() - started


def run_with_engine(sandbox: str, work: Callable[[Engine, Any], Any], item: Any) -> Any:
    Scope().adopt_thread()
    return work(_engine(sandbox, get_worker().state.nthreads), item)


def _engine(sandbox: str, threads: int) -> Engine:
    with _engines_lock:
        if sandbox not in _engines:
            _engines[sandbox] = Engine(jobs=threads, sandbox=sandbox)
            atexit.register(_engines[sandbox].close)
        return _engines[sandbox]


@functools.lru_cache(maxsize=_OPEN_PROBLEMS)
def _problem(key: str) -> tuple[Problem, _cache.Entry]:
    entry = _cache.lookup(_CACHE_KIND, key)
    if entry is None:
        raise ProblemMissingError(key)
    return packed_problem.unpack(entry.path), entry
