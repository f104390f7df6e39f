"""Ending the runs that a group of threads has going, once nobody wants their results."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TypeVar

from hardcase._sandbox.worker import Worker

Outcome = TypeVar("Outcome")


class Cancelled(BaseException):
    """Not an Exception, so that no handler mistakes it for a submission's failure."""


class Scope:
    """The runs of some threads, which can be cancelled together."""

    def __init__(self) -> None:
        self.cancelled = False
        self._lock = threading.Lock()
        self._workers: set[Worker] = set()

    def adopt_thread(self) -> None:
        _thread.scope = self

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        """Do `work` in this thread, as one of the scope's for that long."""
        before, _thread.scope = _thread.scope, self
        try:
            return work()
        finally:
            _thread.scope = before

    def add(self, worker: Worker) -> None:
        with self._lock:
            if self.cancelled:
                raise Cancelled
            self._workers.add(worker)

    def discard(self, worker: Worker) -> None:
        with self._lock:
            self._workers.discard(worker)

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            for worker in self._workers:
                worker.interrupt()


class _Thread(threading.local):
    scope: Scope | None = None


_thread = _Thread()


def current_scope() -> Scope | None:
    return _thread.scope
