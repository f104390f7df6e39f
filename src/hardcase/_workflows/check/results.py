"""What `check` reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from hardcase._judging.results import GroupResult, Timing, Verdict

# "failed": the reference is not what it claims. "error": the problem's own programs broke.
Status = Literal["ok", "failed", "skipped", "error"]


class CaseTime(Struct, frozen=True, kw_only=True):
    name: str
    verdict: Verdict
    cpu_s: float
    memory_kib: int
    cut_off: bool = False  # it was stopped, so it needs longer than `cpu_s`


class ReferenceReport(Struct, frozen=True, kw_only=True):
    name: str
    status: Status
    expected: str = ""  # its claim, in a few words
    language: str = ""
    verdict: Verdict | None = None  # None: skipped
    failed_case: str = ""  # the first test with that verdict, unless it is AC
    score: float | None = None
    max_score: float | None = None
    groups: tuple[GroupResult, ...] = ()
    time_limit_s: float | None = None  # with its language's allowance, as is the next
    memory_limit_mib: int | None = None
    slowest: Timing | None = None
    predicted_cpu_s: float | None = None  # of one that was cut off, on the largest tests
    memory_kib: int = 0  # the peak over all tests
    cases: tuple[CaseTime, ...] = ()  # those that ran, in test order
    faults: tuple[str, ...] = ()  # why it failed or is in error
    notes: tuple[str, ...] = ()  # why it was skipped, and remarks that fail nothing


class CheckReport(Struct, frozen=True, kw_only=True):
    problem: str
    title: str = ""
    status: Literal["ok", "failed", "error"]
    isolation: str
    time_limit_s: float
    time_limit_origin: str = ""  # of a package: the file that gave it, or how it was inferred
    memory_limit_mib: int
    accepted_margin: float
    too_slow_margin: float
    suggested_time_limit_s: float | None = None  # None: no limit keeps both margins
    # The range of limits that keep both margins, where the runs show its ends.
    least_time_limit_s: float | None = None
    most_time_limit_s: float | None = None
    most_time_limit_predicted: bool = False
    # Where a too-slow reference was cut off and not predicted: the greatest limit known to fail it.
    confirmed_time_limit_s: float | None = None
    time_factors: dict[str, float] = {}  # of the timed references' languages, where not 1
    bounds_advice: str = ""  # where that range is empty or narrow
    total_cases: int = 0
    validated: bool = False  # whether anything was there to validate the inputs with
    references: tuple[ReferenceReport, ...] = ()
    faults: tuple[str, ...] = ()  # of the data and the validators
    warnings: tuple[str, ...] = ()
