"""Grading one program, in the same way on this machine and on a cluster's worker."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct
from msgspec.structs import replace

from hardcase._cache import content_key
from hardcase._errors import HardcaseError
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade, verdict_of_error
from hardcase._judging.results import AppliedLimits, CaseResult, Result, Verdict
from hardcase._problem.model import Problem, Source
from hardcase._programs.advice import setup_warnings
from hardcase._programs.languages import language_of
from hardcase._workflows.batch.rows import StoredGrade

if TYPE_CHECKING:
    from hardcase._workflows.batch.assignments import Assignment

SECRET_FAILURES_IN_FULL = 3


class Job(Struct, frozen=True, kw_only=True):
    """One distinct program to grade on one problem."""

    key: str
    problem: str
    source: Source
    options: GradeOptions
    languages: tuple[str, ...]  # the submission's, then those of the checkers
    copies: int = 1
    known: Mapping[str, CaseResult] = {}  # tests that have not changed since they ran
    known_in: str = ""  # the environment that they ran in


class Grader(Protocol):
    """Where the jobs of a batch run."""

    def environments(self, languages: tuple[str, ...]) -> Collection[str]:
        """Return the environments that a job would get now; a grade from one of them holds."""

    def infer_time_limit(self, problem: Problem) -> Problem: ...

    def run(
        self,
        jobs: Iterator[Job],
        assignments: Mapping[str, Assignment],
        on_grade: Callable[[Job, StoredGrade], None],
    ) -> None:
        """Call `on_grade` once for each job. One thread at a time uses it and `jobs`."""


def environment_key(isolation: str, fingerprints: Iterable[str]) -> str:
    return content_key("bare" if isolation == "none" else "sandboxed", *fingerprints)


def run_job(engine: Engine, problem: Problem, job: Job, worker: str) -> StoredGrade:
    """Grade a program. Whatever goes wrong is this job's JE, never the end of the batch."""
    environment = ""
    try:
        environment = environment_key(engine.isolation, map(engine.fingerprint, job.languages))
        known = job.known if job.known_in == environment else {}
        result = _trimmed(grade(engine, problem, job.source, job.options, known=known))
        # These reach the student, so none may come from what the program wrote on a secret test.
        failed = result.verdict is not Verdict.AC
        advice = setup_warnings(job.source, language_of(job.source), "") if failed else ()
        result = replace(result, warnings=advice)
    except HardcaseError as error:
        verdict = verdict_of_error(error)
        result = replace(unjudged(job, str(error)), verdict=verdict, isolation=engine.isolation)
    except Exception as error:
        result = unjudged(job, f"internal fault: {type(error).__name__}: {error}")
    return StoredGrade(result=result, worker=worker, environment=environment)


def unjudged(job: Job, reason: str) -> Result:
    return Result(
        problem=job.problem,
        submission=job.source.name,
        verdict=Verdict.JE,
        isolation="",
        language=job.languages[0],
        limits=AppliedLimits(time_s=0.0, memory_mib=0, output_mib=0),
        message=reason,
    )


def _trimmed(result: Result) -> Result:
    """Keep the evidence of the public tests and of the first few secret ones."""
    secret = [case.name for case in result.cases if case.evidence and not case.public]
    if dropped := set(secret[SECRET_FAILURES_IN_FULL:]):
        cases = (replace(c, evidence=None) if c.name in dropped else c for c in result.cases)
        return replace(result, cases=tuple(cases))
    return result
