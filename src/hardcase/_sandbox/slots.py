"""How many programs run at once."""

from __future__ import annotations

import threading


class RunSlots:
    """A semaphore for `count` runs at a time, of which one run may ask for all."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._taken = 0
        self._waiting = 0
        self._waiting_alone = 0

    def acquire(self, alone: bool) -> None:
        with self._lock:
            if not self._has_room(alone):
                self._waiting += 1
                self._waiting_alone += alone
                try:
                    self._changed.wait_for(lambda: self._has_room(alone))
                finally:
                    self._waiting -= 1
                    self._waiting_alone -= alone
            self._taken += self._count if alone else 1

    def release(self, alone: bool) -> None:
        with self._lock:
            self._taken -= self._count if alone else 1
            if self._waiting:
                self._changed.notify_all()

    def _has_room(self, alone: bool) -> bool:
        if alone:
            return not self._taken
        return self._taken < self._count and not self._waiting_alone
