"""Checking the tests themselves, and the programs that guard them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from hardcase._errors import JudgeError
from hardcase._judging.results import Verdict
from hardcase._judging.tasks import runner_for
from hardcase._judging.tasks.base import TaskRunner
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case, Problem, ValidatorTest
from hardcase._workflows.bounds import bound_warnings

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine


class DataFindings(Struct, frozen=True):
    validated: bool
    faults: tuple[str, ...]
    warnings: tuple[str, ...]
    broken: bool = False  # one of the problem's own programs failed


def check_data(engine: Engine, problem: Problem) -> DataFindings:
    faults: list[str] = []
    warnings: list[str] = []
    validated = False
    try:
        validation = InputValidator(engine, problem)
        warnings += validation.warnings
        validated = problem.authoring.input_format is not None or len(warnings) < len(
            problem.authoring.validators
        )
        found = engine.in_order(validation.fault, problem.judging.cases)
        for case, fault in zip(problem.judging.cases, found, strict=True):
            if fault:
                faults.append(f"test {case.name} is invalid: {fault}")
        tests = list(_validator_tests(problem, validated))
        if tests:
            runner = runner_for(engine, problem)
            runner.prepare()
            results = engine.in_order(lambda test: _fault(test, validation, runner), tests)
            faults += filter(None, results)
    except JudgeError as error:
        return DataFindings(validated, (*faults, str(error)), tuple(warnings), broken=True)
    if not faults:
        warnings += bound_warnings(problem)
    if not validated:
        warnings.append("the inputs were not validated: no input format or validator could be used")
    return DataFindings(validated, tuple(faults), tuple(warnings))


def _validator_tests(problem: Problem, validated: bool) -> Iterator[ValidatorTest]:
    for test in problem.authoring.validator_tests:
        if validated if test.kind == "invalid_input" else problem.judging.task.has_one_output:
            yield test


def _fault(test: ValidatorTest, validation: InputValidator, runner: TaskRunner) -> str | None:
    case: Case = test.case
    fault = validation.fault(case)
    if test.output is None:
        return None if fault else f"no validator rejects {case.name}"
    if fault:
        is_test = case.name.startswith(("sample", "secret"))  # and so is reported already
        return None if is_test else f"the input of {case.name} is invalid: {fault}"
    result = runner.check_output(case, test.output)
    if result.verdict is Verdict.JE:
        raise JudgeError(f"{case.name}: {result.message}")
    if test.kind == "valid_output" and result.verdict is not Verdict.AC:
        return f"the output given for {case.name} is rejected: {result.message}"
    if test.kind == "invalid_output" and result.verdict is Verdict.AC:
        return f"the output given for {case.name} is accepted"
    return None
