"""Choosing the solutions to mutate."""

from __future__ import annotations

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from hardcase._errors import UsageError
from hardcase._problem.model import Problem, Reference
from hardcase._problem.programs import Source
from hardcase._programs.imports import read_program
from hardcase._programs.references import reference_source
from hardcase._text import did_you_mean


def choose_subjects(problem: Problem, wanted: Sequence[str]) -> dict[str, Source]:
    """Return sources by name: every accepted reference, main one first, or those `wanted`."""
    accepted = _accepted(problem)
    if not wanted:
        return {reference.name: reference_source(reference) for reference in accepted}
    chosen = {}
    for pattern in wanted:
        matches = [reference for reference in accepted if _matches(reference, pattern)]
        for reference in matches:
            chosen[reference.name] = reference_source(reference)
        if not matches and os.path.exists(pattern):
            chosen[pattern] = read_program(Path(pattern))
        elif not matches:
            hint = did_you_mean(pattern, [reference.name for reference in accepted])
            raise UsageError(
                f"{pattern} is not an accepted reference of {problem.id} or a file{hint}"
            )
    return chosen


def _accepted(problem: Problem) -> list[Reference]:
    main = problem.authoring.main_reference
    return ([main] if main else []) + [
        reference
        for reference in problem.authoring.references
        if reference.name.startswith("accepted/") and not (main and reference.path == main.path)
    ]


def _matches(reference: Reference, pattern: str) -> bool:
    if os.path.exists(pattern):
        return os.path.samefile(pattern, reference.path)
    return any(
        name == pattern or fnmatchcase(name, pattern)
        for name in (reference.name, reference.path.name)
    )
