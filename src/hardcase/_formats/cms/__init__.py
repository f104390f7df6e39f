"""Tasks in CMS's "Italian" format, and in task-maker's later forms of it.

A task is known by its file names. load.py reads task.yaml and calls on the rest: test_list.py for
gen/GEN or cases.gen, scoring.py for the subtasks, and programs.py and solutions.py for the code.
Repositories seldom hold the tests, so a missing one is recorded as its generator's command, which
`_judging/pending_data.py` runs on first use.
"""

from __future__ import annotations

import re

from hardcase._errors import UsageError
from hardcase._formats.interface import Location, head_of
from hardcase._problem.model import Problem

_MARK = rb"(?m)^(name|nome_breve|time_limit|timeout|infile) *:"
_ANY_KEY = rb"(?m)^[\w-]+ *:"
_FOLDERS = ("input/input0.txt", "testo", "sol")


def recognise(location: Location) -> str | None:
    has = location.has
    found = has("task.yaml.orig") or has("gen/GEN") or has("gen/cases.gen")
    if not found and has("task.yaml"):
        head = head_of(location.path / "task.yaml")
        # A file that is cut short or broken must be refused, not passed over as a stray one.
        is_broken = not location.part and not re.search(_ANY_KEY, head)
        found = is_broken or bool(re.search(_MARK, head)) or any(map(has, _FOLDERS))
    return "a CMS task" if found and not has("task.toml") and not has("managers") else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._files.package_folder import PackageFolder
    from hardcase._formats.cms.load import load_task

    if location.part:
        raise UsageError(f"{location.part} is part of the CMS task {location.shown}")
    return load_task(PackageFolder(location.path, location.shown))
