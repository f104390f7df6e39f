"""Workers that are kept between runs, since setting their isolation up is the slow part."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable

from hardcase._errors import JudgeError
from hardcase._sandbox import view
from hardcase._sandbox.backends import Backend
from hardcase._sandbox.cancel import current_scope
from hardcase._sandbox.facts import Command, View
from hardcase._sandbox.warming import Warming
from hardcase._sandbox.worker import Worker

# Stress tests take turns between a submission, a reference and a checker.
_PROGRAMS_PER_JOB = 3
_CHEAP_TO_REPLACE_BYTES = 1 << 16
_CHEAPER_THAN_WARMING_BYTES = 1 << 22
PROBE_KEY = "probe"  # a bundle that is run only once


class Pool:
    """The idle and busy workers of one back end."""

    def __init__(self, backend: Backend, jobs: int) -> None:
        self.backend = backend
        self.warming = Warming(jobs, backend.isolation)
        self._alike_limit = _PROGRAMS_PER_JOB * jobs
        self._idle_limit = 2 * self._alike_limit + 2
        self._lock = threading.Lock()
        self._idle: list[Worker] = []  # the longest idle first
        self._busy: set[Worker] = set()
        self._closed = False
        self._secrets: set[str] = set()
        self._rules: dict[View, tuple[str, ...]] = {}

    def hide(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        with self._lock:
            if fresh := {os.fspath(path) for path in paths} - self._secrets:
                self._secrets |= fresh
                self._rules.clear()

    def take(self, command: Command) -> Worker:
        """Return a worker that holds the command's program. Pass it to `give_back` afterwards."""
        with self._lock:
            if self._closed:
                raise JudgeError("the sandbox has been closed")
            if (rules := self._rules.get(command.view)) is None:
                rules = view.rules(command.view, self._secrets, self.backend.isolation)
                self._rules[command.view] = rules
            may_warm = self.warming.applies_to(command)
            worth_warming = may_warm and self.warming.note_run(command)
            kind = "warm" if may_warm else command.view.role, rules
            if worker := self._best_idle(kind, command.bundle.key):
                self._idle.remove(worker)
        worker = worker or Worker(self.backend.launcher, self.backend.isolation, *kind)
        try:
            self._busy.add(worker)
            if scope := current_scope():
                scope.add(worker)
            if worth_warming and self.warming.is_due(worker):
                worker.warm_up(command)
            worker.hold(command.bundle)
        except BaseException:
            self.give_back(worker, reusable=False)
            raise
        return worker

    def give_back(self, worker: Worker, *, reusable: bool, further_runs: int = 0) -> None:
        if scope := current_scope():
            scope.discard(worker)
        with self._lock:
            self._busy.discard(worker)
            worker.uses += max(further_runs, 0)
            if reusable and not worker.interrupted and not self._closed:
                self._idle.append(worker)
                if len(self._idle) <= self._idle_limit:
                    return
                worker = self._idle.pop(0)
        worker.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            for worker in (*idle, *self._busy):  # all at once, as each takes a moment to go
                worker.interrupt()
        for worker in idle:
            worker.close()

    def _best_idle(self, kind: tuple[str, tuple[str, ...]], bundle_key: str) -> Worker | None:
        for worker in reversed(self._idle):
            if worker.bundle_key == bundle_key and worker.kind == kind:
                return worker
        alike = [worker for worker in self._idle if worker.kind == kind]
        cheap = _CHEAPER_THAN_WARMING_BYTES if kind[0] == "warm" else _CHEAP_TO_REPLACE_BYTES
        for worker in sorted(alike, key=lambda each: each.bundle_uses):
            if worker.bundle_bytes <= cheap or worker.bundle_key == PROBE_KEY:
                return worker
        return alike[0] if len(alike) >= self._alike_limit else None
