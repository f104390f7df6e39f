"""`judge stress` and `judge grade --shrink`, from a source to a result."""

from __future__ import annotations

import time
from contextlib import closing
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._judging.build import build_solution, build_trusted
from hardcase._judging.case import CaseJudge
from hardcase._judging.diagnosis import likely_cause
from hardcase._judging.engine import Engine
from hardcase._judging.kept_inputs import keep_input
from hardcase._judging.limits import applied_limits
from hardcase._judging.pending_data import with_test_data
from hardcase._judging.results import Verdict
from hardcase._judging.time_limit.on_demand import LimitOnDemand
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.call_format.problems import with_single_calls
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.languages import language_of
from hardcase._programs.program import BuildError
from hardcase._statements.constraints import has_time_limit
from hardcase._workflows.stress.claims import unknown_maxima
from hardcase._workflows.stress.finding import judge_under_test
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.results import (
    ORIGINS,
    Finding,
    Measure,
    OnInput,
    Origin,
    SearchResult,
    StressResult,
)
from hardcase._workflows.stress.sanitizer import SanitizerTrial
from hardcase._workflows.stress.search import FailureSearch
from hardcase._workflows.stress.slowest import SlowestSearch
from hardcase._workflows.stress.sources.inference import QUICK_INFERENCE, InferenceSettings

DEFAULT_BUDGET_S = 30.0
_BOUNDS_SHARE = 0.2  # of the budget, for finding the bounds that --slowest goes up to


class StressOptions(Struct, frozen=True, kw_only=True):
    seed: int = 0
    budget_s: float = DEFAULT_BUDGET_S  # for the search; shrinking may take as long again
    against: Source | None = None
    origins: tuple[Origin, ...] = ORIGINS
    slowest: Measure | None = None
    time_limit_s: float | None = None
    memory_limit_mib: int | None = None
    debug: bool = False
    generator: GeneratorCommand | None = None
    keep_answer: bool = False


def stress(
    engine: Engine,
    problem: Problem,
    source: Source,
    options: StressOptions,
    on_input: OnInput = lambda _: None,
) -> StressResult:
    """Run the search that the options ask for. Raises JudgeError if the problem's programs fail."""
    problem = with_test_data(engine, problem)
    language, known_warnings = language_of(source), len(problem.warnings)
    problem = with_single_calls(problem)
    if options.time_limit_s is None and problem.judging.limits.time_s is None:
        # Inferring a limit can take minutes. Only a time-out needs more than its lower bound.
        least = None if options.slowest else LimitOnDemand(engine, problem, language.id)
        if least and least.is_open:
            result = _stress(engine, least.problem, source, options, on_input)
            if result.verdict is not Verdict.TLE:
                return result
        problem = with_time_limit(engine, problem, language.id)
    result = _stress(engine, problem, source, options, on_input)
    return replace(result, warnings=problem.warnings[known_warnings:] + result.warnings)


def _stress(
    engine: Engine, problem: Problem, source: Source, options: StressOptions, on_input: OnInput
) -> StressResult:
    language = language_of(source)
    if options.time_limit_s is not None:
        problem = problem.with_authoring(time_limit_origin="--time-limit")
    limits = applied_limits(
        problem, language, options.time_limit_s, options.memory_limit_mib, debug=options.debug
    )
    result = StressResult(
        problem=problem.id,
        submission=source.name,
        against=None,
        isolation=engine.isolation,
        limits=limits,
        seed=options.seed,
        search=SearchResult(tried=0, finding=None),
        elapsed_s=0.0,
        measure=options.slowest,
    )
    try:
        program = build_solution(engine, problem, source, debug=options.debug)
    except BuildError as error:
        return replace(result, compiler_output=error.output)
    trusted = build_trusted(engine, problem, options.against) if options.against else None
    started = time.monotonic()
    for_timing = InferenceSettings(
        options.budget_s * _BOUNDS_SHARE, needs_answers=False, reads_statement=True
    )
    searcher = FailureSearch(
        engine,
        problem,
        seed=options.seed,
        trusted=trusted,
        origins=options.origins,
        generator=options.generator,
        remember=False,
        inference=for_timing if options.slowest else QUICK_INFERENCE,
    )
    # Studying a large sample is part of the budget, but may not leave the search without any.
    study_s = time.monotonic() - started
    budget_s = max(options.budget_s - study_s, options.budget_s / 4)
    if options.slowest:
        judge = judge_under_test(engine, problem, program, limits)
        slowest = SlowestSearch(engine, searcher.sources, searcher.oracle, judge, options.slowest)
        search = slowest.run(budget_s, on_input)
        unstated = ("the time limit",) * (not has_time_limit(problem) and options.slowest == "cpu")
        search = replace(search, unknown_bounds=unknown_maxima(searcher.sources) + unstated)
    else:
        # A sanitizer's report is worth having only on an input that is likely to be valid.
        is_wanted = language.debug_build and not options.debug and searcher.sources.format.known
        with closing(
            SanitizerTrial(partial(_debug_judge, engine, problem, source, options))
        ) as trial:
            search = searcher.search(
                program,
                budget_s=budget_s,
                shrink_s=options.budget_s,
                limits=limits,
                on_input=on_input,
                sanitizer=trial if is_wanted else None,
            )
    finding, search = search.finding, replace(search, search_s=study_s + search.search_s)
    keep_answer = options.keep_answer and finding and finding.expected is not None
    return replace(
        result,
        against=searcher.oracle.name,
        search=replace(search, finding=finding and _with_cause_and_path(finding, problem, source)),
        answer=searcher.case(finding.input).answer if finding and keep_answer else None,
        elapsed_s=time.monotonic() - started,
        warnings=searcher.warnings,
    )


def _debug_judge(
    engine: Engine, problem: Problem, source: Source, options: StressOptions
) -> CaseJudge:
    program = build_solution(engine, problem, source, debug=True)
    limits = applied_limits(
        problem, program.language, options.time_limit_s, options.memory_limit_mib, debug=True
    )
    return judge_under_test(engine, problem, program, limits)


def shrink_case(
    engine: Engine,
    problem: Problem,
    source: Source,
    case: Case,
    *,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    budget_s: float = DEFAULT_BUDGET_S,
    debug: bool = False,
    on_input: OnInput = lambda _: None,
) -> Finding | None:
    """Shrink a test that the source fails. None if it does not fail this time."""
    problem = with_test_data(engine, problem)
    case = next((each for each in problem.judging.cases if each.name == case.name), case)
    whole, problem = problem, with_single_calls(problem)
    calls = [each for each in problem.judging.cases if each.name.startswith(f"{case.name}/")]
    cases = [case] if problem is whole else calls
    if time_limit_s is None:
        problem = with_time_limit(engine, problem)
    program = build_solution(engine, problem, source, debug=debug)
    limits = applied_limits(problem, program.language, time_limit_s, memory_limit_mib)
    judge = judge_under_test(engine, problem, program, limits)
    attempt = next((x for x in map(judge.attempt, cases) if x.verdict is not Verdict.AC), None)
    if attempt is None:
        return None
    if attempt.verdict is Verdict.JE:
        raise JudgeError(f"test {case.name}: {attempt.result.message}")
    searcher = FailureSearch(engine, problem, remember=False)
    found = searcher.sources.tests.of_case(attempt.case), attempt
    return _with_cause_and_path(
        searcher.shrink(judge, found, budget_s, on_input)[0], problem, source
    )


def _with_cause_and_path(finding: Finding, problem: Problem, source: Source) -> Finding:
    output = finding.got if problem.judging.task.has_one_output else None
    answer = finding.expected if problem.judging.accepts_its_answers else None
    cause = likely_cause(source, finding.verdict, finding.message, output, answer)
    return replace(finding, path=keep_input(finding.input), likely_cause=cause)
