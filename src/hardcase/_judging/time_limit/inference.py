"""The rule for an inferred limit: the slowest reference's time, times a margin, rounded up."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._judging.build import build_solution
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._judging.timing import TimedRuns
from hardcase._problem.model import Allowance, Case, Problem, Reference
from hardcase._programs.program import BuildError
from hardcase._programs.references import reference_source

LONGEST_RUN_S = 60.0
FALLBACK_LIMIT_S = 10.0
# Juries time Python under PyPy. A limit set by CPython would let their too-slow ones through.
CPYTHON, PYPY = "python", "pypy"


class InferredLimit(Struct, frozen=True):
    limit_s: float
    origin: str
    python_factor: float = 1.0  # CPython keeps the longer limit that its own times give

    def applied_to(self, problem: Problem) -> Problem:
        allowances = dict(problem.judging.limits.allowances)
        if self.python_factor != 1:
            allowances[CPYTHON] = Allowance(self.python_factor, extra_memory_mib=0)
        problem = problem.with_limits(time_s=self.limit_s, allowances=allowances)
        return problem.with_authoring(time_limit_origin=self.origin)


class ReferenceTimer:
    """Times the references that must fit in the limit. It keeps their runs."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        self.references = [
            each for each in problem.authoring.references if self.bounding_cases(each)
        ]
        self._runs: dict[tuple[str, str | None], TimedRuns | None] = {}

    def bounding_cases(self, reference: Reference) -> list[Case]:
        claims = [claim for claim in reference.claims if claim.time_bound == "lower"]
        return [
            case for case in self._problem.judging.cases if any(c.covers(case.name) for c in claims)
        ]

    def limit_for(self, seconds: Iterable[float]) -> float:
        margins = self._problem.authoring.margins
        return round_up(max(seconds, default=0.0) * margins.accepted, margins.resolution_s)

    def runs(self, reference: Reference) -> TimedRuns | None:
        """None if the reference cannot run here."""
        key = reference.name, reference.language
        if key not in self._runs:
            self._runs[key] = self._new_runs(reference, LONGEST_RUN_S)
        return self._runs[key]

    def time_s(self, reference: Reference, cases: Sequence[Case], repeats: int) -> float | None:
        """The time of its slowest test among these. None if it cannot run, or does not finish."""
        runs = self.runs(reference)
        return _slowest_s(reference, runs, cases, repeats) if runs else None

    def infer(self, repeats: int = 3, *, for_cpython: bool = True) -> InferredLimit:
        """Without `for_cpython`, the slow runs that only CPython's own limit needs are left out."""
        scripts = [each for each in self.references if each.language == CPYTHON]
        others = [each for each in self.references if for_cpython or each.language != CPYTHON]
        times = self._times(others, repeats)
        script_names = {each.name for each in scripts}
        floor_s = self.limit_for(s for name, s in times.items() if name not in script_names)
        doubtful = [
            each
            for each in scripts
            if self.runs(each)
            and (each.name not in times or self.limit_for([times[each.name]]) > floor_s)
        ]
        under_pypy = self._times([*map(with_pypy, doubtful)], repeats)
        if not for_cpython:
            times |= self._faster_under_cpython(doubtful, under_pypy, floor_s, repeats)
        faster = {name: s for name, s in under_pypy.items() if s < times.get(name, math.inf)}
        best = times | faster
        if not best:
            origin = (
                "a default, as the package states none and has no accepted submission that runs"
            )
            return InferredLimit(FALLBACK_LIMIT_S, origin)
        margins = self._problem.authoring.margins
        slowest, limit_s = max(best, key=best.__getitem__), self.limit_for(best.values())
        origin = (
            f"inferred: {slowest} takes {best[slowest]:.3f} s{' under PyPy' * (slowest in faster)},"
            f" times {margins.accepted:g}, rounded up to a multiple of {margins.resolution_s:g} s"
        )
        cpython_s = max(limit_s, self.limit_for(times.values())) if for_cpython else limit_s
        if cpython_s > limit_s:
            origin += f"; CPython gets {cpython_s:g} s by the same rule"
        if unused := len(self.references) - len(best):
            origin += f"; {unused} of {len(self.references)} submissions could not be timed"
        return InferredLimit(limit_s, origin, cpython_s / limit_s)

    def _times(self, references: list[Reference], repeats: int) -> dict[str, float]:
        def timed(reference: Reference) -> tuple[str, float | None]:
            return reference.name, self.time_s(reference, self.bounding_cases(reference), repeats)

        measured = self._engine.in_order(timed, references)
        return {name: seconds for name, seconds in measured if seconds is not None}

    def _faster_under_cpython(
        self, scripts: list[Reference], under_pypy: dict[str, float], floor_s: float, repeats: int
    ) -> dict[str, float]:
        """A script that PyPy makes decisive runs under CPython only until it is no faster there."""

        def timed(script: Reference) -> tuple[str, float | None]:
            pypy_s = under_pypy.get(script.name)
            harmless = pypy_s is not None and self.limit_for([pypy_s]) <= floor_s
            runs = None if harmless else self._new_runs(script, pypy_s or LONGEST_RUN_S)
            cases = self.bounding_cases(script)
            return script.name, _slowest_s(script, runs, cases, repeats) if runs else None

        measured = self._engine.in_order(timed, scripts)
        return {name: seconds for name, seconds in measured if seconds is not None}

    def _new_runs(self, reference: Reference, cap_s: float) -> TimedRuns | None:
        engine, problem = self._engine, self._problem
        try:
            source = reference_source(reference)
            program = build_solution(
                engine, problem, source, jury=problem.judging.foreign_toolchains
            )
        except (BuildError, ProblemError, UsageError):  # `check` says what is wrong with it
            return None
        return TimedRuns(engine, problem, program, applied_limits(problem, program.language, cap_s))


def with_pypy(reference: Reference) -> Reference:
    return replace(reference, language=PYPY)


def round_up(seconds: float, step_s: float) -> float:
    return round(max(1, math.ceil(seconds / step_s - 1e-9)) * step_s, 9)


def _slowest_s(
    reference: Reference, runs: TimedRuns, cases: Sequence[Case], repeats: int
) -> float | None:
    with closing(runs.results(cases, math.inf)) as results:
        for result in results:
            if result.verdict is Verdict.JE:
                raise JudgeError(f"{reference.name}, test {result.name}: {result.message}")
            if result.verdict is Verdict.TLE:
                return None
    timing = runs.slowest(cases, repeats)
    return timing.cpu_s if timing else None
