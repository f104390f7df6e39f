"""Grading one submission."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from hardcase._blob import MemoryBlob
from hardcase._errors import JudgeError, ProblemError, ToolchainError, UsageError
from hardcase._judging.case import CaseJudge, EvidenceFor, applied_limits
from hardcase._judging.checkers import build_helper, helper_limits
from hardcase._judging.engine import Engine
from hardcase._judging.results import AppliedLimits, CaseResult, Result, Verdict
from hardcase._judging.verdict import describe_failure
from hardcase._problem.model import Case, Helper, Problem, Source
from hardcase._programs.arrange import with_included
from hardcase._programs.languages import Language, language_of
from hardcase._programs.program import BuildError, Program
from hardcase._text import decode, did_you_mean

if TYPE_CHECKING:
    from hardcase._judging.legacy_grader import CustomGrader

# Sanitizers are slow and large, and --debug is about their finding rather than the limits.
_DEBUG_TIME_FACTOR = 5
_DEBUG_MEMORY_FACTOR, _DEBUG_EXTRA_MIB = 3, 256


class GradeOptions(Struct, frozen=True, kw_only=True):
    time_limit_s: float | None = None
    memory_limit_mib: int | None = None
    run_all: bool = False
    cases: tuple[str, ...] = ()  # only these tests, by name
    debug: bool = False
    transcript: bool = False
    evidence: EvidenceFor = "failures"


_DEFAULTS = GradeOptions()


def grade(
    engine: Engine,
    problem: Problem,
    source: Source,
    options: GradeOptions = _DEFAULTS,
    on_case: Callable[[CaseResult], object] | None = None,
    known: Mapping[str, CaseResult] | None = None,
) -> Result:
    """`known` holds results, by test name, to use instead of running those tests again."""
    language = language_of(source)
    cases = _chosen_cases(problem, options.cases)
    warnings: tuple[str, ...] = ()
    if problem.limits.time_s is None and options.time_limit_s is None:
        from hardcase._workflows.time_limit import with_time_limit

        untimed, problem = problem, with_time_limit(engine, problem)
        warnings = problem.warnings[len(untimed.warnings) :]
    scoring = None if options.cases else problem.scoring
    scored = scoring is not None and scoring.gives_points
    result = Result(
        problem=problem.id,
        submission=source.name,
        verdict=Verdict.AC,
        isolation=engine.isolation,
        language=language.id,
        limits=_limits(problem, language, options),
        total_cases=len(cases),
        score=0.0 if scored else None,
        max_score=scoring.max_score if scoring and scored else None,
        warnings=warnings,
    )
    try:
        program = build_submission(engine, problem, source, debug=options.debug)
        result = structs.replace(result, compiler_output=program.compiler_output)
        judge = CaseJudge(
            engine,
            problem,
            program,
            result.limits,
            evidence=options.evidence,
            transcript=options.transcript,
        )
        run = _runner(engine, problem, program, judge, on_case, known or {})
        if scoring:
            return _scored(engine, problem, result, run, options.run_all)
        return _pass_or_fail(result, run(cases), options.run_all)
    except BuildError as error:
        return structs.replace(
            result, verdict=Verdict.CE, message=str(error), compiler_output=error.output
        )
    except JudgeError as error:
        return structs.replace(result, verdict=Verdict.JE, message=str(error))


def build_submission(
    engine: Engine, problem: Problem, source: Source, *, debug: bool = False, jury: bool = False
) -> Program:
    language = language_of(source)
    names = (language.id, *language.aliases)
    if problem.languages is not None and problem.languages.isdisjoint(names):
        allowed = ", ".join(sorted(problem.languages))
        raise UsageError(f"{problem.id} does not take {language.name}, only {allowed}")
    included = next((problem.includes[n] for n in (*names, "*") if n in problem.includes), None)
    if included:
        source = with_included(source, language, included)
    engine.hide(problem.secret_paths)
    if jury:
        return engine.build_for_a_jury(source, problem.limits)
    if debug and language.debug_build:
        toolchain = engine.toolchain(language)
        if fault := engine.installed.fault(toolchain, debug=True):
            raise ToolchainError(f"--debug needs the sanitizers of {toolchain.tool}: {fault}")
    return engine.build(source, problem.limits, debug=debug)


def custom_grader(engine: Engine, problem: Problem) -> CustomGrader:
    def call(grader: Helper, args: Sequence[str], lines: str) -> str:
        program = build_helper(engine, grader, problem.limits, "grader")
        limits = helper_limits(problem.limits)
        run = engine.run(program, MemoryBlob(lines.encode()), limits, args)
        if not run.ok:
            cause = describe_failure(run, limits)
            raise JudgeError(f"the grader {grader.source.name} failed: {cause}")
        return decode(run.stdout.read(4096))

    return call


def encoding_warnings(problem: Problem, result: Result) -> tuple[str, ...]:
    """A test in a legacy encoding keeps its bytes, which can fail a program that is right."""
    suspect = (Verdict.WA, Verdict.RTE)
    failed = next((case.name for case in result.cases if case.verdict in suspect), None)
    for case in (case for case in problem.cases if case.name == failed) if failed else ():
        for part, content in (("input", case.input), ("answer", case.answer)):
            try:
                codecs.utf_8_decode(content.read(1 << 20), "strict", False)
            except UnicodeDecodeError:
                return (f"the {part} of test {failed} is not UTF-8; if it is text, save it so",)
    return ()


def _chosen_cases(problem: Problem, names: tuple[str, ...]) -> Sequence[Case]:
    if not problem.cases:
        raise ProblemError(f"{problem.id} has no tests")
    if not names:
        return problem.cases
    by_name = {case.name: case for case in problem.cases}
    for name in names:
        if name not in by_name:
            raise UsageError(f"{problem.id} has no test {name!r}{did_you_mean(name, [*by_name])}")
    return [case for case in problem.cases if case.name in names]


def _limits(problem: Problem, language: Language, options: GradeOptions) -> AppliedLimits:
    limits = applied_limits(problem, language, options.time_limit_s, options.memory_limit_mib)
    if options.debug and options.time_limit_s is None:
        limits = structs.replace(
            limits,
            time_s=limits.time_s * _DEBUG_TIME_FACTOR,
            time_factor=limits.time_factor * _DEBUG_TIME_FACTOR,
        )
    if options.debug and options.memory_limit_mib is None:
        extra_mib = limits.memory_mib * (_DEBUG_MEMORY_FACTOR - 1) + _DEBUG_EXTRA_MIB
        limits = structs.replace(
            limits,
            memory_mib=limits.memory_mib + extra_mib,
            extra_memory_mib=limits.extra_memory_mib + extra_mib,
        )
    return limits


_Runner = Callable[[Sequence[Case]], Generator[CaseResult, None, None]]


def _runner(
    engine: Engine,
    problem: Problem,
    program: Program,
    judge: CaseJudge,
    on_case: Callable[[CaseResult], object] | None,
    known: Mapping[str, CaseResult],
) -> _Runner:
    syntax_in_doubt = program.unchecked is not None
    # An interactor may reject the silence of a program before that program has failed.
    telling = (Verdict.RTE, Verdict.MLE, *([Verdict.WA] if problem.task.interactor else []))

    def judged(case: Case) -> CaseResult:
        return known.get(case.name) or judge.judge(case)

    def run(cases: Sequence[Case]) -> Generator[CaseResult, None, None]:
        nonlocal syntax_in_doubt
        with closing(engine.in_order(judged, cases)) as results:
            for result in results:
                if syntax_in_doubt:  # a syntax error would spoil the very first run
                    syntax_in_doubt = False
                    if result.verdict in telling:
                        engine.check_syntax(program, problem.limits)
                if on_case:
                    on_case(result)
                yield result

    return run


def _pass_or_fail(
    result: Result, running: Generator[CaseResult, None, None], run_all: bool
) -> Result:
    cases = []
    with closing(running):
        for case in running:
            cases.append(case)
            if case.verdict is not Verdict.AC and not run_all:
                break
    result = structs.replace(result, cases=tuple(cases))
    if broken := next((case for case in cases if case.verdict is Verdict.JE), None):
        message = f"test {broken.name}: {broken.message}"
        return structs.replace(result, verdict=Verdict.JE, message=message)
    verdicts = (case.verdict for case in cases if case.verdict is not Verdict.AC)
    return structs.replace(result, verdict=next(verdicts, Verdict.AC))


def _scored(
    engine: Engine, problem: Problem, result: Result, run: _Runner, run_all: bool
) -> Result:
    from hardcase._judging.scoring import score

    assert problem.scoring
    grader = custom_grader(engine, problem)
    scored = score(problem.scoring, run, run_all=run_all, custom_grader=grader)
    return structs.replace(
        result,
        verdict=scored.verdict,
        cases=scored.cases,
        score=scored.score,
        max_score=scored.max_score,
        groups=scored.groups,
        message=scored.message,
    )
