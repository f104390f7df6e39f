"""Running a program on inputs of chosen sizes, within a budget of time."""

from __future__ import annotations

import math
import statistics
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._judging.results import CaseResult, Verdict
from hardcase._problem.model import Case
from hardcase._workflows.growth.runs import Runs
from hardcase._workflows.growth.shapes import Shape, shapes_to_try
from hardcase._workflows.growth.sizes import Point, SizeSpace

# Shares of the budget: for choosing a shape, for one run in that, and for the longest single run.
_CHOOSING_SHARE, _BRIEF_RUN_SHARE, _LONGEST_RUN_SHARE = 0.25, 0.008, 0.15
_REPEATS_SHARE = 0.4  # of what is left after the sizes have risen together
_TIME_STEP = 2.2  # each run should take about this many times as long as the one before
_SLOWER_SHAPE = 1.25  # less than this may be noise
_PAST_THE_LIMIT = 1.5
_AIM = 0.75  # of the time at which a run is cut off
_SLOW_START_S = 0.03  # many short steps would then use up the budget
_LEAST_TELLING_RUNS, _MOST_LONG_STEPS = 6, 14
_AGREEMENT, _MOST_RUNS_OF_AN_INPUT = 0.04, 4


class Measurement(Struct):
    """The runs on one input. Noise only adds time, so the quickest counts."""

    point: Point
    case: Case
    result: CaseResult
    varied: str = ""
    cut_off: bool = False  # by the CPU time that it was given, as against failing or lying idle
    slower_s: list[float] = []  # the CPU times of the other runs

    @property
    def ended(self) -> bool:
        return self.result.verdict is Verdict.AC

    @property
    def failed(self) -> bool:
        return not (self.ended or self.cut_off)

    @property
    def gap(self) -> float:
        """By what share the second quickest run is slower. Infinite if there is none."""
        return min(self.slower_s, default=math.inf) / max(self.result.cpu_s, 1e-6) - 1


class Survey:
    """Chooses the sizes and the shape at which to run a program, and keeps what the runs took."""

    def __init__(self, runs: Runs, space: SizeSpace, limit_s: float, seed: int) -> None:
        self.runs, self._space, self._limit_s, self._seed = runs, space, limit_s, seed
        self._clock_s = runs.clock_s
        # By corner and shape, the runs that ended, each with its fraction of the corner's sizes.
        self._climbs: dict[object, list[tuple[float, Measurement]]] = {}
        self.shape: Shape = {}
        sizes = {size.id for size in space.sizes}
        self._shapes = shapes_to_try(space.spec, sizes, seed, lambda: self.shape)
        self.measurements: list[Measurement] = []
        self.start_up_s, self.noise_s = 0.0, 0.001
        self.end = 0.0  # of the budget, by the clock of the runs

    def run(self, budget_s: float) -> None:
        self.end = end = self._clock_s() + budget_s
        self._measure_start_up()
        brief_s = budget_s * _BRIEF_RUN_SHARE + 2 * self.start_up_s
        longest_s = max(budget_s * _LONGEST_RUN_SHARE, 15 * self.start_up_s)
        longest_s = min(longest_s, self._limit_s * _PAST_THE_LIMIT)
        self._choose_shape(budget_s * _CHOOSING_SHARE, brief_s)
        self._climb_to_each_corner(longest_s)
        # A quick program leaves time for more shapes, and it is the quick that are said to pass.
        is_quick = any(m.ended and m.point in self._space.corners for m in self.measurements)
        spare_s = end - self._clock_s() - budget_s * 0.4
        if is_quick and spare_s > 0 and not self.failure:
            shape = self.shape
            self._choose_shape(spare_s, brief_s)
            if self.shape != shape:
                self.measurements[1:] = [each for each in self.measurements if each.failed]
                self._climb_to_each_corner(longest_s)
        if failure := self.failure:
            self._narrow_down(failure, longest_s, end)
        else:
            self._vary_each_size(longest_s / 2, end - (end - self._clock_s()) * _REPEATS_SHARE)
            self._repeat_until_runs_agree(end)

    def _climb_to_each_corner(self, longest_s: float) -> None:
        corners = self._space.corners
        for done, corner in enumerate(corners):
            if self.failure:
                return
            share = 1 if len(corner) == 1 else 0.75 / (len(corners) - done)
            until = self._clock_s() + (self.end - self._clock_s()) * share
            self.measurements += self._filled_in(self._climb(corner, longest_s, until), until)

    @property
    def failure(self) -> Measurement | None:
        """The smallest input on which the program crashed, passed a limit or lay idle."""
        failed = (each for each in self.measurements if each.failed)
        return min(failed, key=lambda each: each.point, default=None)

    def net_s(self, measurement: Measurement) -> float:
        return max(measurement.result.cpu_s - self.start_up_s, 0.0)

    def error(self, measurement: Measurement) -> float:
        """By what share its time may be too long, going by how runs on one input differ."""
        telling = filter(self.is_telling, self.measurements)
        excesses = [min(s / m.result.cpu_s - 1, 0.5) for m in telling for s in m.slower_s]
        usual = statistics.fmean(excesses or [_AGREEMENT])
        return max(measurement.gap, usual) / 2 if measurement.slower_s else max(usual, _AGREEMENT)

    def is_telling(self, measurement: Measurement) -> bool:
        """Whether a run ended, and took measurably longer than start-up."""
        return measurement.ended and self.net_s(measurement) > 3 * self.noise_s

    def _is_brief(self, measurement: Measurement) -> bool:
        """Whether a slow spell during start-up alone could have taken as long."""
        return self.net_s(measurement) < max(3 * self.noise_s, 0.7 * self.start_up_s)

    def _measure_start_up(self) -> None:
        """The time on the least input is no part of how the time grows."""
        least = self._space.scaled(self._space.corners[0], 0)
        for shape in islice(self._shapes, 30):
            if first := self.measure(least, shape, self._limit_s):
                self.shape = shape
                break
        else:
            raise ProblemError("the problem's format gave no input that is valid")
        self.measurements.append(first)
        if first.ended:
            self._repeat(first)
            self._repeat(first)
            self.start_up_s = first.result.cpu_s
            self.noise_s = 0.0005 + 0.1 * self.start_up_s

    def _choose_shape(self, budget_s: float, brief_s: float) -> None:
        """Let shapes compete at a size where a run is brief, but long enough to measure."""
        end = self._clock_s() + budget_s

        def largest_brief_run() -> Measurement | None:
            until = min(self._clock_s() + budget_s / 6 + 12 * self.start_up_s, end)
            runs = self._climb(self._space.corners[0], brief_s, until, budget_s / 40)
            if any(each.failed for each in runs):
                self.measurements += runs
                return None
            # An earlier climb with this shape may have gone much further.
            brief = (each for each in reversed(runs) if each.result.cpu_s <= brief_s)
            cheap = (each for each in brief if self.runs.draw_s(each.point) <= budget_s / 20)
            return next((each for each in cheap if each.ended), None)

        best = largest_brief_run()
        while best and self._clock_s() < end and (shape := next(self._shapes, None)) is not None:
            to_beat_s = _SLOWER_SHAPE * self.net_s(best) + 3 * self.noise_s
            trial = self.measure(best.point, shape, 2 * brief_s)
            if trial and trial.failed:
                self.shape, best = shape, None
                self.measurements.append(trial)
            elif trial and trial.cut_off:
                self.shape = shape
                best = largest_brief_run()
            elif trial and trial.ended and self.net_s(trial) > to_beat_s:
                self._repeat(trial)
                if self.net_s(trial) > to_beat_s:
                    self.shape, best = shape, trial

    def _climb(
        self, corner: Point, longest_s: float, until: float, longest_draw_s: float = math.inf
    ) -> list[Measurement]:
        """Run at rising sizes, up to the corner or as far as the time allows."""
        least = self.measurements[0]
        climb = corner, frozenset(self.shape.items())
        ended = self._climbs.setdefault(climb, [(1 / max(corner), least)])
        runs = [run for _, run in ended if run is not least]
        fraction, ceiling, cut_offs = ended[-1][0], math.inf, 0
        while ended[-1][1].ended and ended[-1][1].point != corner and cut_offs < 3:
            last = ended[-1][1]
            left_s = until - self._clock_s()
            step, expected_s = self._next_step(corner, ended, min(longest_s, left_s / 1.5))
            before = self._space.scaled(corner, fraction)
            fraction = min(fraction * step, math.sqrt(fraction * ceiling), 1.0)
            while (point := self._space.scaled(corner, fraction)) == before and fraction < 1:
                fraction = min(fraction * 1.02, 1.0)  # small sizes rise by whole steps
            draw_s = self.runs.draw_s(point)
            if step <= 1 or point == before or any(point == each.point for each in runs):
                break
            if runs and (draw_s > longest_draw_s or draw_s + expected_s > left_s):
                break
            run = self.measure(point, self.shape, longest_s)
            if run is None:  # no valid input has just these sizes
                if left_s < 0:
                    break
                continue
            runs.append(run)
            if run.cut_off:
                fraction, ceiling, cut_offs = ended[-1][0], fraction * 0.98, cut_offs + 1
                if self.net_s(last) > longest_s / 8:
                    break
            else:
                ended.append((fraction, run))
        # Of the first runs, which show only start-up, the last is enough.
        runs.sort(key=lambda each: each.point)
        while len(runs) > 1 and runs[0].ended and runs[1].ended and self._is_brief(runs[1]):
            del runs[0]
        return runs

    def _filled_in(self, runs: list[Measurement], until: float) -> list[Measurement]:
        """Add runs in the gaps below the longest, where steps were too long to show a curve."""
        for _ in range(_LEAST_TELLING_RUNS):
            if sum(map(self.is_telling, runs)) >= _LEAST_TELLING_RUNS:
                break
            for at in range(len(runs) - 1, 0, -1):
                low, high = runs[at - 1], runs[at]
                point = self._space.between(low.point, high.point)
                is_wide = self.net_s(high) > _TIME_STEP * self.net_s(low) + 3 * self.noise_s
                if is_wide and point not in (low.point, high.point):
                    has_time = self._clock_s() + self._cost_s(high) / 2 < until
                    run = has_time and self.measure(point, self.shape, high.result.cpu_s)
                    runs[at:at] = [run] if run else []
                    break
        return runs

    def _next_step(
        self, corner: Point, ended: list[tuple[float, Measurement]], room_s: float
    ) -> tuple[float, float]:
        """The factor by which to raise the sizes, and the time that the run is likely to take."""
        fraction, last = ended[-1]
        net_s, long_step = self.net_s(last), min(max(max(corner) ** (1 / _MOST_LONG_STEPS), 3), 20)
        if self._is_brief(last) or len(ended) < 2:
            # A size in an exponent is small, and a long step would go from no time to hours.
            short_step = 1.3 if self.start_up_s < _SLOW_START_S else 2
            return long_step if max(last.point) > 64 else short_step, last.result.cpu_s
        earlier_fraction, earlier = ended[-2]
        rise = net_s / max(self.net_s(earlier), self.noise_s)
        # A program that grows as √n is slow only if its bound is huge, which makes steps long.
        least_exponent = 0.5 if long_step > 3 else 1
        exponent = max(
            math.log(rise) / math.log(max(fraction / earlier_fraction, 1.01)), least_exponent
        )
        gain = min(max(_TIME_STEP, room_s / 30 / net_s), (_AIM * room_s - self.start_up_s) / net_s)
        step = min(gain ** (1 / exponent), long_step) if gain > 1.3 else 1
        return step, self.start_up_s + net_s * gain

    def _vary_each_size(self, longest_s: float, end: float) -> None:
        """Change one size at a time, which tells apart the sizes that rose together."""
        sizes = self._space.sizes
        ended = [each for each in self.measurements if each.ended]
        if len(sizes) < 2 or not ended:
            return
        allowed_s = (end - self._clock_s()) / (2 * len(sizes))
        affordable = [each for each in ended if self._cost_s(each) <= allowed_s] or ended[:1]
        base = max(affordable, key=self.net_s).point
        for factor in (0.5, 3, 0.8, 0.2):
            for index, size in enumerate(sizes):
                wanted = (*base[:index], round(base[index] * factor), *base[index + 1 :])
                point = self._space.nearest(wanted)
                is_new = all(point != each.point for each in self.measurements)
                if is_new and self._clock_s() + self.runs.draw_s(point) < end:
                    run = self.measure(point, self.shape, longest_s)
                    self.measurements += [replace(run, varied=size.name)] if run else []

    def _narrow_down(self, failure: Measurement, longest_s: float, end: float) -> None:
        """Bisect the sizes below a failure, which often shows the array that is too short."""
        below = (m.point for m in self.measurements if m.ended and m.point < failure.point)
        low, high = max(below, default=failure.point), failure.point
        while (point := self._space.between(low, high)) not in (low, high):
            has_time = self._clock_s() + self.runs.draw_s(point) < end
            if not has_time or not (run := self.measure(point, self.shape, longest_s)):
                return
            if run.cut_off:
                return
            # Only the nearest run on each side is worth showing.
            replaced = high if run.failed else low
            self.measurements = [
                m for m in self.measurements if m.point != replaced or m is self.measurements[0]
            ]
            self.measurements.append(run)
            low, high = (low, point) if run.failed else (point, high)

    def _cost_s(self, measurement: Measurement) -> float:
        return self.runs.draw_s(measurement.point) + measurement.result.cpu_s

    def _repeat_until_runs_agree(self, end: float) -> None:
        """Go through the inputs in rounds, so that one slow spell does not meet all runs of one."""
        for _ in range(_MOST_RUNS_OF_AN_INPUT - 1):
            for each in sorted(filter(self.is_telling, self.measurements), key=self.net_s)[::-1]:
                if each.gap > _AGREEMENT and self._clock_s() + each.result.cpu_s < end:
                    self._repeat(each)

    def _repeat(self, measurement: Measurement) -> None:
        again = self.runs.run(measurement.case, 1.3 * measurement.result.cpu_s + 0.02)
        if again.verdict is Verdict.AC and again.cpu_s < measurement.result.cpu_s:
            measurement.result, again = again, measurement.result
        if again.verdict in (Verdict.AC, Verdict.TLE):
            measurement.slower_s.append(max(again.cpu_s, measurement.result.cpu_s))

    def measure(self, point: Point, shape: Shape, longest_s: float) -> Measurement | None:
        """Run on a new input. None if no valid one of these sizes could be drawn."""
        if (case := self.runs.draw(point, shape, self._seed)) is None:
            return None
        result = self.runs.run(case, longest_s)
        if result.verdict is Verdict.TLE and result.cpu_s < longest_s < self._limit_s:
            # It waits, which only the wall clock of the real limit can call too long.
            result = self.runs.run(case, longest_s := self._limit_s)
        cut_off = result.verdict is Verdict.TLE and result.cpu_s >= longest_s
        return Measurement(point, case, result, cut_off=cut_off)
