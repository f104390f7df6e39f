"""Settling a run that ended near a limit, so that its verdict does not depend on the moment.

Other work on the machine adds to a run's CPU time, and a warm start changes its time and memory a
little. So the verdict is that of the best cold run, and a run is repeated only where that could
differ from what it got.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from hardcase._sandbox.facts import Run, RunLimits
from hardcase._sandbox.sandbox import Sandbox

Outcome = TypeVar("Outcome")

# A run may go on to this many times its limit. On a shared core the same work can take twice the
# CPU time, so only a run that needs more is too slow at any load.
OVERRUN_FACTOR = 2.0
_MOST_RERUNS = 4
# More than a warm start saves or adds, with NumPy loaded.
_WARM_SAVES_S, _WARM_MOVES_KIB = 0.15, 16 << 10


def settle(
    sandbox: Sandbox,
    limits: RunLimits,
    first: Outcome,
    again: Callable[[], Outcome],
    run_of: Callable[[Outcome], Run],
) -> Outcome:
    """Return the outcome that counts. `again` runs the test once more."""
    best = first
    if _rests_on_a_warm_start(run_of(first), limits):
        with sandbox.cold():
            best = again()
    for _ in range(_MOST_RERUNS):
        if not _is_just_too_slow(run_of(best), limits):
            break
        with sandbox.cold(alone=True):
            best = min(best, again(), key=lambda each: run_of(each).cpu_s)
    return best


def _rests_on_a_warm_start(run: Run, limits: RunLimits) -> bool:
    if not run.warm or run.cpu_s >= limits.cpu_s * limits.overrun_factor:
        return False
    near_memory = run.memory_kib + _WARM_MOVES_KIB > limits.memory_mib << 10
    return near_memory or run.cpu_s + _WARM_SAVES_S > limits.cpu_s


def _is_just_too_slow(run: Run, limits: RunLimits) -> bool:
    return run.stopped == "cpu" and run.cpu_s < limits.cpu_s * limits.overrun_factor
