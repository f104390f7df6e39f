"""A Python solution that is tested by code. The code runs as an interactor, in its own sandbox."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution
from hardcase._judging.tasks.interactive import InteractiveRunner
from hardcase._problem.function_tasks import Assertions
from hardcase._problem.model import Case, Helper, Problem, Source
from hardcase._problem.tasks import Interactive
from hardcase._programs import driver
from hardcase._programs.languages import language_of
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._text import decode

_TESTER = "run_assertions.py"


class AssertionsRunner(InteractiveRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Assertions) -> None:
        environment = None
        if task.python.packages:
            tests = (decode(case.input.read()) for case in problem.judging.cases)
            environment = driver.environment_for("\n".join([task.setup, *tests]))
        super().__init__(engine, problem, Interactive(_tester(environment)))
        self._task = task
        self._settings = MemoryBlob(json.dumps({"names": task.names, "setup": task.setup}).encode())

    @functools.cached_property
    def _interactor(self) -> Program:
        blank = self.engine.build_helper(self._helper.source, self.problem.judging.limits)
        return driver.driver_alone(blank, _TESTER)

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        language, setup = language_of(source), self._task.python
        driver.driver_of(language, None)
        program = super().build(driver.with_python_setup(source, language, setup), debug=debug)
        return driver.started_by(program, "serve_objects.py", setup)

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        execution = super().run(program, replace(case, answer=self._settings), limits)
        return replace(execution, case=case)

    def first_fault(
        self, program: Program, run: Run, limits: RunLimits, theirs: Run, evaluation: Evaluation
    ) -> Evaluation:
        """The test's own account is the fuller one, unless a limit or a signal ended the run."""
        stated = evaluation.feedback_files.get("feedback/verdict")
        if stated and (run.stopped == "cancelled" or not (run.stopped or run.signal)):
            return Evaluation(Verdict(stated.read().decode()), evaluation.message)
        if evaluation.verdict is Verdict.JE and not run.stopped:
            return evaluation
        found = super().first_fault(
            program, run, limits, replace(theirs, ended_us=1 << 62), evaluation
        )
        during = evaluation.message.partition(" during ")[2] if stated else ""
        message = found.message.removesuffix("; did it flush its output?")
        return replace(found, message=f"{during}: {message}" if during else message)


@functools.cache
def _tester(environment: str | None) -> Helper:
    return Helper(Source("of the tests", {"main.py": b""}, "python", environment=environment))
