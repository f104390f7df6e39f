"""A program on the standard streams, started and judged as a benchmark's harness does it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._blob import Blob
from hardcase._judging.compare import compare
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import ACCEPTED, Evaluation
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution
from hardcase._judging.tasks.standard_streams import StandardStreamsRunner
from hardcase._problem.function_tasks import Script
from hardcase._problem.model import Case, Comparison, Problem
from hardcase._problem.programs import Source
from hardcase._programs import driver
from hardcase._programs.languages import language_of
from hardcase._programs.program import Program
from hardcase._text import decode, visible

_HARNESS_FAULT = re.compile(rb"the benchmark's own harness would fail this: (.{1,200})")


class ScriptRunner(StandardStreamsRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Script) -> None:
        super().__init__(engine, problem, task)
        self._task = task

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        task, language = self._task, language_of(source)
        if not (language.driver and language.driver.scripts):
            return super().build(source, debug=debug, jury=jury)
        program = super().build(
            driver.with_python_setup(source, language, task.python), debug=debug
        )
        if task.wrapping == "none" and not task.python.preamble:
            return program
        code = decode(b"\n".join(source.files.values()))
        return driver.started_by(
            program,
            "run_script.py",
            task.python,
            wrapping=task.wrapping,
            module_name=task.module_name,
            harness_fault=next(
                (why for pattern, why in task.harness_faults if re.search(pattern, code)), ""
            ),
        )

    def evaluate(self, execution: Execution) -> Evaluation:
        found, run = super().evaluate(execution), execution.run
        if found.verdict is Verdict.RTE and self._task.ignores_exit_status:
            printed = self.check_output(execution.case, execution.output)
            return replace(found, lenient=printed.lenient or printed.verdict is Verdict.AC)
        if (found.lenient or found.verdict is Verdict.AC) and (
            said := _HARNESS_FAULT.search(run.stderr)
        ):
            return replace(found, lenient=False, harness_fault=visible(decode(said[1])))
        return found

    def check_output(
        self, case: Case, output: Blob, feedback_files: Mapping[str, Blob] = {}
    ) -> Evaluation:
        match = self._task.rule.match(case.answer.read(), output.read())
        if match == "right":
            return ACCEPTED
        # The rule says only whether; the built-in comparisons say where.
        rules = (case.comparison, Comparison(rule="lines"), Comparison(rule="exact"))
        difference = next(
            filter(None, (compare(case.answer, output, each) for each in rules)), None
        )
        message = difference.message if difference else "the benchmark's rule refuses this output"
        return Evaluation(Verdict.WA, message, difference=difference, lenient=match == "lenient")
