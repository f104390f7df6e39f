"""A verdict near a limit is that of the best cold run."""

from types import SimpleNamespace

import pytest
from support import engine_on, graded

from hardcase._blob import EMPTY
from hardcase._judging import machine_speed, near_limit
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
def test_which_run_counts_and_that_no_other_is_made(engine, monkeypatch, runs, counts):
    monkeypatch.setattr(engine.machine_speed, "slowdown", lambda: 1.0)
    later = iter(runs[1:])
    assert settle(engine, LIMITS, runs[0], lambda: next(later), lambda r: r) is runs[counts]
    assert next(later, None) is None


@pytest.mark.parametrize(
    ("needs_s", "slowed_by", "spell_s", "is_accepted", "runs"),
    [
        (0.8, 1.5, 3, True, 2),
        (0.9, 2.3, 3, True, 2),  # its first run is cut off
        (1.25, 2.3, 3, False, 5),
        (9, 2.3, 3, False, 2),
        (0.8, 1.5, 3600, False, 5),
    ],
)
def test_reruns_wait_a_bounded_time_for_a_slow_spell_to_end(
    engine, monkeypatch, needs_s, slowed_by, spell_s, is_accepted, runs
):
    paused, made = [], []

    def slowdown():
        return slowed_by if sum(paused) < spell_s else 1.0

    def again():
        made.append(run(min(needs_s * slowdown(), 2.01)))
        return made[-1]

    monkeypatch.setattr(engine.machine_speed, "slowdown", slowdown)
    monkeypatch.setattr(near_limit, "time", SimpleNamespace(sleep=paused.append))
    assert (settle(engine, LIMITS, again(), again, lambda r: r).ok, len(made)) == (
        is_accepted,
        runs,
    )
    assert sum(paused) < 4.01


def test_the_machine_is_compared_with_its_best_of_the_last_minutes(monkeypatch):
    speed, found = machine_speed.MachineSpeed(), []
    for now, took_s in [(0, 2), (1, 1), (2, 1.5), (100, 2), (200, 2), (201, 3)]:
        monkeypatch.setattr(machine_speed, "_time_the_work", lambda took_s=took_s: took_s)
        monkeypatch.setattr(machine_speed, "time", SimpleNamespace(monotonic=lambda now=now: now))
        found.append(speed.slowdown())
    assert found == [1, 1, 1.5, 2, 1, 1.5]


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
