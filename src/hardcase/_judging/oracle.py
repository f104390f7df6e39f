"""A trusted solution as the source of answers for new inputs."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._blob import Blob
from hardcase._judging.case import CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import ACCEPTED, Evaluation
from hardcase._judging.limits import applied_limits
from hardcase._judging.tasks import runner_for
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program

# A reference is stopped only when it seems stuck: how fast it is, is for `check` to say.
REFERENCE_TIME_FACTOR = 10


class ReferenceOracle:
    """Answers inputs with a trusted program, which gets `time_factor` times the time limit."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        program: Program,
        time_factor: float = REFERENCE_TIME_FACTOR,
    ) -> None:
        self.name = program.name
        self._problem = problem
        timed = replace(problem.judging.limits, time_s=problem.judging.limits.time_s or 1.0)
        limits = applied_limits(problem.with_judging(limits=timed), program.language)
        limits = replace(
            limits,
            time_s=max(limits.time_s, 1.0) * time_factor,
            memory_mib=max(limits.memory_mib, problem.judging.limits.helper_memory_mib),
        )
        self._judge = CaseJudge(engine, problem, program, limits, evidence="none")
        self.check_output = runner_for(engine, problem).check_output

    def answer(self, case: Case) -> Blob:
        """Raises JudgeError if the program fails."""
        return self._judge.answer(case)

    def own_evaluation(self, case: Case) -> Evaluation:
        """How the problem judges the trusted program itself, on a test that it has answered."""
        if self._problem.judging.accepts_its_answers:
            return ACCEPTED
        if self._problem.judging.task.has_one_output:
            return self.check_output(case, case.answer)
        result = self._judge.judge(case)
        return Evaluation(result.verdict, result.message, score_fraction=result.score_fraction)
