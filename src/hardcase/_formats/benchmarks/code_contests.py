"""CodeContests, as JSON Lines or Parquet: programs in any language, on the standard streams."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, convert

from hardcase._formats.benchmarks.comparing import as_text, strictly
from hardcase._formats.benchmarks.layout import Layout, text_blob, with_solutions
from hardcase._problem.function_tasks import Match, PythonSetup, Script, TextRule
from hardcase._problem.model import (
    Allowance,
    Authoring,
    Case,
    Comparison,
    Judging,
    Limits,
    Presentation,
    Problem,
)
from hardcase._problem.new_tests import NewTest
from hardcase._problem.tasks import NamedFiles, Task

# The official runner's defaults. It does not read a task's own limits.
_TIME_LIMIT_S, _MEMORY_MIB = 10.0, 256
_TOLERANCE = 1e-5
_NEAREST_COMPARISON = Comparison(ignore_case=True, absolute_tolerance=_TOLERANCE)
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_LANGUAGES = {"cpp": (2, "CPP"), "python": (3, "PYTHON3"), "java": (4, "JAVA")}

# A table has a list for each field. JSON made from the protocol buffers has a list of objects.
_Repeated = dict[str, list[Any]] | list[dict[str, Any]]


class CodeContestsRule(TextRule, frozen=True):
    """The same tokens in either case, or numbers that are close as doubles."""

    def match(self, answer: bytes, output: bytes) -> Match:
        answer, output = answer.lower(), output.lower()
        wanted, got = answer.split(), output.split()
        if wanted == got:
            return "right"
        if len(wanted) != len(got) or not all(map(_same_token, wanted, got)):
            return "wrong"
        return strictly(as_text(answer), as_text(output))


def _same_token(wanted: bytes, got: bytes) -> bool:
    are_numbers = wanted != got and _NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got)
    return abs(float(wanted) - float(got)) < _TOLERANCE if are_numbers else wanted == got


class _Row(Struct):
    input: str = ""
    output: str = ""
    language: int | str = 0
    solution: str = ""


class CodeContests(Layout, frozen=True, kw_only=True):
    benchmark = "CodeContests"
    marks = ("public_tests",)
    id_keys = ("task_id", "name")

    public_tests: _Repeated = []
    private_tests: _Repeated = []
    generated_tests: _Repeated = []
    solutions: _Repeated = []
    description: str = ""
    memory_limit_bytes: int | str = 0
    input_file: str = ""
    output_file: str = ""

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        pairs = [(each.input, each.output) for each in _rows(self.generated_tests)]
        pairs += [(each.input, each.answer) for each in tests]
        if isinstance(self.public_tests, dict):
            return {
                "generated_tests": {"input": [a for a, _ in pairs], "output": [b for _, b in pairs]}
            }
        return {"generated_tests": [{"input": a, "output": b} for a, b in pairs]}

    def problem(self, task_id: str) -> Problem:
        kinds = {
            "public": self.public_tests,
            "private": self.private_tests,
            "generated": self.generated_tests,
        }
        task: Task = Script(
            rule=CodeContestsRule(), python=PythonSetup(packages=True), ignores_exit_status=True
        )
        if self.input_file or self.output_file:
            task = NamedFiles(self.input_file or None, self.output_file or None)
        problem = Problem(
            id=task_id,
            presentation=Presentation(statement=self.description),
            judging=Judging(
                limits=Limits(
                    time_s=_TIME_LIMIT_S,
                    memory_mib=max(_MEMORY_MIB, int(self.memory_limit_bytes) >> 20),
                    allowances={"*": Allowance(time_factor=1.0)},
                ),
                cases=tuple(
                    Case(
                        f"{kind}/{number}",
                        text_blob(test.input),
                        text_blob(test.output),
                        public=kind == "public",
                        comparison=_NEAREST_COMPARISON,
                    )
                    for kind, tests in kinds.items()
                    for number, test in enumerate(_rows(tests), 1)
                ),
                task=task,
            ),
            authoring=Authoring(comparison=_NEAREST_COMPARISON),
        )
        solutions = _rows(self.solutions)
        for language, codes in _LANGUAGES.items():
            first = [each.solution for each in solutions if each.language in codes][:1]
            problem = with_solutions(problem, first, language)
        return problem.with_judging(foreign_toolchains=True)


def _rows(repeated: _Repeated) -> list[_Row]:
    if isinstance(repeated, dict):
        columns = zip(*repeated.values(), strict=True)
        repeated = [dict(zip(repeated, row, strict=True)) for row in columns]
    return convert(repeated, list[_Row])
