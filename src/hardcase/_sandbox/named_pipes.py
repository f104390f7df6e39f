"""One program in conversation with several others, through named pipes.

Sandboxes share no folder, so each program has pipes of its own, and threads copy between them.
"""

from __future__ import annotations

import errno
import os
import select
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from hardcase._blob import EMPTY, Blob
from hardcase._sandbox.cancel import Cancelled
from hardcase._sandbox.conversation import Listener, Participant
from hardcase._sandbox.facts import Run
from hardcase._sandbox.folders import write_all
from hardcase._sandbox.sandbox import Sandbox, explained
from hardcase._sandbox.worker import SupervisorError, Worker, input_file

_PIPE_BYTES = 1 << 16


def pipe_names(index: int) -> tuple[str, str]:
    """The pipes from and to a process, by the names that they have on both sides."""
    return f"from-solution-{index}", f"to-solution-{index}"


class _PipedProgram:
    """One program, and the judge's ends of its pipes."""

    def __init__(self, worker: Worker, participant: Participant, closing: ExitStack) -> None:
        self.worker, self._participant, self._closing = worker, participant, closing
        self._ended, self._ending = map(self._kept, os.pipe())
        worker.seed(participant.files)

    def named_pipe(self, name: str) -> str:
        """Return a path that leads to this pipe whatever the program puts in its place."""
        os.mkfifo(path := f"{self.worker.scratch}/{name}")
        return f"/proc/self/fd/{self._kept(os.open(path, os.O_PATH))}"

    def source(self, path: str) -> int:
        return os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def read(self, source: int) -> bytes:
        waiting = select.poll()
        for descriptor in (source, self._ended):
            waiting.register(descriptor, select.POLLIN)
        waiting.poll()
        with suppress(BlockingIOError):
            return os.read(source, _PIPE_BYTES)
        return b""

    def sink(self, path: str) -> int | None:
        """Wait for the program to open its end. None if it has ended instead."""
        ended = select.poll()
        ended.register(self._ended, select.POLLIN)
        while True:
            try:
                descriptor = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
            except OSError as error:
                if error.errno != errno.ENXIO or ended.poll(1):
                    return None
            else:
                os.set_blocking(descriptor, True)
                return descriptor

    def run(self, streams: Sequence[int]) -> Run:
        try:
            try:
                self.worker.start(self._participant.command, self._participant.limits, *streams)
            finally:
                for each in streams:
                    os.close(each)
            return self.worker.finish()
        finally:
            os.write(self._ending, b".")

    def _kept(self, descriptor: int) -> int:
        self._closing.callback(os.close, descriptor)
        return descriptor


def communicate(
    sandbox: Sandbox,
    manager: Participant,
    given: Blob,
    solutions: Sequence[Participant],
    listener: Listener,
    *,
    standard_streams: bool,
) -> list[Run]:
    """Return the manager's run, then the others. Call it through `sandbox.admit`.

    The listener gets an empty chunk when a pipe ends, before the other side learns of that.
    """
    workers: list[Worker] = []
    reusable = False
    try:
        with ExitStack() as closing:
            sides = []
            for participant in (manager, *solutions):
                workers.append(sandbox.pool.take(participant.command))
                sides.append(_PipedProgram(workers[-1], participant, closing))
            runs = _run_all(sides, given, listener, standard_streams)
        if any(worker.interrupted for worker in workers):
            raise Cancelled
        for worker in workers:
            worker.clear()
        reusable = True
    except (OSError, SupervisorError) as error:
        raise explained(error, workers[-1] if workers else None) from error
    finally:
        for worker in workers:
            sandbox.pool.give_back(worker, reusable=reusable)
    return runs


def _run_all(
    sides: list[_PipedProgram], given: Blob, listener: Listener, standard_streams: bool
) -> list[Run]:
    manager, *solutions = sides
    streams: list[Sequence[int]] = [[input_file(given)]]
    relays: list[tuple[_PipedProgram, int, _PipedProgram, str | int]] = []
    telling = threading.Lock()

    def relay(writer: _PipedProgram, source: int, reader: _PipedProgram, target: str | int) -> None:
        """Once the reader has gone, the rest is dropped, so that the writer is not held up."""
        sink = reader.sink(target) if isinstance(target, str) else target
        try:
            while chunk := writer.read(source):
                with telling:
                    listener(reader is manager, chunk)
                with suppress(BrokenPipeError):
                    if sink is not None:
                        write_all(sink, chunk)
            with telling:
                listener(reader is manager, b"")
        finally:
            os.close(source)
            if sink is not None:
                os.close(sink)

    for index, side in enumerate(solutions):
        outward, inward = pipe_names(index)
        target: str | int
        if standard_streams:
            (stdin, target), (source, stdout) = os.pipe(), os.pipe()
            streams.append([stdin, stdout])
        else:
            source, target = side.source(side.named_pipe(outward)), side.named_pipe(inward)
            streams.append([input_file(EMPTY)])
        relays.append((side, source, manager, manager.named_pipe(outward)))
        relays.append((manager, manager.source(manager.named_pipe(inward)), side, target))
    with ThreadPoolExecutor(len(sides) + len(relays)) as threads:
        try:
            running = [threads.submit(s.run, each) for s, each in zip(sides, streams, strict=True)]
            copying = [threads.submit(relay, *each) for each in relays]
            runs = [each.result() for each in running]
            for each in copying:
                each.result()
        except BaseException:
            for side in sides:
                side.worker.interrupt()
            raise
    return runs
