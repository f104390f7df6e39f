"""Writing a whole package: its statement and settings, and calling on the other parts."""

from __future__ import annotations

import re
import uuid
from pathlib import Path

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError, ToolchainError
from hardcase._formats.icpc.export.data import DataWriter
from hardcase._formats.icpc.export.includes import add_includes, language_codes
from hardcase._formats.icpc.export.package_files import PackageFiles, plain_number
from hardcase._formats.icpc.export.submissions import add_submissions
from hardcase._formats.icpc.export.validators import (
    add_answer_validator,
    add_input_validators,
    add_output_validator,
    gives_scores,
)
from hardcase._formats.icpc.metadata import ALLOWANCES_FILE
from hardcase._formats.interface import ZIP_ENDINGS, Exported, ExportTools
from hardcase._problem.model import Limits, Problem
from hardcase._problem.tasks import Interactive, MultiPass, NamedFiles, OutputOnly, StandardStreams
from hardcase._statements.handout import find_images
from hardcase._statements.read import parse, statement_tree
from hardcase._statements.tree import DocNode
from hardcase._statements.write.latex import latex_statement

_LEAST_PYPY_MIB = 128


def write_package(problem: Problem, out: Path, version: str, tools: ExportTools) -> Exported:
    package = PackageFiles(version)
    each_pass = (
        problem.judging.task.each_pass
        if isinstance(problem.judging.task, MultiPass)
        else problem.judging.task
    )
    kinds = (StandardStreams, Interactive, NamedFiles, *[OutputOnly] * (not package.legacy))
    if not isinstance(each_pass, kinds) or (
        problem.judging.task.passes > 1 and each_pass.description
    ):
        raise ProblemError(
            f"{problem.id} cannot be exported, as a {version} package has no task of its kind"
            f" ({problem.judging.task.description.rstrip('.')}). To export the rest of a contest,"
            " name the other problems"
        )
    default_arguments = add_output_validator(package, problem)
    add_includes(package, problem)
    add_input_validators(package, problem)
    add_answer_validator(package, problem)
    DataWriter(package, problem, default_arguments or (), tools.grade).write()
    submissions = add_submissions(package, problem, tools.grade)
    _add_statement(package, problem)
    if package.for_domjudge:
        _finish_for_domjudge(package, problem, tools)
    added_mib = _memory_to_add(package, problem.judging.limits)
    _add_metadata(package, problem, default_arguments, added_mib)
    _add_allowances(package, problem.judging.limits, added_mib)
    name = out.stem if out.suffix.lower() in ZIP_ENDINGS else out.name
    if not re.fullmatch("[a-z0-9]+", name):
        better = re.sub("[^a-z0-9]", "", name.lower()) or "problem"
        package.warnings.append(
            f"other tools want a package named with a-z and 0-9 alone: {better}, not {name}"
        )
    package.save(out)
    return Exported(
        problem=problem.id,
        path=str(out),
        version=version,
        tests=len(problem.judging.cases),
        submissions=submissions,
        warnings=tuple(package.warnings),
    )


def _finish_for_domjudge(package: PackageFiles, problem: Problem, tools: ExportTools) -> None:
    has_folders = any(re.match("output_validators/.*/.*/", path) for path in package.files)
    if problem.judging.includes or has_folders:
        part = "checker that has folders" if has_folders else "graders"
        raise ProblemError(
            f"{problem.id} cannot be exported, as DOMjudge takes no {part}. To export the rest of"
            " a contest, name the other problems"
        )
    try:
        package.add("problem.pdf", tools.statement_pdf())
    except ToolchainError as error:
        package.warnings.append(f"DOMjudge will show no statement: {error}")


def _add_statement(package: PackageFiles, problem: Problem) -> None:
    if not problem.statement.strip():
        package.warnings.append("the problem has no statement, so the package has only its title")
    text, samples = statement_tree(problem), enumerate(problem.presentation.samples, 1)
    notes = (parse(f"## Explanation of sample {n}\n\n{s.note}") for n, s in samples if s.note)
    document = DocNode("document", (text, *notes))
    files, warnings = find_images(problem, document, (".png", ".jpg", ".jpeg", ".pdf"))
    package.warnings += [*text.warnings, *warnings]
    folder = "problem_statement" if package.legacy else "statement"
    copies: dict[Path, str] = {}
    for file in dict.fromkeys(files.values()):
        copies[file] = package.unused(folder, file.stem + file.suffix.lower())
        package.add(copies[file], FileBlob(file))
    names = {address: copies[file].removeprefix(f"{folder}/") for address, file in files.items()}
    package.add(f"{folder}/problem.en.tex", latex_statement(_title(problem), document, names))


def _title(problem: Problem) -> str:
    return " ".join((problem.title or problem.id).split())


def _memory_to_add(package: PackageFiles, limits: Limits) -> int:
    """Other tools run Python under PyPy and limit its address space, in which it must start."""
    has_python = any(re.fullmatch(r"submissions/.*\.py3?", path) for path in package.files)
    if not has_python or limits.memory_mib >= _LEAST_PYPY_MIB:
        return 0
    package.warnings.append(
        f"problem.yaml says {_LEAST_PYPY_MIB} MiB, so that other tools can start the Python"
        f" references; opened here, the limit is still {limits.memory_mib} MiB"
    )
    return _LEAST_PYPY_MIB - limits.memory_mib


def _add_metadata(
    package: PackageFiles,
    problem: Problem,
    default_arguments: tuple[str, ...] | None,
    added_mib: int,
) -> None:
    time_s = plain_number(problem.judging.limits.time_s or 1.0)
    accepted = plain_number(problem.authoring.margins.accepted)
    too_slow = plain_number(problem.authoring.margins.too_slow)
    kinds = ["interactive"] * bool(problem.judging.task.interactor) + ["multi-pass"] * (
        problem.judging.task.passes > 1
    )
    kinds += ["submit-answer"] * isinstance(problem.judging.task, OutputOnly)
    limits: dict[str, object] = {
        "memory": problem.judging.limits.memory_mib + added_mib,
        "output": problem.judging.limits.output_mib,
    }
    if problem.judging.task.passes > 1:
        limits["validation_passes"] = problem.judging.task.passes
    values: dict[str, object] = {
        "problem_format_version": "legacy" if package.legacy else "2025-09",
        "type": "scoring" if problem.judging.scoring else "pass-fail",
        "name": _title(problem),
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"hardcase:{problem.id}:{_title(problem)}")),
        "limits": limits,
    }
    credits = problem.presentation.credits
    authors = (
        {"author": ", ".join(credits.authors)}
        if package.legacy
        else {"credits": {"authors": list(credits.authors)}}
    )
    values |= authors if credits.authors else {}
    values |= {key: getattr(credits, key) for key in ("source", "license") if getattr(credits, key)}
    if package.legacy:
        limits |= {"time_multiplier": accepted, "time_safety_margin": too_slow}
        if package.for_domjudge:
            # It reads kinds only from the words of `type`, and `validation: custom` would undo one.
            values["type"] = " ".join([str(values["type"]), *kinds])
            if default_arguments is None and "interactive" not in kinds:
                values["validation"] = "custom"
        elif default_arguments is None:
            kinds += ["score"] * (problem.judging.scoring is not None and gives_scores(problem))
            values["validation"] = " ".join(["custom", *kinds])
        if default_arguments:
            values["validator_flags"] = " ".join(default_arguments)
        if problem.judging.scoring:
            values["grading"] = {"show_test_data_groups": True}
        if problem.judging.task.passes > 1 and not package.for_domjudge:
            package.warnings.append(
                "legacy has no multi-pass problems; this is DOMjudge's extension"
            )
        package.add(".timelimit", f"{time_s}\n")
    else:
        limits["time_limit"] = time_s
        limits["time_multipliers"] = {"ac_to_time_limit": accepted, "time_limit_to_tle": too_slow}
        if not isinstance(time_s, int):
            limits["time_resolution"] = time_s
        values["type"] = [values["type"], *kinds] if kinds else values["type"]
        values["allow_file_writing"] = True
        if codes := language_codes(problem):
            values["languages"] = codes
    package.add_yaml("problem.yaml", values)


def _add_allowances(package: PackageFiles, limits: Limits, added_mib: int) -> None:
    languages = {
        language: {
            key: value
            for key, value in (
                ("time_factor", allowance.time_factor),
                ("extra_memory", allowance.extra_memory_mib),
            )
            if value is not None
        }
        for language, allowance in limits.allowances.items()
    }
    values = {"format": 1, "memory_added": added_mib, "languages": languages}
    package.add_yaml(ALLOWANCES_FILE, values)
