"""The files by which DOMjudge's import-contest takes a whole contest."""

from __future__ import annotations

import re
from collections.abc import Sequence

import yaml

from hardcase._formats.icpc.export.package_files import plain_number
from hardcase._formats.interface import ContestPlan
from hardcase._problem.contest import Contest, problem_letter
from hardcase._problem.model import Group, Problem

_USUAL_MINUTES, _USUAL_POINTS = 300, 100
_PLACEHOLDER_START = "2099-01-01T00:00:00+00:00"
_BALLOONS = (
    *("#e6194b", "#3cb44b", "#ffe119", "#4363d8", "#f58231", "#911eb4", "#46f0f0", "#f032e6"),
    *("#bcf60c", "#fabebe", "#008080", "#9a6324", "#800000", "#000075", "#808080"),
)


def _short_names(problems: Sequence[Problem]) -> list[str]:
    """Package tools take only a-z and 0-9 in a name."""
    names: list[str] = []
    for index, problem in enumerate(problems):
        name = re.sub("[^a-z0-9]", "", problem.id.lower()) or "problem"
        while name in names:
            name += problem_letter(index).lower()
        names.append(name)
    return names


def contest_plan(contest: Contest, problems: Sequence[Problem], version: str) -> ContestPlan:
    minutes = contest.duration_minutes or _USUAL_MINUTES
    scored = any(each.judging.scoring and each.judging.scoring.gives_points for each in problems)
    packages = dict(zip(_short_names(problems), problems, strict=True))
    warnings = []
    for name, problem in packages.items():
        if scored and version == "domjudge" and not problem.judging.scoring:
            tests = Group(name="all", members=problem.judging.cases, max_score=_USUAL_POINTS)
            scoring = Group(name="", members=(tests,), max_score=_USUAL_POINTS, aggregation="sum")
            packages[name] = problem.with_judging(scoring=scoring)
            warnings.append(
                f"{problem.id} gives {_USUAL_POINTS} points or none, as DOMjudge takes no pass-fail"
                " problem beside a scored one; `groups` sets its points"
            )
    about = {
        "id": re.sub("[^a-zA-Z0-9_-]+", "-", contest.id).strip("-") or "contest",
        "name": contest.credits.source or contest.id,
        "start_time": contest.start or _PLACEHOLDER_START,
        "duration": f"{minutes // 60}:{minutes % 60:02}:00",
        **(
            {"scoreboard_type": "score"}
            if scored
            else {"scoreboard_type": "pass-fail", "penalty_time": 20}
        ),
    }
    entries = [
        {
            "id": name,
            "label": problem_letter(index),
            "name": problem.title or problem.id,
            "time_limit": plain_number(problem.judging.limits.time_s or 1.0),
            "rgb": _BALLOONS[index % len(_BALLOONS)],
        }
        for index, (name, problem) in enumerate(packages.items())
    ]
    missing = {
        "DOMjudge needs a start, so it is in 2099; set `start`": not contest.start,
        "DOMjudge needs a duration, so it is 5:00; set `duration`": not contest.duration_minutes,
    }
    files = {
        name: yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode()
        for name, content in (("contest.yaml", about), ("problems.yaml", entries))
    }
    warnings += [f"{text} in contest.yaml" for text, applies in missing.items() if applies]
    return ContestPlan(packages, files, tuple(warnings))
