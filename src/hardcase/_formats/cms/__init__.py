"""Tasks in CMS's "Italian" format, and in task-maker's later forms of it."""

from __future__ import annotations

import re

from hardcase._errors import UsageError
from hardcase._formats.interface import Location, head_of
from hardcase._problem.model import Problem

_MARK = rb"(?m)^(name|nome_breve|time_limit|timeout|infile) *:"


def recognise(location: Location) -> str | None:
    has = location.has
    found = (
        has("task.yaml.orig")
        or has("gen/GEN")
        or has("gen/cases.gen")
        or (has("task.yaml") and re.search(_MARK, head_of(location.path / "task.yaml")))
    )
    return "a CMS task" if found and not has("task.toml") and not has("managers") else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._files.package_folder import PackageFolder
    from hardcase._formats.cms.load import load_task

    if location.part:
        raise UsageError(f"{location.part} is part of the CMS task {location.shown}")
    return load_task(PackageFolder(location.path, location.shown))
