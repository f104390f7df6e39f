"""A solution that runs again for as long as the checker or interactor gives it a new input."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._blob import Blob
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution, TaskRunner
from hardcase._problem.model import Case, Problem
from hardcase._problem.tasks import MultiPass
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits


class MultiPassRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: MultiPass) -> None:
        super().__init__(engine, problem, task)
        self._task, self._each_pass = task, self.runner_of(task.each_pass)

    def prepare(self) -> None:
        self._each_pass.prepare()

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        runs, current = [], case
        while True:
            execution = self._each_pass.run(program, current, limits, transcript, feedback_files)
            evaluation = self._each_pass.evaluate(execution)
            runs.append(execution.run)
            if evaluation.next_input is None or len(runs) == self._task.max_passes:
                break
            if transcript:
                transcript.next_pass()
            current = replace(case, input=evaluation.next_input)
            feedback_files = evaluation.feedback_files
        if evaluation.verdict is not Verdict.AC:
            evaluation = replace(evaluation, message=f"pass {len(runs)}: {evaluation.message}")
        # The limits hold for each pass, so the figures are those of the pass that used most.
        run = replace(
            runs[-1],
            cpu_s=max(each.cpu_s for each in runs),
            wall_s=max(each.wall_s for each in runs),
            memory_kib=max(each.memory_kib for each in runs),
        )
        return Execution(case, run, execution.output, evaluation)

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        """The output of the last pass. Until there is an answer, each output serves as one."""
        output = self._each_pass.answer(program, case, limits)
        feedback_files: Mapping[str, Blob] = {}
        for _ in range(self._task.max_passes - 1 if self._task.each_pass.has_one_output else 0):
            evaluation = self.checker.check(replace(case, answer=output), output, feedback_files)
            if evaluation.next_input is None:
                break
            case = replace(case, input=evaluation.next_input)
            feedback_files = evaluation.feedback_files
            output = self._each_pass.answer(program, case, limits)
        return output
