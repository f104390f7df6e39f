"""A supervisor for machines where the native one cannot run: rlimits, psutil and no isolation.

It is a process of its own and speaks the same protocol, so it too ends its run when the judge
is killed.
"""

from __future__ import annotations

import contextlib
import errno
import os
import resource
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time

import psutil

from hardcase._sandbox import protocol
from hardcase._sandbox.facts import Stop

_SAMPLE_S = 0.01
_STARVED_WALL_FACTOR = 5
_SLACK_KIB = 1024
_HOLD_STDOUT_US = 500_000
# A new thread reserves as much as the stack limit, which fails past the machine's memory.
_GREATEST_STACK_BYTES = psutil.virtual_memory().total // 2
_MAXRSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


def main() -> None:
    os.closerange(3, 1 << 14)  # whatever the judge had open as it started us
    judge = socket.socket(fileno=0)
    folder = sys.argv[3]
    os.mkdir(folder, 0o700)
    try:
        os.chdir(folder)
        os.mkdir("program")
        os.mkdir("scratch")
        judge.sendall(_reply())
        while _serve(judge):
            pass
    except OSError as error:
        step = error.filename if isinstance(error.filename, str) else "run a program"
        with contextlib.suppress(OSError):
            judge.sendall(_reply(os.fsencode(step), error.errno or errno.EIO))
    finally:
        _remove(folder)


def _reply(text: bytes = b"", error: int = 0, facts: tuple[int, ...] = (0,) * 8) -> bytes:
    return protocol.REPLY.pack(protocol.REPLY.size + len(text), error, *facts) + text


def _remove(folder: str) -> None:
    for parent, children, _ in os.walk(folder):
        for path in (os.path.join(parent, child) for child in children):
            if not os.path.islink(path):
                os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _clear_scratch() -> None:
    if os.listdir("scratch"):
        _remove("scratch")
        os.mkdir("scratch")


def _serve(judge: socket.socket) -> bool:
    message, streams, _, _ = socket.recv_fds(judge, 1 << 16, 2)
    if not message:
        return False
    size, operation, flags, count, *limits = protocol.REQUEST.unpack_from(message)
    if size > len(message):
        message += judge.recv(size - len(message), socket.MSG_WAITALL)
    if operation == protocol.RUN:
        strings = message[protocol.REQUEST.size :].split(b"\0")[:-1]
        _Run(judge, flags, *limits).carry_out(strings[:count], strings[count:], streams)
    else:
        if operation == protocol.CLEAR_SCRATCH:
            _clear_scratch()
        judge.sendall(_reply())
    return True


def _lower_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(
            kind, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard)
        )


def _scratch_files() -> dict[str, tuple[int, int]]:
    """The size and time of each file, by path."""
    files = {}
    for parent, _, names in os.walk("scratch"):
        for path in (os.path.join(parent, name) for name in names):
            with contextlib.suppress(OSError):
                status = os.lstat(path)
                files[path] = status.st_size, status.st_mtime_ns
    return files


class _Run:
    def __init__(self, judge: socket.socket, flags: int, *limits: int) -> None:
        self._judge, self._flags = judge, flags
        self._cpu_limit_us, self._wall_limit_us, self._memory_limit_kib, self._output_limit = limits
        self._stdout = tempfile.TemporaryFile(dir=".")  # noqa: SIM115
        self._stderr = b""
        self._stderr_bytes = self._cpu_us = self._asleep_us = self._memory_kib = 0
        self._seen: set[psutil.Process] = set()
        self._written_bytes = 0
        self._given_files = _scratch_files() if flags & protocol.COUNT_FILES else None

    def carry_out(self, argv: list[bytes], environment: list[bytes], streams: list[int]) -> None:
        if len(streams) == 1:
            os.lseek(streams[0], 0, os.SEEK_SET)
        started_us = time.monotonic_ns() // 1000
        with subprocess.Popen(
            argv,
            env=dict(line.partition(b"=")[::2] for line in environment),
            cwd="scratch",
            stdin=streams[0],
            stdout=streams[1] if len(streams) == 2 else subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=self._confine,
        ) as child:
            self._pipes = {
                pipe.fileno(): pipe is child.stdout for pipe in (child.stdout, child.stderr) if pipe
            }
            try:
                stop = self._follow(psutil.Process(child.pid), started_us, streams)
                ended_us = time.monotonic_ns() // 1000
            finally:
                self._kill(child.pid)
                _, status, cost = os.wait4(child.pid, 0)
                child.returncode = status
            while self._pump(0) and not self._excess():
                pass
        for stream in streams:
            os.close(stream)
        self._cpu_us = max(self._cpu_us, round((cost.ru_utime + cost.ru_stime) * 1e6))
        # A child's peak starts from its parent's size, so a smaller one says nothing.
        if cost.ru_maxrss > psutil.Process().memory_info().rss * 1.1 / _MAXRSS_UNIT_BYTES:
            self._memory_kib = max(self._memory_kib, cost.ru_maxrss * _MAXRSS_UNIT_BYTES // 1024)
        self._count_files()
        if not self._flags & protocol.KEEP_SCRATCH:
            _clear_scratch()
        self._report(status, self._excess() or stop, started_us, ended_us)

    def _confine(self) -> None:
        os.setpgid(0, 0)
        _lower_limit(resource.RLIMIT_CORE, 0)
        allowed = (self._memory_limit_kib + _SLACK_KIB) * 1024
        _lower_limit(resource.RLIMIT_FSIZE, allowed)
        _lower_limit(resource.RLIMIT_STACK, min(allowed, _GREATEST_STACK_BYTES))

    def _follow(self, leader: psutil.Process, started_us: int, streams: list[int]) -> Stop | None:
        sampled_us = started_us
        self._sample(leader, 0)
        while _is_alive(leader):
            self._pump(_SAMPLE_S / 5)
            if select.select([self._judge], [], [], 0)[0]:
                return "cancelled"
            now_us = time.monotonic_ns() // 1000
            if now_us - sampled_us >= _SAMPLE_S * 1e6:
                self._sample(leader, now_us - sampled_us)
                sampled_us = time.monotonic_ns() // 1000
            # We cannot see a program close its stdout, so stop holding it open for one that waits.
            may_hang_up = self._flags & protocol.MAY_HANG_UP and len(streams) == 2
            if may_hang_up and self._asleep_us > _HOLD_STDOUT_US:
                os.close(streams.pop())
            wall_share = (now_us - started_us) / self._wall_limit_us
            if excess := self._excess():
                return excess
            if wall_share > 1 and self._asleep_us > self._wall_limit_us / 2:
                return "idle"
            if wall_share > _STARVED_WALL_FACTOR:
                return "wall"
        return None

    def _pump(self, timeout_s: float) -> bool:
        ready = select.select(list(self._pipes), [], [], timeout_s if self._pipes else 0.0002)[0]
        for pipe in ready:
            if not (chunk := os.read(pipe, 1 << 16)):
                del self._pipes[pipe]
            elif self._pipes[pipe]:
                self._stdout.write(chunk)
            else:
                self._stderr_bytes += len(chunk)
                half, text = protocol.HELD_STDERR_BYTES // 2, self._stderr + chunk
                self._stderr = text[:half] + text[half:][-half:]
        return bool(ready)

    def _sample(self, leader: psutil.Process, elapsed_us: int) -> None:
        cpu_s, resident_bytes, awake = 0.0, 0, False
        with contextlib.suppress(psutil.Error):
            self._seen.update(
                [leader, *leader.children(recursive=True)] if elapsed_us else [leader]
            )
        for process in sorted(self._seen, key=lambda process: process.pid):
            with contextlib.suppress(psutil.Error), process.oneshot():
                cpu_s += sum(process.cpu_times()[:4])
                resident_bytes += process.memory_info().rss
                # macOS calls every process running, so there only CPU time tells.
                awake |= sys.platform != "darwin" and process.status() == psutil.STATUS_RUNNING
                # A parent that waits for its vfork child has this status too.
                awake |= process.status() == psutil.STATUS_DISK_SLEEP and len(self._seen) == 1
        if not awake and round(cpu_s * 1e6) <= self._cpu_us:
            self._asleep_us += elapsed_us
        self._cpu_us = max(self._cpu_us, round(cpu_s * 1e6))
        self._memory_kib = max(self._memory_kib, resident_bytes // 1024)
        self._count_files()

    def _count_files(self) -> None:
        if self._given_files is not None:
            written = _scratch_files().items() - self._given_files.items()
            self._written_bytes = max(self._written_bytes, sum(size for _, (size, _) in written))

    def _excess(self) -> Stop | None:
        counted_stderr = self._stderr_bytes if self._flags & protocol.COUNT_STDERR else 0
        if self._memory_kib > self._memory_limit_kib:
            return "memory"
        if self._stdout.tell() + counted_stderr + self._written_bytes > self._output_limit:
            return "output"
        return "cpu" if self._cpu_us > self._cpu_limit_us else None

    def _kill(self, leader: int) -> None:
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
        for process in self._seen:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def _report(self, status: int, stop: Stop | None, started_us: int, ended_us: int) -> None:
        with self._stdout as stdout:
            length = stdout.tell()
            stdout.seek(0)
            held = length < protocol.HELD_STDOUT_BYTES
            times = (self._cpu_us, ended_us - started_us, self._asleep_us, ended_us)
            facts = (status, protocol.STOPS.index(stop), *times, self._memory_kib, length)
            message = _reply((stdout.read() if held else b"") + self._stderr, facts=facts)
            sent = 0 if held else socket.send_fds(self._judge, [message], [stdout.fileno()])
            self._judge.sendall(message[sent:])


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.Error:
        return False
