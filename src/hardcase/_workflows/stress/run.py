"""`judge stress` and `judge grade --shrink`, from a source to a result."""

from __future__ import annotations

import time

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._judging.case import applied_limits
from hardcase._judging.engine import Engine
from hardcase._judging.grade import build_submission
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case, Problem, Source
from hardcase._programs.languages import language_of
from hardcase._programs.program import BuildError
from hardcase._workflows.stress.hunt import Hunter
from hardcase._workflows.stress.referee import build_trusted, kept
from hardcase._workflows.stress.results import (
    ORIGINS,
    Finding,
    Hunt,
    Measure,
    OnInput,
    Origin,
    StressResult,
)
from hardcase._workflows.stress.slowest import SlowestSearch
from hardcase._workflows.stress.suspect import Suspect
from hardcase._workflows.time_limit import with_time_limit

DEFAULT_BUDGET_S = 30.0


class StressOptions(Struct, frozen=True, kw_only=True):
    seed: int = 0
    budget_s: float = DEFAULT_BUDGET_S  # for the search; shrinking may take as long again
    against: Source | None = None
    origins: tuple[Origin, ...] = ORIGINS
    slowest: Measure | None = None
    time_limit_s: float | None = None
    memory_limit_mib: int | None = None


def stress(
    engine: Engine,
    problem: Problem,
    source: Source,
    options: StressOptions,
    on_input: OnInput = lambda _: None,
) -> StressResult:
    """Raises JudgeError if the problem's own programs fail."""
    language = language_of(source)
    known_warnings = len(problem.warnings)
    if options.time_limit_s is None:
        problem = with_time_limit(engine, problem)
    limits = applied_limits(problem, language, options.time_limit_s, options.memory_limit_mib)
    result = StressResult(
        problem=problem.id,
        submission=source.name,
        against=None,
        isolation=engine.isolation,
        limits=limits,
        seed=options.seed,
        hunt=Hunt(tried=0, finding=None),
        elapsed_s=0.0,
        measure=options.slowest,
        warnings=problem.warnings[known_warnings:],
    )
    try:
        program = build_submission(engine, problem, source)
        engine.check_syntax(program, problem.limits)
    except BuildError as error:
        return replace(result, compiler_output=error.output)
    trusted = build_trusted(engine, problem, options.against) if options.against else None
    hunter = Hunter(
        engine, problem, seed=options.seed, trusted=trusted, origins=options.origins, remember=False
    )
    started, budget_s = time.monotonic(), options.budget_s
    if options.slowest:
        suspect = Suspect(engine, problem, program, limits)
        search = SlowestSearch(engine, hunter.offers, hunter.referee, suspect, options.slowest)
        hunt = search.run(budget_s, on_input)
    else:
        hunt = hunter.hunt(
            program, budget_s=budget_s, shrink_s=budget_s, limits=limits, on_input=on_input
        )
    return replace(
        result,
        against=hunter.referee.name,
        hunt=replace(hunt, finding=hunt.finding and _with_path(hunt.finding)),
        elapsed_s=time.monotonic() - started,
        warnings=result.warnings + hunter.warnings,
    )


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
    if time_limit_s is None:
        problem = with_time_limit(engine, problem)
    program = build_submission(engine, problem, source, debug=debug)
    limits = applied_limits(problem, program.language, time_limit_s, memory_limit_mib)
    suspect = Suspect(engine, problem, program, limits)
    outcome = suspect.outcome(case)
    if outcome.verdict is Verdict.JE:
        raise JudgeError(f"test {case.name}: {outcome.message}")
    if outcome.verdict is Verdict.AC:
        return None
    hunter = Hunter(engine, problem, remember=False)
    found = hunter.offers.of_test(case), outcome
    return _with_path(hunter.reduced(suspect, found, budget_s, on_input)[0])


def _with_path(finding: Finding) -> Finding:
    return replace(finding, path=kept(finding.input))
