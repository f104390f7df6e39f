"""The stored form of a judgement's details: a JSON document with the fields below.

They are listed here, apart from the judge's own `Result`, so that a change to that cannot change
what is stored unnoticed. A field may be added if it has a default.
"""

from __future__ import annotations

import msgspec
from msgspec import Struct

from hardcase._judging.results import Result


class _StoredDifference(Struct):
    message: str
    expected_line: int
    got_line: int
    expected: list[str]
    got: list[str]
    expected_from: int
    got_from: int
    expected_lines: int
    got_lines: int


class _StoredEvidence(Struct, omit_defaults=True):
    input: str = ""
    answer: str = ""
    output: str = ""
    stderr: str = ""
    difference: _StoredDifference | None = None
    transcript: str = ""
    printed: str = ""


class _StoredTest(Struct, omit_defaults=True):
    name: str
    verdict: str
    cpu_s: float
    wall_s: float
    memory_kib: int
    message: str = ""
    feedback: str = ""
    public: bool = False
    score: float | None = None
    score_fraction: float | None = None
    evidence: _StoredEvidence | None = None
    lenient: bool = False
    checks: int = 1
    checks_passed: int | None = None
    harness_fault: str = ""


class _StoredGroup(Struct):
    name: str
    verdict: str | None
    score: float
    max_score: float | None
    message: str = ""


class _StoredLimits(Struct):
    time_s: float
    memory_mib: int
    output_mib: int
    time_factor: float
    extra_memory_mib: int


class _StoredReport(Struct, omit_defaults=True):
    problem: str
    submission: str
    verdict: str
    isolation: str
    language: str
    limits: _StoredLimits
    cases: tuple[_StoredTest, ...] = ()
    total_cases: int = 0
    score: float | None = None
    max_score: float | None = None
    groups: tuple[_StoredGroup, ...] = ()
    message: str = ""
    compiler_output: str = ""
    warnings: tuple[str, ...] = ()
    likely_cause: str = ""
    share_passed: float = 0.0


def document_of(result: Result) -> bytes:
    return msgspec.json.encode(msgspec.convert(msgspec.to_builtins(result), _StoredReport))


def result_in(document: bytes) -> Result:
    stored = msgspec.json.decode(document, type=_StoredReport)
    return msgspec.convert(stored, Result, from_attributes=True)
