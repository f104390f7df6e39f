"""Combining results as a legacy package does, by its "grader" or the default one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from msgspec import Struct

from hardcase._blob import MemoryBlob
from hardcase._errors import JudgeError
from hardcase._judging.engine import Engine
from hardcase._judging.helpers import build_helper, helper_limits
from hardcase._judging.results import Verdict
from hardcase._judging.verdict import describe_failure
from hardcase._problem.model import LegacyGrading, Problem
from hardcase._problem.programs import Helper
from hardcase._text import decode

# Runs a scorer with its arguments and standard input; returns its output or raises JudgeError.
CustomScorer = Callable[[Helper, Sequence[str], str], str]

_WORST_FIRST = (Verdict.RTE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA, Verdict.AC)
_VERDICT_MODES: dict[str, Callable[[list[Verdict]], Verdict]] = {
    "worst_error": lambda verdicts: min(verdicts, key=_WORST_FIRST.index),
    "no_errors": lambda verdicts: min(verdicts, key=_WORST_FIRST.index),  # its older name
    "first_error": lambda verdicts: next((v for v in verdicts if v is not Verdict.AC), Verdict.AC),
    "always_accept": lambda verdicts: Verdict.AC,
}
_SCORE_MODES: dict[str, Callable[[list[float]], float]] = {
    "sum": math.fsum,
    "avg": lambda scores: math.fsum(scores) / len(scores),
    "min": min,
    "max": max,
}
# A package's scorer knows only AC, WA, TLE and RTE.
_TOLD_AS = {Verdict.MLE: Verdict.RTE, Verdict.OLE: Verdict.WA}


class Grade(Struct, frozen=True):
    verdict: Verdict
    score: float


def custom_scorer(engine: Engine, problem: Problem) -> CustomScorer:
    def call(scorer: Helper, args: Sequence[str], lines: str) -> str:
        program = build_helper(engine, scorer, problem.judging.limits, "grader")
        limits = helper_limits(problem.judging.limits)
        run = engine.run(program, MemoryBlob(lines.encode()), limits, args)
        if not run.ok:
            cause = describe_failure(run, limits)
            raise JudgeError(f"the package's grader {scorer.source.name} failed: {cause}")
        return decode(run.stdout.read(4096))

    return call


def grade_members(
    group: str, rules: LegacyGrading, members: list[Grade], custom_scorer: CustomScorer
) -> Grade:
    if not members:
        return Grade(Verdict.AC, 0.0)
    if rules.scorer is None:
        return _default_grade(rules.flags, members)
    lines = "".join(f"{_TOLD_AS.get(m.verdict, m.verdict)} {m.score!r}\n" for m in members)
    reply = custom_scorer(rules.scorer, rules.flags, lines)
    if grade := _parse_grade(reply):
        return grade
    raise JudgeError(
        f"{rules.scorer.source.name} printed {reply[:80]!r} for group {group},"
        " not a verdict and a score"
    )


def _default_grade(flags: Sequence[str], members: list[Grade]) -> Grade:
    if "ignore_sample" in flags:
        members = members[-1:]
    verdicts = [member.verdict for member in members]
    verdict_mode = next((f for f in reversed(flags) if f in _VERDICT_MODES), "worst_error")
    score_mode = next((f for f in reversed(flags) if f in _SCORE_MODES), "sum")
    any_suffices = "accept_if_any_accepted" in flags and Verdict.AC in verdicts
    return Grade(
        Verdict.AC if any_suffices else _VERDICT_MODES[verdict_mode](verdicts),
        _SCORE_MODES[score_mode]([member.score for member in members]),
    )


def _parse_grade(reply: str) -> Grade | None:
    try:
        verdict, points = reply.split()
        grade = Grade(Verdict(verdict), float(points))
    except ValueError:
        return None
    return grade if grade.verdict in _WORST_FIRST and math.isfinite(grade.score) else None
