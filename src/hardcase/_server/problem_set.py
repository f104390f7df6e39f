"""The problem set as it is on the disk now. A changed problem needs no restart."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem, problems_under
from hardcase._formats.sources import load_contest
from hardcase._problem.contest import Contest, problem_letter
from hardcase._problem.model import Problem
from hardcase._report.html.statements import statement_part
from hardcase._workflows.statement import handout_of

_PAGES_MAY_LAG_S = 1.0


class ServedProblem:
    """`problem` is None while its files cannot be used, and `error` says why."""

    def __init__(self, name: str, letter: str, path: Path) -> None:
        self.id, self.letter, self.path = name, letter, path
        self.problem: Problem | None = None
        self.error = ""
        try:
            self.problem = load_problem(path)
        except HardcaseError as error:
            self.error = str(error)
        self.title = (self.problem.title if self.problem else "") or name

    @cached_property
    def statement(self) -> Markup:
        assert self.problem
        try:
            return statement_part(handout_of(self.problem, self.letter))
        except HardcaseError as error:  # it is too large to show, and can still be solved
            return Markup("<p>{}</p>").format(str(error))


class ProblemSetSnapshot(Struct, frozen=True):
    contest: Contest
    problems: dict[str, ServedProblem]
    error: str = ""  # of the contest file


class LiveProblemSet:
    def __init__(self, root: Path, data_folder: Path) -> None:
        self._root, self._data_folder = root, data_folder
        self._lock = threading.Lock()
        self._signature, self._checked = 0, 0.0
        self._snapshot = ProblemSetSnapshot(Contest(id=root.name), {})

    def current(self, *, exact: bool = False) -> ProblemSetSnapshot:
        """Grading asks for the `exact` state. A page takes the last one rather than wait."""
        stale = exact or time.monotonic() > self._checked + _PAGES_MAY_LAG_S
        if stale and self._lock.acquire(blocking=exact):
            try:
                if (signature := hash(tuple(self._stamps()))) != self._signature:
                    self._snapshot, self._signature = self._read(), signature
                self._checked = time.monotonic()
            finally:
                self._lock.release()
        return self._snapshot

    def _read(self) -> ProblemSetSnapshot:
        paths = problems_under(self._root)
        paths = {name: path for name, path in paths.items() if path != self._data_folder}
        try:
            contest = load_contest(self._root)
        except HardcaseError as error:  # it may be what keeps a problem out of sight
            return ProblemSetSnapshot(self._snapshot.contest, self._snapshot.problems, str(error))
        problems = {
            name: ServedProblem(name, problem_letter(index), paths[name])
            for index, name in enumerate(contest.problems or paths)
        }
        return ProblemSetSnapshot(contest, problems)

    def _stamps(self) -> Iterator[tuple[str, int, int]]:
        paths = problems_under(self._root).values()
        shared = ("problems", "reference", "generators", "testdata", "contest.yaml", "testlib.h")
        named = (
            each.problem.storage.secret_paths
            for each in self._snapshot.problems.values()
            if each.problem
        )
        tops = {
            *(self._root / name for name in shared),
            *paths,
            *(p for each in named for p in each),
        }
        outermost = [top for top in sorted(tops) if tops.isdisjoint(top.parents)]
        waiting = [str(top) for top in outermost if top.is_relative_to(self._root)]
        while waiting:
            path = waiting.pop()
            with suppress(OSError):
                if path != str(self._data_folder):
                    status = os.stat(path)
                    yield path, status.st_size, status.st_ctime_ns
                    if os.path.isdir(path) and not os.path.islink(path):
                        waiting += (f"{path}/{name}" for name in sorted(os.listdir(path)))
