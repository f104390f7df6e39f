"""What a task's solutions answer to new inputs, and whether they agree."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from hardcase._blob import MemoryBlob
from hardcase._judging.answers import answers_of
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.tasks import runner_for
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.program import Program

Answer = bytes | Verdict | None  # None: it is not known

_MAJORITY = 2 / 3
# A new test must leave any right program time to spare, and be short enough to read.
_QUICK_S, _SLOW_S = 0.02, 0.1
_MOST_ANSWER_BYTES = 2000


class Solution(Struct, frozen=True):
    names: tuple[str, ...]  # of the references and samples that have this text
    source: Source
    program: Program
    is_reference: bool = False


class Vote(Struct, frozen=True):
    input: bytes
    groups: list[tuple[Answer, list[Solution]]]  # by their answer, the largest group first

    @property
    def answer(self) -> bytes | None:
        """What two thirds of the solutions say, if the references are among them."""
        answer, most = self.groups[0]
        is_clear = len(most) >= _MAJORITY * self.voters
        is_backed = not any(each.is_reference for each in self.dissenters)
        return answer if is_clear and is_backed and isinstance(answer, bytes) else None

    @property
    def dissenters(self) -> list[Solution]:
        return [each for _, group in self.groups[1:] for each in group]

    @property
    def voters(self) -> int:
        return sum(len(group) for _, group in self.groups)

    def is_too_slow(self, solution: Solution) -> bool:
        """Under the short limit of a vote."""
        return any(answer is Verdict.TLE and solution in group for answer, group in self.groups)

    @property
    def is_split(self) -> bool:
        """Whether there are rival answers, and none that counts."""
        return self.answer is None and sum(isinstance(x, bytes) for x, _ in self.groups) > 1


class Jury:
    """A task's solutions. The first leads: an input that it does not answer at once is dropped."""

    def __init__(self, engine: Engine, problem: Problem, solutions: Sequence[Solution]) -> None:
        self._engine, self._problem, self.solutions = engine, problem, solutions
        self.failed: list[bytes] = []  # the inputs on which the first has crashed
        self._runner = runner_for(engine, problem)

    def answers(
        self, program: Program, inputs: Sequence[bytes], *, is_mutant: bool = False
    ) -> list[Answer]:
        limit_s = 2 * _QUICK_S if is_mutant else _SLOW_S
        return answers_of(self._engine, self._problem, program, inputs, limit_s)

    def accepts(self, given: bytes, expected: Answer, got: Answer) -> bool:
        """Whether the task's rule takes one answer for the other."""
        if expected == got or not (isinstance(expected, bytes) and isinstance(got, bytes)):
            return expected == got
        case = Case(
            "new",
            MemoryBlob(given),
            MemoryBlob(expected),
            comparison=self._problem.authoring.comparison,
        )
        return self._runner.check_output(case, MemoryBlob(got)).verdict is Verdict.AC

    def vote(self, inputs: Sequence[bytes]) -> list[Vote]:
        """Give the smallest inputs first, as a slow program is soon given up on."""
        first, *others = self.solutions
        leading = answers_of(self._engine, self._problem, first.program, inputs, _QUICK_S)
        self.failed += (
            x for x, answer in zip(inputs, leading, strict=True) if answer is Verdict.RTE
        )
        votes = [
            Vote(given, [(answer, [first])])
            for given, answer in zip(inputs, leading, strict=True)
            if isinstance(answer, bytes) and len(answer) <= _MOST_ANSWER_BYTES
        ]
        for solution in others if votes else ():
            answers = self.answers(solution.program, [each.input for each in votes])
            for vote, answer in zip(votes, answers, strict=True):
                answer = Verdict.TLE if answer is None else answer
                alike = (x for known, x in vote.groups if self.accepts(vote.input, known, answer))
                if (group := next(alike, None)) is None:
                    vote.groups.append((answer, group := []))
                group.append(solution)
        for vote in votes:
            vote.groups.sort(key=lambda group: -len(group[1]))
        return votes
