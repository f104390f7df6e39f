"""Where the tests that hardcase makes or finds for a problem are kept."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from hardcase._blob import Blob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._files.atomic import locked, write_atomically, writing
from hardcase._formats import native
from hardcase._formats.folder.load import next_test_paths
from hardcase._formats.native.problem_set import is_installed, nearest_root, problem_files
from hardcase._problem.model import Problem
from hardcase._problem.plan import Change, Recipe


class DataUpdate(Protocol):
    """One pass over a plan's tests. The stored data changes only at `finish`, and all at once."""

    rules_changed: bool  # the stored tests were checked by other validators or checkers

    def stored_input(self, recipe: Recipe) -> bytes | None:
        """None if it has to be made again."""

    def stored_answer(self, recipe: Recipe, given: bytes) -> bytes | None: ...

    def put(self, recipe: Recipe, given: bytes, answer: bytes) -> None:
        """Any thread may call this, once for each recipe."""

    def finish(self) -> tuple[Sequence[Change], Sequence[str]]:
        """Return the changes, and warnings."""


class PlanStore(Protocol):
    """How a format keeps the data of a problem that has a plan."""

    def locked(self) -> AbstractContextManager[None]:
        """Wait for any other judge that is changing it."""

    def update(
        self, toolchains: Mapping[str, str], *, check: bool, force: bool
    ) -> AbstractContextManager[DataUpdate]:
        """`toolchains` has the fingerprints of those that make the data, by language."""

    def reload(self, *, with_data: bool = False) -> Problem:
        """The problem as it is stored now."""

    def bounds_when_made(self) -> Mapping[str, Mapping[str, int]]:
        """By test, the greatest value that each field could have when its input was made."""

    def saved_input(self, name: str, content: bytes) -> AbstractContextManager[None]:
        """Add a test to the plan. It is taken out again if the block fails."""

    def refuse_if_read_only(self) -> None: ...


def plan_store(problem: Problem) -> PlanStore:
    from hardcase._formats.native.plan_store import PinnedStore

    return PinnedStore(problem)


def set_for_new_problem(root: str | os.PathLike[str] | None) -> tuple[Path, dict[str, Path]]:
    """Return `root`, else the nearest problem set, else this folder; and its problems by id."""
    folder = Path(os.path.abspath(root)) if root is not None else nearest_root() or Path.cwd()
    if is_installed(folder):
        raise UsageError(f"{folder} is part of the installed hardcase; choose another --root")
    return folder, problem_files(folder)


def holds_pinned_tests(folder: Path) -> bool:
    """Whether the folder is one that only `gen` may write to, or lies in an installed copy."""
    return native.holds_pinned_tests(folder)


def add_to_folder(folder: Path, given: bytes, answer: Blob | None) -> Path:
    """Add a test to a plain folder, named as its others are. Return the input's path."""
    with locked(folder):
        input_path, answer_path = next_test_paths(folder)
        # The answer goes first, so that the input is never there without it.
        for path, blob in ((answer_path, answer), (input_path, MemoryBlob(given))):
            with writing(path):
                path.parent.mkdir(exist_ok=True)
                if blob:
                    write_atomically(path, blob.chunks())
    return input_path
