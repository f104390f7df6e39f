"""A Python solution that is tested by code, which must give the verdict that one process would.

Where a test only compares the results of calls with written values, the calls go to the submission
together and the judge compares. Any other test, and any result that is not plain data, takes the
general way: the test's code runs in a sandbox of its own, linked to the submission's.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks import python_calls
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._problem import plain_data
from hardcase._problem.asserted_calls import (
    AssertedCall,
    AssertedCalls,
    NeedsRunningError,
    asserted_calls,
)
from hardcase._problem.function_tasks import Assertions
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs import driver
from hardcase._programs.languages import language_of
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._text import decode, visible

if TYPE_CHECKING:
    from hardcase._judging.tasks.linked_tests import LinkedTests

# Calls that travel together go on after a wrong result. This keeps that from costing a time limit.
_FIRST_TRY_S = 0.1
_MOST_RESULT_BYTES = 1 << 16  # a larger result is looked at within the test's limits, not here


class AssertionsRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Assertions) -> None:
        super().__init__(engine, problem, task)
        self._task = task

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        """The driver is added for each test, as it depends on the way that the test takes."""
        language, setup = language_of(source), self._task.python
        driver.driver_of(language, None)
        source = driver.with_python_setup(source, language, setup)
        if not source.environment and language.warm:  # the tests may pass it arrays
            tests = (decode(case.input.read()) for case in self.problem.judging.cases)
            if any("numpy" in each for each in (self._task.setup, self._task.helper_code, *tests)):
                source = replace(source, environment=driver.environment_for("import numpy"))
        return super().build(source, debug=debug)

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        test = asserted_calls(decode(case.input.read()), self._task.names, self._task.setup)
        shared = {name: MemoryBlob(each) for name, each in self._task.shared_files.items()}
        given = replace(case, files={**shared, **case.files}) if shared else case
        # What a test imports from a file of the problem's is not the submission's.
        is_whole = test.is_whole and not (shared or self._task.test_files)
        try:
            if is_whole:
                return self._run_calls(program, case, test, limits)
        except NeedsRunningError:
            pass
        # A submission must not be able to bring a fault of the problem's upon itself.
        run, evaluation = self._linked.run(program, given, limits, may_refuse=not is_whole)
        return Execution(case, run, EMPTY, evaluation)

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        return EMPTY

    @cached_property
    def _linked(self) -> LinkedTests:
        from hardcase._judging.tasks.linked_tests import LinkedTests

        return LinkedTests(self, self._task)

    def _run_calls(
        self, program: Program, case: Case, test: AssertedCalls, limits: RunLimits
    ) -> Execution:
        settings = python_calls.CallSettings(
            functions=[each.function for each in test.calls],
            goes_on=self.runs_all_checks,
            exact=True,
            imports=list(map(list, test.imports)),
        )
        calls = [each.arguments for each in test.calls]

        def attempt(allowed: RunLimits) -> tuple[Run, list[Evaluation | None]]:
            run, lines = python_calls.run_calls(
                self.engine, program, self._task.python, calls, settings, allowed, case
            )
            failures: list[Evaluation | None] = []
            for call, line in zip(test.calls, lines, strict=False):
                failures.append(_failure_of(call, line))
                if failures[-1] and not self.runs_all_checks:
                    break
            return run, failures

        is_short = not self.runs_all_checks and len(calls) > 1 and limits.cpu_s > 5 * _FIRST_TRY_S
        short = replace(limits, cpu_s=_FIRST_TRY_S, overrun_factor=1.0) if is_short else limits
        run, failures = attempt(short)
        if is_short and run.stopped in ("cpu", "idle") and not any(failures):
            run, failures = attempt(limits)
        failure = next(filter(None, failures), None)
        if failure and run.stopped == "cpu":  # that was in a later call, which has no say
            run = replace(run, stopped="cancelled")
        if not failure and (len(failures) < len(calls) or not run.ok):
            failure = failed_run(program, run, limits)
            failure = failure or Evaluation(Verdict.RTE, "it exited before it had returned")
            # A program that fails as it is loaded has made no call.
            if len(failures) < len(calls) and (failures or run.exit_code != 1):
                during = _shown_call(test.calls[len(failures)])
                failure = replace(failure, message=f"{during}: {failure.message}")
            failure = replace(failure, message=python_calls.with_input_hint(failure.message))
        evaluation = replace(
            failure or Evaluation(Verdict.AC),
            message=visible(failure.message) if failure else "",
            checks=len(calls),
            checks_passed=failures.count(None),
        )
        return Execution(case, run, EMPTY, evaluation)


def _shown_call(call: AssertedCall) -> str:
    return plain_data.shown_call(call.function, plain_data.loads(call.arguments))


def _failure_of(call: AssertedCall, line: bytes) -> Evaluation | None:
    """None if the assertion holds. Raises NeedsRunningError if the result is not plain data."""
    if python_calls.has_failed(line):
        return python_calls.failure_of_call(_shown_call(call), line)
    if len(line) > _MOST_RESULT_BYTES and (b"{" in line or len(line) > 64 * _MOST_RESULT_BYTES):
        raise NeedsRunningError
    try:
        value, cause = plain_data.loads(line, exact=True), ""
    except ValueError:
        raise NeedsRunningError from None
    try:
        if call.holds(value):
            return None
    except (TypeError, ValueError, ArithmeticError, RecursionError) as error:
        cause = f" ({type(error).__name__}: {error})"
    returned = f"{_shown_call(call)} returned {plain_data.shown(value)}"
    for expected in call.expected:
        return Evaluation(Verdict.WA, f"{returned}, expected {plain_data.shown(expected)}")
    import ast

    statement = ast.unparse(call.statement)[:300]
    return Evaluation(Verdict.WA, f"{returned}, and then this fails: {statement}{cause}")
