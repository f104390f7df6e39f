"""Packages and contests from Polygon, in which Codeforces problems are made."""

from __future__ import annotations

import re

from hardcase._formats.interface import Location, head_of
from hardcase._problem.model import Problem


def recognise(location: Location) -> str | None:
    if location.has("problem.xml") and (
        location.has("files/testlib.h")
        or re.search(rb"<judging|short-name=", head_of(location.path / "problem.xml"))
    ):
        return "a Polygon package"
    is_contest = location.has("contest.xml") and location.has("problems")
    return "a Polygon contest" if is_contest and "/" not in location.part else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._formats.polygon.contest import problem_folder
    from hardcase._formats.polygon.load import load_package

    return load_package(problem_folder(location))


def parts(location: Location) -> list[str]:
    from hardcase._formats.polygon.contest import problem_names

    return list(problem_names(location).values())
