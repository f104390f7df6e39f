"""Running a student's programs on the problems that they could answer, whatever they are called."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hardcase._intake.listing import ListedProgram
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import same_score
from hardcase._text import counted
from hardcase._workflows.batch.assignments import Assignment, Assignments
from hardcase._workflows.batch.grade_queue import GradeQueue
from hardcase._workflows.batch.rows import BatchSubmission, error_line, score_of

# Why a program is taken for an attempt even if it passes nothing: the teacher says so, its name
# does, it has the function that is asked for, or there is no other problem.
Claim = Literal["assigned", "named", "function", "only problem", "classmates", ""]


class Fit(IntEnum):
    """How well running a program shows that it answers a problem."""

    NONE = 0
    POINTS = 1  # it earns some, on secret tests alone
    SOME_SAMPLES = 2
    ALL_SAMPLES = 3
    FULL_SCORE = 4


class Trial(Struct, frozen=True, kw_only=True):
    """One program on one problem."""

    program: ListedProgram
    problem: str
    claim: Claim = ""
    result: Result | None = None  # None: the problem did not load, or refuses a source so large
    fit: Fit = Fit.NONE
    score: float = 0.0
    passed: int = 0  # of the samples
    samples: int = 0
    function: str = ""  # that the problem asks for
    sample_values: int = 0  # in the longest sample's input

    @property
    def verdict(self) -> Verdict | None:
        return self.result.verdict if self.result else None

    @property
    def outcome(self) -> str:
        """What happened on the samples, in words that the student may see too."""
        if self.result is None or self.verdict is Verdict.JE:
            return "it could not be judged"
        if self.verdict is Verdict.CE:
            return f"it does not compile: {error_line(self.result)}"
        failed = (c for c in self.result.cases if c.public and c.verdict is not Verdict.AC)
        first = next((f"; on {case.name}: {case.message}" for case in failed), "")
        if not self.samples:
            return "there is no sample, and it earns nothing on the tests"
        return f"it passes {self.passed} of {counted(self.samples, 'sample')}{first}"


class Trials:
    """Gathers the evidence on programs. What has not run yet goes into the queue."""

    def __init__(
        self, queue: GradeQueue, assignments: Assignments, problems: Sequence[str], only: str | None
    ) -> None:
        """`problems` are those to try; `only` is the batch's one problem, if it has but one."""
        self._queue, self._assignments = queue, assignments
        self._problems, self._only = problems, only

    def of(self, program: ListedProgram, assigned: Sequence[str] | None) -> list[Trial] | None:
        """None: ask again once the queue has run. `assigned` are the teacher's problems for it."""
        claims: dict[str, Claim] = dict.fromkeys(assigned or (), "assigned")
        if assigned is None and (named := self._only or program.named):
            claims[named] = "named" if program.named else "only problem"
        claimed = [self._trial(program, name, claim) for name, claim in claims.items()]
        if None in claimed:
            return None
        trials = [*filter(None, claimed)]
        if assigned is not None or self._only:
            return trials
        others = [
            self._trial(program, name, "function" if self._has_function_of(program, name) else "")
            for name in self._problems
            if name not in claims and self._is_worth_trying(program, name, trials)
        ]
        return None if None in others else [*trials, *filter(None, others)]

    def _is_worth_trying(self, program: ListedProgram, name: str, own: Sequence[Trial]) -> bool:
        """One that does what its name says can answer more only as a function beside a script."""
        if not own or own[0].fit < Fit.ALL_SAMPLES or self._has_function_of(program, name):
            return True
        asks = self._assignments.function_asked_by
        return bool(asks(own[0].problem)) and not asks(name) and not program.is_auxiliary

    def _has_function_of(self, program: ListedProgram, name: str) -> bool:
        function = self._assignments.function_asked_by(name)
        pattern = rb"\b%b\s*[(=:{]" % re.escape(function.encode())
        return bool(function and re.search(pattern, program.files[program.entry]))

    def _trial(self, program: ListedProgram, name: str, claim: Claim) -> Trial | None:
        assignment = self._assignments.find(name)
        if not isinstance(assignment, Assignment) or assignment.refusal_of(program.files):
            return Trial(program=program, problem=name, claim=claim)
        submission = BatchSubmission(
            id="",
            problem=assignment.name,
            language=program.language,
            files=program.files,
            entry=program.entry if program.parts else None,
        )
        if not claim and assignment.samples:
            result = self._queue.result(submission, samples_only=True)
            if result is None:
                return None
            verdicts = {case.verdict for case in result.cases}
            # Points can be earned without a sample, but an endless loop is not run on every test.
            may_earn = assignment.gives_points and not verdicts <= {Verdict.TLE}
            if Verdict.AC not in verdicts and not may_earn:
                return _measured(program, assignment, claim, result)
        if (result := self._queue.result(submission)) is None:
            return None
        trial = _measured(program, assignment, claim, result)
        return replace(trial, function=self._assignments.function_asked_by(name))


def _measured(
    program: ListedProgram, assignment: Assignment, claim: Claim, result: Result
) -> Trial:
    score, most, samples = score_of(result) or 0.0, assignment.info.max_score, assignment.samples
    accepted = [case for case in result.cases if case.verdict is Verdict.AC]
    passed = sum(case.public for case in accepted)
    if result.verdict is Verdict.AC and (most is None or same_score(score, most)):
        fit = Fit.FULL_SCORE
    elif passed:
        fit = Fit.ALL_SAMPLES if passed == len(samples) else Fit.SOME_SAMPLES
    else:
        fit = Fit.POINTS if score > 0 or (accepted and not samples) else Fit.NONE
    return Trial(
        program=program,
        problem=assignment.name,
        claim=claim,
        result=result,
        fit=fit,
        score=score,
        passed=passed,
        samples=len(samples),
        sample_values=assignment.sample_values,
    )
