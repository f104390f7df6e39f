"""Two programs at once, each reading what the other writes."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack

from msgspec import Struct

from hardcase._sandbox.cancel import Cancelled
from hardcase._sandbox.facts import Command, Files, Run, RunLimits
from hardcase._sandbox.folders import write_all
from hardcase._sandbox.sandbox import Collect, Sandbox, explained
from hardcase._sandbox.worker import SupervisorError, Worker

# Is given each piece that passes, and whether it came from the solution.
Listener = Callable[[bool, bytes], None]

_PIPE_BYTES = 1 << 16


class Participant(Struct, frozen=True):
    """One of the two programs."""

    command: Command
    limits: RunLimits
    files: Files


class _Waiter(threading.Thread):
    """Waits for one program, then discards what is still sent to it.

    So the other never dies of a broken pipe, nor blocks on a full one.
    """

    run_facts: Run

    def __init__(self, worker: Worker, stdin: int, ended: Callable[[Run | None], None]) -> None:
        super().__init__(daemon=True)
        self._worker, self._stdin, self._ended = worker, stdin, ended
        self.error: OSError | SupervisorError | None = None
        self.done = threading.Event()  # after Ctrl-C in a join, a later join would not wait

    def run(self) -> None:
        try:
            self._wait_and_drain()
        finally:
            self.done.set()

    def _wait_and_drain(self) -> None:
        try:
            self.run_facts = self._worker.finish()
        except (OSError, SupervisorError) as error:
            self.error = error
        self._ended(None if self.error else self.run_facts)
        os.set_blocking(self._stdin, True)
        while os.read(self._stdin, _PIPE_BYTES):
            pass


def converse(
    sandbox: Sandbox,
    solution: Participant,
    interactor: Participant,
    *,
    settles: Callable[[Run], bool],
    collect: Collect,
    listener: Listener | None = None,
) -> tuple[Run, Run]:
    """Return both runs. An interactor's run that `settles` the verdict ends the solution's.

    Call it through `sandbox.admit`: the two together take one turn.
    """
    workers: list[Worker] = []
    reusable = False
    try:
        for participant in (solution, interactor):
            workers.append(sandbox.pool.take(participant.command))
            if participant.files or participant is interactor:
                workers[-1].seed(participant.files)
        runs = _run_pair(workers[0], solution, workers[1], interactor, settles, listener)
        if workers[1].interrupted:
            raise Cancelled
        collect(workers[1].scratch)
        for worker in workers:
            if not worker.interrupted:
                worker.clear()
        reusable = True
    except (OSError, SupervisorError) as error:
        raise explained(error, workers[-1] if workers else None) from error
    finally:
        for worker in workers:
            sandbox.pool.give_back(worker, reusable=reusable)
    return runs


def _run_pair(
    solution_worker: Worker,
    solution: Participant,
    interactor_worker: Worker,
    interactor: Participant,
    settles: Callable[[Run], bool],
    listener: Listener | None,
) -> tuple[Run, Run]:
    solution_ended = threading.Event()

    def interactor_ended(run: Run | None) -> None:
        # Most solutions end by themselves at once, which saves starting a new worker.
        if (run is None or settles(run)) and not solution_ended.wait(0.05):
            solution_worker.interrupt()

    with ExitStack() as read_ends:
        with ExitStack() as write_ends:
            interactor_in, solution_out = _channel(True, listener, read_ends, write_ends)
            solution_in, interactor_out = _channel(False, listener, read_ends, write_ends)
            interactor_worker.start(
                interactor.command, interactor.limits, interactor_in, interactor_out
            )
            try:
                solution_worker.start(solution.command, solution.limits, solution_in, solution_out)
            except BaseException:
                interactor_worker.interrupt()
                raise
        waiters = (
            _Waiter(solution_worker, solution_in, lambda _: solution_ended.set()),
            _Waiter(interactor_worker, interactor_in, interactor_ended),
        )
        for waiter in waiters:
            waiter.start()
        try:
            for waiter in waiters:
                waiter.done.wait()
        except BaseException:
            solution_worker.interrupt()
            interactor_worker.interrupt()
            for waiter in waiters:
                waiter.done.wait()
            raise
    for waiter in waiters:
        if waiter.error:
            raise waiter.error
    return waiters[0].run_facts, waiters[1].run_facts


def _channel(
    from_solution: bool, listener: Listener | None, read_ends: ExitStack, write_ends: ExitStack
) -> tuple[int, int]:
    read_end, write_end = os.pipe()
    write_ends.callback(os.close, write_end)
    if listener:
        source, (read_end, sink) = read_end, os.pipe()
        relay = (source, sink, from_solution, listener)
        threading.Thread(target=_relay, args=relay, daemon=True).start()
    read_ends.callback(os.close, read_end)
    return read_end, write_end


def _relay(source: int, sink: int, from_solution: bool, listener: Listener) -> None:
    with contextlib.suppress(BrokenPipeError):
        while chunk := os.read(source, _PIPE_BYTES):
            listener(from_solution, chunk)
            write_all(sink, chunk)
    os.close(source)
    os.close(sink)
