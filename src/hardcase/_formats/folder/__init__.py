"""A plain folder of input and answer files: any folder that no other format recognises."""

from __future__ import annotations

from hardcase._formats.interface import Location
from hardcase._problem.model import Problem


def recognise(location: Location) -> str | None:
    return "a plain folder" if location.path.is_dir() else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._formats.folder.load import load_plain_folder

    return load_plain_folder(location.path, location.shown)


def is_made_by_a_tool(location: Location) -> bool:
    """Whether a build tool or package manager made the folder, as it may beside a solution."""
    marks = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")
    return location.path.name == "node_modules" or any(map(location.has, marks))
