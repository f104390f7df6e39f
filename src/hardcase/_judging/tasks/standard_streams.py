"""A solution that reads standard input and writes standard output."""

from __future__ import annotations

from collections.abc import Mapping

from hardcase._blob import Blob
from hardcase._judging.evidence import Transcript
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._problem.model import Case
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits


class StandardStreamsRunner(TaskRunner):
    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        program = program.with_test_files(case.files)
        run = self.engine.run(program, case.input, limits, case.args, case.files)
        if transcript:
            transcript.exchange(case.input, run.stdout)
        return Execution(case, run, run.stdout, failed_run(program, run, limits), feedback_files)
