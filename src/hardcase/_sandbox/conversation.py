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

# Is told who spoke (True: the guest) and what they said.
Listener = Callable[[bool, bytes], None]

_PIPE_BYTES = 1 << 16


class Party(Struct, frozen=True):
    command: Command
    limits: RunLimits
    files: Files


class _Side(threading.Thread):
    """Waits for one program, then swallows what is still sent to it.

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
            self._see_out()
        finally:
            self.done.set()

    def _see_out(self) -> None:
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
    guest: Party,
    host: Party,
    *,
    settles: Callable[[Run], bool],
    collect: Collect,
    listener: Listener | None = None,
) -> tuple[Run, Run]:
    """Return both runs. If the host ends in a way that `settles` the matter, the guest is ended.

    Call it through `sandbox.admit`: the two together take one turn.
    """
    workers: list[Worker] = []
    reusable = False
    try:
        for party in (guest, host):
            workers.append(sandbox.pool.take(party.command))
            workers[-1].seed(party.files)
        runs = _run_pair(workers[0], guest, workers[1], host, settles, listener)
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
    guest_worker: Worker,
    guest: Party,
    host_worker: Worker,
    host: Party,
    settles: Callable[[Run], bool],
    listener: Listener | None,
) -> tuple[Run, Run]:
    guest_ended = threading.Event()

    def host_ended(run: Run | None) -> None:
        # Most guests end by themselves at once, which saves starting a new worker.
        if (run is None or settles(run)) and not guest_ended.wait(0.05):
            guest_worker.interrupt()

    with ExitStack() as read_ends:
        with ExitStack() as write_ends:
            host_in, guest_out = _channel(True, listener, read_ends, write_ends)
            guest_in, host_out = _channel(False, listener, read_ends, write_ends)
            host_worker.start(host.command, host.limits, host_in, host_out)
            try:
                guest_worker.start(guest.command, guest.limits, guest_in, guest_out)
            except BaseException:
                host_worker.interrupt()
                raise
        sides = (
            _Side(guest_worker, guest_in, lambda _: guest_ended.set()),
            _Side(host_worker, host_in, host_ended),
        )
        for side in sides:
            side.start()
        try:
            for side in sides:
                side.done.wait()
        except BaseException:
            guest_worker.interrupt()
            host_worker.interrupt()
            for side in sides:
                side.done.wait()
            raise
    for side in sides:
        if side.error:
            raise side.error
    return sides[0].run_facts, sides[1].run_facts


def _channel(
    from_guest: bool, listener: Listener | None, read_ends: ExitStack, write_ends: ExitStack
) -> tuple[int, int]:
    read_end, write_end = os.pipe()
    write_ends.callback(os.close, write_end)
    if listener:
        source, (read_end, sink) = read_end, os.pipe()
        relay = (source, sink, from_guest, listener)
        threading.Thread(target=_relay, args=relay, daemon=True).start()
    read_ends.callback(os.close, read_end)
    return read_end, write_end


def _relay(source: int, sink: int, from_guest: bool, listener: Listener) -> None:
    with contextlib.suppress(BrokenPipeError):
        while chunk := os.read(source, _PIPE_BYTES):
            listener(from_guest, chunk)
            write_all(sink, chunk)
    os.close(source)
    os.close(sink)
