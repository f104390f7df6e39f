"""Running a program on inputs of chosen sizes, within a budget of time."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import JudgeError, ProblemError
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.request import parse_request
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.write import write
from hardcase._judging.case import CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.results import AppliedLimits, CaseResult, Verdict
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._workflows.growth.sizes import Point, SizeSpace

Shape = dict[int, Distribution]  # how everything but the sizes is drawn

_USUAL_SHAPES = (
    *({"values": word} for word in ("ascending", "descending", "equal", "max", "min", "few")),
    *({"all": word} for word in ("path", "star")),
    {"indices": "extremes"},
)
# Shares of the budget: for choosing a shape, and for the longest single run.
_CHOOSING_SHARE, _LONGEST_RUN_SHARE = 0.3, 1 / 7
_TIME_STEP = 2.2  # each run should take about this many times as long as the one before
_SLOWER_SHAPE = 1.25  # less than this may be noise
_PAST_THE_LIMIT = 1.2
_SLOW_START_S = 0.03  # many short steps would then use up the budget
_LONGEST_STRETCH = 3  # of the budget, by waiting for a core
_LEAST_TELLING_RUNS = 5


class Measurement(Struct):
    point: Point
    case: Case
    result: CaseResult
    varied: str = ""
    cut_off: bool = False  # by the CPU time that it was given, as against failing or lying idle

    @property
    def ended(self) -> bool:
        return self.result.verdict is Verdict.AC

    @property
    def failed(self) -> bool:
        return not (self.ended or self.cut_off)


class Survey:
    """The runs of one program. All are cold, as a verdict near the limit is."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        program: Program,
        limits: AppliedLimits,
        space: SizeSpace,
        on_run: Callable[[], object],
    ) -> None:
        self._engine, self._problem, self._program, self._limits = engine, problem, program, limits
        self._space, self._on_run = space, on_run
        # A drawn input meets the format, so only the problem's own validators are asked.
        self._validator = InputValidator(engine, problem.with_authoring(input_format=None))
        self._draw_s_per_value = 1e-6
        self._started, self._runs_s = (time.monotonic(), time.thread_time()), 0.0
        # By corner and shape, the last run that showed only start-up: the next climb starts there.
        self._quick_runs: dict[object, list[tuple[float, Measurement]]] = {}
        self._spreads: list[float] = []
        self.shape: Shape = {}
        self.measurements: list[Measurement] = []
        self.start_up_s, self.noise_s = 0.0, 0.001

    def run(self, budget_s: float, seed: int) -> None:
        end, self._seed = self._clock_s() + budget_s, seed
        with self._engine.sandbox.cold():
            self._measure_start_up()
            self._choose_shape(budget_s * _CHOOSING_SHARE)
            longest_s = max(budget_s * _LONGEST_RUN_SHARE, 15 * self.start_up_s)
            longest_s = min(longest_s, self._limits.time_s * _PAST_THE_LIMIT)
            corners = self._space.corners
            for done, corner in enumerate(corners):
                share = 1 if len(corner) == 1 else 0.75 / (len(corners) - done)
                until = self._clock_s() + (end - self._clock_s()) * share
                self.measurements += self._filled_in(self._climb(corner, longest_s, until), until)
            self._vary_each_size(longest_s / 2, end)
            self._repeat_longest(end)

    def _clock_s(self) -> float:
        """The CPU time spent, so that a busy machine makes the same runs, up to a point."""
        wall_s, own_s = time.monotonic() - self._started[0], time.thread_time() - self._started[1]
        return max(own_s + self._runs_s, wall_s / _LONGEST_STRETCH)

    def net_s(self, measurement: Measurement) -> float:
        return max(measurement.result.cpu_s - self.start_up_s, 0.0)

    @property
    def spread(self) -> float:
        """By what share two runs on one input differ on this machine now."""
        return statistics.median(self._spreads or [0.0])

    def is_telling(self, measurement: Measurement) -> bool:
        """Whether a run ended, and took measurably longer than start-up."""
        return measurement.ended and self.net_s(measurement) > 3 * self.noise_s

    def _measure_start_up(self) -> None:
        """The time on the least input is no part of how the time grows."""
        least = self._space.scaled(self._space.corners[0], 0)
        for shape in self._shapes(most=30):
            if first := self.measure(least, shape, self._limits.time_s):
                self.shape = shape
                break
        else:
            raise ProblemError(f"{self._problem.id}: its format gave no input that is valid")
        self.measurements.append(first)
        if first.ended:
            times = [first.result.cpu_s]
            times += [self._run(first.case, self._limits.time_s).cpu_s for _ in range(2)]
            self.start_up_s = min(times)
            self.noise_s = 0.0005 + 0.1 * self.start_up_s

    def _shapes(self, most: float = math.inf) -> Iterator[Shape]:
        spec, rng = self._space.spec, RandomSource(self._seed)
        yield {}
        yield from (parse_request(spec, request) for request in _USUAL_SHAPES)
        for number in count():
            if number >= most:
                return
            yield random_style(spec, rng, None)

    def _choose_shape(self, budget_s: float) -> None:
        """Let shapes compete at a size where a run is brief, but long enough to measure."""
        end, brief_s = self._clock_s() + budget_s, budget_s / 30 + 2 * self.start_up_s
        sizes = {size.id for size in self._space.sizes}

        def largest_brief_run() -> Measurement | None:
            until = min(self._clock_s() + budget_s / 6 + 12 * self.start_up_s, end)
            runs = self._climb(self._space.corners[0], brief_s, until, budget_s / 40)
            self.measurements += [each for each in runs if each.failed]
            return next((each for each in reversed(runs) if each.ended), None)

        best, tried = largest_brief_run(), set()
        for shape in self._shapes(most=150):
            if best is None or self._clock_s() > end:
                return
            shape = {key: value for key, value in shape.items() if key not in sizes}
            if (key := frozenset(shape.items())) in tried:
                continue
            tried.add(key)
            to_beat_s = _SLOWER_SHAPE * self.net_s(best) + 3 * self.noise_s
            trial = self.measure(best.point, shape, 2 * brief_s)
            if trial and trial.cut_off:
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
        runs: list[Measurement] = []
        ended = [(1 / max(corner), self.measurements[0])]  # each with its fraction of the corner
        climb = corner, frozenset(self.shape.items())
        ended = self._quick_runs.get(climb, ended)[-1:]
        ceiling, cut_offs = math.inf, 0
        while ended[-1][1].ended and ended[-1][1].point != corner and cut_offs < 3:
            fraction, last = ended[-1]
            left_s = until - self._clock_s()
            step, expected_s = self._next_step(ended, min(longest_s, left_s / 1.5))
            fraction = min(fraction * step, math.sqrt(fraction * ceiling), 1.0)
            while (point := self._space.scaled(corner, fraction)) == last.point and fraction < 1:
                fraction = min(fraction * 1.02, 1.0)  # small sizes rise by whole steps
            draw_s = self._draw_s_per_value * self._space.values_in(point)
            if step <= 1 or point == last.point or any(point == each.point for each in runs):
                break
            if runs and (draw_s > longest_draw_s or draw_s + expected_s > left_s):
                break
            run = self.measure(point, self.shape, longest_s)
            if run is None:  # no valid input has just these sizes
                ended[-1] = fraction, replace(last, point=point)
                if left_s < 0:
                    break
                continue
            runs.append(run)
            if run.cut_off:
                ceiling, cut_offs = fraction * 0.98, cut_offs + 1
                if self.net_s(last) > longest_s / 8:
                    break
            else:
                ended.append((fraction, run))
                if not self.is_telling(run) and point != corner:
                    self._quick_runs[climb] = [(fraction, run)]
        return runs

    def _filled_in(self, runs: list[Measurement], until: float) -> list[Measurement]:
        """Add runs in the gaps below the longest, where steps were too long to show a curve."""
        runs = sorted(runs, key=lambda each: each.point)
        for _ in range(_LEAST_TELLING_RUNS):
            if sum(map(self.is_telling, runs)) >= _LEAST_TELLING_RUNS:
                break
            for at in range(len(runs) - 1, 0, -1):
                low, high = runs[at - 1], runs[at]
                middle = (
                    round(math.sqrt(a * b)) for a, b in zip(low.point, high.point, strict=True)
                )
                point = self._space.nearest(tuple(middle))
                is_wide = self.net_s(high) > _TIME_STEP * self.net_s(low) + 3 * self.noise_s
                if is_wide and point not in (low.point, high.point):
                    has_time = self._clock_s() + self._cost_s(high) / 2 < until
                    run = has_time and self.measure(point, self.shape, high.result.cpu_s)
                    runs[at:at] = [run] if run else []
                    break
        return runs

    def _next_step(
        self, ended: list[tuple[float, Measurement]], room_s: float
    ) -> tuple[float, float]:
        """The factor by which to raise the sizes, and the time that the run is likely to take."""
        (fraction, last), floor_s = ended[-1], 3 * self.noise_s
        net_s = self.net_s(last)
        if net_s < floor_s or len(ended) < 2:
            # A size in an exponent is small, and a long step would go from no time to hours.
            short_step = 1.3 if self.start_up_s < _SLOW_START_S else 2
            return 3 if max(last.point) > 64 else short_step, last.result.cpu_s
        earlier_fraction, earlier = ended[-2]
        rise = net_s / max(self.net_s(earlier), self.noise_s)
        exponent = max(math.log(rise) / math.log(max(fraction / earlier_fraction, 1.01)), 1)
        gain = min(max(_TIME_STEP, room_s / 30 / net_s), (0.85 * room_s - self.start_up_s) / net_s)
        return min(gain ** (1 / exponent), 3) if gain > 1.3 else 1, self.start_up_s + net_s * gain

    def _vary_each_size(self, longest_s: float, end: float) -> None:
        """Change one size at a time, which tells apart the sizes that rose together."""
        sizes = self._space.sizes
        ended = [each for each in self.measurements if each.ended]
        if len(sizes) < 2 or not ended:
            return
        allowed_s = (end - self._clock_s()) / (2.5 * len(sizes))
        affordable = [each for each in ended if self._cost_s(each) <= allowed_s] or ended[:1]
        base = max(affordable, key=self.net_s).point
        for factor in (0.5, 3, 0.8, 0.2):
            for index, size in enumerate(sizes):
                wanted = (*base[:index], round(base[index] * factor), *base[index + 1 :])
                point = self._space.nearest(wanted)
                draw_s = self._draw_s_per_value * self._space.values_in(point)
                is_new = all(point != each.point for each in self.measurements)
                if is_new and self._clock_s() + draw_s < end:
                    run = self.measure(point, self.shape, longest_s)
                    self.measurements += [replace(run, varied=size.name)] if run else []

    def _cost_s(self, measurement: Measurement) -> float:
        draw_s = self._draw_s_per_value * self._space.values_in(measurement.point)
        return draw_s + measurement.result.cpu_s

    def _repeat_longest(self, end: float) -> None:
        """Noise only adds time, and the longest runs weigh most in the prediction."""
        for each in sorted(self.measurements, key=self.net_s, reverse=True)[:8]:
            if each.ended and self._clock_s() + each.result.cpu_s < end:
                self._repeat(each)

    def _repeat(self, measurement: Measurement) -> None:
        again = self._run(measurement.case, 1.3 * measurement.result.cpu_s + 0.02)
        if self.is_telling(measurement):
            self._spreads.append(abs(again.cpu_s / measurement.result.cpu_s - 1))
        if again.verdict is Verdict.AC and again.cpu_s < measurement.result.cpu_s:
            measurement.result = again

    def measure(self, point: Point, shape: Shape, longest_s: float) -> Measurement | None:
        """Run on a new input. None if no valid one of these sizes could be drawn."""
        space, started = self._space, time.thread_time()
        exact = {s.id: Distribution(only=(v, v)) for s, v in zip(space.sizes, point, strict=True)}
        try:
            data = write(space.spec, draw(space.spec, shape | exact, RandomSource(self._seed)))
        except DeadEndError:
            return None
        case = Case("growth", MemoryBlob(data), EMPTY)
        if self._validator.fault(case):
            return None
        if (values := space.values_in(point)) > 2000:
            self._draw_s_per_value = (time.thread_time() - started) / values
        result = self._run(case, longest_s)
        if result.verdict is Verdict.TLE and result.cpu_s < longest_s < self._limits.time_s:
            # It waits, which only the wall clock of the real limit can call too long.
            result = self._run(case, longest_s := self._limits.time_s)
        cut_off = result.verdict is Verdict.TLE and result.cpu_s >= longest_s
        return Measurement(point, case, result, cut_off=cut_off)

    def _run(self, case: Case, longest_s: float) -> CaseResult:
        limits = replace(self._limits, time_s=longest_s)
        judge = CaseJudge(self._engine, self._problem, self._program, limits, evidence="none")
        result = judge.attempt(case, check=False).result
        self._runs_s += result.cpu_s
        self._on_run()
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        return result
