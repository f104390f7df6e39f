"""Running as many tests of one reference as its claims need, and reporting on it."""

from __future__ import annotations

import math
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._judging.legacy_scorer import custom_scorer
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import AppliedLimits, CaseResult, Timing, Verdict
from hardcase._judging.scoring import score
from hardcase._judging.timing import TimedRuns
from hardcase._problem.claims import ACCEPTED
from hardcase._problem.model import Case, Margins, Problem, Reference, same_score
from hardcase._programs.languages import Language
from hardcase._workflows.check import claims
from hardcase._workflows.check.claims import ReferenceOutcome
from hardcase._workflows.check.margins import TimeBound, breach
from hardcase._workflows.check.results import CaseTime, ReferenceReport

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine


class CheckRules(Struct, frozen=True, kw_only=True):
    binding: Margins  # missing one of these is a fault; missing the problem's own is noted
    runs: int = 3
    run_all: bool = False
    time_limit_s: float | None = None  # exact, as is the next
    memory_limit_mib: int | None = None


class CheckedReference(Struct, frozen=True):
    report: ReferenceReport
    bounds: tuple[TimeBound, ...] = ()


class Examination:
    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        reference: Reference,
        rules: CheckRules,
        timed: TimedRuns,
        limits: AppliedLimits,
    ) -> None:
        self._engine = engine
        self._problem = problem
        self._reference = reference
        self._rules = rules
        self._runs = timed
        self._limits = limits

    def run(self, language: Language) -> CheckedReference:
        outcome = self._outcome()
        bounds: list[TimeBound] = []
        while outcome.verdict is not Verdict.JE:
            ran = self._run_while_open()
            self._repeat_unexpected_verdict()
            bounds = self._bounds(language)
            outcome = self._outcome()
            # Repeated runs can show a test to be faster than it looked, which reopens a claim.
            if not ran:
                break
        report = self._report(outcome, bounds, language.id)
        if outcome.verdict is Verdict.JE:
            return CheckedReference(replace(report, status="error", faults=(outcome.message,)))
        faults, notes = self._findings(outcome, bounds)
        status = "failed" if faults else "ok"
        return CheckedReference(
            replace(report, status=status, faults=faults, notes=notes), tuple(bounds)
        )

    def _ran(self) -> list[CaseResult]:
        return [
            self._runs.result(case, self._limits.time_s)
            for case in self._problem.judging.cases
            if self._runs.runs(case)
        ]

    def _outcome(self) -> ReferenceOutcome:
        """Grade as `grade` does, with the runs that there are and any that are missing."""
        limit_s = self._limits.time_s
        if self._problem.judging.scoring:
            scored = score(
                self._problem.judging.scoring,
                lambda cases: self._runs.results(cases, limit_s),
                run_all=False,
                custom_scorer=custom_scorer(self._engine, self._problem),
            )
            outcome = ReferenceOutcome(
                verdict=scored.verdict,
                score=scored.score,
                groups=scored.groups,
                message=scored.message,
            )
        else:
            with closing(self._runs.results(self._problem.judging.cases, limit_s)) as results:
                verdicts = (result.verdict for result in results)
                outcome = ReferenceOutcome(
                    verdict=next((v for v in verdicts if v != "AC"), Verdict.AC)
                )
        ran = tuple(self._ran())
        if broken := next((result for result in ran if result.verdict is Verdict.JE), None):
            message = f"test {broken.name}: {broken.message}"
            return ReferenceOutcome(verdict=Verdict.JE, cases=ran, message=message)
        return replace(outcome, cases=ran)

    def _run_while_open(self) -> bool:
        """Run the tests that could still break or bear out a claim; say whether there were any."""
        progresses = [claims.ClaimProgress(claim) for claim in self._reference.claims]
        slow_s = self._limits.time_s * self._rules.binding.too_slow
        by_name = {case.name: case for case in self._problem.judging.cases}

        def see(result: CaseResult) -> None:
            for progress in progresses:
                progress.see(result, too_slow=self._runs.needs_s(by_name[result.name]) >= slow_s)

        def wanted(case: Case) -> bool:
            return self._rules.run_all or any(
                progress.is_open() and progress.claim.covers(case.name) for progress in progresses
            )

        for result in self._ran():
            see(result)
        waiting = [case for case in by_name.values() if not self._runs.runs(case) and wanted(case)]
        with closing(self._runs.results(waiting, self._limits.time_s)) as results:
            for result in results:
                see(result)
                settled = not self._rules.run_all and not any(w.is_open() for w in progresses)
                if settled or result.verdict is Verdict.JE:
                    break
        return bool(waiting)

    def _repeat_unexpected_verdict(self) -> None:
        """A checker or a solution may use chance, so a verdict out of place is tried again."""
        for case in self._problem.judging.cases:
            first = self._runs.runs(case)[:1]
            if first and any(
                claim.permitted
                and claim.covers(case.name)
                and first[0].verdict not in claim.permitted
                for claim in self._reference.claims
            ):
                self._runs.repeat(case, self._rules.runs)
                return

    def _bounds(self, language: Language) -> list[TimeBound]:
        # A limit that is being tried is exact, but the limit to set will have the factors.
        factor = applied_limits(self._problem.with_limits(time_s=1), language).time_factor
        bounds = []
        for claim in self._reference.claims:
            cases = [case for case in self._problem.judging.cases if claim.covers(case.name)]
            if claim.time_bound and (timing := self._runs.slowest(cases, self._rules.runs)):
                about = self._reference, language.id, tuple(cases)
                bounds.append(TimeBound(claim.time_bound, timing, factor, *about))
        return bounds

    def _findings(
        self, outcome: ReferenceOutcome, bounds: list[TimeBound]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        scoring = self._problem.judging.scoring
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
            elif bound.side == "lower" and (
                remark := breach(bound.side, bound.timing, limit_s, self._problem.authoring.margins)
            ):
                notes.append(remark.replace(" must ", " should "))
        for case in self._problem.judging.cases:
            verdicts = [run.verdict for run in self._runs.runs(case)]
            if len(set(verdicts)) > 1:
                notes.append(f"runs on {case.name} differ: {', '.join(verdicts)}")
        if flooded := min(self._runs.over_output_limit, default=None):
            notes.append(f"the output limit stops it on {flooded}; `grade` calls that OLE")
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

    def _slowest(self, bounds: list[TimeBound]) -> Timing | None:
        if not bounds:
            timed_out = any(result.verdict is Verdict.TLE for result in self._ran())
            return self._runs.slowest(
                self._problem.judging.cases, 1 if timed_out else self._rules.runs
            )
        bound = max(bounds, key=lambda each: (each.timing.cut_off, each.timing.cpu_s))
        limit_s, margins = self._limits.time_s, self._rules.binding
        if bound.side == "lower":
            return replace(bound.timing, at_most_s=limit_s / margins.accepted)
        return replace(bound.timing, at_least_s=limit_s * margins.too_slow)

    def _report(
        self, outcome: ReferenceOutcome, bounds: list[TimeBound], language: str
    ) -> ReferenceReport:
        by_name = {case.name: case for case in self._problem.judging.cases}
        failed = (each.name for each in outcome.cases if each.verdict is outcome.verdict)
        scoring = self._problem.judging.scoring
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
                    cut_off=self._runs.needs_s(by_name[result.name]) == math.inf,
                )
                for result in outcome.cases
            ),
        )
