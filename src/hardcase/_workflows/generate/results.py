"""What generating reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from msgspec import Struct

from hardcase._problem.plan import Change


class Generated(Struct, frozen=True, kw_only=True):
    problem: str
    folder: str | None  # None: the problem has no generated data
    tests: int
    size_bytes: int = 0
    redone: tuple[str, ...] = ()  # the tests whose input or answer was made again
    changes: tuple[Change, ...] = ()  # put right, unless this was only a check
    warnings: tuple[str, ...] = ()
