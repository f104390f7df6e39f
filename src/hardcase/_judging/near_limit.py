"""Settling a run that ended near a limit, so that its verdict does not depend on the moment.

Other work on the machine adds to a run's CPU time, and a warm start changes its time and memory a
little. So the verdict is that of the best cold run, and a run is repeated only where that could
differ from what it got. Reruns within one slow spell would all be slow, so they wait for its end.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from hardcase._judging.engine import Engine
from hardcase._sandbox.facts import Run, RunLimits

Outcome = TypeVar("Outcome")

# A run may go on to this many times its limit. One that needs more is too slow, unless the machine
# is then about that much slower than usual.
OVERRUN_FACTOR = 2.0
_SLOWDOWN_TO_OVERRUN = 1.6
_MOST_RERUNS = 4
_USUAL_SLOWDOWN = 1.15
_MOST_PAUSES, _PAUSE_S = 80, 0.05  # for all the reruns of one test
# More than a warm start saves or adds, with NumPy loaded.
_WARM_SAVES_S, _WARM_MOVES_KIB = 0.15, 16 << 10


def settle(
    engine: Engine,
    limits: RunLimits,
    first: Outcome,
    again: Callable[[], Outcome],
    run_of: Callable[[Outcome], Run],
) -> Outcome:
    """Return the outcome that counts. `again` runs the test once more."""
    best, sandbox, slowdown = first, engine.sandbox, engine.machine_speed.slowdown
    if _rests_on_a_warm_start(run_of(first), limits):
        with sandbox.cold():
            best = again()
    if run_of(best).cpu_s < limits.cpu_s / 2:
        return best
    # Timing the machine after runs that pass, too, is how its usual speed becomes known.
    is_machine_slow = slowdown() > _SLOWDOWN_TO_OVERRUN
    pauses = 0
    for _ in range(_MOST_RERUNS):
        run = run_of(best)
        if run.stopped != "cpu" or not (is_machine_slow or _is_within_the_overrun(run, limits)):
            break
        while pauses < _MOST_PAUSES and sandbox.admit(slowdown, alone=True) > _USUAL_SLOWDOWN:
            time.sleep(_PAUSE_S)
            pauses += 1
        with sandbox.cold(alone=True):
            best = min(best, again(), key=lambda each: run_of(each).cpu_s)
        is_machine_slow = slowdown() > _SLOWDOWN_TO_OVERRUN
    return best


def _rests_on_a_warm_start(run: Run, limits: RunLimits) -> bool:
    if not run.warm or not _is_within_the_overrun(run, limits):
        return False
    near_memory = run.memory_kib + _WARM_MOVES_KIB > limits.memory_mib << 10
    return near_memory or run.cpu_s + _WARM_SAVES_S > limits.cpu_s


def _is_within_the_overrun(run: Run, limits: RunLimits) -> bool:
    return run.cpu_s < limits.cpu_s * limits.overrun_factor
