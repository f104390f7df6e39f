"""The `export` workflow. A format writes the problem, and may ask for references to be run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hardcase._errors import ToolchainError, UsageError
from hardcase._files.atomic import folder_replacing
from hardcase._formats.interface import ZIP_ENDINGS, Exported, ExportTools, ReferenceResult
from hardcase._formats.load import WRITERS, write_problem
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.contest import Contest, problem_letter
from hardcase._problem.model import Problem, Reference
from hardcase._programs.references import reference_source
from hardcase._statements.write.typst import booklet_pdf
from hardcase._workflows.statement import handout_of


def export(
    engine: Engine,
    problem: Problem,
    out: Path,
    version: str,
    *,
    overwrite: bool = False,
    letter: str = "",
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

    def statement_pdf() -> bytes:
        contest = Contest(id=problem.id, credits=problem.presentation.credits)
        return booklet_pdf(contest, [handout_of(problem, letter, for_pdf=True)])

    tools = ExportTools(grade_reference, statement_pdf)
    return write_problem(problem, out, version, tools, overwrite=overwrite)


def export_contest(
    engine: Engine,
    contest: Contest,
    problems: Sequence[Problem],
    out: Path,
    version: str,
    *,
    overwrite: bool = False,
) -> tuple[list[Exported], tuple[str, ...]]:
    """Write a package for each problem and the contest's own files, all at once or not at all."""
    if out.suffix.lower() in ZIP_ENDINGS:
        raise UsageError("a contest is written as a folder; give --out a folder's name")
    plan = WRITERS[version].plan_contest(contest, problems, version)
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        holds_source = any(
            p.storage.location and p.storage.location.resolve().is_relative_to(out.resolve())
            for p in problems
        )
        if holds_source or not all((out / name).is_file() for name in plan.files):
            raise UsageError(f"{out} exists and is not an exported contest; choose another --out")
        if not overwrite:
            raise UsageError(f"{out} exists; --force replaces it")
    exported = []
    with folder_replacing(out) as new:
        for index, (name, problem) in enumerate(plan.packages.items()):
            credited = problem.with_presentation(credits=contest.credits)
            done = export(engine, credited, new / name, version, letter=problem_letter(index))
            exported.append(replace(done, path=str(out / name)))
        for name, content in plan.files.items():
            (new / name).write_bytes(content)
    return exported, plan.warnings
