"""Keeping the inputs that are slow to run from taking the whole of a search's time."""

from __future__ import annotations

import threading

_SLOW_S, _SLOW_FACTOR = 0.15, 10  # an input is slow past both: the second, times the quickest one
_SLOW_SHARE = 0.5
_MOST_REFUSALS = 500  # in a row: then there is nothing quicker to spend the time on


class TimeShare:
    """An input is expected to be slow if it is as long as a slow one, and has numbers as long.

    Threads may share it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slow: set[tuple[int, int]] = set()
        self._quickest_s = float("inf")
        self._slow_s = self._all_s = 0.0
        self._refusals = 0

    def note(self, data: bytes, seconds: float) -> None:
        with self._lock:
            self._quickest_s = min(self._quickest_s, seconds)
            self._all_s += seconds
            if seconds > max(_SLOW_S, _SLOW_FACTOR * self._quickest_s):
                self._slow_s += seconds
                self._slow.add(_size(data))
            elif self._slow:  # that size was slow only by chance
                self._slow.discard(_size(data))

    def allows(self, data: bytes) -> bool:
        with self._lock:
            is_refused = self._slow_s > _SLOW_SHARE * self._all_s
            if is_refused := is_refused and self._refusals < _MOST_REFUSALS:
                length, digits = _size(data)
                is_refused = any(length >= x[0] and digits >= x[1] for x in self._slow)
            self._refusals = self._refusals + 1 if is_refused else 0
            return not is_refused


def _size(data: bytes) -> tuple[int, int]:
    tokens = data[:2000].split()
    return len(data).bit_length() // 2, max(map(len, tokens), default=0) // 2
