"""What a format provides. Each format is a package whose `__init__.py` has these functions."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from msgspec import Struct

from hardcase._problem.contest import Contest
from hardcase._problem.model import Problem, Reference

ZIP_ENDINGS = (".zip", ".kpp")


class Location(Struct, frozen=True, kw_only=True):
    """A file or folder that may be a problem. A zip has been unpacked by now."""

    path: Path
    shown: str  # what messages call it
    part: str = ""  # what was named within it: a sub-folder, or the TASK of FILE#TASK
    names: frozenset[str] | None = None  # of the folder's entries, if it has been listed
    zipped: bool = False

    def has(self, relative: str) -> bool:
        if self.names is not None and relative.partition("/")[0] not in self.names:
            return False
        return os.path.lexists(os.path.join(self.path, relative))

    @property
    def is_made_by_a_tool(self) -> bool:
        """Whether a build tool or package manager made the folder, as it may beside a solution."""
        marks = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")
        return self.path.name == "node_modules" or any(map(self.has, marks))


class Format(Protocol):
    """One way to store a problem."""

    def recognise(self, location: Location) -> str | None:
        """Return what it is, such as "an ICPC package", or None. Every grade calls this."""

    def read(self, location: Location, *, with_data: bool) -> Problem:
        """Without `with_data`, tests that have to be generated may be left out."""


@runtime_checkable
class ContestFormat(Format, Protocol):
    """A format that can hold several problems, each of which is FILE#PART."""

    def parts(self, location: Location) -> list[str]:
        """Empty if this one holds a single problem."""


class ReferenceResult(Struct, frozen=True):
    """How a reference solution did on the problem's tests."""

    verdict: str  # of the first failure that cost points, if the problem has points
    score: float | None
    max_score: float | None
    transcript: str


class GradeReference(Protocol):
    """How a writer has a reference run. None means that its toolchain is missing.

    `time_limit_s` is exact for every language. `transcribe` names the one test to run and record.
    """

    def __call__(
        self, reference: Reference, *, time_limit_s: float | None = None, transcribe: str = ""
    ) -> ReferenceResult | None: ...


class Exported(Struct, frozen=True, kw_only=True):
    """What `export` wrote. The field names are the keys of its JSON."""

    problem: str
    path: str
    version: str
    tests: int
    submissions: int
    warnings: tuple[str, ...] = ()


class ExportTools(Struct, frozen=True):
    """What a writer may ask of the layers above it."""

    grade: GradeReference
    statement_pdf: Callable[[], bytes]  # raises ToolchainError without the `pdf` extra


class ContestPlan(Struct, frozen=True):
    packages: Mapping[str, Problem]  # by the name of each one's folder, in the contest's order
    files: Mapping[str, bytes]
    warnings: tuple[str, ...]


class WritableFormat(Format, Protocol):
    """A format that `export` can write."""

    VERSIONS: Mapping[str, str]  # the values of --format that choose it, and which tools read each

    def write(self, problem: Problem, out: Path, version: str, tools: ExportTools) -> Exported:
        """Put the problem at `out` whole, or leave what was there."""

    def plan_contest(
        self, contest: Contest, problems: Sequence[Problem], version: str
    ) -> ContestPlan:
        """Say what a contest's folder holds."""


def head_of(file: Path, size: int = 1 << 16) -> bytes:
    """The start of a file, to search for ASCII marks in any Unicode encoding; empty if none."""
    try:
        if not file.is_file():
            return b""
        with file.open("rb") as opened:
            return opened.read(size).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    except OSError:
        return b""
