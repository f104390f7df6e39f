"""Finding which tests catch each reference that is meant to fail."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hardcase._errors import UsageError
from hardcase._judging.case import CaseJudge
from hardcase._judging.results import CaseResult, Verdict
from hardcase._problem.model import Case, Reference
from hardcase._programs.program import BuildError
from hardcase._programs.references import reference_source
from hardcase._workflows.audit.context import AuditContext
from hardcase._workflows.audit.results import Catch, WrongReference

if TYPE_CHECKING:
    from hardcase._programs.program import Program

# Shares of the budget. After the first, a reference that is caught runs no further tests.
_ALL_TESTS_UNTIL = 0.3
_ANY_TEST_UNTIL = 0.5


def is_meant_to_fail(reference: Reference) -> bool:
    return any("AC" not in claim.required for claim in reference.claims)


def run_wrong_references(context: AuditContext) -> list[tuple[WrongReference, Program | None]]:
    """Run the wrong references. Return each result, with the program if it passed every test."""
    references = list(filter(is_meant_to_fail, context.problem.authoring.references))
    trials = list(
        context.engine.in_order(lambda each: _WrongReferenceRuns(context, each), references)
    )
    # Test by test, so that every reference gets as far as the others if time runs short.
    pairs = [(trial, case) for case in context.problem.judging.cases for trial in trials]
    for _ in context.engine.in_order(lambda pair: pair[0].run(pair[1]), pairs):
        context.step()
    return [trial.result() for trial in trials]


class _WrongReferenceRuns:
    def __init__(self, context: AuditContext, reference: Reference) -> None:
        self._context = context
        self._name = reference.name
        self._results: dict[str, CaseResult] = {}
        self._has_failed = False
        self._program: Program | None = None
        self._judge: CaseJudge | None = None
        self._build_fault = ""
        try:
            self._program = context.build(reference_source(reference))
            self._judge = context.judge_of(self._program)
        except BuildError:
            self._build_fault = "it does not compile"
        except UsageError as error:  # its language is unknown, or not installed
            self._build_fault = str(error)

    def run(self, case: Case) -> None:
        share = _ALL_TESTS_UNTIL if self._has_failed else _ANY_TEST_UNTIL
        if self._judge and self._context.left_s(share) > 0:
            result = self._results[case.name] = self._judge.judge(case)
            if result.verdict is not Verdict.AC:
                self._has_failed = True

    def result(self) -> tuple[WrongReference, Program | None]:
        if not self._judge:
            return WrongReference(
                name=self._name, outcome="not-built", message=self._build_fault
            ), None
        cases = self._context.problem.judging.cases
        ran = [self._results[case.name] for case in cases if case.name in self._results]
        broken = next((result for result in ran if result.verdict is Verdict.JE), None)
        if broken:
            self._context.errors.append(f"{self._name} on test {broken.name}: {broken.message}")
        catches = tuple(
            Catch(result.name, result.verdict)
            for result in ran
            if result.verdict not in (Verdict.AC, Verdict.JE)
        )
        passed = not self._has_failed and len(ran) == len(cases)
        report = WrongReference(
            name=self._name,
            outcome=(
                "caught"
                if catches
                else "error"
                if broken
                else "not-told-apart"
                if passed
                else "not-tried"
            ),
            caught_by=catches,
            cases_run=len(ran),
        )
        return report, self._program if passed else None
