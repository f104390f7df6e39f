"""Two programs at once, each reading what the other writes."""

from __future__ import annotations

import contextlib
import os
import selectors
import threading
import time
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
# Most solutions end by themselves once the interactor has, which saves starting a new worker.
_GRACE_S = 0.05


class Participant(Struct, frozen=True):
    """One of the two programs."""

    command: Command
    limits: RunLimits
    files: Files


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
    with ExitStack() as read_ends:
        with ExitStack() as write_ends:
            interactor_in, solution_out = _channel(True, listener, read_ends, write_ends)
            solution_in, interactor_out = _channel(False, listener, read_ends, write_ends)
            interactor_worker.start(
                interactor.command, interactor.limits, interactor_in, interactor_out
            )
            solution_worker.start(solution.command, solution.limits, solution_in, solution_out)
        return _await_both(solution_worker, solution_in, interactor_worker, interactor_in, settles)


def _await_both(
    solution: Worker,
    solution_in: int,
    interactor: Worker,
    interactor_in: int,
    settles: Callable[[Run], bool],
) -> tuple[Run, Run]:
    """Once a program has ended, what is still sent to it is discarded.

    So the other never dies of a broken pipe, nor blocks on a full one.
    """
    runs: dict[Worker, Run] = {}
    end_solution_at = None
    with selectors.DefaultSelector() as events:
        events.register(solution, selectors.EVENT_READ, solution_in)
        events.register(interactor, selectors.EVENT_READ, interactor_in)
        while events.get_map():  # a listener has heard everything once both inputs have ended
            if end_solution_at and time.monotonic() > end_solution_at:
                end_solution_at = None
                if solution not in runs:
                    solution.interrupt()
            for key, _ in events.select(_GRACE_S if end_solution_at else None):
                if isinstance(worker := key.fileobj, Worker):
                    runs[worker] = worker.finish()
                    events.register(key.data, selectors.EVENT_READ)
                    if worker is interactor and settles(runs[worker]):
                        end_solution_at = time.monotonic() + _GRACE_S
                elif os.read(key.fd, _PIPE_BYTES):
                    continue
                events.unregister(key.fileobj)
    return runs[solution], runs[interactor]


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
