"""A command and limits in, measured facts out."""

from __future__ import annotations

import errno
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob
from hardcase._cache import cache_root
from hardcase._errors import JudgeError, UsageError
from hardcase._sandbox import backends, view
from hardcase._sandbox.cancel import Cancelled
from hardcase._sandbox.facts import Bundle, Command, Files, Run, RunLimits, View
from hardcase._sandbox.pool import PROBE_KEY, Pool
from hardcase._sandbox.slots import RunSlots
from hardcase._sandbox.worker import STORAGE_ERRORS, SupervisorError, Worker, input_file

# Is given the scratch folder as the run left it.
Collect = Callable[[str], None]

Outcome = TypeVar("Outcome")

# An idle supervisor may have been killed (0), and another thread's child may briefly hold open a
# file that we have just written.
_TRANSIENT_ERRORS = (0, errno.ETXTBSY, errno.EBUSY)
_ATTEMPTS = 4


class Sandbox:
    """Runs commands on the best back end that works here, `jobs` at a time, for any threads."""

    def __init__(self, mode: str, jobs: int) -> None:
        self.jobs, self._slots = jobs, RunSlots(jobs)
        self._in_thread = threading.local()
        self.passed_over: dict[str, str] = {}  # the better back ends, and why each failed
        for backend in backends.candidates(mode):
            if mode == "required" and backend.isolation == "none":
                reasons = "; ".join(f"{name}: {why}" for name, why in self.passed_over.items())
                raise UsageError(
                    f"a sandbox is required, and this machine gives none"
                    f" ({reasons or 'HARDCASE_BACKEND rules them out'}); see `judge doctor`"
                )
            self.pool = Pool(backend, jobs)
            self.isolation = backend.isolation
            if (obstacle := backend.obstacle or self._probe()) is None:
                return
            self.passed_over[backend.name] = obstacle
            self.pool.close()

    def close(self) -> None:
        self.pool.close()

    def run(
        self,
        command: Command,
        stdin: Blob,
        limits: RunLimits,
        files: Files | None = None,
        collect: Collect | None = None,
    ) -> Run:
        """Run with `files` in the scratch folder. What only the wall clock stops is rerun alone."""
        final = limits.wall_is_final
        run = self.admit(lambda: self._run_once(command, stdin, limits, files, collect, final))
        if final or run.stopped != "wall":
            return run
        return self.admit(
            lambda: self._run_once(command, stdin, limits, files, collect, True), alone=True
        )

    def admit(self, work: Callable[[], Outcome], *, alone: bool = False) -> Outcome:
        """Do `work` when its turn comes, and again if a supervisor met with a transient error."""
        attempts, alone = 0, alone or getattr(self._in_thread, "alone", False)
        self._slots.acquire(alone)
        try:
            while True:
                try:
                    return work()
                except SupervisorError as error:
                    attempts += 1
                    if error.errno not in _TRANSIENT_ERRORS or attempts == _ATTEMPTS:
                        raise
        finally:
            self._slots.release(alone)

    @contextmanager
    def cold(self, *, alone: bool = False) -> Iterator[None]:
        """Start this thread's runs afresh; with `alone`, while no other run is going."""
        warming = self.pool.warming.in_thread
        before = getattr(warming, "cold", False), getattr(self._in_thread, "alone", False)
        warming.cold, self._in_thread.alone = True, alone
        try:
            yield
        finally:
            warming.cold, self._in_thread.alone = before

    def why_cold(self, command: Command) -> str:
        """Try the command's warm process, and return what is wrong with it, if anything."""
        if not self.pool.warming.applies_to(command):
            return ""
        worker, reusable = None, False
        try:
            worker = self.pool.take(command)
            if not worker.tried_warming:
                worker.warm_up(command)
            reusable = True
            return worker.why_cold
        except (OSError, SupervisorError) as error:
            return str(error)
        finally:
            if worker:
                self.pool.give_back(worker, reusable=reusable)

    def _run_once(
        self,
        command: Command,
        stdin: Blob,
        limits: RunLimits,
        files: Files | None,
        collect: Collect | None,
        final: bool,
    ) -> Run:
        worker, reusable = None, False
        try:
            worker = self.pool.take(command)
            if files or collect:
                worker.seed(files or {})
            descriptor = input_file(stdin)
            try:
                worker.start(command, limits, descriptor)
            finally:
                os.close(descriptor)
            run = worker.finish()
            if worker.interrupted:
                raise Cancelled
            if collect and (final or run.stopped != "wall"):
                collect(worker.scratch)
            worker.clear()
            reusable = True
        except (OSError, SupervisorError) as error:
            raise explained(error, worker) from error
        finally:
            if worker:
                self.pool.give_back(worker, reusable=reusable)
        return run

    def _probe(self) -> str | None:
        """Try the whole set-up, as some systems allow the first steps and refuse a later one."""
        if self.pool.backend.name == "psutil":
            return None
        # The supervisor is the one program that is sure to be here. Bare, it exits with 2.
        bundle = Bundle(PROBE_KEY, {"probe": FileBlob(backends.SUPERVISOR)})
        command = Command(("{program}/probe",), (), View(view.system_libraries()), bundle)
        try:
            run = self.run(command, MemoryBlob(b"probe"), RunLimits(5, 64, 0), {"folder/": EMPTY})
        except SupervisorError as error:
            if error.is_about_storage:
                raise
            return str(error).removeprefix("the sandbox ")
        return (
            None if run.exit_code == 2 else f"a trial run ended with {run.signal or run.exit_code}"
        )


def explained(error: OSError | SupervisorError, worker: Worker | None) -> BaseException:
    if worker and worker.interrupted:
        return Cancelled()
    if isinstance(error, SupervisorError):
        return SupervisorError(str(error), error.errno)
    if isinstance(error, ConnectionError):
        return SupervisorError("the sandbox's supervisor ended unexpectedly")
    if error.filename == backends.SUPERVISOR:  # built for another processor, say
        return SupervisorError(f"the supervisor does not start: {error.strerror}", errno.ENOEXEC)
    place = os.fsdecode(error.filename) if isinstance(error.filename, str | bytes) else ""
    if error.errno in STORAGE_ERRORS or place.startswith(str(cache_root())):
        return JudgeError(
            f"cannot write in {cache_root()}: {error.strerror}"
            " (HARDCASE_CACHE chooses another cache folder)"
        )
    return JudgeError(f"cannot use {place or 'the sandbox'}: {error.strerror or error}")
