"""The `export` workflow. A format writes the problem, and may ask for references to be graded."""

from __future__ import annotations

from pathlib import Path

from hardcase._errors import ToolchainError
from hardcase._formats.interface import Exported, Outcome
from hardcase._formats.load import write_problem
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.model import Problem, Source


def export(
    engine: Engine, problem: Problem, out: Path, version: str, *, overwrite: bool = False
) -> Exported:
    def grade_reference(source: Source, time_limit_s: float | None) -> Outcome | None:
        try:
            result = grade(engine, problem, source, GradeOptions(time_limit_s=time_limit_s))
        except ToolchainError:
            return None
        failed = (each.verdict for each in result.groups if each.max_score and each.verdict != "AC")
        return Outcome(next(filter(None, failed), result.verdict), result.score, result.max_score)

    return write_problem(problem, out, version, grade_reference, overwrite=overwrite)
