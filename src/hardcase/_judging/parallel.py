"""Working through items on several threads, while handing the results back in order."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sized
from typing import TYPE_CHECKING, TypeVar

from hardcase._sandbox.cancel import Scope, current_scope

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_UNFINISHED_PER_JOB = 4
_AHEAD_PER_JOB = 64  # bounds the results that wait behind one slow item


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Generator[Outcome, None, None]:
    """Like `Executor.map`, but `items` may be endless, and closing it ends the runs in progress.

    A call from inside `work` stays in its thread, as the others are busy already.
    """
    if isinstance(items, Sized):
        jobs = min(jobs, len(items))
    # An executor takes no work once the main thread has ended.
    if jobs <= 1 or current_scope() or not threading.main_thread().is_alive():
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    scope, room = Scope(), threading.Semaphore(_UNFINISHED_PER_JOB * jobs - 1)
    pool = ThreadPoolExecutor(jobs, initializer=scope.adopt_thread)
    pending: deque[Future[Outcome]] = deque()
    remaining, failure = iter(items), None
    try:
        while True:
            try:
                item = next(remaining)
            except Exception as error:  # raised in its turn, after the results before it
                failure = error
                break
            try:
                pending.append(pool.submit(work, item))
            except RuntimeError:  # the main thread has ended meanwhile
                remaining = itertools.chain([item], remaining)
                break
            pending[-1].add_done_callback(lambda _: room.release())
            room.acquire()
            while pending and (pending[0].done() or len(pending) >= _AHEAD_PER_JOB * jobs):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        scope.cancel()
        pool.shutdown(wait=current_scope() is not scope, cancel_futures=True)
    if failure is None:
        yield from map(work, remaining)
    elif not isinstance(failure, StopIteration):
        raise failure
