"""Packages and contests from Polygon, in which Codeforces problems are made.

All is told by problem.xml: load.py reads the limits and programs from it, testset.py the tests and
groups, and solutions.py the tags. A standard package lacks its generated inputs and all answers, so
those are recorded as commands, which `_judging/pending_data.py` runs on first use.
"""

from __future__ import annotations

import re

from hardcase._formats.interface import Location, head_of
from hardcase._problem.model import Problem


def recognise(location: Location) -> str | None:
    if location.has("problem.xml"):
        head = head_of(location.path / "problem.xml")
        # Other judges' files have <problem> too. One without it is broken, and is refused as such.
        is_broken = not location.part and not re.search(rb"<(problem|fps|CATS)\b", head)
        if (
            is_broken
            or location.has("files/testlib.h")
            or re.search(rb"<judging|short-name=", head)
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
