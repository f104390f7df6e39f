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
from hardcase._problem.model import Case, Source
from hardcase._programs.build import BuildError
from hardcase._programs.languages import language_of
from hardcase._workflows.audit.bench import Bench, does_worse
from hardcase._workflows.audit.mutation.mutants import MUTABLE_LANGUAGES, Mutant, mutants_of
from hardcase._workflows.audit.results import Catch, MutantResult

if TYPE_CHECKING:
    from hardcase._programs.program import Program

_UNTIL = 0.7  # of the budget; the rest is kept for the survivors
_Baseline = Sequence[tuple[Case, CaseResult]]


class Tried(Struct, frozen=True):
    result: MutantResult
    survivor: Program | None = None  # it passed every test


class Trials(Struct, frozen=True):
    reference: str
    original: Program | None  # None: time ran out before its turn
    tried: tuple[Tried, ...]  # in the order of the text
    not_tried: int


def smallest_first(cases: Sequence[Case]) -> list[Case]:
    """Most mutants fail on anything, so the cheapest tests go first."""
    return sorted(cases, key=lambda case: sum(map(len, case.input.chunks())))


def run_mutants(
    bench: Bench, name: str, source: Source, cases: Sequence[Case], seed: int
) -> Trials | None:
    """Return None, and log why, if the reference cannot serve."""
    try:
        language = language_of(source)
        if language.id not in MUTABLE_LANGUAGES:
            bench.notes.append(f"{name} is not mutated: it is in {language.name}")
            return None
        mutants = mutants_of(source, language.id)
        if bench.left_s(_UNTIL) <= 0:
            return Trials(name, None, (), len(mutants))
        original = bench.build(source)
    except UsageError as error:  # its language is unknown, or not installed
        bench.notes.append(f"{name} is not mutated: {error}")
        return None
    except BuildError:
        bench.faults.append(f"{name} does not compile, so it is not mutated")
        return None
    baseline = _baseline(bench, original, cases)
    if failure := next((run for _, run in baseline if run.verdict is not Verdict.AC), None):
        # Its mutants would fail there too, and all look caught.
        log = bench.errors if failure.verdict is Verdict.JE else bench.faults
        cause = f" ({failure.message})" if failure.message else ""
        log.append(f"{name} gets {failure.verdict} on {failure.name}{cause}, so it is not mutated")
        return None

    def attempt(index: int) -> tuple[int, Tried | None]:
        in_time = bench.left_s(_UNTIL) > 0
        return index, _try(bench, name, mutants[index], baseline) if in_time else None

    # In a seeded random order, so that those that fit in the budget are a fair sample.
    order = sorted(range(len(mutants)), key=lambda i: hashlib.sha256(b"%d %d" % (seed, i)).digest())
    tried = {}
    for index, each in bench.engine.in_order(attempt, order):
        if each:
            tried[index] = each
            bench.step()
    in_text_order = tuple(tried[index] for index in sorted(tried))
    return Trials(name, original, in_text_order, len(mutants) - len(tried))


def _baseline(bench: Bench, program: Program, cases: Sequence[Case]) -> _Baseline:
    """The unchanged program's results, as far as its first failure."""
    baseline = []
    with closing(bench.engine.in_order(bench.judge_of(program).judge, cases)) as results:
        for case, result in zip(cases, results, strict=True):
            baseline.append((case, result))
            if result.verdict is not Verdict.AC:
                break
    return baseline


def _try(bench: Bench, reference: str, mutant: Mutant, baseline: _Baseline) -> Tried | None:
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
        return _run(bench, reference, result, bench.build(mutant.source()), baseline)
    except BuildError:
        return Tried(replace(result, outcome="not-built"))


def _run(
    bench: Bench, reference: str, result: MutantResult, program: Program, baseline: _Baseline
) -> Tried | None:
    judge = bench.judge_of(program)
    for case, original in baseline:
        if bench.left_s() <= 0:
            return None
        run = judge.judge(case)
        if run.verdict is Verdict.JE:
            mutant = f"a mutant of {reference} (line {result.line}: {result.after})"
            bench.errors.append(f"{mutant} on test {case.name}: {run.message}")
            return Tried(replace(result, outcome="error", message=run.message))
        if run.verdict is Verdict.RTE:  # for an interpreter, that may have been a syntax error
            bench.engine.check_syntax(program, bench.problem.limits)
        if does_worse(run, original):
            return Tried(replace(result, outcome="caught", caught_by=Catch(case.name, run.verdict)))
    return Tried(result, program)
