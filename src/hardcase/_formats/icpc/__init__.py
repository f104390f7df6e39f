"""Problem packages in the ICPC format: legacy, 2023-07-draft and 2025-09.

A package is opened as it is, and nothing is written into it. load.py builds the problem from the
parts: metadata.py (problem.yaml and DOMjudge's files), data.py (the tests), groups.py (scoring),
programs.py (validators and scorers), and submissions.py with expectations.py (references and their
claims). Archives mix the versions, so a key of one is honoured in all. export/ writes packages.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from hardcase._formats.interface import ContestPlan, Exported, ExportTools, Location
from hardcase._problem.contest import Contest
from hardcase._problem.model import Problem

VERSIONS: Mapping[str, str] = {
    "2025-09": "BAPCtools; DOMjudge needs --format domjudge",
    "legacy": "problemtools and Kattis; DOMjudge needs --format domjudge",
    "domjudge": "DOMjudge",
}


def recognise(location: Location) -> str | None:
    has = location.has
    # Hydro has a problem.yaml too, beside testdata/.
    has_rules = has("domjudge-problem.ini") or (
        has("problem.yaml") and (has("data") or not has("testdata"))
    )
    if location.part:
        found = has_rules and location.part.partition("/")[0] == "data"
    else:
        found = has_rules or has("data/secret") or _is_settings_file(location)
    return "an ICPC package" if found else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._formats.icpc.load import load_package, narrowed

    if _is_settings_file(location):
        return load_package(location.path.parent)
    problem = load_package(location.path, location.shown)
    return narrowed(problem, location.part) if "/" in location.part else problem


def write(problem: Problem, out: Path, version: str, tools: ExportTools) -> Exported:
    from hardcase._formats.icpc.export.write import write_package

    return write_package(problem, out, version, tools)


def plan_contest(contest: Contest, problems: Sequence[Problem], version: str) -> ContestPlan:
    from hardcase._formats.icpc.export.contest import contest_plan

    return contest_plan(contest, problems, version)


def _is_settings_file(location: Location) -> bool:
    path = location.path
    if path.name != "problem.yaml" or not path.is_file():
        return False
    return recognise(Location(path=path.parent, shown=location.shown)) is not None
