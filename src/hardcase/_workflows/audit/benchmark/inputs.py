"""New inputs for a task that declares no format: calls of a function, or text for a program."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Protocol

from hardcase._errors import UsageError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._problem.call_format.format import CallFormat
from hardcase._problem.call_format.problems import call_format_of
from hardcase._problem.call_format.traits import traits_of
from hardcase._problem.model import Problem
from hardcase._programs.program import Program
from hardcase._workflows.audit.benchmark.validity import InputDoubt
from hardcase._workflows.audit.benchmark.votes import Solution
from hardcase._workflows.stress import (
    CandidateInput,
    FailureSearch,
    InferenceSettings,
    judge_under_test,
)

_CALLS_AT_ONCE, _TEXTS_AT_ONCE = 600, 25
_LARGEST_SCALE, _MOST_INPUT_BYTES = 12, 2000
_MORE_DIGITS, _LARGE_OF_EACH_SIZE = (1, 2, 3), 12
# Without these a function still has a meaning, which at 0 or at an empty list it often has not.
_INCIDENTAL = ("alphabet", "spacing", "repeats", "single")
_SHRINK_STEPS, _TRIED_AT_EACH_STEP, _SHRINK_S = 12, 40, 1.0

# Of some inputs, the first on which the failure in question shows.
FirstFailing = Callable[[Sequence[bytes]], bytes | None]


class NewInputs(Protocol):
    def batch(self, number: int) -> list[bytes]:
        """More inputs, the same for the same number."""

    def large(self) -> list[bytes]:
        """Some that are short to write and may take long to answer, the smallest first."""

    def doubts(self, data: bytes) -> frozenset[InputDoubt]:
        """The properties that every test has, perhaps by chance, and this input lacks."""

    def traits(self, data: bytes, answer: bytes) -> set[str]:
        """What kind of test it would be. Tests that differ in these catch different mistakes."""

    def shrunk(self, data: bytes, program: Program, first_failing: FirstFailing) -> bytes: ...


def new_inputs(engine: Engine, problem: Problem, leader: Solution, seed: int) -> NewInputs:
    """Raises UsageError if nothing shows what a valid input is."""
    if calls := call_format_of(problem):
        return _Calls(calls, seed)
    if not problem.judging.task.input_is_free_text:
        raise UsageError("its tests hold no plain calls from which to learn its arguments")
    return _Texts(engine, problem, leader.program, seed)


class _Calls:
    def __init__(self, calls: CallFormat, seed: int) -> None:
        self._format, self._seed = calls, seed

    def batch(self, number: int) -> list[bytes]:
        rng = RandomSource(self._seed << 32 | number)
        scales = (1 + at % _LARGEST_SCALE for at in range(_CALLS_AT_ONCE))
        drawn = (self._format.draw(rng, scale, is_strict=rng.percent(40)) for scale in scales)
        return [each for each in drawn if each and len(each) <= _MOST_INPUT_BYTES]

    def large(self) -> list[bytes]:
        rng = RandomSource(self._seed)
        sizes = (digits for digits in _MORE_DIGITS for _ in range(_LARGE_OF_EACH_SIZE))
        drawn = dict.fromkeys(self._format.draw_large(rng, digits) for digits in sizes)
        return [each for each in drawn if each and len(each) <= _MOST_INPUT_BYTES]

    def doubts(self, data: bytes) -> frozenset[InputDoubt]:
        departures = self._format.departures(data).items()
        return frozenset(
            InputDoubt(text, each.kind not in _INCIDENTAL) for text, each in departures
        )

    def traits(self, data: bytes, answer: bytes) -> set[str]:
        return traits_of(self._format.read(data), answer)

    def shrunk(self, data: bytes, program: Program, first_failing: FirstFailing) -> bytes:
        for _ in range(_SHRINK_STEPS):
            smaller = first_failing(list(islice(self._format.smaller(data), _TRIED_AT_EACH_STEP)))
            if smaller is None:
                break
            data = smaller
        return data


class _Texts:
    """Only inputs that keep every property of the tests, as `judge stress` makes them first."""

    def __init__(self, engine: Engine, problem: Problem, leader: Program, seed: int) -> None:
        self._engine, self._problem = engine, problem
        settings = InferenceSettings(cautious=True)
        self._search = FailureSearch(engine, problem, seed=seed, trusted=leader, inference=settings)
        if not self._search.sources.can_draw:
            raise UsageError("no input format could be inferred from its tests")

    def batch(self, number: int) -> list[bytes]:
        numbers = range(number * _TEXTS_AT_ONCE, (number + 1) * _TEXTS_AT_ONCE)
        made = map(self._search.schedule.strict_input_at, numbers)
        return [each.data for each in made if each and len(each.data) <= _MOST_INPUT_BYTES]

    def large(self) -> list[bytes]:
        return []

    def doubts(self, data: bytes) -> frozenset[InputDoubt]:
        return frozenset()

    def traits(self, data: bytes, answer: bytes) -> set[str]:
        return {
            f"answer {word!r}"
            for word in re.findall(rb"(?<!\S)(?:[A-Za-z]{2,}|-1|0)(?!\S)", answer)[:1]
        }

    def shrunk(self, data: bytes, program: Program, first_failing: FirstFailing) -> bytes:
        limits = applied_limits(self._problem, program.language)
        judge = judge_under_test(self._engine, self._problem, program, limits)
        attempt = judge.attempt(self._search.case(data))
        if not attempt.loses_points:  # it is the leader that dissents
            return data
        found = CandidateInput(data, "drawn", is_guess=True), attempt
        return first_failing([self._search.shrink(judge, found, _SHRINK_S)[0].input]) or data
