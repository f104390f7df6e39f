"""Ending a grade from outside: at a deadline, or when its asyncio task is cancelled."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from hardcase._sandbox.cancel import Cancelled, Scope, current_scope
from hardcase._sandbox.worker import Worker

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome = TypeVar("Outcome")

_ENDING_S = 1.0  # for cancelled runs to end. Work that waits on another grade's is left to finish


class _InnerScope(Scope):
    """Runs that end when either this or the scope around it is cancelled."""

    def __init__(self) -> None:
        super().__init__()
        self._outer = current_scope() or Scope()

    def add(self, worker: Worker) -> None:
        self._outer.add(worker)
        super().add(worker)

    def discard(self, worker: Worker) -> None:
        self._outer.discard(worker)
        super().discard(worker)


def within(seconds: float, work: Callable[[], Outcome]) -> Outcome | None:
    """Return what `work` does, or end its runs and return None once the time is up."""
    scope = _InnerScope()
    outcomes: list[Outcome] = []
    errors: list[BaseException] = []

    def run() -> None:
        scope.adopt_thread()
        try:
            outcomes.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        thread.join(seconds)
        is_late = thread.is_alive()
    finally:
        scope.cancel()
        thread.join(_ENDING_S)
    if errors and not is_late:
        raise errors[0]
    return None if is_late else outcomes[0]


async def in_thread(threads: Executor, work: Callable[[], Outcome]) -> Outcome:
    """Await `work`. Cancelling the task ends its runs, or keeps it from starting."""
    import asyncio

    scope = Scope()

    def run() -> Outcome:
        scope.adopt_thread()
        try:
            return work()
        except Cancelled:
            raise asyncio.CancelledError from None

    try:
        return await asyncio.get_running_loop().run_in_executor(threads, run)
    finally:
        scope.cancel()
