"""One program in conversation with several others, through named pipes.

Sandboxes share no folder, so each program has pipes of its own, and threads copy between them.
"""

from __future__ import annotations

import os
import select
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from hardcase._blob import EMPTY, Blob
from hardcase._sandbox.cancel import Cancelled
from hardcase._sandbox.conversation import Listener, Participant
from hardcase._sandbox.facts import Run
from hardcase._sandbox.folders import write_all
from hardcase._sandbox.sandbox import Sandbox, explained
from hardcase._sandbox.worker import SupervisorError, Worker, input_file, libc

_PIPE_BYTES = 1 << 16
_IN_CLOSE_WRITE = 8


def pipe_names(index: int) -> tuple[str, str]:
    """The pipes from and to a process, by the names that they have on both sides."""
    return f"from-solution-{index}", f"to-solution-{index}"


class _PipedProgram:
    """One program, whose scratch folder holds its pipes."""

    def __init__(self, worker: Worker, participant: Participant, closing: ExitStack) -> None:
        self.worker, self._participant, self._closing = worker, participant, closing
        self.ended, self._ending = map(self._kept, os.pipe())  # readable once it has ended
        worker.seed(participant.files)

    def named_pipe(self, name: str) -> _PipeEnd:
        os.mkfifo(path := f"{self.worker.scratch}/{name}")
        # This path leads to the pipe whatever the program puts in its place.
        path = f"/proc/self/fd/{self._kept(os.open(path, os.O_PATH))}"
        source = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        return _PipeEnd(self, source, os.open(path, os.O_WRONLY), path)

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


class _PipeEnd:
    """One program's copy of a pipe.

    The judge holds a named one open in both directions until it knows which the program uses,
    so that the program can open it either way.
    """

    def __init__(self, program: _PipedProgram, source: int, sink: int, path: str = "") -> None:
        self.program, self.source, self.sink, self._path = program, source, sink, path
        self.closings = _watch_for_closing(path) if path else -1

    def read(self) -> bytes:
        _wait_for(self.source, self.program.ended)
        with suppress(BlockingIOError):
            return os.read(self.source, _PIPE_BYTES)
        return b""

    def become_source(self) -> None:
        self.sink = _closed(self.sink)

    def become_sink(self) -> None:
        """Wait for the program to open its end, or to end."""
        self.source = _closed(self.source)
        while self._path and not self._has_reader() and not _wait_for(self.program.ended, ms=1):
            continue

    def give_nothing(self) -> None:
        """Whichever way the program uses the pipe, let it go on as if its peer had closed it."""
        self.become_source()
        while self.source >= 0 and not _wait_for(self.program.ended, ms=1):
            self._has_reader()
            with suppress(BlockingIOError):
                os.read(self.source, _PIPE_BYTES)

    def close(self) -> None:
        self.source, self.sink, self.closings = map(
            _closed, (self.source, self.sink, self.closings)
        )

    def _has_reader(self) -> bool:
        """Asking also wakes a program that is waiting in `open` to read."""
        try:
            os.close(os.open(self._path, os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return False
        return True


def _closed(descriptor: int) -> int:
    if descriptor >= 0:
        os.close(descriptor)
    return -1


def _wait_for(*descriptors: int, ms: int | None = None) -> set[int]:
    waiting = select.poll()
    for descriptor in descriptors:
        if descriptor >= 0:
            waiting.register(descriptor, select.POLLIN)
    return {descriptor for descriptor, _ in waiting.poll(ms)}


def _watch_for_closing(path: str) -> int:
    """A descriptor that becomes readable when a writer closes the file, or -1."""
    watch: int = libc().inotify_init1(os.O_CLOEXEC)
    libc().inotify_add_watch(watch, os.fsencode(path), _IN_CLOSE_WRITE)
    return watch


def _relay(ends: tuple[_PipeEnd, _PipeEnd], tell: Callable[[_PipedProgram, bytes], None]) -> None:
    """Copy from the program that writes or closes the pipe first, to the other.

    CMS gives both sides the same pipe, so they may agree on either direction.
    """
    try:
        signs = [(end.source, end.closings, end.program.ended) for end in ends]
        ready = _wait_for(*signs[0], *signs[1])
        _, first = min((rank, n) for n in (0, 1) for rank in range(3) if signs[n][rank] in ready)
        writer, reader = ends[first], ends[1 - first]
        if writer.source not in ready:
            tell(writer.program, b"")
            reader.give_nothing()
            return
        writer.become_source()
        reader.become_sink()
        while chunk := writer.read():
            tell(writer.program, chunk)
            # Once the reader has gone the rest is dropped, so that the writer is not held up.
            with suppress(BrokenPipeError):
                if reader.sink >= 0:
                    write_all(reader.sink, chunk)
        tell(writer.program, b"")
    finally:
        for end in ends:
            end.close()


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
    relays: list[tuple[_PipeEnd, _PipeEnd]] = []
    telling = threading.Lock()

    def tell(writer: _PipedProgram, chunk: bytes) -> None:
        with telling:
            listener(writer is not manager, chunk)

    for index, side in enumerate(solutions):
        names = pipe_names(index)
        if standard_streams:
            (stdin, sink), (source, stdout) = os.pipe(), os.pipe()
            os.set_blocking(source, False)
            ends = [_PipeEnd(side, source, -1), _PipeEnd(side, -1, sink)]
            streams.append([stdin, stdout])
        else:
            ends = [*map(side.named_pipe, names)]
            streams.append([input_file(EMPTY)])
        relays += zip(ends, map(manager.named_pipe, names), strict=True)
    with ThreadPoolExecutor(len(sides) + len(relays)) as threads:
        try:
            running = [threads.submit(s.run, each) for s, each in zip(sides, streams, strict=True)]
            copying = [threads.submit(_relay, each, tell) for each in relays]
            runs = [each.result() for each in running]
            for each in copying:
                each.result()
        except BaseException:
            for side in sides:
                side.worker.interrupt()
            raise
    return runs
