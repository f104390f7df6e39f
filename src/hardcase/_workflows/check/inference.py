"""Measuring a package's own submissions to find the time limit that it does not state."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from hardcase._errors import JudgeError
from hardcase._judging.case import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.model import Problem, Reference
from hardcase._workflows.check.claims import covers
from hardcase._workflows.check.margins import round_up
from hardcase._workflows.check.reference import build_reference, with_pypy
from hardcase._workflows.check.results import ReferenceReport, Timing
from hardcase._workflows.check.trial import Trial
from hardcase._workflows.time_limit import Inferred

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine

LONGEST_RUN_S = 60.0
FALLBACK_LIMIT_S = 10.0


def infer(engine: Engine, problem: Problem, runs: int = 3) -> tuple[Inferred, dict[str, Trial]]:
    """Apply the rule that both versions share: the slowest run, times a margin, rounded up.

    The runs come back too, by reference.
    """
    references = [
        reference
        for reference in problem.references
        if any(claim.time_bound == "lower" for claim in reference.claims)
    ]
    margins = problem.margins

    def limit_for(seconds: Iterable[float]) -> float:
        return round_up(max(seconds, default=0.0) * margins.accepted, margins.resolution_s)

    trials, times = _measure_all(engine, problem, references, runs)
    # Juries time Python under PyPy. A limit set by CPython would let their too-slow ones through.
    scripts = [each for each in references if each.language == "python" and each.name in trials]
    script_times = {each.name: times.get(each.name, math.inf) for each in scripts}
    floor_s = limit_for(times[name] for name in times if name not in script_times)
    decisive = [each for each in scripts if script_times[each.name] * margins.accepted > floor_s]
    _, under_pypy = _measure_all(engine, problem, [*map(with_pypy, decisive)], runs)
    faster = {name: time for name, time in under_pypy.items() if time < script_times[name]}
    best = times | faster
    if not best:
        origin = "a default, as the package states none and has no accepted submission that runs"
        return Inferred(FALLBACK_LIMIT_S, origin), trials
    slowest, limit_s = max(best, key=best.__getitem__), limit_for(best.values())
    origin = (
        f"inferred: {slowest} takes {best[slowest]:.3f} s{' under PyPy' * (slowest in faster)},"
        f" times {margins.accepted:g}, rounded up to a multiple of {margins.resolution_s:g} s"
    )
    cpython_s = max(limit_s, limit_for(times.values()))
    if cpython_s > limit_s:
        origin += f"; CPython gets {cpython_s:g} s by the same rule"
    if unused := len(references) - len(best):
        origin += f"; {unused} of {len(references)} submissions could not be timed"
    return Inferred(limit_s, origin, cpython_s / limit_s), trials


def _measure_all(
    engine: Engine, problem: Problem, references: list[Reference], runs: int
) -> tuple[dict[str, Trial], dict[str, float]]:
    measured = engine.in_order(lambda each: _measure(engine, problem, each, runs), references)
    named = list(zip((reference.name for reference in references), measured, strict=True))
    return (
        {name: trial for name, (trial, _) in named if trial},
        {name: timing.cpu_s for name, (_, timing) in named if timing},
    )


def _measure(
    engine: Engine, problem: Problem, reference: Reference, runs: int
) -> tuple[Trial | None, Timing | None]:
    program = build_reference(engine, problem, reference)
    if isinstance(program, ReferenceReport):
        return None, None
    limits = applied_limits(problem, program.language, LONGEST_RUN_S)
    trial = Trial(engine, problem, program, limits)
    bounding = [claim for claim in reference.claims if claim.time_bound == "lower"]
    cases = [case for case in problem.cases if any(covers(each, case.name) for each in bounding)]
    with closing(trial.results(cases, math.inf)) as results:
        for result in results:
            if result.verdict is Verdict.JE:
                raise JudgeError(f"{reference.name}, test {result.name}: {result.message}")
            if result.verdict is Verdict.TLE:
                return trial, None
    return trial, trial.slowest(cases, runs)
