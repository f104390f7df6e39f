"""Working through items on several threads, while handing the results back in order."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sized
from queue import SimpleQueue
from typing import Generic, TypeVar

from hardcase._sandbox.cancel import Scope, current_scope

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_QUEUED_PER_JOB = 4
_AHEAD_PER_JOB = 64  # bounds the results that wait behind one slow item


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Generator[Outcome, None, None]:
    """Items are read in the caller's thread. Closing the generator ends the runs in progress.

    A call from inside `work` stays in its thread, as the others are busy already.
    """
    if isinstance(items, Sized):
        jobs = min(jobs, len(items))
    if jobs <= 1 or current_scope():
        yield from map(work, items)
        return
    crew = _Crew(work, jobs)
    try:
        yield from crew.results(items)
    finally:
        crew.dismiss()


class _Crew(Generic[Item, Outcome]):
    def __init__(self, work: Callable[[Item], Outcome], jobs: int) -> None:
        self._work, self._jobs = work, jobs
        self._scope = Scope()
        self._tasks: SimpleQueue[tuple[int, Item] | None] = SimpleQueue()
        self._finished: SimpleQueue[tuple[int, tuple[Outcome] | BaseException]] = SimpleQueue()
        self._threads: list[threading.Thread] = []

    def results(self, items: Iterable[Item]) -> Generator[Outcome, None, None]:
        remaining, more = iter(items), True
        waiting: dict[int, tuple[Outcome] | BaseException] = {}
        issued = returned = 0
        while more or returned < issued:
            ahead = issued - returned
            has_room = (
                ahead < _AHEAD_PER_JOB * self._jobs
                and ahead - len(waiting) < _QUEUED_PER_JOB * self._jobs
            )
            if more and has_room and returned not in waiting:
                try:
                    self._issue(issued, next(remaining))
                except StopIteration:
                    more = False
                    continue
                except Exception as error:  # raised in its turn, after the results before it
                    waiting[issued], more = error, False
                issued += 1
            elif returned in waiting:
                outcome = waiting.pop(returned)
                returned += 1
                if isinstance(outcome, BaseException):
                    raise outcome
                yield outcome[0]
            else:
                waiting.update([self._finished.get()])
            while not self._finished.empty():
                waiting.update([self._finished.get()])

    def dismiss(self) -> None:
        self._scope.cancel()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in () if sys.is_finalizing() else self._threads:
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join()

    def _issue(self, index: int, item: Item) -> None:
        if len(self._threads) < self._jobs:
            self._threads.append(threading.Thread(target=self._toil, daemon=True))
            self._threads[-1].start()
        self._tasks.put((index, item))

    def _toil(self) -> None:
        self._scope.adopt_thread()
        while (task := self._tasks.get()) and not self._scope.cancelled:
            try:
                self._finished.put((task[0], (self._work(task[1]),)))
            except BaseException as error:
                self._finished.put((task[0], error))
