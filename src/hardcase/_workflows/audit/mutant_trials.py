"""Running an accepted reference's mutants on the tests."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._judging.results import CaseResult, Verdict
from hardcase._problem.model import Case
from hardcase._problem.programs import Source
from hardcase._programs.languages import language_of
from hardcase._programs.program import BuildError
from hardcase._workflows.audit.context import AuditContext, does_worse
from hardcase._workflows.audit.mutation.mutants import MUTABLE_LANGUAGES, Mutant, mutants_of
from hardcase._workflows.audit.results import Catch, MutantResult

if TYPE_CHECKING:
    from hardcase._programs.program import Program

_BUDGET_SHARE = 0.7  # of the budget; the rest is kept for the survivors
_Baseline = Sequence[tuple[Case, CaseResult]]


class TestedMutant(Struct, frozen=True):
    result: MutantResult
    survivor: Program | None = None  # it passed every test


class MutantRuns(Struct, frozen=True):
    reference: str
    original: Program | None  # None: time ran out before its turn
    mutants: tuple[TestedMutant, ...]  # in the order of the text
    not_tried: int


def smallest_first(cases: Sequence[Case]) -> list[Case]:
    """Order tests by size: most mutants fail on any, so the cheapest go first."""
    return sorted(cases, key=lambda case: case.input.size())


def run_mutants(
    context: AuditContext, name: str, source: Source, cases: Sequence[Case], seed: int
) -> MutantRuns | None:
    """Run a reference's mutants. Return None, and log why, if it cannot be mutated."""
    try:
        language = language_of(source)
        if language.id not in MUTABLE_LANGUAGES:
            context.notes.append(f"{name} is not mutated: it is in {language.name}")
            return None
        mutants = mutants_of(source, language.id)
        if context.left_s(_BUDGET_SHARE) <= 0:
            return MutantRuns(name, None, (), len(mutants))
        original = context.build(source)
    except UsageError as error:  # its language is unknown, or not installed
        context.notes.append(f"{name} is not mutated: {error}")
        return None
    except BuildError:
        context.faults.append(f"{name} does not compile, so it is not mutated")
        return None
    baseline = _baseline(context, original, cases)
    if failure := next((run for _, run in baseline if run.verdict is not Verdict.AC), None):
        # Its mutants would fail there too, and all look caught.
        log = context.errors if failure.verdict is Verdict.JE else context.faults
        cause = f" ({failure.message})" if failure.message else ""
        log.append(f"{name} gets {failure.verdict} on {failure.name}{cause}, so it is not mutated")
        return None

    def attempt(index: int) -> tuple[int, TestedMutant | None]:
        in_time = context.left_s(_BUDGET_SHARE) > 0
        return index, _build_and_run(context, name, mutants[index], baseline) if in_time else None

    # In a seeded random order, so that those that fit in the budget are a fair sample.
    order = sorted(range(len(mutants)), key=lambda i: hashlib.sha256(b"%d %d" % (seed, i)).digest())
    tried = {}
    for index, each in context.engine.in_order(attempt, order):
        if each:
            tried[index] = each
            context.step()
    in_text_order = tuple(tried[index] for index in sorted(tried))
    return MutantRuns(name, original, in_text_order, len(mutants) - len(tried))


def _baseline(context: AuditContext, program: Program, cases: Sequence[Case]) -> _Baseline:
    """The unchanged program's results, as far as its first failure."""
    baseline = []
    with closing(context.engine.in_order(context.judge_of(program).judge, cases)) as results:
        for case, result in zip(cases, results, strict=True):
            baseline.append((case, result))
            if result.verdict is not Verdict.AC:
                break
    return baseline


def _build_and_run(
    context: AuditContext, reference: str, mutant: Mutant, baseline: _Baseline
) -> TestedMutant | None:
    before, after = mutant.before_and_after()
    result = MutantResult(
        kind=mutant.edit.kind,
        file=mutant.file,
        line=mutant.line(),
        before=before,
        after=after,
        outcome="not-told-apart",
    )
    try:
        return _run(
            context, reference, result, context.build(mutant.source(), check_syntax=False), baseline
        )
    except BuildError:
        return TestedMutant(replace(result, outcome="not-built"))


def _run(
    context: AuditContext,
    reference: str,
    result: MutantResult,
    program: Program,
    baseline: _Baseline,
) -> TestedMutant | None:
    judge = context.judge_of(program)
    for case, original in baseline:
        if context.left_s() <= 0:
            return None
        run = judge.judge(case)
        if run.verdict is Verdict.JE:
            mutant = f"a mutant of {reference} (line {result.line}: {result.after})"
            context.errors.append(f"{mutant} on test {case.name}: {run.message}")
            return TestedMutant(replace(result, outcome="error", message=run.message))
        if run.verdict is Verdict.RTE:  # for an interpreter, that may have been a syntax error
            context.engine.check_syntax(program, context.problem.judging.limits)
        if does_worse(run, original):
            return TestedMutant(
                replace(result, outcome="caught", caught_by=Catch(case.name, run.verdict))
            )
    return TestedMutant(result, program)
