"""Finding the tests that one task of a benchmark lacks."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import HardcaseError, JudgeError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._jobs.job import result_of
from hardcase._judging.answers import answers_of
from hardcase._judging.build import build_solution
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions
from hardcase._judging.limits import applied_limits
from hardcase._judging.pending_data import with_test_data
from hardcase._judging.results import Verdict
from hardcase._problem.call_format.problems import as_new_test, shown_input, with_single_calls
from hardcase._problem.model import Problem
from hardcase._problem.new_tests import NewTest
from hardcase._problem.programs import Source
from hardcase._programs.languages import language_of
from hardcase._programs.program import BuildError, Program
from hardcase._programs.references import reference_source
from hardcase._workflows.audit.benchmark.choice import telling_tests
from hardcase._workflows.audit.benchmark.inputs import new_inputs
from hardcase._workflows.audit.benchmark.results import AddedTest, Split, TaskReport
from hardcase._workflows.audit.benchmark.validity import (
    LEAST_WITNESSES,
    is_beyond_doubt,
    on_valid_inputs,
)
from hardcase._workflows.audit.benchmark.votes import Jury, Solution, Vote
from hardcase._workflows.audit.mutation.mutants import MUTABLE_LANGUAGES, mutants_of

MOST_ADDED, _MOST_LARGE = 30, 3
_MOST_SOLUTIONS, _MOST_MUTANTS, _MOST_SPLITS = 40, 40, 3
_BATCHES_PER_S = 0.2  # of the budget
# Shares of the budget, by which these stages end.
_SOLUTIONS_UNTIL, _VOTES_UNTIL, _MUTANTS_UNTIL = 0.4, 0.6, 0.9
_MOST_TESTS_FOR_A_MUTANT = 200


class TaskAudit(Struct, frozen=True, kw_only=True):
    """All that it takes to audit one task, on any machine."""

    problem: Problem
    samples: tuple[Source, ...]
    budget_s: float
    seed: int


def audit_task(engine: Engine, audit: TaskAudit) -> TaskReport:
    try:
        return _TaskAuditor(engine, audit).report()
    except HardcaseError as error:
        report = TaskReport(task=audit.problem.id, status="skipped", note=str(error))
        return replace(report, status="error") if isinstance(error, JudgeError) else report


class _TaskAuditor:
    def __init__(self, engine: Engine, audit: TaskAudit) -> None:
        self._engine, self._audit = engine, audit
        self._whole = with_test_data(engine, audit.problem)
        self._started = time.monotonic()
        self._timed: set[tuple[str, ...]] = set()
        self._problem = with_single_calls(self._whole)

    def _is_past(self, share: float) -> bool:
        return time.monotonic() > self._started + share * self._audit.budget_s

    def report(self) -> TaskReport:
        solutions = self._solutions()
        report = TaskReport(task=self._whole.id, status="skipped", solutions=len(solutions))
        if not solutions or not (solutions[0].is_reference or len(solutions) >= LEAST_WITNESSES):
            return replace(
                report, note="it needs a reference, or three samples, that pass its tests"
            )
        self._jury = Jury(self._engine, self._problem, solutions)
        self._inputs = new_inputs(self._engine, self._problem, solutions[0], self._audit.seed)
        votes = self._votes()
        report = replace(report, inputs_tried=len(votes))
        votes = on_valid_inputs(votes, self._jury.failed, self._inputs.doubts)
        if splits := [each for each in votes if each.is_split]:
            return replace(report, status="split", splits=self._described(splits))
        usable = [each for each in votes if self._as_test(each)]
        caught_by = list(self._mutants_caught(usable))
        added = self._confirmed(self._chosen(usable, caught_by, self._large()))
        status = "stronger" if added else "unchanged"
        return replace(report, status=status, mutants=len(caught_by), added=added)

    def _solutions(self) -> list[Solution]:
        """The different programs that pass the task's tests, its references first."""
        references = [
            replace(reference_source(x), name=x.name) for x in self._whole.authoring.references
        ]
        alike: dict[object, list[Source]] = {}
        for source in (*references, *self._audit.samples):
            alike.setdefault((*source.files.values(), source.whole_program), []).append(source)
        found: list[Solution] = []
        for first, *others in alike.values():
            if len(found) >= _MOST_SOLUTIONS or (
                len(found) > 2 and self._is_past(_SOLUTIONS_UNTIL)
            ):
                break
            started = time.monotonic()
            if self._passes(self._whole, first):
                names = tuple(each.name for each in (first, *others))
                is_main = bool(references) and first is references[0]
                found.append(Solution(names, first, self._build(first), is_main))
            else:  # one that hangs must not use up the time for the search
                self._started += time.monotonic() - started
        return found

    def _passes(self, problem: Problem, source: Source) -> bool:
        options = GradeOptions(evidence="none")
        return result_of(self._engine, problem, source, options).verdict is Verdict.AC

    def _build(self, source: Source) -> Program:
        jury = self._problem.judging.foreign_toolchains
        return build_solution(self._engine, self._problem, source, jury=jury, check_syntax=False)

    def _votes(self) -> list[Vote]:
        """On new inputs, the smallest first."""
        seen = {case.input.read() for case in self._problem.judging.cases}
        votes: list[Vote] = []
        for number in range(max(1, int(self._audit.budget_s * _BATCHES_PER_S))):
            fresh = sorted(set(self._inputs.batch(number)) - seen, key=_size)
            seen.update(fresh)
            votes += self._jury.vote(fresh)
            if not fresh or self._is_past(_VOTES_UNTIL):
                break
        return sorted(votes, key=lambda vote: _size(vote.input))

    def _large(self) -> list[Vote]:
        """Inputs far beyond the tests, which the solutions answer at once and alike."""
        if len(self._jury.solutions) < LEAST_WITNESSES or self._is_past(1):
            return []
        votes = self._jury.vote(self._inputs.large())
        return [each for each in votes if is_beyond_doubt(each) and self._as_test(each)]

    def _described(self, splits: list[Vote]) -> tuple[Split, ...]:
        """The smallest input for each way in which the solutions divide."""
        first: dict[object, Vote] = {}
        for vote in splits:
            first.setdefault(frozenset(tuple(x.names for x in g) for _, g in vote.groups), vote)
        return tuple(
            Split(
                input=shown_input(self._problem, vote.input),
                answers={
                    shown_input(self._problem, answer, is_answer=True)
                    if isinstance(answer, bytes)
                    else str(answer): tuple(name for each in group for name in each.names)
                    for answer, group in vote.groups
                },
            )
            for vote in list(first.values())[:_MOST_SPLITS]
        )

    def _as_test(self, vote: Vote) -> NewTest | None:
        return (
            as_new_test(self._problem, vote.input, vote.answer) if vote.answer is not None else None
        )

    def _mutants_caught(self, usable: list[Vote]) -> Iterator[set[int]]:
        """For each mutant that passes the task's tests, the places in `usable` that catch it."""
        rng = RandomSource(self._audit.seed)
        mutants = [
            rng.shuffled(mutants_of(each.source, language))
            for each in self._jury.solutions
            if (language := language_of(each.source).id) in MUTABLE_LANGUAGES
        ]
        # The reference's come first. The samples' show what a program of another kind may miss.
        ordered = [
            *(mutants[0] if mutants else ()),
            *rng.shuffled(x for each in mutants[1:] for x in each),
        ]
        cases = self._problem.judging.cases[:_MOST_TESTS_FOR_A_MUTANT]
        known = [(case.input.read(), case.answer.read()) for case in cases]
        new = [(vote.input, vote.answer) for vote in usable]
        for mutant in ordered[:_MOST_MUTANTS] if usable else ():
            if self._is_past(_MUTANTS_UNTIL):
                return
            try:
                program = self._build(mutant.source())
            except BuildError:
                continue
            if not self._failed(program, known[:3]) and not self._failed(program, known[3:]):
                yield self._failed(program, new)

    def _failed(self, program: Program, tests: Sequence[tuple[bytes, bytes | None]]) -> set[int]:
        answers = self._jury.answers(program, [given for given, _ in tests], is_mutant=True)
        return {
            at
            for at, ((given, expected), got) in enumerate(zip(tests, answers, strict=True))
            if got is not None and not self._jury.accepts(given, expected, got)
        }

    def _chosen(
        self, usable: list[Vote], caught_by: list[set[int]], large: list[Vote]
    ) -> dict[bytes, tuple[Vote, int]]:
        """By input, each with the number of mutants that it catches."""
        chosen: dict[bytes, tuple[Vote, int]] = {}
        for solution in self._jury.solutions:
            is_exposed = any(solution in vote.dissenters for vote, _ in chosen.values())
            failing = (vote for vote in usable if _gives_a_wrong_answer(solution, vote))
            if not is_exposed and (vote := next(failing, None)):
                vote = self._shrunk(vote, solution)
                chosen[vote.input] = vote, 0
            elif not is_exposed and (slow := [x for x in usable if x.is_too_slow(solution)]):
                chosen[slow[-1].input] = slow[-1], 0
        chosen |= {vote.input: (vote, 0) for vote in large[-_MOST_LARGE:]}
        catches = [
            [number for number, places in enumerate(caught_by) if at in places]
            for at in range(len(usable))
        ]
        tests = [(case.input.read(), case.answer.read()) for case in self._problem.judging.cases]
        for at in telling_tests(usable, catches, tests, self._inputs, self._audit.seed):
            if len(chosen) >= MOST_ADDED:
                break
            chosen[usable[at].input] = usable[at], len(catches[at])
        return chosen

    def _shrunk(self, vote: Vote, solution: Solution) -> Vote:
        found = {vote.input: vote}

        def first_failing(inputs: Sequence[bytes]) -> bytes | None:
            votes = self._jury.vote(inputs) if not self._is_past(1) else []
            for each in on_valid_inputs(votes, (), self._inputs.doubts):
                if _gives_a_wrong_answer(solution, each) and self._as_test(each):
                    found[each.input] = each
                    return each.input
            return None

        return found[self._inputs.shrunk(vote.input, solution.program, first_failing)]

    def _confirmed(self, chosen: dict[bytes, tuple[Vote, int]]) -> tuple[AddedTest, ...]:
        """Vote again in another order, which an answer that rests on chance or on state fails."""
        inputs = sorted(chosen, key=_size)
        again = {vote.input: vote for vote in self._jury.vote(inputs[::-1])}
        added = []
        for given in reversed(inputs):  # the largest is the likeliest to time out
            vote, mutants = chosen[given]
            if (
                given in again
                and again[given].answer == vote.answer
                and (test := self._as_test(vote))
            ):
                slow = [each for each in vote.dissenters if vote.is_too_slow(each)]
                # One that is only slowed might fail the task's tests together, and unannounced.
                if all(self._times_out(each, given) for each in slow):
                    names = tuple(name for each in vote.dissenters for name in each.names)
                    added.append(AddedTest(test=test, exposes=names, mutants=mutants))
        return tuple(reversed(added))

    def _times_out(self, solution: Solution, given: bytes) -> bool:
        """Whether it fails an input under the task's own limit, which takes that long to learn."""
        if solution.names in self._timed or self._is_past(1):
            return False
        self._timed.add(solution.names)
        limit_s = applied_limits(self._problem, solution.program.language).time_s
        return answers_of(self._engine, self._problem, solution.program, [given], limit_s) == [
            Verdict.TLE
        ]


def _size(data: bytes) -> tuple[int, bytes]:
    return len(data), data


def _gives_a_wrong_answer(solution: Solution, vote: Vote) -> bool:
    return solution in vote.dissenters and not vote.is_too_slow(solution)
