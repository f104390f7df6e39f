"""What goes into the sandbox and what comes out. Facts only: verdicts are decided elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from hardcase._blob import Blob

Stop = Literal["cpu", "wall", "idle", "memory", "output", "cancelled"]


class View(Struct, frozen=True, cache_hash=True):
    """The host's paths that a program may read, besides its own files."""

    shown: tuple[str, ...]
    hidden: tuple[str, ...] = ()
    building: bool = False
    child_signals: bool = False  # it may handle SIGCHLD, at the price of having few children
    script: bool = False  # a problem's own, so it may handle SIGCHLD and have many children

    @property
    def role(self) -> str:
        if self.building:
            return "build"
        return "script" if self.script else "parent" if self.child_signals else "run"


class Link(Struct, frozen=True):
    """A symbolic link to put in the scratch folder."""

    target: str


# By relative path. A path that ends in a slash is a folder.
Files = Mapping[str, Blob | Link]


class Bundle(Struct, frozen=True):
    """A program's own files. A worker keeps them between runs for as long as the key is equal."""

    key: str
    files: Files


NO_BUNDLE = Bundle("", {})


class WarmStart(Struct, frozen=True):
    """How to start a process of which runs can be forks. native/warm.c says what it must do."""

    argv: tuple[str, ...]
    # Its own files, which are in the program folder only while it starts. No submission's are.
    bundle: Callable[[], Bundle]
    key: str


class Command(Struct, frozen=True):
    """`{program}` and `{scratch}` stand for the bundle's folder and the working folder."""

    argv: tuple[str, ...]
    environment: tuple[str, ...]
    view: View
    bundle: Bundle = NO_BUNDLE
    warm: WarmStart | None = None


class RunLimits(Struct, frozen=True):
    cpu_s: float
    memory_mib: int
    output_bytes: int
    count_stderr: bool = False
    read_only: bool = False  # the scratch folder
    extra_wall_s: float = 0.0  # for waiting on an interactor
    # In a conversation, whether the other side sees stdout close before this program has ended.
    may_hang_up: bool = False
    count_files: bool = False  # files that the run makes or changes count as output
    # It is stopped only at this many times `cpu_s`, to show how far past the limit it is.
    overrun_factor: float = 1.0
    wall_is_final: bool = False  # the caller chose the wall clock, so passing it earns no rerun

    @property
    def wall_s(self) -> float:
        return 2 * self.cpu_s + 1 + self.extra_wall_s


class Run(Struct, frozen=True, gc=False):
    """How a run ended and what it cost. docs/sandbox.md defines each figure."""

    exit_code: int | None
    signal: int | None
    stopped: Stop | None  # the limit that it passed, even if it then ended by itself
    cpu_s: float
    wall_s: float
    asleep_s: float
    ended_us: int  # on a clock that all workers share
    memory_kib: int
    stdout: Blob
    stderr: bytes  # its start and its end, if it is long
    warm: bool = False  # it was forked from a warm process, which moves its figures a little

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.stopped is None
