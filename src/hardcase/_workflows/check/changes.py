"""Which problems have changed since a git revision."""

from __future__ import annotations

import functools
import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hardcase._errors import HardcaseError, UsageError
from hardcase._judging.generators import generator_source
from hardcase._problem.model import Problem
from hardcase._programs.references import reference_source


def has_changed(problem: Problem, revision: str) -> bool:
    """Whether any file that it rests on differs from the revision, or is new. In doubt, it has."""
    assert problem.storage.location
    location = problem.storage.location.resolve()
    changed = _changed_files(location if location.is_dir() else location.parent, revision)
    plan, tests = problem.authoring.plan, problem.storage.tests_folder
    own = [
        location,
        *([plan.data_folder, plan.saved_folder] if plan else []),
        *filter(None, [tests]),
    ]
    # A reference may have been deleted, or moved to another claim's folder.
    own += [reference.path.parent.parent for reference in problem.authoring.references]
    own = [path.resolve() for path in own]
    if any(path.is_relative_to(place) for path in changed for place in own):
        return True
    # A program's files are known only by name, and one that was deleted is not among them.
    homes = [path.resolve() for path in problem.storage.secret_paths]
    homes += [plan.root.resolve()] if plan else [location.parent] * location.is_file()
    near = [path for path in changed if any(map(path.is_relative_to, homes))]
    names = set(map(os.path.basename, _program_files(problem))) if near else set()
    return any(path.name in names or _was_shared_code(path) for path in near)


def _was_shared_code(path: Path) -> bool:
    return (
        not path.exists() and path.suffix in (".h", ".hpp", ".py") and "reference" not in path.parts
    )


def _program_files(problem: Problem) -> Iterator[str]:
    judging, authoring = problem.judging, problem.authoring
    for helper in (*judging.checkers, judging.task.interactor, *authoring.validators):
        yield from helper.source.files if helper else ()
    for files in judging.includes.values():
        yield from files
    for recipe in (
        {r.generator: r for r in authoring.plan.recipes}.values() if authoring.plan else ()
    ):
        if recipe.generator:
            yield recipe.generator.name
            with suppress(HardcaseError):
                yield from generator_source(problem, recipe.generator).files
    for reference in authoring.references:
        with suppress(HardcaseError):
            yield from set(reference_source(reference).files) - {reference.path.name}


@functools.cache
def _changed_files(folder: Path, revision: str) -> list[Path]:
    top = Path(_git(folder, "rev-parse", "--show-toplevel").removesuffix("\n"))
    commit = _git(
        top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
    ).strip()
    names = _git(top, "diff", "--name-only", "--no-renames", "-z", commit, "--")
    names += _git(top, "ls-files", "--others", "--exclude-standard", "-z")
    return [top.resolve() / name for name in names.split("\0") if name]


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    except FileNotFoundError:
        raise UsageError("--changed-since needs git, which is not installed") from None
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().removeprefix("fatal: ")
        if "--verify" in arguments:
            revision = arguments[-1].partition("^{")[0]
            said = f"no such revision as {revision}; a shallow clone may have to fetch it"
        raise UsageError(f"--changed-since: {said}")
    return os.fsdecode(done.stdout)
