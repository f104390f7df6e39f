"""What a batch is asked to do."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import Struct

from hardcase._intake.rules import Folders
from hardcase._jobs.cluster import ClusterAddress
from hardcase._problem.rules import RuleOverrides

AUTO = "auto"

# Opens a stage's progress display, given its label and its total if known; then takes increments.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], object]]]


class Request(Struct, frozen=True, kw_only=True):
    """The arguments and options of `judge batch`, under the same names."""

    problem: str  # as on the command line, or AUTO
    submissions: Path
    out: Path
    root: Path | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    run_all: bool | None = None  # None: all tests, unless only pass@k is wanted of them
    ks: tuple[int, ...] = ()  # of pass@k
    from_markdown: bool = False
    language: str | None = None
    rules: RuleOverrides = RuleOverrides()
    source_encoding: str | None = None
    name_encoding: str | None = None
    folders: Folders = "auto"
    course_file: Path | None = None
    no_course: bool = False
    roster_file: Path | None = None
    column: str | None = None
    failing_inputs: bool = False
    similar: bool | None = None
    jobs: int | None = None
    sandbox: str = "required"
    cluster: ClusterAddress | None = None
    patience_s: float = 30.0
