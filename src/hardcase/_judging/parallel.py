"""Working through items on several threads, while handing the results back in order."""

from __future__ import annotations

import itertools
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sized
from typing import Generic, TypeVar

from hardcase._sandbox.cancel import Scope, current_scope

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_UNFINISHED_PER_JOB = 4
_AHEAD_PER_JOB = 64  # bounds the results that wait behind one slow item


class _WorkItem(Generic[Item, Outcome]):
    """One item, and what came of it."""

    _outcome: Outcome

    def __init__(self, item: Item) -> None:
        self._item = item
        self._error: BaseException | None = None
        self._unfinished = threading.Lock()
        self._unfinished.acquire()

    @property
    def is_done(self) -> bool:
        return not self._unfinished.locked()

    def do(self, work: Callable[[Item], Outcome]) -> None:
        try:
            self._outcome = work(self._item)
        except BaseException as error:
            self._error = error
        self._unfinished.release()

    def result(self) -> Outcome:
        with self._unfinished:
            if self._error is not None:
                raise self._error
            return self._outcome


def stays_in_thread(jobs: int) -> bool:
    """Whether `in_order` would take one item at a time."""
    # No thread can be started once the main thread has ended.
    return jobs <= 1 or bool(current_scope()) or not threading.main_thread().is_alive()


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Generator[Outcome, None, None]:
    """Like `Executor.map`, but `items` may be endless, and closing it ends the runs in progress.

    A call from inside `work` stays in its thread, as the others are busy already.
    """
    if isinstance(items, Sized):
        jobs = min(jobs, len(items))
    if stays_in_thread(jobs):
        yield from map(work, items)
        return
    from queue import SimpleQueue

    scope, room = Scope(), threading.Semaphore(_UNFINISHED_PER_JOB * jobs - 1)
    waiting: SimpleQueue[_WorkItem[Item, Outcome] | None] = SimpleQueue()

    def serve() -> None:
        scope.adopt_thread()
        while (task := waiting.get()) and not scope.cancelled:
            task.do(work)
            room.release()

    # Not an executor, whose import would add a tenth to a small grade.
    threads: list[threading.Thread] = []
    pending: deque[_WorkItem[Item, Outcome]] = deque()
    remaining, failure = iter(items), None
    try:
        while True:
            try:
                item = next(remaining)
            except Exception as error:  # raised in its turn, after the results before it
                failure = error
                break
            if len(threads) < jobs:
                thread = threading.Thread(target=serve, daemon=True)
                try:
                    thread.start()
                except RuntimeError:  # the main thread has ended meanwhile
                    remaining = itertools.chain([item], remaining)
                    break
                threads.append(thread)
            pending.append(_WorkItem(item))
            waiting.put(pending[-1])
            room.acquire()
            while pending and (pending[0].is_done or len(pending) >= _AHEAD_PER_JOB * jobs):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        scope.cancel()
        for _ in range(jobs):
            waiting.put(None)
        # At exit, such threads are stopped where they are and would never be joined.
        for thread in threads if current_scope() is not scope and not sys.is_finalizing() else ():
            thread.join()
    if failure is None:
        yield from map(work, remaining)
    elif not isinstance(failure, StopIteration):
        raise failure
