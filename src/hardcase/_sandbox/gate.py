"""How many programs run at once."""

from __future__ import annotations

import threading


class Gate:
    """Admits `width` runs at a time, or one that asked to be alone."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._taken = 0
        self._waiting = 0
        self._waiting_alone = 0

    def enter(self, alone: bool) -> None:
        with self._lock:
            if not self._is_open(alone):
                self._waiting += 1
                self._waiting_alone += alone
                try:
                    self._changed.wait_for(lambda: self._is_open(alone))
                finally:
                    self._waiting -= 1
                    self._waiting_alone -= alone
            self._taken += self._width if alone else 1

    def leave(self, alone: bool) -> None:
        with self._lock:
            self._taken -= self._width if alone else 1
            if self._waiting:
                self._changed.notify_all()

    def _is_open(self, alone: bool) -> bool:
        if alone:
            return not self._taken
        return self._taken < self._width and not self._waiting_alone
