"""What a batch keeps and reports."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from hardcase._contest.students import Submitter
from hardcase._intake.hand_in import HandIn
from hardcase._jobs.job import JobResult
from hardcase._judging.results import CaseResult, Result, Verdict


class BatchSubmission(Struct, frozen=True, kw_only=True):
    """A hand-in, given its problem and an id that no other has."""

    id: str
    problem: str  # empty if it could not be told
    student: str = ""
    origin: str = ""
    language: str = ""
    files: Mapping[str, bytes] = {}
    entry: str | None = None
    notes: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be graded
    fault_is_ours: bool = False
    whole_program: bool = False
    model: str = ""
    other_keys: str = ""  # of its record, as a JSON object
    submitter: str = ""  # the same for all of one student's hand-ins, and for no namesake's
    submitter_number: str = ""  # Moodle's or Canvas's
    handed_in_at: datetime | None = None  # by the course system's clock
    late: bool = False  # by the course system's word
    upload: tuple[str, int] | None = None  # Canvas: the name before renaming, and the file's number
    file_name: str = ""  # as its student knows it
    not_graded: tuple[str, ...] = ()  # the files that came with it, each with the reason
    compiler_output: str = ""  # of a program that fits no problem


def submitter_of(given: BatchSubmission | HandIn) -> Submitter:
    key = given.submitter or given.student or given.id.removesuffix(f"/{given.problem}")
    return Submitter(key, given.student or key, given.submitter_number)


def score_of(result: Result) -> float | None:
    """None where the judge failed, so that a spreadsheet shows no zero."""
    if result.verdict is Verdict.JE:
        return None
    return float(result.verdict is Verdict.AC) if result.score is None else result.score


def error_line(result: Result) -> str:
    """The compiler's first error in one line, with its place."""
    lines = result.compiler_output.splitlines()
    error = next((line.strip() for line in lines if "error" in line.lower()), result.message)
    place = re.search(r'File ".*", (line \d+)', result.compiler_output)  # Python gives it apart
    return f"{place[1]}: {error}" if place else error


class StoredGrade(JobResult, frozen=True, kw_only=True):
    """A result, and what is needed to tell whether it still holds."""

    suite_key: str = ""
    case_keys: tuple[str, ...] = ()  # one for each of the result's cases


class BatchRow(Struct, frozen=True, kw_only=True):
    """One submission's line in every report."""

    submission: BatchSubmission
    page: str  # the file name of its feedback page
    result: Result | None  # None if the submission has a fault
    worker: str = ""
    max_score: float | None = None  # 1 for a problem without points
    total_cases: int = 0

    @property
    def verdict(self) -> Verdict:
        if self.result:
            return self.result.verdict
        return Verdict.JE if self.submission.fault_is_ours else Verdict.CE

    @property
    def is_unreadable(self) -> bool:
        return self.result is None and not self.submission.fault_is_ours

    @property
    def is_lenient(self) -> bool:
        """Whether it fails here, though a benchmark's own harness accepts it."""
        return self.verdict is not Verdict.AC and self.passes_officially

    @property
    def passes_officially(self) -> bool:
        """Whether a benchmark's own harness accepts it."""
        return len(self.cases) == self.total_cases > 0 and all(map(passes_officially, self.cases))

    @property
    def score(self) -> float | None:
        if self.result:
            return score_of(self.result)
        return None if self.submission.fault_is_ours else 0.0

    @property
    def cases(self) -> tuple[CaseResult, ...]:
        return self.result.cases if self.result else ()

    @property
    def notes(self) -> tuple[str, ...]:
        ungraded = (f"not graded: {each}" for each in self.submission.not_graded)
        return (*self.submission.notes, *ungraded, *(self.result.warnings if self.result else ()))

    @property
    def compiler_output(self) -> str:
        return self.result.compiler_output if self.result else self.submission.compiler_output

    @property
    def passed(self) -> int:
        return sum(case.verdict is Verdict.AC for case in self.cases)

    @property
    def first_failure(self) -> CaseResult | None:
        return next((case for case in self.cases if case.verdict is not Verdict.AC), None)

    @property
    def message(self) -> str:
        """The reason for the verdict in one line. It can quote a secret test."""
        if self.result is None:
            return self.submission.fault
        if self.verdict is Verdict.CE:
            return error_line(self.result)
        failure = self.first_failure
        return self.result.message or (failure.message if failure else "")


def passes_officially(case: CaseResult) -> bool:
    return case.lenient or (case.verdict is Verdict.AC and not case.harness_fault)


class CaseInfo(Struct, frozen=True):
    name: str
    public: bool


class ProblemInfo(Struct, frozen=True, kw_only=True):
    """What the reports say of a problem."""

    name: str
    title: str
    tests: tuple[CaseInfo, ...]
    max_score: float | None


class PassRate(Struct, frozen=True, kw_only=True):
    """pass@k of one model on one set of tests. The field names are the keys of its JSON."""

    model: str | None  # None: all the samples together
    tests: str  # "all", a benchmark's own set such as "base", or "strict"
    tasks: int
    samples: int
    passed: int
    pass_at_k: Mapping[str, float]  # by k
    confidence_intervals: Mapping[str, tuple[float, float]]


class PassRates(Struct, frozen=True, kw_only=True):
    overall: PassRate  # by the benchmark's official rule
    strict: PassRate  # by the verdicts
    parts: tuple[PassRate, ...]
    lenient: int  # samples that fail here and pass the official rule
    harness_faults: int  # and those that pass here and fail it
    tasks_without_samples: int = 0


class BatchSummary(Struct, frozen=True, kw_only=True):
    """What one run of a batch did."""

    problems: Mapping[str, ProblemInfo]
    submissions: int
    graded: int  # in this run
    reused: int  # from an earlier run
    unreadable: int
    verdicts: Mapping[str, Mapping[Verdict, int]]  # by problem
    faults: Mapping[str, int]  # the first few reasons for JE, and how many rows have each
    skipped: int
    broken: Mapping[str, str] = {}  # the class's problems that did not load, each with the reason
    guessed_sections: bool = False  # whether folders were taken for sections, unasked
    source_title: str = ""  # if PROBLEM holds many problems that are summed up as one
    pass_rates: PassRates | None = None
