"""A problem made of tests that the caller already holds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Literal

from hardcase._blob import MemoryBlob, tidied
from hardcase._errors import UsageError
from hardcase._problem.model import (
    Authoring,
    Case,
    Comparison,
    Judging,
    Limits,
    Presentation,
    Problem,
)

Test = tuple[str | bytes, str | bytes]


def problem_from_tests(
    tests: Iterable[Test] | Mapping[str, Test],
    *,
    time_limit_s: float = 1.0,
    memory_limit_mib: int = 256,
    compare: Literal["tokens", "lines", "exact"] = "tokens",
    ignore_case: bool = False,
    absolute_tolerance: float | None = None,
    relative_tolerance: float | None = None,
    exact_integers: bool = False,
    name: str = "problem",
) -> Problem:
    """Make a problem of (input, answer) pairs, numbered from 1 or named by a mapping's keys.

    Text gets LF line ends and a final newline; bytes are used as they are.
    """
    if not (isinstance(time_limit_s, int | float) and 0 < time_limit_s < math.inf):
        raise UsageError(f"time_limit_s must be a positive number, not {time_limit_s!r}")
    if not (isinstance(memory_limit_mib, int) and memory_limit_mib > 0):
        raise UsageError(f"memory_limit_mib must be a positive integer, not {memory_limit_mib!r}")
    if compare not in ("tokens", "lines", "exact"):
        raise UsageError(f"compare must be 'tokens', 'lines' or 'exact', not {compare!r}")
    for tolerance in (absolute_tolerance, relative_tolerance):
        usable = isinstance(tolerance, int | float) and 0 <= tolerance < math.inf
        if tolerance is not None and not usable:
            raise UsageError(f"a tolerance must be a number from 0 up, not {tolerance!r}")
    comparison = Comparison(
        rule=compare,
        ignore_case=ignore_case,
        absolute_tolerance=absolute_tolerance,
        relative_tolerance=relative_tolerance,
        exact_integers=exact_integers,
    )
    named = tests.items() if isinstance(tests, Mapping) else enumerate(tests, 1)
    cases = tuple(_case(str(key), test, comparison) for key, test in named)
    if not cases:
        raise UsageError("a problem needs at least one test")
    return Problem(
        id=name,
        presentation=Presentation(title=name),
        judging=Judging(
            limits=Limits(time_s=float(time_limit_s), memory_mib=memory_limit_mib), cases=cases
        ),
        authoring=Authoring(comparison=comparison),
    )


def clean_bytes(content: bytes) -> bytes:
    """The content as a test file holds it: UTF-8, LF line ends and a final newline."""
    return b"".join(tidied([content]))


def _case(name: str, test: object, comparison: Comparison) -> Case:
    match test:
        case [str() | bytes() as given, str() | bytes() as answer]:
            return Case(name, input_blob(given), input_blob(answer), comparison=comparison)
    raise UsageError(f"test {name} must be a pair of input and answer, each str or bytes")


def input_blob(content: str | bytes) -> MemoryBlob:
    if isinstance(content, str):
        content = clean_bytes(content.encode("utf-8", "replace"))
    return MemoryBlob(content)
