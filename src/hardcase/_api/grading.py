"""The public Python API. docs/api.md describes it; `hardcase/__init__.py` names it."""

from __future__ import annotations

import functools
import os
import threading
import weakref
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Literal, Self

from msgspec import Struct, structs

from hardcase._errors import HardcaseError, UsageError
from hardcase._formats import load
from hardcase._jobs.job import result_of, result_of_error
from hardcase._judging import grade as grading
from hardcase._judging.engine import Engine
from hardcase._judging.results import CaseResult, Result, RunResult, Verdict
from hardcase._judging.run import RunOptions, run_once
from hardcase._problem.in_memory import input_blob
from hardcase._problem.model import MAX_MEMORY_LIMIT_MIB, MAX_TIME_LIMIT_S, Limits, Problem
from hardcase._problem.programs import Source
from hardcase._problem.source import source_from_text
from hardcase._programs.imports import read_submission
from hardcase._programs.program import BuildError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from hardcase._workflows.growth import Growth

SandboxMode = Literal["auto", "required", "off"]
ProblemLike = Problem | str | os.PathLike[str]


class Submission(Struct, frozen=True):
    """Source code that is not in a file."""

    source: str | bytes
    language: str
    name: str = "submission"
    whole_program: bool = False  # it is no completion, so a benchmark's prompt is not put before it


SubmissionLike = Submission | str | os.PathLike[str]


class Judge:
    """Grades and runs programs on its own sandbox workers. Threads and forks may share it."""

    def __init__(self, *, jobs: int | None = None, sandbox: SandboxMode = "auto") -> None:
        self._settings = jobs, sandbox
        self._engines = {os.getpid(): Engine(jobs, sandbox)}
        # For `grade_async`, by process, as a fork has none of its parent's threads.
        self._threads = functools.cache(functools.partial(_thread_pool, self._engine.jobs))
        self._closer = weakref.finalize(self, _close_own, self._engines)

    @property
    def _engine(self) -> Engine:
        """This process's engine: a forked child cannot share its parent's workers."""
        if (process := os.getpid()) not in self._engines:
            fresh = Engine(*self._settings)
            if self._engines.setdefault(process, fresh) is not fresh:  # another thread was quicker
                fresh.close()
        return self._engines[process]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def isolation(self) -> str:
        """`namespaces`, `landlock` or `none`."""
        return self._engine.isolation

    def close(self) -> None:
        self._closer()

    def grade(
        self,
        problem: ProblemLike,
        submission: SubmissionLike,
        *,
        language: str | None = None,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
        run_all: bool = False,
        deadline_s: float | None = None,
        cases: Iterable[str] = (),
        debug: bool = False,
        transcript: bool = False,
        on_case: Callable[[CaseResult], object] | None = None,
    ) -> Result:
        """Grade a file, a folder or a Submission. Limits given here are exact."""
        names = (cases,) if isinstance(cases, str) else tuple(cases)
        options = structs.replace(
            self._options(time_limit_s, memory_limit_mib, run_all),
            cases=names,
            debug=debug,
            transcript=transcript,
            evidence="all" if names else "failures",
        )
        loaded = _loaded(problem)
        source = _source(submission, language, loaded)
        return self._result(grading.grade, loaded, source, options, deadline_s, on_case)

    async def grade_async(
        self,
        problem: ProblemLike,
        submission: SubmissionLike,
        *,
        language: str | None = None,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
        run_all: bool = False,
        deadline_s: float | None = None,
    ) -> Result:
        """Grade one pair of `grade_pairs`, as soon as a job is free. Cancelling ends its runs."""
        from hardcase._api.stopping import in_thread

        options = self._options(time_limit_s, memory_limit_mib, run_all)
        return await in_thread(
            self._threads(os.getpid()),
            lambda: self._result_of(_loaded(problem), submission, language, options, deadline_s),
        )

    def grade_many(
        self,
        problem: ProblemLike,
        submissions: Iterable[SubmissionLike],
        *,
        language: str | None = None,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
        run_all: bool = False,
        deadline_s: float | None = None,
    ) -> Generator[Result, None, None]:
        """Yield one result for each submission, in order, reading them only a little ahead."""
        if isinstance(submissions, str | bytes):
            raise UsageError("submissions must be an iterable of paths or Submissions")
        loaded = _loaded(problem)
        return self.grade_pairs(
            ((loaded, submission) for submission in submissions),
            language=language,
            time_limit_s=time_limit_s,
            memory_limit_mib=memory_limit_mib,
            run_all=run_all,
            deadline_s=deadline_s,
        )

    def grade_pairs(
        self,
        pairs: Iterable[tuple[ProblemLike, SubmissionLike]],
        *,
        language: str | None = None,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
        run_all: bool = False,
        deadline_s: float | None = None,
    ) -> Generator[Result, None, None]:
        """As `grade_many`, where each submission has a problem of its own."""
        options = self._options(time_limit_s, memory_limit_mib, run_all)

        def one(pair: tuple[Problem, SubmissionLike]) -> Result:
            return self._result_of(*pair, language, options, deadline_s)

        loaded = functools.lru_cache(maxsize=1)(load_problem)
        ready = (
            (problem if isinstance(problem, Problem) else loaded(os.fspath(problem)), submission)
            for problem, submission in pairs
        )
        return self._engine.in_order(one, ready)

    def growth(
        self,
        problem: ProblemLike,
        submission: SubmissionLike,
        *,
        language: str | None = None,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
        budget_s: float = 10.0,
    ) -> Growth:
        """Run a program at rising sizes, and predict its time at the problem's bounds."""
        from hardcase._workflows.growth import GrowthOptions, measure_growth

        self._options(time_limit_s, memory_limit_mib, False)
        if not 1 <= budget_s <= MAX_TIME_LIMIT_S:
            raise UsageError(f"budget_s must be from 1 to {MAX_TIME_LIMIT_S}, not {budget_s!r}")
        loaded = _loaded(problem)
        options = GrowthOptions(
            budget_s=budget_s, time_limit_s=time_limit_s, memory_limit_mib=memory_limit_mib
        )
        try:
            return measure_growth(
                self._engine, loaded, _source(submission, language, loaded), options
            )
        except BuildError as error:
            raise UsageError(f"it does not compile:\n{error.output}") from error

    def run(
        self,
        submission: SubmissionLike,
        input: str | bytes = b"",
        *,
        args: Iterable[str] = (),
        language: str | None = None,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
    ) -> RunResult:
        """Run a program once on `input`, for 10 s and 1024 MiB at most unless told otherwise."""
        self._options(time_limit_s, memory_limit_mib, False)
        options = RunOptions(
            args=(args,) if isinstance(args, str) else tuple(args),
            time_limit_s=time_limit_s,
            memory_limit_mib=memory_limit_mib,
        )
        source = _source(submission, language, None)
        return run_once(self._engine, source, lambda: input_blob(input), options)

    def _options(
        self, time_s: float | None, memory_mib: int | None, run_all: bool
    ) -> grading.GradeOptions:
        if not self._closer.alive:
            raise UsageError("this Judge has been closed")
        if time_s is not None and not 0 < time_s <= MAX_TIME_LIMIT_S:
            raise UsageError(f"time_limit_s must be above 0 and at most an hour, not {time_s!r}")
        if memory_mib is not None and not (
            isinstance(memory_mib, int) and 0 < memory_mib <= MAX_MEMORY_LIMIT_MIB
        ):
            raise UsageError(f"memory_limit_mib must be a number of whole MiB, not {memory_mib!r}")
        return grading.GradeOptions(
            time_limit_s=time_s, memory_limit_mib=memory_mib, run_all=run_all, diagnose=True
        )

    def _result_of(
        self,
        problem: Problem,
        given: SubmissionLike,
        language: str | None,
        options: grading.GradeOptions,
        deadline_s: float | None,
    ) -> Result:
        """Whatever is wrong with the submission becomes its result."""
        try:
            source = _source(given, language, problem)
        except HardcaseError as error:
            unread = Source(str(given), {})
            if isinstance(given, Submission):
                unread = Source(given.name, {}, given.language)
            return result_of_error(error, problem, unread, self.isolation)
        return self._result(result_of, problem, source, options, deadline_s)

    def _result(
        self,
        grade: Callable[..., Result],
        problem: Problem,
        source: Source,
        options: grading.GradeOptions,
        deadline_s: float | None,
        on_case: Callable[[CaseResult], object] | None = None,
    ) -> Result:
        if deadline_s is None:
            result = grade(self._engine, problem, source, options, on_case)
        else:
            from hardcase._api.stopping import within

            if not 0 < deadline_s < threading.TIMEOUT_MAX:
                raise UsageError(f"deadline_s must be a number of seconds, not {deadline_s!r}")
            cases: list[CaseResult] = []

            def note(case: CaseResult) -> object:
                cases.append(case)
                return on_case and on_case(case)

            done = within(deadline_s, lambda: grade(self._engine, problem, source, options, note))
            result = done or _cut_off(problem, source, tuple(cases), deadline_s, self.isolation)
        warnings = (*self._engine.warnings, *problem.warnings, *result.warnings)
        return structs.replace(result, warnings=warnings)


def _cut_off(
    problem: Problem, source: Source, cases: tuple[CaseResult, ...], seconds: float, isolation: str
) -> Result:
    """The result of a grade that its deadline ended. An earlier failure still counts."""
    late = UsageError(f"the grade was not over within its deadline of {seconds:g} s")
    verdict = next((case.verdict for case in cases if case.verdict is not Verdict.AC), Verdict.TLE)
    result = structs.replace(result_of_error(late, problem, source, isolation), cases=cases)
    return structs.replace(result, verdict=verdict, share_passed=grading.share_passed(result))


def _thread_pool(jobs: int, _process: int) -> Executor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(jobs)


def load_problem(
    problem: str | os.PathLike[str], *, root: str | os.PathLike[str] | None = None
) -> Problem:
    """Load an id of the problem set `root`, a YAML file, a folder, a package or FILE#TASK."""
    return load.load_problem(problem, root=root)


def _close_own(engines: dict[int, Engine]) -> None:
    if engine := engines.get(os.getpid()):
        engine.close()


def _loaded(problem: ProblemLike) -> Problem:
    return problem if isinstance(problem, Problem) else load_problem(problem)


def _source(submission: SubmissionLike, language: str | None, problem: Problem | None) -> Source:
    if isinstance(submission, Submission):
        source = source_from_text(
            submission.source,
            language=submission.language,
            name=submission.name,
            limit_kib=(problem.judging.limits if problem else Limits()).source_kib,
        )
        return structs.replace(source, whole_program=submission.whole_program)
    looks_like_code = isinstance(submission, str) and not set(submission).isdisjoint("\n\0(")
    if looks_like_code and not os.path.exists(submission):
        raise UsageError(
            f"no such file: {str(submission)[:60]!r}; pass code as Submission(code, language)"
        )
    return read_submission(submission, problem, language=language)
