"""Grading one source, in the same way on this machine and on a cluster's worker."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Protocol, TypeVar

from msgspec import Struct

from hardcase._cache import content_key
from hardcase._errors import HardcaseError, ToolchainError, UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._judging.results import AppliedLimits, CaseResult, Result, Verdict
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._programs.languages import language_of

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
OnCase = Callable[[CaseResult], object]


class Job(Struct, frozen=True, kw_only=True):
    """One source, whose language is stated, to grade on one problem."""

    problem: Problem
    source: Source
    options: GradeOptions
    key: str = ""  # by which the caller knows it again
    known: Mapping[str, CaseResult] = {}  # tests that have not changed since they ran
    known_in: str = ""  # the environment that they ran in

    @property
    def languages(self) -> tuple[str, ...]:
        return languages_needed(self.source.language or "", helper_languages(self.problem))


class JobResult(Struct, frozen=True, kw_only=True):
    result: Result
    worker: str = ""
    environment: str = ""  # the key of the toolchains, and of whether there was a sandbox


class Executor(Protocol):
    """Where jobs run. Every job gets exactly one result."""

    def grade(self, job: Job, on_case: OnCase | None = None) -> JobResult:
        """Wait for one job, from any thread. `on_case` hears of tests only if they run here."""

    def grade_all(self, jobs: Iterator[Job], on_result: Callable[[Job, JobResult], None]) -> None:
        """Keep every core busy. One thread at a time uses `jobs` and `on_result`."""

    def run_all(
        self,
        work: Callable[[Engine, Item], Outcome],
        items: Iterator[Item],
        on_outcome: Callable[[Item, Outcome | Exception], None],
    ) -> None:
        """As `grade_all`, for other work that runs Python programs. It must be picklable."""

    def environments(self, languages: tuple[str, ...]) -> Collection[str]:
        """Return the environments that a job would get now; a result from one of them holds."""

    def with_time_limit(self, problem: Problem) -> Problem:
        """Infer the time limit of a problem that states none."""


def result_of(
    engine: Engine,
    problem: Problem,
    source: Source,
    options: GradeOptions,
    on_case: OnCase | None = None,
    known: Mapping[str, CaseResult] | None = None,
) -> Result:
    """Grade a source. What `grade` would raise becomes the result."""
    try:
        return grade(engine, problem, source, options, on_case, known)
    except Exception as error:
        return result_of_error(error, problem, source, engine.isolation)


def result_of_error(
    error: Exception, problem: Problem, source: Source, isolation: str = ""
) -> Result:
    """The result of a source that could not be graded: CE if its submitter is at fault, else JE."""
    is_submitters = isinstance(error, UsageError) and not isinstance(error, ToolchainError)
    prefix = "" if isinstance(error, HardcaseError) else f"internal fault: {type(error).__name__}: "
    limits = problem.judging.limits
    return Result(
        problem=problem.id,
        submission=source.name,
        verdict=Verdict.CE if is_submitters else Verdict.JE,
        isolation=isolation,
        language=source.language or "",
        limits=AppliedLimits(
            time_s=limits.time_s or 0.0, memory_mib=limits.memory_mib, output_mib=limits.output_mib
        ),
        total_cases=len(problem.judging.cases),
        message=f"{prefix}{error}",
    )


def run_job(engine: Engine, job: Job, worker: str, on_case: OnCase | None = None) -> JobResult:
    environment = environment_of(engine, job.languages)
    known = job.known if job.known_in == environment else {}
    result = result_of(engine, job.problem, job.source, job.options, on_case, known)
    return JobResult(result=result, worker=worker, environment=environment)


def environment_of(engine: Engine, languages: Iterable[str]) -> str:
    """The key of what a result depends on here. Empty if a toolchain is missing or broken."""
    try:
        fingerprints = [*map(engine.fingerprint, languages)]
    except (HardcaseError, OSError):  # grading says what is wrong
        return ""
    return content_key("bare" if engine.isolation == "none" else "sandboxed", *fingerprints)


def languages_needed(language: str, helpers: Collection[str]) -> tuple[str, ...]:
    """Every language whose toolchain has a say in a verdict, the submission's first."""
    return (language, *sorted(each for each in helpers if each != language))


def helper_languages(problem: Problem) -> set[str]:
    """The languages of the problem's own checkers, interactor and scorers."""
    judging = problem.judging
    groups = judging.scoring.groups() if judging.scoring else ()
    scorers = [group.legacy.scorer for group in groups if group.legacy]
    found = set()
    for helper in filter(None, [*judging.checkers, judging.task.interactor, *scorers]):
        with suppress(UsageError):  # it has its own build script, or grading will say
            found.add(language_of(helper.source).id)
    return found
