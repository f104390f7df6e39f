"""Grading one submission: build it, judge it on the tests, and combine their results."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._judging.build import build_solution
from hardcase._judging.case import Attempt, CaseJudge, EvidenceFor
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import AppliedLimits, CaseResult, Result, Verdict
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.languages import language_of
from hardcase._programs.outputs import as_submitted
from hardcase._programs.program import BuildError
from hardcase._text import did_you_mean


class GradeOptions(Struct, frozen=True, kw_only=True):
    time_limit_s: float | None = None
    memory_limit_mib: int | None = None
    run_all: bool = False
    cases: tuple[str, ...] = ()  # only these tests, by name
    unanswered: bool = False  # also run the inputs that have no answer
    debug: bool = False
    transcript: bool = False
    evidence: EvidenceFor = "failures"
    diagnose: bool = False  # look for the likely cause of a failure


_DEFAULTS = GradeOptions()
_LONGEST_START_UP_S = 0.5


def grade(
    engine: Engine,
    problem: Problem,
    source: Source,
    options: GradeOptions = _DEFAULTS,
    on_case: Callable[[CaseResult], object] | None = None,
    known: Mapping[str, CaseResult] | None = None,
) -> Result:
    """`known` holds results, by test name, to use instead of running those tests again."""
    if problem.judging.data_pending:
        from hardcase._judging.pending_data import with_test_data

        problem = with_test_data(engine, problem)
    source = as_submitted(problem, source)
    cases, unanswered = _chosen_cases(problem, options)
    scoring = None if options.cases else problem.judging.scoring
    scored = scoring is not None and scoring.gives_points
    submission = _SubmissionRuns(engine, problem, source, options, on_case, known or {})
    result = Result(
        problem=problem.id,
        submission=source.name,
        verdict=Verdict.AC,
        isolation=engine.isolation,
        language=language_of(source).id,
        limits=submission.limits,
        total_cases=len(cases),
        score=0.0 if scored else None,
        max_score=scoring.max_score if scoring and scored else None,
    )
    try:
        result = replace(result, compiler_output=submission.build())
        if scoring:
            result = _scored(engine, problem, result, submission, options.run_all)
        else:
            running = submission.results(cases)
            if problem.judging.limits.total_time_s and options.time_limit_s is None:
                running = _within_total(running, problem.judging.limits.total_time_s)
            result = _pass_or_fail(result, running, options.run_all)
        if unanswered:
            shown = _pass_or_fail(result, submission.results(unanswered, check=False), True)
            result = replace(result if cases else shown, cases=result.cases, unjudged=shown.cases)
    except BuildError as error:
        result = replace(
            result, verdict=Verdict.CE, message=str(error), compiler_output=error.output
        )
    except JudgeError as error:
        result = replace(result, verdict=Verdict.JE, message=str(error))
    result = replace(result, limits=submission.limits, warnings=submission.warnings)
    result = replace(result, share_passed=share_passed(result))
    if options.diagnose and result.verdict is not Verdict.AC:
        from hardcase._judging.diagnosis import diagnosed

        return diagnosed(problem, source, result)
    return result


def share_passed(result: Result) -> float:
    checks = sum(case.checks for case in result.cases) + result.total_cases - len(result.cases)
    passed = sum(
        case.checks * (case.verdict is Verdict.AC) or case.checks_passed or 0
        for case in result.cases
    )
    return passed / checks if checks else 0.0


class _SubmissionRuns:
    """One submission on its way through the tests."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        source: Source,
        options: GradeOptions,
        on_case: Callable[[CaseResult], object] | None,
        known: Mapping[str, CaseResult],
    ) -> None:
        self._engine, self._problem, self._source, self._options = engine, problem, source, options
        self._on_case, self._known = on_case, known
        self._language = language_of(source)
        self._syntax_in_doubt = True
        self._on_demand = None
        if problem.judging.limits.time_s is None and options.time_limit_s is None:
            from hardcase._judging.time_limit.on_demand import LimitOnDemand

            self._on_demand = LimitOnDemand(engine, problem, self._language.id)

    @property
    def limits(self) -> AppliedLimits:
        problem, options = (
            self._on_demand.problem if self._on_demand else self._problem,
            self._options,
        )
        exact = options.time_limit_s, options.memory_limit_mib
        return applied_limits(problem, self._language, *exact, debug=options.debug)

    @property
    def warnings(self) -> tuple[str, ...]:
        return (self._on_demand.warning,) if self._on_demand else ()

    def build(self) -> str:
        """Return the compiler's messages. Syntax is checked only once a run has failed."""
        self._program = build_solution(
            self._engine, self._problem, self._source, debug=self._options.debug, check_syntax=False
        )
        return self._program.compiler_output

    def results(
        self, cases: Sequence[Case], *, check: bool = True
    ) -> Generator[CaseResult, None, None]:
        """Yield each test's result in order. Without `check`, the output is only recorded."""
        done = 0
        while done < len(cases):
            limits, timed_out = self.limits, None
            with closing(self._run(cases[done:], limits, check)) as results:
                for result in results:
                    if (
                        result.verdict is Verdict.TLE
                        and self._on_demand
                        and self._on_demand.is_open
                    ):
                        timed_out = result
                        break
                    done += 1
                    yield self._reported(result)
            if timed_out and self._on_demand:
                self._on_demand.learn_from_timeout(cases[done])
                if self.limits.time_s == limits.time_s:
                    done += 1
                    yield self._reported(timed_out)

    def _run(
        self, cases: Sequence[Case], limits: AppliedLimits, check: bool
    ) -> Generator[CaseResult, None, None]:
        wanted = self._options.evidence
        judge = CaseJudge(
            self._engine,
            self._problem,
            self._program,
            limits,
            evidence=wanted if check or wanted == "whole" else "all",
            transcript=self._options.transcript,
            settles=True,
            run_all=self._options.run_all,
        )

        if self._language.warm:
            self._engine.sandbox.pool.warming.expect(len(cases))

        def result_of(attempt: Attempt) -> CaseResult:
            if attempt.execution.run.ok:
                self._syntax_in_doubt = False
            return attempt.result

        def judged(case: Case) -> CaseResult:
            known = self._known.get(case.name) if check else None
            return known or result_of(judge.attempt(case, check=check))

        if check and not self._known:
            return judge.results(cases, self._engine.jobs, result_of)
        return self._engine.in_order(judged, cases)

    def _reported(self, result: CaseResult) -> CaseResult:
        # A syntax error spoils the very first run, though an interactor may call that WA.
        spoilt = result.verdict in (Verdict.RTE, Verdict.MLE) or (
            result.verdict is Verdict.WA and not self._problem.judging.task.has_one_output
        )
        if self._syntax_in_doubt and spoilt:
            self._engine.check_syntax(self._program, self._problem.judging.limits)
        self._syntax_in_doubt = False
        if self._on_case:
            self._on_case(result)
        return result


def _chosen_cases(problem: Problem, options: GradeOptions) -> tuple[Sequence[Case], Sequence[Case]]:
    """The tests to judge, and the inputs with no answer to run and show."""
    names, unanswered = options.cases, problem.authoring.unanswered if options.unanswered else ()
    if not names:
        if not (problem.judging.cases or unanswered):
            hint = "; --unanswered runs the inputs that have no answer" * bool(
                problem.authoring.unanswered
            )
            raise ProblemError(f"{problem.id} has no tests{hint}")
        return problem.judging.cases, unanswered
    known = [case.name for case in (*problem.judging.cases, *problem.authoring.unanswered)]
    for unknown in (name for name in names if name not in known):
        raise UsageError(f"{problem.id} has no test {unknown!r}{did_you_mean(unknown, known)}")
    return (
        [case for case in problem.judging.cases if case.name in names],
        unanswered or [case for case in problem.authoring.unanswered if case.name in names],
    )


def _within_total(
    running: Generator[CaseResult, None, None], limit_s: float
) -> Generator[CaseResult, None, None]:
    """End with TLE once the tests together have used the limit.

    Such a limit is meant for one process that runs them all, so start-up is not counted.
    """
    used_s, start_up_s = 0.0, _LONGEST_START_UP_S
    with closing(running):
        for count, case in enumerate(running, 1):
            used_s, start_up_s = used_s + case.cpu_s, min(start_up_s, case.cpu_s)
            if used_s - count * start_up_s > limit_s:
                message = f"the tests so far used more than {limit_s:g} s of CPU time together"
                is_accepted = case.verdict is Verdict.AC
                yield replace(case, verdict=Verdict.TLE, message=message) if is_accepted else case
                return
            yield case


def _pass_or_fail(
    result: Result, running: Generator[CaseResult, None, None], run_all: bool
) -> Result:
    cases = []
    with closing(running):
        for case in running:
            cases.append(case)
            # A benchmark's official score needs the tests after one that only it accepts.
            if case.verdict is not Verdict.AC and not (run_all or case.lenient):
                break
    result = replace(result, cases=tuple(cases))
    if broken := next((case for case in cases if case.verdict is Verdict.JE), None):
        return replace(result, verdict=Verdict.JE, message=f"test {broken.name}: {broken.message}")
    verdicts = (case.verdict for case in cases if case.verdict is not Verdict.AC)
    return replace(result, verdict=next(verdicts, Verdict.AC))


def _scored(
    engine: Engine, problem: Problem, result: Result, submission: _SubmissionRuns, run_all: bool
) -> Result:
    from hardcase._judging.legacy_scorer import custom_scorer
    from hardcase._judging.scoring import score

    assert problem.judging.scoring
    scorer = custom_scorer(engine, problem)
    scored = score(
        problem.judging.scoring, submission.results, run_all=run_all, custom_scorer=scorer
    )
    return replace(
        result,
        verdict=scored.verdict,
        cases=scored.cases,
        score=scored.score,
        max_score=scored.max_score,
        groups=scored.groups,
        message=scored.message,
    )
