"""Sources of many problems, for a batch or a server: a problem set, or a benchmark's tasks."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from hardcase._errors import HardcaseError, UsageError
from hardcase._formats.load import load_benchmark, load_problem, problem_ids, problems_under
from hardcase._problem.contest import Contest
from hardcase._problem.model import Problem
from hardcase._problem.new_tests import NewTest
from hardcase._text import did_you_mean, storable


class SourceSummary(Struct, frozen=True):
    """How a source that is measured as a whole, by pass@k, wants its results summed up."""

    title: str = ""
    task_ids: Collection[str] = ()
    test_sets: Mapping[str, tuple[str, ...]] = {}  # by name, tests that get a figure of their own


class ProblemSource(Protocol):
    """Problems that submissions can name."""

    summary: SourceSummary | None  # None: each problem stands for itself
    fits_in_memory: bool

    def ids(self) -> Sequence[str]:
        """The ids to look for in the names of files."""

    def key_of(self, spelling: str) -> str:
        """Return the one spelling that `load` takes. Raises UsageError if there is none."""

    def load(self, key: str) -> Problem: ...


class Tasks(Protocol):
    """Problems that are stored as records, and whose submissions are records too."""

    @property
    def code_keys(self) -> tuple[str, ...]: ...
    @property
    def test_sets(self) -> Mapping[str, tuple[str, ...]]: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[str]: ...
    def __contains__(self, task: object) -> bool: ...
    def __getitem__(self, task: str) -> Problem: ...
    def task_id(self, spelling: str) -> str | None: ...
    def record(self, task: str) -> dict[str, Any]: ...
    def record_with(self, task: str, tests: Sequence[NewTest]) -> dict[str, Any]: ...
    def unknown(self, task: str) -> UsageError: ...
    def add(self, record: Mapping[str, Any], wanted_id: str) -> str: ...


class ProblemSetSource:
    """A problem set, or a folder with a package for each problem. A path names a problem too."""

    summary: SourceSummary | None = None
    fits_in_memory = True

    def __init__(self, root: Path | None) -> None:
        self._root = root
        found = problems_under(root) if root else {}
        self._paths = {storable(name): path for name, path in found.items()}

    def ids(self) -> Sequence[str]:
        return list(self._paths) or problem_ids(self._root)

    def key_of(self, spelling: str) -> str:
        if not self._paths or spelling in self._paths or os.path.exists(spelling.partition("#")[0]):
            return spelling
        hint = did_you_mean(spelling, list(self._paths))
        raise UsageError(f"no problem {spelling!r} in {self._root}, and no such path{hint}")

    def load(self, key: str) -> Problem:
        if self._paths:
            return load_problem(self._paths.get(key) or Path(key))
        return load_problem(key, root=self._root)


class TaskSource:
    """A benchmark's tasks, or those that records have carried."""

    fits_in_memory = False

    def __init__(self, tasks: Tasks, title: str = "") -> None:
        self.tasks = tasks
        self.summary: SourceSummary | None = SourceSummary(title, tasks, tasks.test_sets)

    def ids(self) -> Sequence[str]:
        return ()

    def key_of(self, spelling: str) -> str:
        if (task_id := self.tasks.task_id(spelling)) is None:
            raise self.tasks.unknown(spelling)
        return task_id

    def load(self, key: str) -> Problem:
        return self.tasks[key]


def many_problems_at(spec: str) -> TaskSource | None:
    """The problems that a path holds, or None if it is one problem or no path."""
    tasks = load_benchmark(spec)
    return None if tasks is None else TaskSource(tasks, storable(spec))


def load_contest(root: Path) -> Contest:
    """What a problem set says of itself: its title, times and the order of its problems."""
    from hardcase._formats.native.contest_file import read_contest

    return read_contest(root)


def no_tasks_yet() -> Tasks:
    """A place for the tests that records carry."""
    from hardcase._formats.benchmarks.benchmark import TaskIndex

    return TaskIndex()


def holds_problems(path: Path) -> bool:
    from hardcase._formats.benchmarks import benchmark_name

    with suppress(HardcaseError, OSError):
        if benchmark_name(path):
            return True
        problem = load_problem(path, with_data=False)
        return bool(problem.judging.cases or problem.authoring.plan)
    return False
