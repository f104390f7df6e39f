"""Whole surveys of programs of known cost, on a simulated machine that has slow spells."""

import math
import random
from collections import Counter

import pytest

from hardcase._inputs.format import InputFormat
from hardcase._judging.results import CaseResult, Verdict
from hardcase._workflows.growth.prediction import Forecast
from hardcase._workflows.growth.sizes import SizeSpace
from hardcase._workflows.growth.survey import Survey

ARRAY = "\na: array n of int 1..1000000"
PROGRAMS = [
    ("n: int 1..3*10^9", lambda n: n),
    ("n: int 1..9*10^18", math.sqrt),
    ("n: int 1..150000" + ARRAY, lambda n: n * n),
    ("n: int 1..10^5, q: int 1..10^5" + ARRAY, lambda n, q: n * q),
    ("n: int 1..2200" + ARRAY, lambda n: n**3),
    ("n: int 1..28" + ARRAY, lambda n: n * 2**n),
    ("n: int 1..12" + ARRAY, math.factorial),
]
AT_THE_BOUNDS_S = 10


class SimulatedRuns:
    def __init__(self, text, cost, start_up_s=0.001, warm_up_s=0.0, slow_share=0.0, seed=0):
        self.space = SizeSpace(InputFormat(text).spec)
        self.cost, self.unit_s = cost, AT_THE_BOUNDS_S / cost(*self.space.corners[0])
        self.start_up_s, self.warm_up_s, self.slow_share = start_up_s, warm_up_s, slow_share
        self.rng, self.now_s, self.spell = random.Random(seed), 0.0, (0.0, 1.0)

    def forecast(self):
        survey = Survey(self, self.space, limit_s=1, seed=0)
        survey.run(10)
        return Forecast(self.space, survey)

    def clock_s(self):
        return self.now_s

    def draw_s(self, point):
        return 0.002 + 1e-6 * self.space.values_in(point)

    def draw(self, point, shape, seed):
        self.now_s += self.draw_s(point)
        return point, shape

    def run(self, case, longest_s):
        work_s = self.unit_s * self.cost(*case[0]) + 3e-7 * self.space.values_in(case[0])
        left_s = self.start_up_s + work_s + self.warm_up_s * work_s / (work_s + 0.02)
        left_s, used_s = left_s * (1 + abs(self.rng.gauss(0, 0.03))), 0.0
        while left_s > 1e-9 and used_s < longest_s:
            if self.now_s >= self.spell[0]:
                is_slow = self.rng.random() < self.slow_share
                slowdown = self.rng.uniform(1.2, 2) if is_slow else self.rng.uniform(1, 1.08)
                self.spell = self.now_s + self.rng.expovariate(2), slowdown
            until_s, slowdown = self.spell
            step_s = min(left_s * slowdown, until_s - self.now_s, longest_s - used_s) + 1e-9
            left_s, used_s = left_s - step_s / slowdown, used_s + step_s
            self.now_s += step_s
        verdict = Verdict.TLE if used_s >= longest_s else Verdict.AC
        return CaseResult(name="", verdict=verdict, cpu_s=used_s, wall_s=used_s, memory_kib=0)


@pytest.mark.parametrize(("slow_share", "least_near"), [(0.05, 0.9), (0.4, 0.7)])
@pytest.mark.parametrize(("start_up_s", "warm_up_s"), [(0.001, 0), (0.065, 0.08)])
def test_a_prediction_is_mostly_near_and_its_range_holds_the_time(
    start_up_s, warm_up_s, slow_share, least_near
):
    count = Counter()
    for seed, (text, cost) in enumerate(PROGRAMS * 4):
        runs = SimulatedRuns(text, cost, start_up_s, warm_up_s, slow_share, seed)
        found = runs.forecast()
        is_near = 0.5 < found.cpu_s(found.bounds) / AT_THE_BOUNDS_S < 2
        count.update(all=1, near=found.is_settled and is_near)
        assert found.range_s[0] / 1.5 < AT_THE_BOUNDS_S < found.range_s[1] * 1.5, text
        assert runs.now_s < 11
    assert count["near"] >= least_near * count["all"]


def test_a_shape_that_crashes_is_reported_at_its_least_size():
    class CrashesWhenSorted(SimulatedRuns):
        def run(self, case, longest_s):
            (n,), shape = case
            if n > 777 and any(each.arrangement == "descending" for each in shape.values()):
                return CaseResult(name="", verdict=Verdict.RTE, cpu_s=0, wall_s=0, memory_kib=0)
            return super().run(case, longest_s)

    survey = CrashesWhenSorted(*PROGRAMS[2]).forecast().survey
    assert survey.failure.point == (778,)
    assert (777,) in [each.point for each in survey.measurements if each.ended]


def test_the_costs_of_several_fields_add_up_in_the_shape():
    class SumsRanges(SimulatedRuns):
        def run(self, case, longest_s):
            (n, q), shape = case
            spreads = {self.space.spec.fields[key].name: shape[key].spread for key in shape}
            is_long = (spreads.get("l"), spreads.get("r")) == ("min", "max")
            share = (1 if is_long else 0.25) * (1 if spreads.get("a") == "max" else 0.5)
            return super().run(((n, q * share), shape), longest_s)

    text = PROGRAMS[3][0] + "\nrepeat q:\n  l: int 1..n, r: int l..n"
    found = SumsRanges(text, PROGRAMS[3][1]).forecast()
    assert found.cpu_s(found.bounds) == pytest.approx(AT_THE_BOUNDS_S, rel=0.2)


def test_a_program_that_passes_keeps_its_slowest_shape_while_more_are_tried():
    class SlowestAtRandom(SimulatedRuns):
        def run(self, case, longest_s):
            (n,), shape = case
            return super().run(((n * (0.18 if shape else 0.2),), shape), longest_s)

    found = SlowestAtRandom(*PROGRAMS[2]).forecast()
    assert (found.survey.shape, found.is_measured(found.bounds)) == ({}, True)
