"""A benchmark's tasks by id. Only an index is held in memory."""

from __future__ import annotations

import json
import os
import re
import tempfile
import weakref
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from hardcase._cache import cache_root, content_key
from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._files.records import parse
from hardcase._formats.benchmarks.layout import Layout
from hardcase._formats.benchmarks.layouts import id_of, layout_of, no_layout, problem_of, with_tests
from hardcase._formats.benchmarks.storage import StoredTask, folder_record, stored_tasks
from hardcase._problem.model import Problem
from hardcase._problem.new_tests import NewTest
from hardcase._text import did_you_mean, visible

_NUMBERED = re.compile(r"(?:([a-z+]+)[/_])?0*([0-9]+)")


class Benchmark(Mapping[str, Problem]):
    """The problems of a benchmark by task id, each read when it is asked for.

    Threads and forked processes may share it, and it can be pickled.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(os.path.abspath(path))
        self._shown = os.fspath(path or "")
        self._places: dict[str, tuple[int, int] | Path] = {}
        self._by_spelling: dict[str, str] = {}
        self._repeated: set[str] = set()
        self._latest: Problem | None = None
        self._spool: _Spool | None = None
        self._layout: type[Layout] | None = None
        for task_id, layout, found in _tasks(self._path, self._shown) if self._path else ():
            self._layout = self._layout or layout
            if task_id in self._places:
                self._repeated.add(task_id)
            else:
                self._keep(task_id, layout, found.stored)
        if path is not None and not self._places:
            raise ProblemError(f"{self._shown} holds no task")

    def __reduce__(self) -> tuple[type[Benchmark], tuple[Path | None]]:
        return Benchmark, (self._path,)

    def __repr__(self) -> str:
        return f"<Benchmark {self._shown}: {len(self):,} tasks>"

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __contains__(self, task: object) -> bool:
        return self._find(task) is not None

    def __getitem__(self, task: str | int) -> Problem:
        task_id, latest = self._own_id(task), self._latest
        if latest and latest.id == task_id:
            return latest
        problem = problem_of(self.record(task_id), task_id, self._shown or "the record")
        self._latest = problem = _with_location(problem, self._path)
        return problem

    def record(self, task: str | int) -> dict[str, Any]:
        """Return a task as it is stored, with all its keys."""
        task_id = self._own_id(task)
        if task_id in self._repeated:
            raise ProblemError(f"{self._shown} has several tasks called {task_id!r}")
        place = self._places[task_id]
        if isinstance(place, Path):
            return folder_record(place)
        assert self._spool
        record: dict[str, Any] = parse(self._spool.read(*place))
        return record

    def _own_id(self, task: str | int) -> str:
        if (task_id := self._find(task)) is None:
            raise KeyError(task)
        return task_id

    def _find(self, task: object) -> str | None:
        return (
            str(task)
            if str(task) in self._places
            else self._by_spelling.get(_usual_spelling(str(task)))
        )

    def _keep(self, task_id: str, layout: type[Layout], stored: str | Path) -> None:
        if isinstance(stored, str):
            self._spool = self._spool or _Spool()
            self._places[task_id] = self._spool.append(stored)
        else:
            self._places[task_id] = stored
        for spelling in _spellings(task_id, layout) if self._path else ():
            self._by_spelling.setdefault(spelling, task_id)


class TaskIndex(Benchmark):
    """A benchmark as a batch uses it. With no path, it gathers the tests that samples carry."""

    @property
    def test_sets(self) -> Mapping[str, tuple[str, ...]]:
        return self._layout.test_sets if self._layout else {}

    @property
    def code_keys(self) -> tuple[str, ...]:
        return self._layout.code_keys if self._layout else ()

    def task_id(self, spelling: str) -> str | None:
        return self._find(spelling)

    def record_with(self, task: str, tests: Sequence[NewTest]) -> dict[str, Any]:
        """Return a task as it is stored, with more tests."""
        return with_tests(self.record(task), tests)

    def unknown(self, task: str) -> UsageError:
        return _no_such_task(task, self._shown, list(self._places)[:1], suggest=False)

    def add(self, record: Mapping[str, Any], wanted_id: str) -> str:
        """Keep the task that a record holds, and return its id. Equal tasks are kept once."""
        record = {key: value for key, value in record.items() if value is not None}
        layout = layout_of(record)
        assert layout
        keys = (*layout.marks, *layout.__struct_fields__)
        text = json.dumps({key: record[key] for key in keys if key in record})
        distinct = f"{wanted_id or 'task'}-{content_key(text)[:12]}"
        if distinct not in self._by_spelling:
            task_id = wanted_id if wanted_id and wanted_id not in self._places else distinct
            self._keep(task_id, layout, text)
            self._by_spelling[distinct] = task_id
        return self._by_spelling[distinct]


class _Spool:
    """Records in a nameless file, so that any can be read again, even of a compressed benchmark."""

    def __init__(self) -> None:
        try:
            # Not in /tmp, which is memory on many machines.
            cache_root().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file = tempfile.TemporaryFile(dir=cache_root())  # noqa: SIM115
        except OSError as error:
            raise _cannot_write(error) from error
        weakref.finalize(self, self._file.close)

    def append(self, text: str) -> tuple[int, int]:
        packed = zlib.compress(text.encode("utf-8", "surrogatepass"), 1)
        try:
            start = self._file.tell()
            self._file.write(packed)
            self._file.flush()
        except OSError as error:
            raise _cannot_write(error) from error
        return start, len(packed)

    def read(self, start: int, size: int) -> str:
        packed = os.pread(self._file.fileno(), size, start)
        return zlib.decompress(packed).decode("utf-8", "surrogatepass")


def first_layout(path: Path) -> type[Layout] | None:
    """The layout of the first record. An unreadable file is refused here, with its cause."""
    with closing(stored_tasks(path, path.name)) as records:
        try:
            found = next(records, None)
        except ProblemError:
            if path.is_dir() or path.suffix.lower() == ".json":
                return None  # it may be another judge's
            raise
    if found and not layout_of(found.record) and path.suffix.lower() not in ("", ".json"):
        raise no_layout(found.record, found.where)
    return layout_of(found.record) if found else None


def read_task(path: Path, shown: str, task: str) -> Problem:
    """Read as far as one task. With none named, the benchmark must have only one."""
    ids: list[str] = []
    chosen = None
    for task_id, layout, found in _tasks(path, shown):
        ids.append(task_id)
        if not task and chosen:
            raise UsageError(
                f"{shown} is a whole benchmark: name a task, as in {shown}#{visible(ids[0])},"
                " or give it to `judge batch`"
            )
        if not task or task == task_id or _usual_spelling(task) in _spellings(task_id, layout):
            chosen = found
            if task:
                break
    if chosen is None:
        raise _no_such_task(task, shown, ids, suggest=True)
    return _with_location(problem_of(chosen.record, ids[-1], chosen.where), path)


def _tasks(path: Path, shown: str) -> Iterator[tuple[str, type[Layout], StoredTask]]:
    for position, found in enumerate(stored_tasks(path, shown)):
        layout = layout_of(found.record)
        if layout is None:
            raise no_layout(found.record, found.where)
        yield id_of(found.record) or str(position), layout, found


def _usual_spelling(task: str) -> str:
    """One spelling for HumanEval/7 and humaneval_7, and for 0007 and 7."""
    found = _NUMBERED.fullmatch(task.lower())
    return "/".join(filter(None, found.groups())) if found else task


def _spellings(task_id: str, layout: type[Layout]) -> tuple[str, ...]:
    """The other names of a numbered task: its number, with or without its benchmark's name."""
    found = _NUMBERED.fullmatch(task_id.lower())
    return (found[2], f"{found[1] or layout.benchmark.lower()}/{found[2]}") if found else ()


def _with_location(problem: Problem, path: Path | None) -> Problem:
    return problem.with_storage(location=path, secret_paths=(path.resolve(),)) if path else problem


def _no_such_task(task: str, shown: str, ids: list[str], *, suggest: bool) -> UsageError:
    hint = did_you_mean(task, ids) if suggest else ""
    example = f"; its first is {ids[0]!r}" if ids else ""
    return UsageError(visible(f"{shown} has no task {task[:200]!r}{hint or example}", keep=""))


def _cannot_write(error: OSError) -> JudgeError:
    return JudgeError(
        f"cannot write in {cache_root()}: {error.strerror} (HARDCASE_CACHE chooses another folder)"
    )
