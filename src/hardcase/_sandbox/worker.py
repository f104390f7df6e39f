"""The judge's end of one supervisor process."""

from __future__ import annotations

import _socket  # `socket` adds only enumerations, which take 3 ms to make
import contextlib
import errno
import functools
import os
import struct
import sys
import weakref
from collections.abc import Sequence
from typing import Any

from hardcase._blob import EMPTY, Blob, MemoryBlob, SpooledBlob
from hardcase._cache import cache_root
from hardcase._errors import JudgeError
from hardcase._sandbox import folders, protocol
from hardcase._sandbox.facts import NO_BUNDLE, Bundle, Command, Files, Run, RunLimits

STORAGE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_REPLY_BYTES = protocol.HELD_STDOUT_BYTES + protocol.HELD_STDERR_BYTES + 1024
_MOST_QUEUED_BYTES = 2048  # a socket takes so few all at once, or not at all
_ANCILLARY_BYTES = _socket.CMSG_SPACE(8)
_CLOSE_ON_EXEC = int(getattr(_socket, "MSG_CMSG_CLOEXEC", 0))
_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_DO_NOT_WAIT = int(_socket.MSG_DONTWAIT)
_NO_SIGNAL = int(getattr(_socket, "MSG_NOSIGNAL", 0))


class SupervisorError(JudgeError):
    """A step of the supervisor failed, and it has exited."""

    def __init__(self, message: str, number: int = 0) -> None:
        super().__init__(message)
        self.errno = number

    @property
    def is_about_storage(self) -> bool:
        return self.errno in STORAGE_ERRORS and str(cache_root()) in str(self)


def _memfd_create_from_libc(name: bytes, flags: int) -> int:
    import ctypes

    descriptor: int = libc().memfd_create(name, flags)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


@functools.cache
def libc() -> Any:
    import ctypes

    return ctypes.CDLL(None, use_errno=True)


# conda's and uv's Pythons are built against a C library that is older than this call.
_memfd_create = getattr(os, "memfd_create", _memfd_create_from_libc)


def input_file(content: Blob) -> int:
    """A private copy, so that nothing a run does to its input reaches the original."""
    if sys.platform == "linux":
        descriptor = _memfd_create(b"input", _MFD_CLOEXEC | _MFD_ALLOW_SEALING)
    else:
        import tempfile

        descriptor, path = tempfile.mkstemp(dir=cache_root())
        os.unlink(path)
    try:
        for chunk in content.chunks():
            folders.write_all(descriptor, chunk)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


_workers: weakref.WeakSet[Worker] = weakref.WeakSet()


def _disown_all() -> None:
    """A forked child must neither speak to its parent's supervisors nor keep them alive."""
    for worker in _workers:
        worker.disown()


os.register_at_fork(after_in_child=_disown_all)


class Worker:
    """A supervisor with its isolation set up, and the program that it holds."""

    def __init__(
        self, launcher: Sequence[str], isolation: str, role: str, rules: tuple[str, ...]
    ) -> None:
        self.kind = (role, rules)
        self.bundle_key = NO_BUNDLE.key
        self.bundle_bytes = 0
        self.interrupted = False
        self.uses = 0  # about how many runs it has made
        self.bundle_uses = 0
        self.tried_warming = False
        self.why_cold = ""  # if warming failed
        self._warm_for: tuple[str, tuple[str, ...]] | None = None
        self._held: Files = {}
        self._scratch_kept = False
        self._folders: list[int] = []
        self._last_request: tuple[Command, RunLimits, bool, bytes] | None = None

        cache_root().mkdir(mode=0o700, parents=True, exist_ok=True)
        # A short name, as the whole path of a socket in the scratch folder may have 107 bytes.
        folder = cache_root().resolve() / "work" / os.urandom(6).hex()
        folder.parent.mkdir(exist_ok=True)
        argv = [*launcher, isolation, role, str(folder), *rules]
        self._socket, theirs = _socket.socketpair()
        _workers.add(self)
        with contextlib.closing(theirs):
            self._socket.settimeout(None)
            theirs.settimeout(None)
            streams = [
                (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                (os.POSIX_SPAWN_DUP2, 1, 2),
            ]
            # Its own group keeps Ctrl-C away; it ends when the socket closes.
            self._pid = os.posix_spawn(argv[0], argv, {}, file_actions=streams, setpgroup=0)
        try:
            self._folders = self._receive()[2]
        except BaseException:
            self.close()
            raise
        inside = [f"{folder}/program", f"{folder}/scratch"]
        self._program, self.scratch = inside
        if isolation == "namespaces":
            self._program, self.scratch = (f"/proc/self/fd/{each}" for each in self._folders)
            inside = ["/program", "/scratch"]
        self._program_inside, self._scratch_inside = inside

    def hold(self, bundle: Bundle) -> None:
        if bundle.key != self.bundle_key:
            self.bundle_bytes = folders.change(
                self._program, self._held, bundle.files, self._program_inside
            )
            self.bundle_key, self._held, self.bundle_uses = bundle.key, bundle.files, 0
        self.uses += 1
        self.bundle_uses += 1

    def warm_up(self, command: Command) -> None:
        """Start the command's warm process. If that fails, runs go on starting cold."""
        assert command.warm
        self.tried_warming, self._last_request = True, None
        self.hold(command.warm.bundle())
        starting = Command(command.warm.argv, command.environment, command.view)
        descriptor = input_file(EMPTY)
        try:
            self._send(self._encode(protocol.WARM_UP, starting, RunLimits(0, 0, 0)), [descriptor])
        finally:
            os.close(descriptor)
        if (outcome := self.finish()).ok:
            self._warm_for = command.warm.key, command.environment
        else:
            said = outcome.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            self.why_cold = said or "the warm process did not start"

    def is_warm_for(self, command: Command) -> bool:
        warm = command.warm
        return warm is not None and self._warm_for == (warm.key, command.environment)

    def seed(self, files: Files) -> None:
        """Put files in the scratch folder, which then stays as the run leaves it until `clear`."""
        self._ask(protocol.OPEN_SCRATCH)
        self._scratch_kept = True
        folders.place(self.scratch, files, self._program_inside)

    def clear(self) -> None:
        if self._scratch_kept:
            self._ask(protocol.CLEAR_SCRATCH)
            self._scratch_kept = False

    def start(self, command: Command, limits: RunLimits, *streams: int) -> None:
        """`streams` is an input file, or the pipes from and to another program."""
        self._send(self._request(command, limits), streams)

    def enqueue(
        self,
        command: Command,
        limits: RunLimits,
        stdin: int,
        expected: bytes,
        *,
        first: bool,
        only_job: bool,
    ) -> bool:
        """Ask for a run before the earlier ones have ended, and return whether there was room.

        Unless it is the `first`, it is cancelled if the one before did not go as expected.
        """
        request, start = self._request(command, limits), protocol.REQUEST_START
        size, operation, flags = start.unpack_from(request)
        flags |= protocol.EXPECTS_OUTPUT | (0 if first else protocol.QUEUED)
        flags |= protocol.ONLY_JOB * only_job
        head = start.pack(size + len(expected) + 1, operation, flags)
        request = b"".join((head, request[start.size :], expected, b"\0"))
        if first:
            self._send(request, [stdin])
            return True
        if len(request) > _MOST_QUEUED_BYTES:
            return False
        # Waiting for room could be for ever, if the supervisor is waiting for us to read.
        try:
            self._send(request, [stdin], _DO_NOT_WAIT)
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.ETOOMANYREFS):
                raise
            return False
        return True

    def _request(self, command: Command, limits: RunLimits) -> bytes:
        last = self._last_request
        if not last or last[0] is not command or last[1:3] != (limits, self._scratch_kept):
            request = self._encode(protocol.RUN, command, limits)
            last = self._last_request = command, limits, self._scratch_kept, request
        return last[3]

    def _send(self, request: bytes, streams: Sequence[int], flags: int = 0) -> None:
        ancillary = (
            _socket.SOL_SOCKET,
            _socket.SCM_RIGHTS,
            struct.pack("i" * len(streams), *streams),
        )
        sent = self._socket.sendmsg([request], [ancillary], _NO_SIGNAL | flags)
        if sent < len(request):
            self._socket.sendall(request[sent:], _NO_SIGNAL)

    def finish(self, *, more_follow: bool = False) -> Run:
        head, text, files = self._receive(protocol.REPLY.size if more_follow else _REPLY_BYTES)
        _, _, status, stop, cpu_us, wall_us, asleep_us, ended_us, memory_kib, length = head
        if files:
            stdout: Blob = SpooledBlob(open(files[0], "rb", buffering=0))  # noqa: SIM115
        else:
            stdout, text = MemoryBlob(text[:length]), text[length:]
        signal, stopped, warm = status & 0x7F, protocol.STOPS[stop], False
        if self._last_request:
            command, limits = self._last_request[:2]
            warm = self.is_warm_for(command)
            if limits.overrun_factor > 1 and cpu_us > limits.cpu_s * 1e6:
                stopped = "cpu"  # whatever else it did, it did past the limit
        return Run(
            None if signal else status >> 8,
            signal or None,
            stopped,
            cpu_us / 1e6,
            wall_us / 1e6,
            asleep_us / 1e6,
            ended_us,
            memory_kib,
            stdout,
            text,
            warm,
        )

    def fileno(self) -> int:
        """It becomes readable when `finish` has no more to wait for."""
        return self._socket.fileno()

    def interrupt(self) -> None:
        """End the run, from any thread. The supervisor still reports it, and then exits."""
        self.interrupted = True
        with contextlib.suppress(OSError):
            self._socket.shutdown(_socket.SHUT_WR)

    def disown(self) -> None:
        """Close this process's handles on the supervisor, and tell it nothing."""
        self._socket.close()
        while self._folders:
            os.close(self._folders.pop())

    def close(self) -> None:
        self.interrupt()
        self.disown()
        with contextlib.suppress(ChildProcessError):
            os.waitpid(self._pid, 0)

    def _encode(self, operation: int, command: Command, limits: RunLimits) -> bytes:
        text = "\0".join((*command.argv, *command.environment, ""))
        if text.count("\0") != len(command.argv) + len(command.environment):
            raise JudgeError("a program's arguments cannot hold a zero byte")
        text = text.replace("{program}", self._program_inside)
        strings = os.fsencode(text.replace("{scratch}", self._scratch_inside))
        head = protocol.REQUEST.pack(
            protocol.REQUEST.size + len(strings),
            operation,
            protocol.KEEP_SCRATCH * self._scratch_kept
            + protocol.COUNT_STDERR * limits.count_stderr
            + protocol.COUNT_FILES * limits.count_files
            + protocol.READ_ONLY_SCRATCH * limits.read_only
            + protocol.MAY_HANG_UP * limits.may_hang_up
            + protocol.WARM * self.is_warm_for(command),
            len(command.argv),
            round(limits.cpu_s * limits.overrun_factor * 1e6),
            round(limits.wall_s * 1e6),
            limits.memory_mib * 1024,
            limits.output_bytes,
        )
        return head + strings

    def _ask(self, operation: int) -> None:
        request = protocol.REQUEST.pack(protocol.REQUEST.size, operation, 0, 0, 0, 0, 0, 0)
        self._socket.sendall(request, _NO_SIGNAL)
        self._receive()

    def _receive(self, at_first: int = _REPLY_BYTES) -> tuple[tuple[int, ...], bytes, list[int]]:
        message, ancillary, _, _ = self._socket.recvmsg(at_first, _ANCILLARY_BYTES, _CLOSE_ON_EXEC)
        files = list(memoryview(ancillary[0][2]).cast("i")) if ancillary else []
        message = self._completed(message, protocol.REPLY.size)
        head = protocol.REPLY.unpack_from(message)
        message = self._completed(message, head[0])
        text = message[protocol.REPLY.size :]
        if number := head[1]:
            step = os.fsdecode(text)
            step = f"use {step}" if step.startswith("/") else step
            raise SupervisorError(f"the sandbox could not {step}: {os.strerror(number)}", number)
        return head, text, files

    def _completed(self, message: bytes, size: int) -> bytes:
        while len(message) < size:
            if not (more := self._socket.recv(size - len(message))):
                raise SupervisorError("the sandbox's supervisor ended unexpectedly")
            message += more
        return message
