"""Our own format: a YAML file, with its programs and data in a problem set.

`problem_file.py` reads the file, with a module for each larger section. Generated tests are pinned
by a manifest: `pinned_data.py` opens them once they agree with it, and `plan_store.py` is how `gen`
replaces them.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from hardcase._errors import UsageError
from hardcase._formats.interface import Location, head_of
from hardcase._formats.native.problem_set import YAML_SUFFIXES, is_installed, problem_files
from hardcase._problem.model import Problem

# The key that tells our problem.yaml from a package's: at a line's start, or in one {...}.
_FORMAT_KEY = rb"""(?:^|[\r\n]|^\s*\{(?:.*?,)??\s*)["']?format["']? *:"""


def recognise(location: Location) -> str | None:
    if _own_file(location):
        return "a hardcase problem"
    is_set = not location.part and location.has("problems") and problem_files(location.path)
    return "a hardcase problem set" if is_set else None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._formats.native.problem_file import load_problem_file

    path, shown = location.path, location.shown
    if location.zipped:
        raise UsageError(f"{shown} is {recognise(location)}, which cannot be zipped; unpack it")
    if path.is_dir():
        if not (own := _own_file(location)):
            (first, own), *others = problem_files(path).items()
            if others:
                raise UsageError(
                    f"{shown} is a set of problems; name one, as in `--root {shown} {first}`"
                )
        path = own
    elif path.suffix.lower() not in YAML_SUFFIXES:
        raise UsageError(
            f"{shown} is not a problem: give an id, a .yaml file, a folder of tests or a package"
            " (the problem comes before the submission)"
        )
    return load_problem_file(path, with_data=with_data)


def holds_pinned_tests(folder: Path) -> bool:
    is_generated = folder.parent.name == "testdata" and (folder / "manifest.json").exists()
    return is_generated or any(map(is_installed, folder.parents))


def _own_file(location: Location) -> Path | None:
    """The one problem file that the location is, holds, or has the tests of."""
    path, part = location.path, location.part
    is_generated = part.startswith("testdata/") and location.has(f"{part}/manifest.json")
    if is_generated and (owner := problem_files(path).get(part.removeprefix("testdata/"))):
        return owner
    if location.has("problem.yaml"):
        path /= "problem.yaml"
    elif part or path.suffix.lower() not in YAML_SUFFIXES:
        return None
    mark = _FORMAT_KEY
    if part:
        mark = rb"""(?m)^tests: *["']?(\./)?%s/?["']?\s*(#|$)""" % re.escape(os.fsencode(part))
    elif not location.has("data"):
        mark += rb"|(?:^|\n)(?:samples|tests) *:"  # so that a missing `format` is what is reported
    return path if re.search(mark, head_of(path, 1 << 20), re.DOTALL) else None
