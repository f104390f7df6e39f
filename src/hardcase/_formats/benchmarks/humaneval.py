"""HumanEval: a prompt to complete, and test code that defines `check`."""

from __future__ import annotations

import ast
import re
from contextlib import suppress

from hardcase._formats.benchmarks.layout import Layout, code_case, limits, with_solutions
from hardcase._formats.benchmarks.plain_tests import PYTHON_TESTS
from hardcase._problem.function_tasks import Assertions, PythonSetup
from hardcase._problem.model import Judging, Presentation, Problem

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

    def _helpers(self) -> str:
        """The prompt as a program, since tests use its imports and its other functions."""
        for ending in ("", "\n    pass\n", self.canonical_solution):
            with suppress(SyntaxError):
                ast.parse(self.prompt + ending)
                return self.prompt + ending
        raise ValueError("its prompt is not the start of a Python program")
