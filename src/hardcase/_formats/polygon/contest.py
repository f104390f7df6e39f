"""A contest's package: contest.xml, and a problem's package for each of its problems."""

from __future__ import annotations

from hardcase._errors import UsageError
from hardcase._files.package_folder import PackageFolder
from hardcase._formats.interface import Location
from hardcase._formats.polygon.description import PROBLEM_XML, read_xml
from hardcase._text import visible


def problem_names(location: Location) -> dict[str, str]:
    """By letter. Empty for a package of one problem."""
    if location.has(PROBLEM_XML):
        return {}
    contest = read_xml(PackageFolder(location.path, location.shown), "contest.xml")
    return {
        each.get("index", "").upper(): each.get("url", "").rstrip("/").rpartition("/")[2]
        for each in contest.iterfind("problems/problem")
    }


def problem_folder(location: Location) -> PackageFolder:
    whole = PackageFolder(location.path, location.shown)
    if location.has(PROBLEM_XML):
        if location.part:
            raise UsageError(f"{location.part} is part of the Polygon package {location.shown}")
        return whole
    names = problem_names(location)
    name = names.get(location.part.upper(), location.part)
    if name not in names.values():
        listed = ", ".join(f"{letter} {each}" for letter, each in names.items())
        raise UsageError(
            visible(f"{location.shown} is a Polygon contest; add # and one of these: {listed}")
        )
    return PackageFolder(
        whole.file(f"problems/{name}/{PROBLEM_XML}").parent, f"{location.shown}/problems/{name}"
    )
