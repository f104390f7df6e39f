"""Tasks of no published benchmark: `tests` lists inputs and outputs, judged by hardcase's rules."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from hardcase._formats.benchmarks.layout import Layout
from hardcase._problem.in_memory import problem_from_tests
from hardcase._problem.model import MAX_MEMORY_LIMIT_MIB, MAX_TIME_LIMIT_S, Problem


class _Pair(Struct, forbid_unknown_fields=True):
    input: str
    output: str


class PlainTests(Layout, frozen=True, kw_only=True):
    benchmark = "a plain list of tests"
    marks = ("tests",)

    tests: Annotated[list[_Pair], Meta(min_length=1)]
    statement: str = ""
    time_limit_s: Annotated[float, Meta(gt=0, le=MAX_TIME_LIMIT_S)] = 1.0
    memory_limit_mib: Annotated[int, Meta(gt=0, le=MAX_MEMORY_LIMIT_MIB)] = 256

    def problem(self, task_id: str) -> Problem:
        problem = problem_from_tests(
            [(test.input, test.output) for test in self.tests],
            time_limit_s=self.time_limit_s,
            memory_limit_mib=self.memory_limit_mib,
            name=task_id,
        )
        return problem.with_presentation(statement=self.statement)
