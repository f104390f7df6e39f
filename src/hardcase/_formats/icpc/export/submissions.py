"""A problem's references, as the submissions of a package."""

from __future__ import annotations

import math
import os

from msgspec.structs import replace

from hardcase._formats.icpc.export.includes import runs_when_exported
from hardcase._formats.icpc.export.package_files import PackageFiles, plain_number
from hardcase._formats.interface import GradeReference
from hardcase._problem.claims import FOLDER_CLAIMS
from hardcase._problem.model import Problem, Reference, same_score
from hardcase._problem.programs import Source
from hardcase._programs.graders import named_for_a_grader
from hardcase._programs.languages import language_for_file, language_of
from hardcase._programs.references import reference_source

_BY_VERDICT = {
    "AC": "accepted",
    "WA": "wrong_answer",
    "TLE": "time_limit_exceeded",
    "RTE": "run_time_error",
    "MLE": "run_time_error",
}
_MODERN_FOLDERS = {"memory_limit_exceeded": "run_time_error", "output_limit_exceeded": "rejected"}
# Where our folder claims less than the format's of the same name, or the format has none.
_MODERN_CLAIMS: dict[str, dict[str, object]] = {
    "brute_force": {"required": ["AC", "TLE", "RTE"]},
    "partially_accepted": {"permitted": ["AC", "WA", "TLE", "RTE"]},
}


def add_submissions(package: PackageFiles, problem: Problem, grade: GradeReference) -> int:
    """Return how many were added."""
    entries: dict[str, dict[str, object]] = {}
    count = 0
    for reference in problem.authoring.references:
        our_folder, _, name = reference.name.partition("/")
        source = reference_source(reference)
        language = source.language or getattr(language_for_file(source.entry or name), "id", "")
        if not runs_when_exported(package, problem, language):
            package.warnings.append(f"{reference.name} is left out: it would not find its files")
            continue
        if problem.judging.submission_stem:
            source = named_for_a_grader(
                source, language_of(source), problem.judging.submission_stem
            )
        if problem.judging.defines and language in ("c", "cpp") and (main := _main_file(source)):
            macros = "".join(f"#define {each}\n" for each in problem.judging.defines).encode()
            source = replace(source, files={**source.files, main: macros + source.files[main]})
        if package.legacy:
            folder = _legacy_folder(problem, reference, grade)
        elif our_folder in FOLDER_CLAIMS:
            folder = _MODERN_FOLDERS.get(our_folder, our_folder)
        else:  # its format has no folders, so its result chooses one
            folder = _legacy_folder(problem, reference, grade)
            folder = "rejected" if folder and "accepted" not in folder else folder
        if folder is None:
            kind = "legacy folder" if package.legacy else "folder"
            package.warnings.append(f"{reference.name} is left out: no {kind} fits its verdict")
            continue
        if folder in _MODERN_CLAIMS:
            entries[folder] = _MODERN_CLAIMS[folder]
        count += 1
        if len(source.files) == 1:
            ((name, content),) = source.files.items()
            path = package.unused(f"submissions/{folder}", name.rpartition("/")[2])
            if (
                name.endswith(".java") or problem.judging.submission_stem
            ):  # other code needs its name
                stem = os.path.splitext(reference.name.rpartition("/")[2])[0]
                path = f"{package.unused(f'submissions/{folder}', stem)}/{name.rpartition('/')[2]}"
            package.add(path, content)
            if claimed := _claimed_score(reference):
                entries["/".join(path.split("/")[1:3])] = claimed
            continue
        path = package.unused(f"submissions/{folder}", os.path.splitext(name)[0])
        files = _with_main(source)
        for file, content in files.items():
            package.add(f"{path}/{file}", content)
        entry: dict[str, object] = {"entrypoint": "main.py"} if "main.py" in files else {}
        if entry := entry | _claimed_score(reference):
            entries[path.removeprefix("submissions/")] = entry
    if entries and not package.legacy:
        package.add_yaml("submissions/submissions.yaml", entries)
    _warn_unless_one_is_in_time(package, problem, grade)
    return count


def _claimed_score(reference: Reference) -> dict[str, object]:
    for claim in reference.claims:
        if claim.score and not claim.scope and math.isfinite(sum(claim.score)):
            low, high = map(plain_number, claim.score)
            return {"score": low if low == high else [low, high]}
    return {}


def _warn_unless_one_is_in_time(
    package: PackageFiles, problem: Problem, grade: GradeReference
) -> None:
    """Other tools need an accepted solution, and give no language more time."""
    accepted = [each for each in problem.authoring.references if each.name.startswith("accepted/")]
    if not accepted:
        package.warnings.append("there is no accepted reference, and other tools will ask for one")
        return
    limit_s = problem.judging.limits.time_s or 1.0
    verdicts = []
    for reference in sorted(accepted, key=lambda each: each != problem.authoring.main_reference):
        outcome = grade(reference, time_limit_s=limit_s)
        if outcome and outcome.verdict == "AC":
            return
        verdicts.append(f"{reference.name}: {outcome.verdict if outcome else 'cannot run here'}")
    package.warnings.append(
        f"no accepted reference passes within the package's {limit_s:g} s, which other tools give"
        f" to every language ({', '.join(verdicts)}); raise the limit or add a faster solution"
    )


def _main_file(source: Source) -> str | None:
    name = source.entry or next(iter(source.files))
    return name if name in source.files else None


def _with_main(source: Source) -> dict[str, bytes]:
    """Among several scripts, other tools start the one that is named main."""
    files = dict(source.files)
    ending = os.path.splitext(source.entry or "")[1]
    is_script = ending in (".py", ".js") and f"main{ending}" not in files
    if source.entry and is_script and "/" not in source.entry:
        files[f"main{ending}"] = files.pop(source.entry)
    return files


def _legacy_folder(problem: Problem, reference: Reference, grade: GradeReference) -> str | None:
    """The legacy folders go by the one overall verdict, and any score makes that AC."""
    our_folder = reference.name.partition("/")[0]
    if our_folder == "accepted" or (
        our_folder in _BY_VERDICT.values() and problem.judging.scoring is None
    ):
        return our_folder
    if (result := grade(reference)) is None:
        return None
    if result.score and not same_score(result.score, result.max_score or 0.0):
        return "partially_accepted"
    if result.score:
        return "accepted"
    return _BY_VERDICT.get(result.verdict)
