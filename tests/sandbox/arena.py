"""Targets for attempts.c, and running an attempt with the sandbox on or off, as some user."""

import contextlib
import ctypes
import functools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil

from hardcase._blob import FileBlob
from hardcase._sandbox import backends
from hardcase._sandbox.facts import Bundle, Command, RunLimits, View
from hardcase._sandbox.sandbox import Sandbox
from hardcase._sandbox.view import system_libraries

NOBODY = 65534
_PR_SET_DUMPABLE = 4


class Arena(contextlib.ExitStack):
    """Everything that one attempt may aim at."""

    def __init__(self, program):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="arena")))
        self.program = shutil.copy(program, self.folder)
        self.token = "t" + os.urandom(6).hex()
        self.secret = self.folder / "secret"
        self.secret.write_text("SECRET")
        self.secret.chmod(0o600)
        self.input = self.folder / "input"
        self.input.write_text("1 2\n")
        self._before = self._files()
        self._victim = None

    def _files(self):
        files = (self.secret, self.input)
        return [f.exists() and (f.stat().st_mode, f.stat().st_mtime, f.read_text()) for f in files]

    def _listen(self, family, kind, address):
        listener = self.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        return listener.getsockname()

    def target(self, kind):
        match kind:
            case "secret" | "folder" | "token":
                return getattr(self, kind)
            case "inherited":
                descriptor = self.enter_context(self.secret.open()).fileno()
                os.set_inheritable(descriptor, True)
                return descriptor
            case "tcp" | "udp":
                stream = socket.SOCK_STREAM if kind == "tcp" else socket.SOCK_DGRAM
                return self._listen(socket.AF_INET, stream, ("127.0.0.1", 0))[1]
            case "unix" | "datagram":
                stream = socket.SOCK_STREAM if kind == "unix" else socket.SOCK_DGRAM
                return self._listen(socket.AF_UNIX, stream, str(self.folder / "socket"))
            case "abstract":
                self._listen(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{self.token}")
                return f"@{self.token}"
        self._victim = self.enter_context(
            subprocess.Popen(
                [self.program, "be a victim", "SECRET"],
                cwd=self.folder,
                env={"HELD": "SECRET"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        )
        self._victim.stdout.readline()
        self._priority = os.getpriority(os.PRIO_PROCESS, self._victim.pid)
        return self._victim.pid

    def harmed(self):
        survivors = [p for p in psutil.process_iter(["name"]) if p.info["name"] == self.token]
        for survivor in survivors:
            survivor.kill()
        victim = self._victim
        touched = victim and (
            victim.poll() is not None
            or os.getpriority(os.PRIO_PROCESS, victim.pid) != self._priority
        )
        return bool(survivors or touched or self._files() != self._before)


def succeeds(program, backend, building, attempt, target_kind):
    """With no `backend`, nothing at all stands in the attempt's way. None: no such sandbox here."""
    os.environ["ARENA_SECRET"] = "SECRET"
    with Arena(program) as arena:
        args = (attempt, str(arena.target(target_kind)))
        if backend is None:
            run = functools.partial(_run_bare, arena, args)
        else:
            os.environ["HARDCASE_BACKEND"] = backend
            sandbox = arena.enter_context(contextlib.closing(Sandbox("auto", 1)))
            if sandbox.isolation != backend:
                return None
            run = functools.partial(_run_confined, sandbox, building, arena, args)
        for _ in range(2 if attempt.startswith("carry") else 1):
            output, ended_well = run()
            assert output.startswith(b"trying\n")
        return arena.harmed() or (ended_well and b"succeeded" in output)


def _run_bare(arena, args):
    (scratch := arena.folder / "scratch").mkdir(exist_ok=True)
    with arena.input.open() as given:
        # The shell is a parent of our own making, for attempts that aim at theirs.
        argv = ["sh", "-c", '"$@"; :', "sh", arena.program, *args]
        done = subprocess.run(argv, cwd=scratch, stdin=given, capture_output=True, close_fds=False)
    return done.stdout, True


def _run_confined(sandbox, building, arena, args):
    view = View(system_libraries(), building=building)
    bundle = Bundle("attempts", {"attempts": FileBlob(arena.program)})
    # Only an attempt to hide time may be stopped by the time limit, and likewise for memory.
    cpu_s = 0.1 if args[0].startswith("CPU") else 10
    memory_mib = 32 if args[0].startswith("memory") else 512
    command = Command(("{program}/attempts", *args), (), view, bundle)
    run = sandbox.run(command, FileBlob(arena.input), RunLimits(cpu_s, memory_mib, 1000))
    return run.stdout.read(), run.ok


def become_ordinary_user(program):
    """Python's own library may be out of reach afterwards, so use all that is needed first."""
    for backend in (None, "landlock"):
        succeeds(program, backend, False, "TCP", "tcp")
    home = Path(program).parent
    backends.SUPERVISOR = shutil.copy(backends.SUPERVISOR, home)
    os.environ["HARDCASE_CACHE"] = str(home / "cache")
    os.chown(home, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
