"""The API's plain functions, which grade on a Judge that the whole process shares."""

from __future__ import annotations

import functools
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

from hardcase._api.grading import Judge, ProblemLike, SandboxMode, SubmissionLike
from hardcase._judging.results import Result, RunResult

if TYPE_CHECKING:
    from hardcase._workflows.growth import Growth


def grade(
    problem: ProblemLike,
    submission: SubmissionLike,
    *,
    language: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    run_all: bool = False,
    deadline_s: float | None = None,
    sandbox: SandboxMode = "auto",
) -> Result:
    """`Judge.grade`, on a Judge that the whole process shares."""
    return _shared_judge(sandbox).grade(
        problem,
        submission,
        language=language,
        time_limit_s=time_limit_s,
        memory_limit_mib=memory_limit_mib,
        run_all=run_all,
        deadline_s=deadline_s,
    )


async def grade_async(
    problem: ProblemLike,
    submission: SubmissionLike,
    *,
    language: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    run_all: bool = False,
    deadline_s: float | None = None,
    sandbox: SandboxMode = "required",
) -> Result:
    """`Judge.grade_async`, on a Judge that the whole process shares."""
    return await _shared_judge(sandbox).grade_async(
        problem,
        submission,
        language=language,
        time_limit_s=time_limit_s,
        memory_limit_mib=memory_limit_mib,
        run_all=run_all,
        deadline_s=deadline_s,
    )


def grade_many(
    problem: ProblemLike,
    submissions: Iterable[SubmissionLike],
    *,
    language: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    run_all: bool = False,
    deadline_s: float | None = None,
    sandbox: SandboxMode = "required",
) -> Generator[Result, None, None]:
    """`Judge.grade_many`, on a Judge that the whole process shares."""
    return _shared_judge(sandbox).grade_many(
        problem,
        submissions,
        language=language,
        time_limit_s=time_limit_s,
        memory_limit_mib=memory_limit_mib,
        run_all=run_all,
        deadline_s=deadline_s,
    )


def grade_pairs(
    pairs: Iterable[tuple[ProblemLike, SubmissionLike]],
    *,
    language: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    run_all: bool = False,
    deadline_s: float | None = None,
    sandbox: SandboxMode = "required",
) -> Generator[Result, None, None]:
    """`Judge.grade_pairs`, on a Judge that the whole process shares."""
    return _shared_judge(sandbox).grade_pairs(
        pairs,
        language=language,
        time_limit_s=time_limit_s,
        memory_limit_mib=memory_limit_mib,
        run_all=run_all,
        deadline_s=deadline_s,
    )


def run(
    submission: SubmissionLike,
    input: str | bytes = b"",
    *,
    args: Iterable[str] = (),
    language: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    sandbox: SandboxMode = "auto",
) -> RunResult:
    """`Judge.run`, on a Judge that the whole process shares."""
    return _shared_judge(sandbox).run(
        submission,
        input,
        args=args,
        language=language,
        time_limit_s=time_limit_s,
        memory_limit_mib=memory_limit_mib,
    )


def growth(
    problem: ProblemLike,
    submission: SubmissionLike,
    *,
    language: str | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    budget_s: float = 10.0,
    sandbox: SandboxMode = "auto",
) -> Growth:
    """`Judge.growth`, on a Judge that the whole process shares."""
    return _shared_judge(sandbox).growth(
        problem,
        submission,
        language=language,
        time_limit_s=time_limit_s,
        memory_limit_mib=memory_limit_mib,
        budget_s=budget_s,
    )


@functools.cache
def _shared_judge(sandbox: SandboxMode) -> Judge:
    return Judge(sandbox=sandbox)
