"""What runs in a Dask worker's process.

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
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from distributed import get_worker
from msgspec import Struct

from hardcase import _cache
from hardcase._errors import HardcaseError
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem
from hardcase._sandbox.cancel import Scope
from hardcase._version import __version__
from hardcase._workflows.batch.cluster import packed_problem
from hardcase._workflows.batch.jobs import Job, run_job
from hardcase._workflows.batch.rows import StoredGrade

Sandbox = Literal["auto", "required", "off"]

_CACHE_KIND = "cluster-problems"
_OPEN_PROBLEMS = 32
_LONGEST_TASK_S = 2.0

# Module state, since Dask tasks share nothing else, and an engine is slow to start.
_engines: dict[Sandbox, Engine] = {}
_engines_lock = threading.Lock()


class WorkerCapability(Struct, frozen=True, kw_only=True):
    """What a worker answers when asked whether it can grade in some languages."""

    name: str
    refusal: str = ""
    isolation: str = ""
    fingerprints: tuple[str, ...] = ()


class ProblemMissingError(Exception):
    """The worker's cache has dropped the problem, which must be sent again."""


async def report_capability(
    version: str, sandbox: Sandbox, languages: Sequence[str], dask_worker: Any
) -> WorkerCapability:
    name = str(dask_worker.name)
    if version != __version__:
        return WorkerCapability(name=name, refusal=f"it has hardcase {__version__}, not {version}")

    def examine() -> WorkerCapability:
        engine = _engine(sandbox, dask_worker.state.nthreads)
        fingerprints = tuple(map(engine.fingerprint, languages))
        return WorkerCapability(name=name, isolation=engine.isolation, fingerprints=fingerprints)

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


def grade_jobs(
    sandbox: Sandbox, problem_key: str, jobs: Sequence[Job]
) -> tuple[list[StoredGrade], float]:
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
        grades.append(run_job(engine, problem, job, str(worker.name)))
        if time.monotonic() - started > _LONGEST_TASK_S:
            break
    return grades, time.monotonic() - started


def _engine(sandbox: Sandbox, threads: int) -> Engine:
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
