"""Working through items on several threads, while handing the results back in order."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator, Iterable, Sized
from typing import Generic, TypeVar

from hardcase._sandbox.cancel import Scope, current_scope

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_AHEAD_PER_JOB = 32  # bounds the results that wait behind one slow item


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Generator[Outcome, None, None]:
    """Closing the generator ends the runs in progress. A nested call works in its own thread."""
    if isinstance(items, Sized):
        jobs = min(jobs, len(items))
    if jobs <= 1 or current_scope():
        yield from map(work, items)
        return
    crew = _Crew(work, items, jobs)
    try:
        crew.start()
        yield from crew.results()
    finally:
        crew.dismiss()


class _Crew(Generic[Item, Outcome]):
    def __init__(self, work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int) -> None:
        self._work = work
        self._items = iter(items)
        self._scope = Scope()
        self._room = threading.Semaphore(_AHEAD_PER_JOB * jobs)
        self._taking = threading.Lock()
        self._taken = 0
        self._changed = threading.Condition()
        self._finished: dict[int, tuple[Outcome] | BaseException | None] = {}  # None: the end
        self._threads = [threading.Thread(target=self._toil, daemon=True) for _ in range(jobs)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def results(self) -> Generator[Outcome, None, None]:
        index = 0
        while True:
            with self._changed:
                while index not in self._finished:
                    self._changed.wait()
                outcome = self._finished.pop(index)
            if outcome is None:
                return
            if isinstance(outcome, BaseException):
                raise outcome
            self._room.release()
            index += 1
            yield outcome[0]

    def dismiss(self) -> None:
        self._scope.cancel()
        self._room.release(len(self._threads))
        for thread in self._threads:
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join()

    def _toil(self) -> None:
        self._scope.adopt_thread()
        outcome: tuple[Outcome] | BaseException | None
        while self._room.acquire() and not self._scope.cancelled:
            try:
                with self._taking:
                    index, self._taken = self._taken, self._taken + 1
                    item = next(zip(self._items), None)
                outcome = item and (self._work(item[0]),)
            except BaseException as error:
                outcome = error
            with self._changed:
                self._finished[index] = outcome
                self._changed.notify()
            if not isinstance(outcome, tuple):
                return
