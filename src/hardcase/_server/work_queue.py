"""Work that waits for a core. Its owners take turns, so that no flood starves the others."""

from __future__ import annotations

import itertools
import logging
import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

from hardcase._sandbox.cancel import Cancelled
from hardcase._server.refusals import RefusedError, StorageError

Outcome = TypeVar("Outcome")
_Work = tuple[Callable[[], Any], Future[Any]]

_MOST_WAITING, _NICENESS = 2000, 8
_log = logging.getLogger(__name__)


class WorkQueue:
    """One more thread does background work, which starts only while nothing else waits."""

    def __init__(self, threads: int) -> None:
        self._lock = threading.Lock()
        self._has_work = threading.Condition(self._lock)
        self._is_idle = threading.Condition(self._lock)
        self._waiting: dict[Hashable, deque[_Work]] = {}
        self._background: deque[_Work] = deque()
        self._running: Counter[Hashable] = Counter()
        self._last_turn: dict[Hashable, int] = {}
        self._turns = itertools.count(1)
        self._closed = self.is_disk_full = False
        self.threads = threads
        for target in (*[self._work] * threads, self._work_in_background):
            threading.Thread(target=self._below_the_pages, args=[target], daemon=True).start()

    @property
    def size(self) -> int:
        with self._lock:
            return sum(map(len, self._waiting.values()))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._has_work.notify_all()
            self._is_idle.notify_all()

    @property
    def running(self) -> int:
        with self._lock:
            return self._running.total()

    def check_room(self, owner: Hashable, most: int, wanted: int = 1) -> None:
        with self._lock:
            if len(self._waiting.get(owner, ())) + wanted > most:
                raise RefusedError(503, f"the queue is full: it holds at most {most} of yours")
            # An owner's long backlog, such as a rejudging, takes no more room than a short one.
            if sum(min(len(each), most) for each in self._waiting.values()) >= _MOST_WAITING:
                raise RefusedError(503, "the queue is full; try again shortly")

    def once_there_is_room(self, work: Callable[[], Outcome]) -> Outcome:
        """Try again while the disk is full. Nothing is done once the queue has been closed.

        Stopping the server spoils the runs in progress, so their results must not be stored.
        """
        while not self._closed:
            try:
                outcome = work()
            except StorageError:
                self.is_disk_full = True
                time.sleep(1)
            else:
                self.is_disk_full = False
                return outcome
        raise RefusedError(503, "the server is stopping")

    def add(
        self, owner: Hashable, work: Callable[[], Outcome], future: Future[Outcome] | None = None
    ) -> Future[Outcome]:
        future = future or Future()
        with self._lock:
            self._waiting.setdefault(owner, deque()).append((work, future))
            self._has_work.notify()
        return future

    def withdraw(self, owner: Hashable, future: Future[Any]) -> bool:
        """Take back work that has not started, and return whether it had not."""
        with self._lock:
            if not future.cancel():
                return False
            if rest := deque(w for w in self._waiting.get(owner, ()) if w[1] is not future):
                self._waiting[owner] = rest
            else:
                self._waiting.pop(owner, None)
                self._is_idle.notify()
            return True

    def add_to_background(self, work: Callable[[], object]) -> None:
        with self._lock:
            self._background.append((work, Future()))
            self._is_idle.notify()

    @staticmethod
    def _below_the_pages(work: Callable[[], None]) -> None:
        """The programs that a thread starts inherit its priority. They are judged by CPU time."""
        if sys.platform == "linux":  # elsewhere a priority is the whole process's
            os.nice(_NICENESS)
        work()

    def _work(self) -> None:
        while True:
            with self._lock:
                self._has_work.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                owner = min(
                    self._waiting, key=lambda o: (self._running[o], self._last_turn.get(o, 0))
                )
                work = self._waiting[owner].popleft()
                if not self._waiting[owner]:
                    del self._waiting[owner]
                self._running[owner] += 1
                self._last_turn[owner] = next(self._turns)
                if self._background and not self._waiting:
                    self._is_idle.notify()
            self._do(*work)
            with self._lock:
                self._running[owner] -= 1

    def _work_in_background(self) -> None:
        while True:
            with self._lock:
                self._is_idle.wait_for(
                    lambda: self._closed or (self._background and not self._waiting)
                )
                if self._closed:
                    return
                work = self._background.popleft()
            self._do(*work)

    def _do(self, work: Callable[[], object], future: Future[Any]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:  # the thread must go on, and whoever waits must be told
                if not (self._closed or isinstance(error, RefusedError | Cancelled)):
                    _log.exception("a job failed")
                future.set_exception(error)
