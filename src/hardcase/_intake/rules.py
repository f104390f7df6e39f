"""What intake needs to know of the run."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from hardcase._formats.sources import Tasks, no_tasks_yet
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._programs.languages import Language

Folders = Literal["auto", "students", "groups"]


class IntakeRules(Struct, frozen=True, kw_only=True):
    """The options that decide how files are sorted into submissions."""

    problems: ProblemNames  # with `auto` the whole set, else the one problem
    auto: bool
    tasks: Tasks | None = None  # a benchmark's, whose samples are read
    own_tasks: Tasks = field(default_factory=no_tasks_yet)  # those that records have carried
    from_markdown: bool = False
    decoder: NameDecoder
    language: Language | None = None  # from --language
    out: Path | None = None  # resolved; it may lie among the submissions
    folders: Folders = "auto"
    is_course: bool = False  # so the submissions are people's, and not models'
    is_on_roster: Callable[[str], bool] = lambda name: False
    taken_for_groups: set[str] = set()  # intake notes here where it guessed so

    def language_for(self, own: Language | None) -> str | None:
        """--language fills in where none is known, and picks among related ones: PyPy for .py."""
        if own is None or self.language is None:
            chosen = own or self.language
            return chosen.id if chosen else None
        shares_files = not set(own.extensions).isdisjoint(self.language.extensions)
        are_related = (
            shares_files
            or own.id in self.language.also_builds
            or self.language.id in own.also_builds
        )
        return self.language.id if are_related else own.id
