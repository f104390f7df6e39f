"""The `export` workflow. A format writes the problem, and may ask for references to be run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from hardcase._errors import ToolchainError, UsageError
from hardcase._files.atomic import folder_replacing
from hardcase._formats.icpc.export.contest import contest_files, short_names
from hardcase._formats.interface import ZIP_ENDINGS, Exported, ReferenceResult
from hardcase._formats.load import write_problem
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.contest import Contest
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


def export_contest(
    engine: Engine,
    contest: Contest,
    problems: Sequence[Problem],
    out: Path,
    version: str,
    statement_pdf: Callable[[int], bytes | None],
    *,
    overwrite: bool = False,
) -> tuple[list[Exported], list[str]]:
    """Write a package for each problem and the contest's own files, all at once or not at all."""
    if out.suffix.lower() in ZIP_ENDINGS:
        raise UsageError("DOMjudge imports a contest from a folder; give --out a folder's name")
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        holds_source = any(
            p.storage.location and p.storage.location.resolve().is_relative_to(out.resolve())
            for p in problems
        )
        if holds_source or not (out / "problems.yaml").is_file():
            raise UsageError(f"{out} exists and is not an exported contest; choose another --out")
        if not overwrite:
            raise UsageError(f"{out} exists; --force replaces it")
    files, warnings = contest_files(contest, problems)
    exported = []
    with folder_replacing(out) as new:
        for index, (name, problem) in enumerate(zip(short_names(problems), problems, strict=True)):
            done = export(
                engine, problem.with_presentation(credits=contest.credits), new / name, version
            )
            exported.append(replace(done, path=str(out / name)))
            if pdf := statement_pdf(index):  # where DOMjudge looks for the statement
                files[f"{name}/problem.pdf"] = pdf
        for name, content in files.items():
            (new / name).write_bytes(content)
    return exported, warnings
