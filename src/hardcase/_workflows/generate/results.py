"""What generating reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Change(Struct, frozen=True):
    """How a file on disk stood against what the plan gives."""

    file: str
    state: Literal["missing", "different", "unplanned"]


class Generated(Struct, frozen=True, kw_only=True):
    problem: str
    folder: str | None  # None: the problem has no generated data
    tests: int
    size_bytes: int = 0
    redone: tuple[str, ...] = ()  # the tests whose input or answer was made again
    changes: tuple[Change, ...] = ()  # put right, unless this was only a check
    warnings: tuple[str, ...] = ()
