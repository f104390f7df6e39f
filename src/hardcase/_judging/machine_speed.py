"""How much slower than usual this machine is at the moment.

CPU time is not a fixed measure of work. While another program or virtual machine shares the core,
the same work can take twice as much, and such spells last from milliseconds to seconds.
"""

from __future__ import annotations

import math
import time

_ROUNDS = 4000  # about 0.2 ms
_BEST_LASTS_S = 120.0  # a machine that has been slower for this long has a new usual speed


class MachineSpeed:
    """Times a small fixed piece of work, and remembers the least that it took."""

    def __init__(self) -> None:
        self._best = math.inf, 0.0  # its CPU time, and when it was seen

    def slowdown(self) -> float:
        """The time that the work takes now, over that least."""
        took_s, now = min(_time_the_work() for _ in range(3)), time.monotonic()
        best_s, seen_at = self._best
        if took_s <= best_s or now - seen_at > _BEST_LASTS_S:
            self._best = took_s, now
            return 1.0
        return took_s / best_s


def _time_the_work() -> float:
    started, total = time.thread_time(), 0
    for number in range(_ROUNDS):
        total += number * number % 7
    return max(time.thread_time() - started, 1e-9)
