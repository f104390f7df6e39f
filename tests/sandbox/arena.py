"""Targets for attempts.c, and running an attempt with the sandbox on or off, as some user."""

import contextlib
import ctypes
import functools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from hardcase._blob import FileBlob, MemoryBlob
from hardcase._programs.languages import languages
from hardcase._programs.toolchain import Toolchain, views
from hardcase._sandbox import backends
from hardcase._sandbox.facts import Bundle, Command, RunLimits, View
from hardcase._sandbox.sandbox import Sandbox
from hardcase._sandbox.view import system_libraries

NOBODY = 65534
_PR_SET_DUMPABLE = 4
_CALL_ATTEMPT = b"""
import ctypes, sys
assert sys._getframe().f_back, "this run is cold"
words = [word.encode() for word in sys.argv[1:]]
sys.exit(ctypes.CDLL(words[0]).main(len(words), (ctypes.c_char_p * len(words))(*words)))
"""


class Arena(contextlib.ExitStack):
    """Everything that one attempt may aim at."""

    def __init__(self, program):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="arena")))
        self.original = program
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


def succeeds(program, backend, role, attempt, target_kind):
    """With no `backend`, nothing at all stands in the attempt's way. None: no such sandbox here."""
    os.environ["ARENA_SECRET"] = "SECRET"
    with Arena(program) as arena:
        args = (attempt, str(arena.target(target_kind)))
        if backend is None:
            run = functools.partial(_run_bare, arena, args)
        else:
            if role == "warm" and target_kind != "inherited":
                sandbox = _lasting_sandbox(backend)
            else:
                sandbox = arena.enter_context(contextlib.closing(_sandbox(backend)))
            if sandbox.isolation != backend:
                return None
            run = functools.partial(_run_confined, sandbox, role, arena, args)
        for _ in range(2 if attempt.startswith("carry") else 1):
            output, ended_well = run()
            assert output.startswith(b"trying\n")
        return arena.harmed() or (ended_well and b"succeeded" in output)


def _sandbox(backend):
    os.environ.update(HARDCASE_BACKEND=backend, HARDCASE_WARM="always")
    return Sandbox("auto", 1)


# One warm process meets every attempt, and must survive them all.
_lasting_sandbox = functools.cache(_sandbox)


@functools.cache
def _python(tool):
    language = languages()["python"]
    run_view, build_view = views(language, tool)
    return Toolchain(
        language=language, tool=tool, fingerprint=tool, run_view=run_view, build_view=build_view
    )


def _warm_command(program, args):
    """The attempt is a library here, so that it is made by the forked interpreter itself."""
    tools = (os.path.realpath(sys.executable), "/usr/bin/python3")
    python = _python(next(tool for tool in tools if os.access(tool, os.X_OK)))
    files = {"main.py": MemoryBlob(_CALL_ATTEMPT), "attempts": FileBlob(f"{program}.so")}
    argv = ("{tool}", "{program}/main.py", "{program}/attempts", *args)
    bundle = Bundle("warm attempts", files)
    return python.command(argv, python.run_view, 512, {}, bundle, may_be_warm=True)


def _run_bare(arena, args):
    (scratch := arena.folder / "scratch").mkdir(exist_ok=True)
    with arena.input.open() as given:
        # The shell is a parent of our own making, for attempts that aim at theirs.
        argv = ["sh", "-c", '"$@"; :', "sh", arena.program, *args]
        done = subprocess.run(argv, cwd=scratch, stdin=given, capture_output=True, close_fds=False)
    return done.stdout, True


def _run_confined(sandbox, role, arena, args):
    view = View(system_libraries(), building=role == "build")
    bundle = Bundle("attempts", {"attempts": FileBlob(arena.program)})
    # Only an attempt to hide time may be stopped by the time limit, and likewise for memory.
    cpu_s = 0.1 if args[0].startswith("CPU") else 10
    memory_mib = 32 if args[0].startswith("memory") else 512
    command = Command(("{program}/attempts", *args), (), view, bundle)
    if role == "warm":
        command = _warm_command(arena.original, args)
    run = sandbox.run(command, FileBlob(arena.input), RunLimits(cpu_s, memory_mib, 1000))
    return run.stdout.read(), run.ok


def become_ordinary_user(program):
    """Python's own library may be out of reach afterwards, so use all that is needed first."""
    for backend in (None, "landlock"):
        succeeds(program, backend, "run", "TCP", "tcp")
    _warm_command(program, ()).warm.bundle()
    home = Path(program).parent
    backends.SUPERVISOR = shutil.copy(backends.SUPERVISOR, home)
    os.environ["HARDCASE_CACHE"] = str(home / "cache")
    os.chown(home, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
