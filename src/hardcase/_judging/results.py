"""What judging reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    AC = "AC"  # accepted
    WA = "WA"  # wrong answer
    TLE = "TLE"  # time limit exceeded
    MLE = "MLE"  # memory limit exceeded
    OLE = "OLE"  # output limit exceeded
    RTE = "RTE"  # run-time error
    CE = "CE"  # compile error
    JE = "JE"  # judge error: the fault is the problem's or the judge's


class Difference(Struct, frozen=True, kw_only=True):
    """The first place where output departs from the answer, with the lines around it."""

    message: str  # "line 1: expected 137, got 171"
    expected_line: int  # counted from 1, as are the others
    got_line: int
    expected: tuple[str, ...]  # abridged lines, with invisible bytes spelt out
    got: tuple[str, ...]
    expected_from: int  # the number of the first line in `expected`
    got_from: int
    expected_lines: int  # in all
    got_lines: int


class Evidence(Struct, frozen=True, kw_only=True):
    """What a person needs to understand one run. All of it can reveal the test."""

    input: str = ""  # abridged, as are the others
    answer: str = ""  # only for a page that shows passed tests too
    output: str = ""
    stderr: str = ""
    difference: Difference | None = None
    transcript: str = ""
    printed: str = ""  # where standard output is not what is judged


class CaseResult(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    verdict: Verdict
    cpu_s: float
    wall_s: float
    memory_kib: int
    message: str = ""  # can quote the test and the program's output
    feedback: str = ""  # the problem's hint and the checker's words for the submitter
    public: bool = False
    # As a checker reported them; scoring turns them into points.
    score: float | None = None
    score_fraction: float | None = None
    evidence: Evidence | None = None
    lenient: bool = False  # it fails here, and a benchmark's own harness accepts it
    harness_fault: str = ""  # it passes here, and this is why that harness would fail it
    checks: int = 1  # a function's test may hold several calls, assertions or test functions
    checks_passed: int | None = None  # None: all or none, as the verdict says


class GroupResult(Struct, frozen=True, kw_only=True):
    name: str
    verdict: Verdict | None  # None: not run
    score: float
    max_score: float | None
    message: str = ""


class AppliedLimits(Struct, frozen=True, kw_only=True):
    """The limits that a submission ran under, with the language's allowance already in them."""

    time_s: float
    memory_mib: int
    output_mib: int
    time_factor: float = 1.0
    extra_memory_mib: int = 0


class Result(Struct, frozen=True, kw_only=True):
    """One submission's grade."""

    problem: str
    submission: str
    verdict: Verdict
    isolation: str  # "namespaces", "landlock" or "none"
    language: str
    limits: AppliedLimits
    cases: tuple[CaseResult, ...] = ()  # those that ran, in test order
    total_cases: int = 0
    share_passed: float = 0.0  # of the tests' checks; one that did not run has not passed
    score: float | None = None  # None unless the problem is scored
    max_score: float | None = None
    groups: tuple[GroupResult, ...] = ()
    message: str = ""  # for CE and JE
    compiler_output: str = ""
    warnings: tuple[str, ...] = ()
    likely_cause: str = ""  # of a failure, where the evidence is plain; it can quote the test
    # Runs on inputs that have no answer. AC says only that such a run ended well.
    unjudged: tuple[CaseResult, ...] = ()


class RunResult(Struct, frozen=True, kw_only=True):
    """One run of a program on an input that has no answer."""

    verdict: Verdict  # AC says only that it ended well
    isolation: str
    language: str
    limits: AppliedLimits
    output: bytes = b""
    stderr: bytes = b""  # its start and its end, if it is long
    exit_code: int | None = None  # None: a signal ended it, or it never ran
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_kib: int = 0
    message: str = ""
    likely_cause: str = ""
    compiler_output: str = ""
    warnings: tuple[str, ...] = ()


class Timing(Struct, frozen=True, kw_only=True):
    """A reference's slowest test."""

    case: str
    cpu_s: float  # the median of the runs
    runs_s: tuple[float, ...]
    cut_off: bool = False
    at_most_s: float | None = None  # what the margin asks of a reference that must be fast
    at_least_s: float | None = None  # and of one that must be too slow
