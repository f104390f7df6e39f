"""Auditing one problem: the stages in order, and the report that they add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._judging.pending_data import with_test_data
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.call_format.problems import with_single_calls
from hardcase._problem.model import Allowance, Problem
from hardcase._problem.programs import Source
from hardcase._programs.program import Program
from hardcase._statements.constraints import known_format
from hardcase._workflows.audit import coverage
from hardcase._workflows.audit.context import AuditContext
from hardcase._workflows.audit.holes import HoleSearch, Survivor, search_for_holes
from hardcase._workflows.audit.mutant_trials import MutantRuns, run_mutants, smallest_first
from hardcase._workflows.audit.results import (
    AuditReport,
    Hole,
    MutantResult,
    Mutation,
    Score,
    UnreachedBound,
    WrongReference,
)
from hardcase._workflows.audit.subjects import choose_subjects
from hardcase._workflows.audit.wrong_references import run_wrong_references
from hardcase._workflows.generate import can_save, check_can_save, grouping_warning, save_case
from hardcase._workflows.stress import CandidateInput, StressOracle

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine

_KINDS_THAT_OVERFLOW = ("constant", "narrower-type")
_ProgramReport = TypeVar("_ProgramReport", MutantResult, WrongReference)


class AuditOptions(Struct, frozen=True, kw_only=True):
    references: tuple[str, ...] = ()  # names, patterns or files to mutate; none: all accepted
    budget_s: float = 150.0
    seed: int = 0
    fix: bool = False
    time_limit_s: float | None = None  # exact, as is the next
    memory_limit_mib: int | None = None


def check_options(problem: Problem, options: AuditOptions) -> None:
    """Raise UsageError if the options ask for something that this problem cannot give."""
    choose_subjects(problem, options.references)
    if options.fix:
        check_can_save(problem)


def audit(
    engine: Engine,
    problem: Problem,
    options: AuditOptions | None = None,
    on_step: Callable[[float], None] = lambda spent_s: None,
) -> AuditReport:
    problem, options = with_test_data(engine, problem), options or AuditOptions()
    check_options(problem, options)
    subjects = choose_subjects(problem, options.references)
    context = AuditContext(
        engine, _with_exact_limits(engine, problem, options), options.budget_s, on_step
    )
    context.notes += context.problem.warnings[len(problem.warnings) :]

    bounds_checked, unreached, holes = _bounds(context, options.seed)
    wrong_runs = run_wrong_references(context)
    trials = _mutate(context, subjects, options.seed)

    survivors = [Survivor(report.name, program) for report, program in wrong_runs if program] + [
        Survivor(
            trial.reference,
            mutant.survivor,
            trial.original,
            mutant.result.kind in _KINDS_THAT_OVERFLOW,
        )
        for trial in trials
        for mutant in trial.mutants
        if mutant.survivor
    ]
    # A folder of tests has no reference, so the solution that passed them answers new inputs.
    trusted = None if problem.authoring.main_reference or not trials else trials[0].original
    context.problem = with_single_calls(context.problem)
    outcomes, new_holes = search_for_holes(context, survivors, holes, trusted, options.seed)
    searches = iter(outcomes)
    wrong_references = tuple(
        _after_search(report, searches) if program else report for report, program in wrong_runs
    )
    mutations = tuple(_mutation_report(trial, searches) for trial in trials)
    holes += new_holes
    if options.fix:
        holes = [_with_test_saved(context, problem, hole, trusted) for hole in holes]
        context.notes += filter(None, [grouping_warning(problem) if holes else None])
    return AuditReport(
        problem=problem.id,
        status=_status(context, holes, wrong_references),
        isolation=engine.isolation,
        seed=options.seed,
        cases=tuple(case.name for case in problem.judging.cases),
        bounds_checked=bounds_checked,
        unreached_bounds=tuple(unreached),
        duplicates=coverage.duplicates(problem.judging.cases),
        wrong_references=wrong_references,
        mutations=mutations,
        score=_score(mutations),
        holes=tuple(holes),
        can_fix=can_save(problem),
        faults=tuple(context.faults),
        errors=tuple(sorted(context.errors)),
        notes=tuple(context.notes),
    )


def _with_test_saved(
    context: AuditContext, problem: Problem, hole: Hole, trusted: Program | None
) -> Hole:
    engine, content, answer = context.engine, hole.input.encode(), None
    try:
        if not hole.validated:
            raise UsageError("nothing vouches for its input; declare a format or add a validator")
        if problem.authoring.plan is None:
            oracle = StressOracle(engine, context.problem, trusted)
            case = oracle.case(CandidateInput(content, hole.id)) if oracle.can_answer else None
            if case is None:
                raise UsageError("there is no accepted solution to answer it")
            answer = case.answer
        return replace(hole, saved_as=save_case(engine, problem, hole.id, content, answer))
    except UsageError as error:
        context.notes.append(f"{hole.id} stays open: {error}")
        return hole


def _with_exact_limits(engine: Engine, problem: Problem, options: AuditOptions) -> Problem:
    """Put exact limits into the problem itself, so that stress-testing keeps to them too."""
    if options.time_limit_s is None:
        problem = with_time_limit(engine, problem)
    limits = problem.judging.limits
    allowances = {"*": Allowance(), **limits.allowances}
    if options.time_limit_s is not None:
        allowances = {key: replace(each, time_factor=1.0) for key, each in allowances.items()}
        limits = replace(limits, time_s=options.time_limit_s, allowances=allowances)
    if options.memory_limit_mib is not None:
        allowances = {key: replace(each, extra_memory_mib=0) for key, each in allowances.items()}
        limits = replace(limits, memory_mib=options.memory_limit_mib, allowances=allowances)
    return problem.with_judging(limits=limits)


def _bounds(
    context: AuditContext, seed: int
) -> tuple[int | None, list[UnreachedBound], list[Hole]]:
    if context.problem.authoring.input_format and (known := known_format(context.problem)):
        return coverage.unreached_bounds(context, known.format, seed)
    return coverage.unreached_probed_bounds(context)


def _mutate(context: AuditContext, subjects: Mapping[str, Source], seed: int) -> list[MutantRuns]:
    if not subjects:
        context.notes.append("there is no accepted solution to mutate; name one with --reference")
    cases = smallest_first(context.problem.judging.cases)
    attempts = (
        run_mutants(context, name, source, cases, seed) for name, source in subjects.items()
    )
    return [trials for trials in attempts if trials]


def _after_search(result: _ProgramReport, searches: Iterator[HoleSearch]) -> _ProgramReport:
    search = next(searches)
    return replace(
        result,
        outcome="hole" if search.hole else "not-told-apart",
        hole=search.hole,
        inputs_tried=search.inputs_tried,
        message="" if search.hole else search.message,
    )


def _mutation_report(trials: MutantRuns, searches: Iterator[HoleSearch]) -> Mutation:
    mutants = tuple(
        _after_search(mutant.result, searches) if mutant.survivor else mutant.result
        for mutant in trials.mutants
    )
    return Mutation(reference=trials.reference, mutants=mutants, not_tried=trials.not_tried)


def _score(mutations: Sequence[Mutation]) -> Score:
    count = Counter(mutant.outcome for mutation in mutations for mutant in mutation.mutants)
    mutant_count = count["caught"] + count["hole"] + count["not-told-apart"]
    return Score(
        caught=count["caught"],
        holes=count["hole"],
        not_told_apart=count["not-told-apart"],
        not_built=count["not-built"],
        not_tried=sum(mutation.not_tried for mutation in mutations),
        fraction=count["caught"] / mutant_count if mutant_count else None,
    )


def _status(
    context: AuditContext, holes: Sequence[Hole], wrong_references: Sequence[WrongReference]
) -> Literal["ok", "failed", "error"]:
    if context.errors:
        return "error"
    still_open = any(hole.saved_as is None and hole.validated for hole in holes)
    unproven = {hole.id for hole in holes if not hole.validated}
    # Its author says that it is wrong, so passing counts against the tests even with no proof.
    uncaught = any(
        reference.outcome == "not-told-apart" or reference.hole in unproven
        for reference in wrong_references
    )
    return "failed" if still_open or uncaught or context.faults else "ok"
