"""A program as a problem or a submission holds it: its files, before any build."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct


class Source(Struct, frozen=True):
    """A program's files, before any build."""

    name: str  # as shown to users: a path or a submission's id
    files: Mapping[str, bytes]  # by relative path with forward slashes
    language: str | None = None  # else told from the file names
    entry: str | None = None  # the main file or class, where there could be several
    encoding: str | None = None  # of the files that are not Unicode
    defines: tuple[str, ...] = ()  # macros, as NAME or NAME=VALUE
    flags: tuple[str, ...] = ()  # for the compiler, after its usual ones
    environment: str | None = None  # a folder whose interpreter and packages it runs with
    whole_program: bool = False  # it is no completion of a problem's prompt


class Helper(Struct, frozen=True):
    """A checker, interactor or input validator, and the convention that it follows."""

    source: Source
    protocol: Literal["icpc", "testlib", "cms"] = "icpc"
    points_are_percent: bool = False  # of the test's own points
