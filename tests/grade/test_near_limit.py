"""A verdict near a limit is that of the best cold run."""

import pytest
from support import engine_on, graded

from hardcase._blob import EMPTY
from hardcase._judging.near_limit import OVERRUN_FACTOR, settle
from hardcase._sandbox.facts import Run, RunLimits

LIMITS = RunLimits(1, 256, 100, overrun_factor=OVERRUN_FACTOR)


def run(cpu_s, warm=False, memory_mib=10):
    stopped = "cpu" if cpu_s > 1 else "memory" if memory_mib > 256 else None
    return Run(0, None, stopped, cpu_s, cpu_s, 0, 0, memory_mib << 10, EMPTY, b"", warm)


@pytest.mark.parametrize(
    ("runs", "counts"),
    [
        ([run(0.99)], 0),
        ([run(2.01)], 0),
        ([run(0.5, warm=True)], 0),
        ([run(1.3), run(0.8)], 1),
        ([run(1.3), run(2.01), run(0.9)], 2),
        ([run(1.8), run(1.7), run(1.8), run(1.6), run(0.8)], 4),
        ([run(1.3), run(1.2), run(1.25), run(1.3), run(1.3)], 1),
        ([run(0.95, warm=True), run(1.05), run(1.04), run(1.06), run(1.05), run(1.1)], 2),
        ([run(0.1, True, 258), run(0.1, False, 254)], 1),
        ([run(0.1, True, 254), run(0.1, False, 258)], 1),
    ],
)
def test_which_run_counts_and_that_no_other_is_made(engine, runs, counts):
    later = iter(runs[1:])
    assert settle(engine.sandbox, LIMITS, runs[0], lambda: next(later), lambda r: r) is runs[counts]
    assert next(later, None) is None


@pytest.mark.parametrize(
    ("when_warm", "when_cold", "verdict"),
    [
        ("x = bytearray(b'a') * (99 << 20)", "pass", "AC"),
        ("while time.process_time() < 0.33: pass", "pass", "AC"),
        ("while time.process_time() < 0.25: pass", "while time.process_time() < 0.35: pass", "TLE"),
    ],
)
def test_a_warm_run_near_a_limit_does_not_decide(when_warm, when_cold, verdict):
    code = f"import sys, time\nif sys._getframe().f_back:\n {when_warm}\nelse:\n {when_cold}"
    code += "\nprint(3)"
    with engine_on("namespaces", warm="always") as engine:
        result = graded(engine, "python", code, time_limit_s=0.3, memory_limit_mib=64)
    assert result.verdict == verdict
