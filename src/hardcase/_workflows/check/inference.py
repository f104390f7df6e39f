"""Measuring a package's own submissions to find the time limit that it does not state."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct

from hardcase._errors import JudgeError
from hardcase._judging.case import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.model import Problem, Reference
from hardcase._workflows.check.claims import covers
from hardcase._workflows.check.margins import round_up
from hardcase._workflows.check.reference import build_reference
from hardcase._workflows.check.results import ReferenceReport, Timing
from hardcase._workflows.check.trial import Trial

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine

LONGEST_RUN_S = 60.0
FALLBACK_LIMIT_S = 10.0


class Inference(Struct, frozen=True):
    limit_s: float
    origin: str
    trials: Mapping[str, Trial]  # by reference


def infer(engine: Engine, problem: Problem, runs: int = 3) -> Inference:
    """Apply the rule that both versions share: the slowest run, times a margin, rounded up."""
    references = [
        reference
        for reference in problem.references
        if any(claim.time_bound == "lower" for claim in reference.claims)
    ]
    measured = list(engine.in_order(lambda each: _measure(engine, problem, each, runs), references))
    named = list(zip((reference.name for reference in references), measured, strict=True))
    trials = {name: trial for name, (trial, _) in named if trial}
    timings = {name: timing for name, (_, timing) in named if timing}
    if not timings:
        origin = "a default, as the package states none and has no accepted submission that runs"
        return Inference(FALLBACK_LIMIT_S, origin, trials)
    slowest = max(timings, key=lambda name: timings[name].cpu_s)
    cpu_s, margins = timings[slowest].cpu_s, problem.margins
    origin = (
        f"inferred: {slowest} takes {cpu_s:.3f} s, times {margins.accepted:g},"
        f" rounded up to a multiple of {margins.resolution_s:g} s"
    )
    if unused := len(references) - len(timings):
        origin += f"; {unused} of {len(references)} submissions could not be timed"
    return Inference(round_up(cpu_s * margins.accepted, margins.resolution_s), origin, trials)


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
    timing = trial.slowest(cases, runs)
    # Where other tests may time out, they are not to be run under so long a limit.
    return trial if len(cases) == len(problem.cases) else None, timing
