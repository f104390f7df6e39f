"""What the stages of an audit share: the problem, the clock, and a log of remarks."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from hardcase._judging.build import build_solution
from hardcase._judging.case import CaseJudge
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import CaseResult, Verdict
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._workflows.stress import InferenceSettings

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine
    from hardcase._programs.program import Program


def does_worse(run: CaseResult, original: CaseResult | None) -> bool:
    """Whether a test rejects a program, or gives it fewer points than the accepted original."""
    if run.verdict is not Verdict.AC:
        return run.verdict is not Verdict.JE
    if original is None or run.score_fraction is None:
        return False
    return run.score_fraction < (1 if original.score_fraction is None else original.score_fraction)


_INFERENCE_SHARE = 0.04  # of the budget, for reading the tests and again for probing


class AuditContext:
    def __init__(
        self, engine: Engine, problem: Problem, budget_s: float, on_step: Callable[[float], None]
    ) -> None:
        self.engine = engine
        self.problem = problem
        self.budget_s = budget_s
        self._on_step = on_step
        self.faults: list[str] = []
        self.errors: list[str] = []
        self.notes: list[str] = []
        self._started = time.monotonic()

    @property
    def inference_settings(self) -> InferenceSettings:
        return InferenceSettings(
            bounds_s=self.budget_s * _INFERENCE_SHARE, cautious=True, reads_statement=True
        )

    def left_s(self, share: float = 1.0) -> float:
        """The time until that share of the budget is spent; negative after that."""
        return self._started + share * self.budget_s - time.monotonic()

    def step(self) -> None:
        self._on_step(time.monotonic() - self._started)

    def build(self, source: Source, *, check_syntax: bool = True) -> Program:
        jury = self.problem.judging.foreign_toolchains
        return build_solution(
            self.engine, self.problem, source, jury=jury, check_syntax=check_syntax
        )

    def judge_of(self, program: Program) -> CaseJudge:
        """A judge under the real limits: only what a grade would reject counts as caught."""
        limits = applied_limits(self.problem, program.language)
        return CaseJudge(self.engine, self.problem, program, limits, evidence="none")
