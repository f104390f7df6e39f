"""A problem's references, as the submissions of a package."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from hardcase._errors import ToolchainError
from hardcase._formats.icpc.export.draft import Draft
from hardcase._judging.grade import grade
from hardcase._judging.results import Verdict
from hardcase._problem.model import Problem, Source, same_score
from hardcase._programs.references import reference_source

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine

_BY_VERDICT = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RTE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_MODERN_FOLDERS = {"memory_limit_exceeded": "run_time_error", "output_limit_exceeded": "rejected"}
# Where our folder claims less than the format's of the same name, or the format has none.
_MODERN_CLAIMS: dict[str, dict[str, object]] = {
    "brute_force": {"required": ["AC", "TLE", "RTE"]},
    "partially_accepted": {"permitted": ["AC", "WA", "TLE", "RTE"]},
}


def add_submissions(draft: Draft, engine: Engine, problem: Problem) -> int:
    """Return how many were added."""
    entries: dict[str, dict[str, object]] = {}
    count = 0
    for reference in problem.references:
        ours, _, name = reference.name.partition("/")
        source = reference_source(reference)
        if draft.legacy:
            folder = _legacy_folder(engine, problem, ours, source)
        else:
            folder = _MODERN_FOLDERS.get(ours, ours)
        if folder is None:
            draft.warnings.append(
                f"{reference.name} is left out: no legacy folder fits its verdict"
            )
            continue
        if folder in _MODERN_CLAIMS:
            entries[folder] = _MODERN_CLAIMS[folder]
        count += 1
        if len(source.files) == 1:
            ((name, content),) = source.files.items()
            path = draft.unused(f"submissions/{folder}", name.rpartition("/")[2])
            if name.endswith(".java"):  # its name may be its class's
                path = f"{path.removesuffix('.java')}/{name.rpartition('/')[2]}"
            draft.add(path, content)
            continue
        path = draft.unused(f"submissions/{folder}", os.path.splitext(name)[0])
        files = _with_main(source)
        for file, content in files.items():
            draft.add(f"{path}/{file}", content)
        if "main.py" in files:
            entries[path.removeprefix("submissions/")] = {"entrypoint": "main.py"}
    if entries and not draft.legacy:
        draft.add_yaml("submissions/submissions.yaml", entries)
    return count


def _with_main(source: Source) -> dict[str, bytes]:
    """Among several scripts, other tools start the one that is named main."""
    files = dict(source.files)
    ending = os.path.splitext(source.entry or "")[1]
    is_script = ending in (".py", ".js") and f"main{ending}" not in files
    if source.entry and is_script and "/" not in source.entry:
        files[f"main{ending}"] = files.pop(source.entry)
    return files


def _legacy_folder(engine: Engine, problem: Problem, ours: str, source: Source) -> str | None:
    """The legacy folders go by the one overall verdict, and any score makes that AC."""
    if ours == "accepted" or (ours in _BY_VERDICT.values() and problem.scoring is None):
        return ours
    try:
        result = grade(engine, problem, source)
    except ToolchainError:
        return None
    if result.score and not same_score(result.score, result.max_score or 0.0):
        return "partially_accepted"
    if result.score:
        return "accepted"
    # Samples do not count there, so the verdict is that of the first group with points.
    failed = (each.verdict for each in result.groups if each.max_score and each.verdict != "AC")
    return _BY_VERDICT.get(next(filter(None, failed), result.verdict))
