"""Problem packages in the ICPC format, opened as they are."""

from __future__ import annotations

from pathlib import Path

from hardcase._formats.interface import Exported, GradeReference, Location
from hardcase._problem.model import Problem

VERSIONS: tuple[str, ...] = ("2025-09", "legacy")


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


def write(problem: Problem, out: Path, version: str, grade: GradeReference) -> Exported:
    from hardcase._formats.icpc.export.write import write_package

    return write_package(problem, out, version, grade)


def _is_settings_file(location: Location) -> bool:
    path = location.path
    if path.name != "problem.yaml" or not path.is_file():
        return False
    return recognise(Location(path=path.parent, shown=location.shown)) is not None
