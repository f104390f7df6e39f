"""Opening generated test data, once it is seen to agree with its manifest and its plan."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from hardcase._blob import Blob, FileBlob, MemoryBlob
from hardcase._errors import JudgeError, ProblemError
from hardcase._formats.native import manifest as manifests
from hardcase._formats.native.manifest import DamagedManifestError, Manifest
from hardcase._formats.native.problem_set import find_root
from hardcase._problem.model import Case, Problem
from hardcase._problem.plan import Plan
from hardcase._text import shown_path

# What was verified must be what is used, even if someone runs `gen` during a long batch. So this
# much data is kept in memory, and the files of the rest are watched.
_HELD_BYTES = 16 << 20


class _WatchedFile(FileBlob):
    __slots__ = ("_identity", "stored_bytes")

    def __init__(self, path: str, tidy: bool) -> None:
        super().__init__(path, tidy=tidy)
        self._identity = self._current_identity()
        self.stored_bytes = self._identity[0] if self._identity else 0

    def chunks(self) -> Iterator[bytes]:
        if self._current_identity() != self._identity:
            raise JudgeError(f"{self.path} has changed since it was checked against its manifest")
        return super().chunks()

    def _current_identity(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self.path)
        except OSError:
            return None
        return status.st_size, status.st_ino, status.st_mtime_ns


def pinned_cases(problem: Problem, plan: Plan) -> tuple[tuple[Case, ...], list[str]]:
    """Return the tests and warnings, or raise if anything is stale or damaged."""
    folder = manifests.live_folder(plan)
    try:
        manifest = manifests.read_manifest(folder)
    except DamagedManifestError as cause:
        raise _unusable(problem, plan, str(cause)) from cause
    if manifest is None:
        raise _unusable(problem, plan, f"{shown_path(folder / manifests.FILE_NAME)} is missing")
    if reason := _disagreement(problem, plan, manifest):
        raise _unusable(problem, plan, reason)

    room = _HELD_BYTES

    def verified(name: str, sha256: str) -> Blob:
        nonlocal room
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            raise _unusable(problem, plan, f"{shown_path(folder / name)} is missing")
        for tidy in (False, True):  # line ends that a checkout has converted are no damage
            file = _WatchedFile(path, tidy)
            blob = MemoryBlob(file.read()) if file.stored_bytes <= room else file
            if blob.sha256() == sha256:
                room -= 0 if blob is file else file.stored_bytes
                return blob
        raise _unusable(problem, plan, f"{shown_path(folder / name)} differs from the manifest")

    cases = []
    for recipe in plan.recipes:
        entry = manifest.tests[recipe.name]
        given = verified(f"{recipe.name}.in", entry.input_sha256)
        answer = verified(f"{recipe.name}.ans", entry.answer_sha256)
        cases.append(problem.case_of(recipe, given, answer))
    return tuple(cases), [stray_warning(plan, name) for name in strays(folder, plan, manifest)]


def strays(folder: Path, plan: Plan, manifest: Manifest | None) -> list[str]:
    """The input files that someone put among the generated ones."""
    known = {recipe.name for recipe in plan.recipes}.union(manifest.tests if manifest else ())
    names = os.listdir(folder) if folder.is_dir() else []
    return sorted(
        name for name in names if name.endswith(".in") and name[:-3] not in known and name[0] != "."
    )


def stray_warning(plan: Plan, name: str) -> str:
    return (
        f"{shown_path(plan.data_folder / name)} is not in the plan, so it is not used;"
        f" delete it, or move it to {shown_path(plan.saved_folder)}/ to make it a test"
    )


def gen_command(problem: Problem, plan: Plan) -> str:
    import shlex

    in_reach = find_root() == plan.root and (plan.root / "problems") == plan.saved_folder.parent
    spec = (
        problem.id
        if in_reach or not problem.storage.location
        else shown_path(problem.storage.location)
    )
    return f"judge gen {shlex.quote(spec)}"


def _disagreement(problem: Problem, plan: Plan, manifest: Manifest) -> str | None:
    for recipe in plan.recipes:
        entry = manifest.tests.get(recipe.name)
        if entry is None:
            return f"test {recipe.name} ({recipe.origin}) has not been generated"
        if entry.recipe != manifests.describe(recipe, plan):
            return f"the recipe of test {recipe.name} ({recipe.origin}) has changed"
    if dropped := manifest.tests.keys() - {recipe.name for recipe in plan.recipes}:
        return f"test {min(dropped)} is no longer in the plan"
    if plan.solution not in (None, manifest.solution):
        return f"the answers are not those of {plan.solution}"
    for name, sha256 in manifests.current_sources(problem, plan).items():
        if manifest.sources.get(name) != sha256:
            others = "" if name == manifests.INPUT_FORMAT else ", or a file that it uses has"
            return f"{name} has changed since the data was generated{others}"
    return None


def _unusable(problem: Problem, plan: Plan, reason: str) -> ProblemError:
    cure = "reinstall hardcase" if plan.read_only else f"run `{gen_command(problem, plan)}`"
    return ProblemError(f"the test data of {problem.id} cannot be used: {reason}; {cure}")
