"""The `export` workflow. A format writes the problem, and may ask for references to be run."""

from __future__ import annotations

from pathlib import Path

from hardcase._errors import ToolchainError
from hardcase._formats.interface import Exported, ReferenceResult
from hardcase._formats.load import write_problem
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.model import Problem, Reference
from hardcase._programs.references import reference_source


def export(
    engine: Engine, problem: Problem, out: Path, version: str, *, overwrite: bool = False
) -> Exported:
    def grade_reference(
        reference: Reference, *, time_limit_s: float | None = None, transcribe: str = ""
    ) -> ReferenceResult | None:
        options = GradeOptions(time_limit_s=time_limit_s)
        if transcribe:
            options = GradeOptions(cases=(transcribe,), transcript=True, evidence="all")
        try:
            result = grade(engine, problem, reference_source(reference), options)
        except ToolchainError:
            return None
        failed = (each.verdict for each in result.groups if each.max_score and each.verdict != "AC")
        return ReferenceResult(
            verdict=next(filter(None, failed), result.verdict),
            score=result.score,
            max_score=result.max_score,
            transcript="".join(case.evidence.transcript for case in result.cases if case.evidence),
        )

    return write_problem(problem, out, version, grade_reference, overwrite=overwrite)
