"""Building one reference, running as many tests as its claims need, and reporting on it."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import ProblemError, ToolchainError, UsageError
from hardcase._judging.case import applied_limits
from hardcase._judging.results import AppliedLimits, CaseResult, Verdict
from hardcase._judging.scoring import same_score, score
from hardcase._problem.claims import ACCEPTED, ANY
from hardcase._problem.model import Case, Claim, Margins, Problem, Reference
from hardcase._problem.references import reference_source
from hardcase._programs.build import BuildError
from hardcase._programs.languages import language_named
from hardcase._workflows.check import claims
from hardcase._workflows.check.claims import Outcome
from hardcase._workflows.check.margins import Bound, breach
from hardcase._workflows.check.results import CaseTime, ReferenceReport, Timing
from hardcase._workflows.check.trial import Trial
from hardcase._workflows.grade import build_submission, custom_grader

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine
    from hardcase._programs.program import Program

_COMPILER_LINES = 8


class Rules(Struct, frozen=True, kw_only=True):
    binding: Margins  # missing one of these is a fault; missing the problem's own is noted
    runs: int = 3
    run_all: bool = False
    time_limit_s: float | None = None  # exact, as is the next
    memory_limit_mib: int | None = None


class Checked(Struct, frozen=True):
    report: ReferenceReport
    bounds: tuple[Bound, ...] = ()


def build_reference(
    engine: Engine, problem: Problem, reference: Reference
) -> Program | ReferenceReport:
    """Return the program, or the report on a reference that cannot be run."""
    report = ReferenceReport(
        name=reference.name,
        status="skipped",
        expected=claims.expectation(reference.claims) if reference.claims else "",
        language=reference.language or "",
    )
    if not reference.claims:
        return replace(report, notes=("its folder says nothing of what to expect",))
    if reference.language and language_named(reference.language) is None:
        return replace(report, notes=(f"the language {reference.language} is not installed",))
    try:
        source = reference_source(reference)
        engine.language_of(source)
    except (ProblemError, UsageError) as error:
        if problem.package:  # a stray file
            return replace(report, notes=(str(error),))
        return replace(report, status="failed", faults=(str(error),))
    size_kib = sum(map(len, source.files.values())) / 1024
    if problem.package and size_kib > problem.limits.source_kib:
        fault = f"its {size_kib:.0f} KiB are over the code limit of {problem.limits.source_kib} KiB"
        return replace(report, status="failed", faults=(fault,))
    try:
        program = build_submission(engine, problem, source)
        if program.unchecked is not None:
            engine.check_syntax(program, problem.limits)
        return program
    except ToolchainError as error:
        return replace(report, notes=(str(error),))
    except UsageError as error:
        return replace(report, status="failed", faults=(str(error),))
    except BuildError as error:
        if all(Verdict.CE in claim.overall for claim in reference.claims):
            return replace(report, status="ok", verdict=Verdict.CE)
        output = "\n".join(error.output.strip().splitlines()[:_COMPILER_LINES])
        fault = f"it does not compile:\n{output}"
        return replace(report, status="failed", verdict=Verdict.CE, faults=(fault,))


def check_reference(
    engine: Engine, problem: Problem, reference: Reference, rules: Rules, trial: Trial | None = None
) -> Checked:
    """`trial` holds the runs that inferring the time limit already made."""
    program = build_reference(engine, problem, reference)
    if isinstance(program, ReferenceReport):
        return Checked(program)
    limits = applied_limits(problem, program.language, rules.time_limit_s, rules.memory_limit_mib)
    if trial is None:
        # Only a run that may go on past the limit shows how far past it a reference is.
        timed = any(claim.time_bound for claim in reference.claims)
        cap_s = limits.time_s * (max(problem.margins.too_slow, 1.0) if timed else 1.0)
        trial = Trial(engine, problem, program, replace(limits, time_s=cap_s))
    return _Examination(engine, problem, reference, rules, trial, limits).run(program.language.id)


class _Examination:
    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        reference: Reference,
        rules: Rules,
        trial: Trial,
        limits: AppliedLimits,
    ) -> None:
        self._engine = engine
        self._problem = problem
        self._reference = reference
        self._rules = rules
        self._trial = trial
        self._limits = limits

    def run(self, language: str) -> Checked:
        outcome = self._outcome()
        bounds: list[Bound] = []
        while outcome.verdict is not Verdict.JE:
            ran = self._run_while_open()
            self._confirm_surprise()
            bounds = self._bounds()
            outcome = self._outcome()
            # Repeated runs can show a test to be faster than it looked, which reopens a claim.
            if not ran:
                break
        report = self._report(outcome, bounds, language)
        if outcome.verdict is Verdict.JE:
            return Checked(replace(report, status="error", faults=(outcome.message,)))
        faults, notes = self._findings(outcome, bounds)
        status = "failed" if faults else "ok"
        return Checked(replace(report, status=status, faults=faults, notes=notes), tuple(bounds))

    def _ran(self) -> list[CaseResult]:
        return [
            self._trial.result(case, self._limits.time_s)
            for case in self._problem.cases
            if self._trial.runs(case)
        ]

    def _outcome(self) -> Outcome:
        """Grade as `grade` does, with the runs that there are and any that are missing."""
        limit_s = self._limits.time_s
        if self._problem.scoring:
            scored = score(
                self._problem.scoring,
                lambda cases: self._trial.results(cases, limit_s),
                run_all=False,
                custom_grader=custom_grader(self._engine, self._problem),
            )
            outcome = Outcome(
                verdict=scored.verdict,
                score=scored.score,
                groups=scored.groups,
                message=scored.message,
            )
        else:
            with closing(self._trial.results(self._problem.cases, limit_s)) as results:
                verdicts = (result.verdict for result in results)
                outcome = Outcome(verdict=next((v for v in verdicts if v != "AC"), Verdict.AC))
        ran = tuple(self._ran())
        if broken := next((result for result in ran if result.verdict is Verdict.JE), None):
            message = f"test {broken.name}: {broken.message}"
            return Outcome(verdict=Verdict.JE, cases=ran, message=message)
        return replace(outcome, cases=ran)

    def _run_while_open(self) -> bool:
        """Run the tests that could still break or bear out a claim; say whether there were any."""
        watches = [_Watch(claim) for claim in self._reference.claims]
        slow_s = self._limits.time_s * self._problem.margins.too_slow
        by_name = {case.name: case for case in self._problem.cases}

        def see(result: CaseResult) -> None:
            for watch in watches:
                watch.see(result, too_slow=self._trial.needs_s(by_name[result.name]) >= slow_s)

        def wanted(case: Case) -> bool:
            return self._rules.run_all or any(
                watch.is_open() and claims.covers(watch.claim, case.name) for watch in watches
            )

        for result in self._ran():
            see(result)
        waiting = [case for case in by_name.values() if not self._trial.runs(case) and wanted(case)]
        with closing(self._trial.results(waiting, self._limits.time_s)) as results:
            for result in results:
                see(result)
                settled = not self._rules.run_all and not any(w.is_open() for w in watches)
                if settled or result.verdict is Verdict.JE:
                    break
        return bool(waiting)

    def _confirm_surprise(self) -> None:
        """A checker or a solution may use chance, so a verdict out of place is tried again."""
        for case in self._problem.cases:
            first = self._trial.runs(case)[:1]
            if first and any(
                claim.permitted
                and claims.covers(claim, case.name)
                and first[0].verdict not in claim.permitted
                for claim in self._reference.claims
            ):
                self._trial.repeat(case, self._rules.runs)
                return

    def _bounds(self) -> list[Bound]:
        bounds = []
        for claim in self._reference.claims:
            cases = [case for case in self._problem.cases if claims.covers(claim, case.name)]
            if claim.time_bound and (timing := self._trial.slowest(cases, self._rules.runs)):
                factor = self._limits.time_factor
                bounds.append(Bound(claim.time_bound, timing, factor, self._reference.name))
        return bounds

    def _findings(
        self, outcome: Outcome, bounds: list[Bound]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        scoring = self._problem.scoring
        faults = list(claims.range_faults(outcome, scoring))
        notes = []
        for claim in self._reference.claims:
            broken, remarks = claims.examine(claim, outcome, scoring)
            faults += broken
            notes += remarks
        for bound in bounds:
            limit_s = self._limits.time_s
            if fault := breach(bound.side, bound.timing, limit_s, self._rules.binding):
                faults.append(fault)
            elif remark := breach(bound.side, bound.timing, limit_s, self._problem.margins):
                notes.append(remark.replace(" must ", " should "))
        for case in self._problem.cases:
            verdicts = [run.verdict for run in self._trial.runs(case)]
            if len(set(verdicts)) > 1:
                notes.append(f"runs on {case.name} differ: {', '.join(verdicts)}")
        best = claims.best_score(scoring) if scoring else None
        if (
            outcome.score is not None
            and best is not None
            and not faults
            and not same_score(outcome.score, best)
            and any(c.permitted == ACCEPTED and not c.scope for c in self._reference.claims)
        ):
            notes.append(f"accepted, but short of the best score, {best:g}")
        return tuple(dict.fromkeys(faults)), tuple(dict.fromkeys(notes))

    def _slowest(self, bounds: list[Bound]) -> Timing | None:
        if not bounds:
            timed_out = any(result.verdict is Verdict.TLE for result in self._ran())
            return self._trial.slowest(self._problem.cases, 1 if timed_out else self._rules.runs)
        bound = max(bounds, key=lambda each: (each.timing.cut_off, each.timing.cpu_s))
        limit_s, margins = self._limits.time_s, self._rules.binding
        if bound.side == "lower":
            return replace(bound.timing, at_most_s=limit_s / margins.accepted)
        return replace(bound.timing, at_least_s=limit_s * margins.too_slow)

    def _report(self, outcome: Outcome, bounds: list[Bound], language: str) -> ReferenceReport:
        by_name = {case.name: case for case in self._problem.cases}
        failed = (each.name for each in outcome.cases if each.verdict is outcome.verdict)
        scoring = self._problem.scoring
        return ReferenceReport(
            name=self._reference.name,
            status="ok",
            expected=claims.expectation(self._reference.claims),
            language=language,
            verdict=outcome.verdict,
            failed_case="" if outcome.verdict is Verdict.AC else next(failed, ""),
            score=outcome.score,
            max_score=scoring.max_score if scoring and outcome.score is not None else None,
            groups=outcome.groups,
            time_limit_s=self._limits.time_s,
            memory_limit_mib=self._limits.memory_mib,
            slowest=None if outcome.verdict is Verdict.JE else self._slowest(bounds),
            memory_kib=max((result.memory_kib for result in outcome.cases), default=0),
            cases=tuple(
                CaseTime(
                    name=result.name,
                    verdict=result.verdict,
                    cpu_s=result.cpu_s,
                    memory_kib=result.memory_kib,
                    cut_off=self._trial.needs_s(by_name[result.name]) == float("inf"),
                )
                for result in outcome.cases
            ),
        )


class _Watch:
    """Follows results to tell whether more of them could matter to a claim."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._verdicts: set[str] = set()
        self._too_slow = False
        self._message_seen = not claim.message

    def see(self, result: CaseResult, *, too_slow: bool) -> None:
        if claims.covers(self.claim, result.name):
            self._verdicts.add(result.verdict)
            self._too_slow |= too_slow
            self._message_seen |= self.claim.message in result.message

    def is_open(self) -> bool:
        claim = self.claim
        if not claim.required:
            return False  # it is about the overall verdict alone
        timed_out = Verdict.TLE in self._verdicts
        if timed_out and Verdict.TLE not in claim.permitted:
            return False
        if not self._verdicts & claim.required or not self._message_seen:
            return True
        if claim.time_bound == "upper" and not self._too_slow:
            return True
        return claim.permitted != ANY and (claim.exhaustive or not timed_out)
