"""Drawing an input of chosen sizes, and running the program on it."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import JudgeError
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.write import write
from hardcase._judging.case import CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.results import AppliedLimits, CaseResult, Verdict
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._workflows.growth.shapes import Shape
from hardcase._workflows.growth.sizes import Point, SizeSpace

_LONGEST_STRETCH = 3  # of the budget, by waiting for a core


class Runs(Protocol):
    """What a survey needs of a program and a machine."""

    def clock_s(self) -> float:
        """How much of the budget is spent."""

    def draw_s(self, point: Point) -> float:
        """How much of it an input of these sizes would take."""

    def draw(self, point: Point, shape: Shape, seed: int) -> Case | None:
        """None if no valid input of these sizes could be drawn."""

    def run(self, case: Case, longest_s: float) -> CaseResult: ...


class ProgramRuns:
    """Real runs. All are cold, as a verdict near the limit is."""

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

    def clock_s(self) -> float:
        """The CPU time spent, so that a busy machine makes the same runs, up to a point."""
        wall_s, own_s = time.monotonic() - self._started[0], time.thread_time() - self._started[1]
        return max(own_s + self._runs_s, wall_s / _LONGEST_STRETCH)

    def draw_s(self, point: Point) -> float:
        return self._draw_s_per_value * self._space.values_in(point)

    def draw(self, point: Point, shape: Shape, seed: int) -> Case | None:
        space, started = self._space, time.thread_time()
        exact = {s.id: Distribution(only=(v, v)) for s, v in zip(space.sizes, point, strict=True)}
        try:
            data = write(space.spec, draw(space.spec, shape | exact, RandomSource(seed)))
        except DeadEndError:
            return None
        case = Case("growth", MemoryBlob(data), EMPTY)
        if self._validator.fault(case):
            return None
        if (values := space.values_in(point)) > 2000:
            self._draw_s_per_value = (time.thread_time() - started) / values
        return case

    def run(self, case: Case, longest_s: float) -> CaseResult:
        limits = replace(self._limits, time_s=longest_s)
        judge = CaseJudge(self._engine, self._problem, self._program, limits, evidence="none")
        with self._engine.sandbox.cold():
            result = judge.attempt(case, check=False).result
        self._runs_s += result.cpu_s
        self._on_run()
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        return result
