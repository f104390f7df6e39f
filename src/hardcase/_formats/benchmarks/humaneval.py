"""HumanEval: a prompt to complete, and test code that defines `check`."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hardcase._formats.benchmarks.layout import Layout, code_case, limits, with_solutions
from hardcase._formats.benchmarks.plain_tests import PYTHON_TESTS
from hardcase._problem.function_tasks import Assertions, PythonSetup
from hardcase._problem.model import Judging, Presentation, Problem
from hardcase._problem.new_tests import NewTest

_TIME_LIMIT_S = 3.0


class HumanEval(Layout, frozen=True, kw_only=True):
    benchmark = "HumanEval"
    marks = ("entry_point", "test")
    code_keys = ("completion",)

    entry_point: str
    test: str
    prompt: str = ""
    canonical_solution: str = ""

    def problem(self, task_id: str) -> Problem:
        entry = re.fullmatch(r"(\w+)(\(\)\.\w+)?", self.entry_point)  # or Solution().method
        if not entry:
            raise ValueError(f"its entry_point {self.entry_point!r} is not a function's name")
        # HumanEval's translations have the same keys, and tests in other languages.
        if not PYTHON_TESTS.search(self.test):
            raise ValueError("its test does not define check(candidate), nor other Python tests")
        has_check = re.search(r"(?m)^def check\s*\(", self.test)
        test = f"{self.test}\n" + f"check({self.entry_point})\n" * bool(has_check)
        problem = Problem(
            id=task_id,
            presentation=Presentation(statement=self.prompt),
            judging=Judging(
                limits=limits(_TIME_LIMIT_S),
                cases=(code_case(test),),
                task=Assertions(
                    names=(entry[1],),
                    setup=self._helpers(),
                    python=PythonSetup(prompt=self.prompt, packages=True),
                ),
            ),
        )
        return with_solutions(problem, [self.canonical_solution])

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        """They go at the end of `check`, where any harness runs them."""
        defined = (x for x in ast.parse(self.test).body if isinstance(x, ast.FunctionDef))
        check = next((each for each in defined if each.name == "check"), None)
        if not check or check.body[0].lineno == check.lineno:
            return {"test": "\n".join([self.test, *(each.assertion for each in tests), ""])}
        lines, name = self.test.split("\n"), check.args.args[0].arg
        indent = lines[check.body[0].lineno - 1][: check.body[0].col_offset]
        called = rf"\b{re.escape(self.entry_point.rpartition('.')[2])}\("
        added = [indent + re.sub(called, f"{name}(", each.assertion, count=1) for each in tests]
        lines[check.end_lineno : check.end_lineno] = added
        return {"test": "\n".join(lines)}

    def _helpers(self) -> str:
        """The prompt as a program, since tests use its imports and its other functions."""
        for ending in ("", "\n    pass\n", self.canonical_solution):
            with suppress(SyntaxError):
                ast.parse(self.prompt + ending)
                return self.prompt + ending
        raise ValueError("its prompt is not the start of a Python program")
