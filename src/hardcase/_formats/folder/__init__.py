"""A plain folder of input and answer files: any folder that no other format recognises.

file_naming.py knows the ways in which people name an input and its answer, and load.py pairs the
files by them. Such a folder states no rules, so the default limits and comparison apply.
"""

from __future__ import annotations

from hardcase._formats.interface import Location
from hardcase._problem.model import Problem


def recognise(location: Location) -> str | None:
    return "a plain folder" if location.path.is_dir() else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._formats.folder.load import load_plain_folder

    return load_plain_folder(location.path, location.shown)
