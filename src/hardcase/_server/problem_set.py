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
from msgspec.structs import replace

from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem, problems_under
from hardcase._problem.model import Problem
from hardcase._report.html.statements import statement_part
from hardcase._workflows.statement import handout_of

PAGES_MAY_LAG_S = 1.0
_SHARED = ("problems", "reference", "generators", "testdata", "testlib.h")


class ServedProblem:
    """`problem` is None while its files cannot be used, and `error` says why."""

    def __init__(self, name: str, path: Path | None) -> None:
        self.id = name
        self.problem: Problem | None = None
        self.error = "" if path else f"the problem set has no problem {name}"
        try:
            self.problem = load_problem(path) if path else None
        except HardcaseError as error:
            self.error = str(error)
        self.title = (self.problem.title if self.problem else "") or name
        # With its time limit, which may have to be measured first.
        is_timed = self.problem and self.problem.judging.limits.time_s
        self.timed = self.problem if is_timed else None
        self.is_being_timed = False

    @cached_property
    def statement(self) -> Markup:
        """Without the limits, which depend on the language."""
        assert self.problem
        try:
            return statement_part(replace(handout_of(self.problem), facts=()))
        except HardcaseError as error:  # it is too large to show, and can still be solved
            return Markup("<p>{}</p>").format(str(error))


class LiveProblemSet:
    """Loads a problem when it is first wanted, and again once its files have changed."""

    def __init__(self, root: Path, data_folder: Path) -> None:
        self.root, self._data_folder = root, data_folder
        self.paths: dict[str, Path] = {}
        self._locks: dict[str, threading.Lock] = {}
        self._loaded: dict[str, tuple[ServedProblem, int, float]] = {}

    def list_again(self) -> None:
        paths = problems_under(self.root).items()
        self.paths = {name: path for name, path in paths if path != self._data_folder}

    def get(self, name: str, *, exact: bool = False) -> ServedProblem:
        """Grading asks for the `exact` state. A page takes the last one rather than wait."""
        known = self._loaded.get(name)
        if known and not exact and time.monotonic() < known[2] + PAGES_MAY_LAG_S:
            return known[0]
        lock = self._locks.setdefault(name, threading.Lock())
        if lock.acquire(blocking=exact or not known):
            try:
                if exact:
                    self.list_again()
                served, last, _ = self._loaded.get(name, (None, 0, 0))
                signature = hash(tuple(self._stamps(name, served)))
                if served is None or signature != last:
                    served = ServedProblem(name, self.paths.get(name))
                self._loaded[name] = served, signature, time.monotonic()
            finally:
                lock.release()
        return self._loaded[name][0]

    def _stamps(self, name: str, served: ServedProblem | None) -> Iterator[tuple[str, int, int]]:
        """Of every file that the problem may use: all but those that bear another problem's id."""
        paths = self.paths
        named = served.problem.storage.secret_paths if served and served.problem else ()
        own = [paths[name]] if name in paths else []
        tops = {*(self.root / each for each in _SHARED), *own, *named}
        outermost = [top for top in sorted(tops) if tops.isdisjoint(top.parents)]
        waiting = [(str(top), top not in own) for top in outermost if top.is_relative_to(self.root)]
        while waiting:
            path, is_shared = waiting.pop()
            with suppress(OSError):
                if path == str(self._data_folder):
                    continue
                if not os.path.isdir(path) or os.path.islink(path):
                    status = os.stat(path)
                    yield path, status.st_size, status.st_ctime_ns
                    continue
                for entry in sorted(os.listdir(path)):
                    stem = entry.removesuffix(".yaml")
                    if not is_shared or stem == name or stem not in paths:
                        waiting.append((f"{path}/{entry}", False))
