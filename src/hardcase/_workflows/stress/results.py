"""What a search reports."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from hardcase._blob import Blob
from hardcase._judging.results import AppliedLimits, Verdict

Measure = Literal["cpu", "memory"]
Origin = Literal["format", "generators", "tests"]
ORIGINS: tuple[Origin, ...] = ("format", "generators", "tests")

# Told, after each input, what the search is doing: "searching", "shrinking: n = 7", ...
OnInput = Callable[[str], None]


class Finding(Struct, frozen=True, kw_only=True):
    """One input, and how the program does on it."""

    input: bytes
    expected: str | None  # None: the problem is interactive, or no solution gave an answer
    got: str
    verdict: Verdict
    message: str
    score_fraction: float | None = None  # as a checker gave it
    stderr: str = ""
    transcript: str = ""
    cpu_s: float = 0.0
    memory_kib: int = 0
    sizes: Mapping[str, int] = {}  # the outermost sizes, by name
    origin: str = ""  # of the input that was found, before any shrinking
    found_bytes: int = 0
    shrunk: bool = False  # whether the shrinker went to work, even if it found nothing smaller
    notes: tuple[str, ...] = ()
    likely_cause: str = ""
    conclusion: Literal["wrong", "differs"] = "wrong"  # "differs": the verdict may not be deserved
    # Whether a validator, a declared format or a fully read statement allows the input, or it is
    # one of the tests.
    validated: bool = True
    assumptions: tuple[str, ...] = ()  # that it is valid rests on these, if it is not validated
    unread: tuple[str, ...] = ()  # sentences of the statement that it may break
    inferred: bool = False  # it was made or shrunk with no declared format to go by
    path: str | None = None  # a file in the cache that holds the input


class SearchResult(Struct, frozen=True, kw_only=True):
    tried: int  # different valid inputs, not counting those of the shrinking
    finding: Finding | None
    search_s: float = 0.0
    shrink_runs: int = 0
    exhausted: bool = False  # there was nothing more to try
    advice: str | None = None  # why next to nothing could be tried, and how to get further
    inferred_from: int | None = None  # how many examples the format came from, if it was inferred
    unknown_bounds: tuple[str, ...] = ()  # what has no known maximum, so that more may be allowed


class StressResult(Struct, frozen=True, kw_only=True):
    problem: str
    submission: str
    against: str | None  # the trusted solution
    isolation: str
    limits: AppliedLimits
    seed: int
    search: SearchResult
    elapsed_s: float
    measure: Measure | None = None  # what `--slowest` went by
    compiler_output: str | None = None  # set if the submission does not build
    saved_as: str | None = None
    answer: Blob | None = None  # the whole of `finding.expected`, if it is to be saved
    warnings: tuple[str, ...] = ()

    @property
    def verdict(self) -> Verdict | None:
        """None when nothing was found: that is no proof that the program is right."""
        if self.compiler_output is not None:
            return Verdict.CE
        return self.search.finding.verdict if self.search.finding else None
