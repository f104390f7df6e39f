"""MBPP, full or sanitized: a sentence, and a few assert statements."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from typing import Any

from hardcase._formats.benchmarks.layout import Layout, code_case, limits, with_solutions
from hardcase._problem.function_tasks import Assertions, PythonSetup
from hardcase._problem.model import Judging, Presentation, Problem
from hardcase._problem.new_tests import NewTest

_TIME_LIMIT_S = 10.0  # MBPP names none, and its slowest solution takes about half of this


class Mbpp(Layout, frozen=True, kw_only=True):
    benchmark = "MBPP"
    marks = ("test_list",)

    test_list: list[str]
    text: str = ""
    prompt: str = ""  # the sanitized file's name for `text`
    code: str = ""
    test_setup_code: str = ""
    test_imports: list[str] = []
    test: str = ""  # MBPP+ in this layout has all its tests here

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        added = [each.assertion for each in tests]
        if self.test:
            return {"test": "\n".join([self.test, *added, ""])}
        return {"test_list": self.test_list + added}

    def problem(self, task_id: str) -> Problem:
        tests = self.test or "\n".join(self.test_list)
        # Only a name that Python has too needs saying: the test asks the submission for the rest.
        defined = re.findall(r"(?m)^(?:def|class)\s+(\w+)", self.code)
        called = re.findall(r"(\w+)\s*\(", "\n".join(self.test_list))
        names = [name for name in defined if name in called and hasattr(builtins, name)]
        if not names and all(hasattr(builtins, name) for name in called):
            names = called[:1]
        problem = Problem(
            id=task_id,
            presentation=Presentation(
                statement="\n".join([self.text or self.prompt, "", *self.test_list])
            ),
            judging=Judging(
                limits=limits(_TIME_LIMIT_S),
                cases=(code_case(f"{self.test_setup_code}\n{tests}\n"),) if tests.strip() else (),
                task=Assertions(
                    names=tuple(names),
                    setup="\n".join(self.test_imports),
                    python=PythonSetup(preamble="\n".join(self.test_imports), packages=True),
                ),
            ),
        )
        return with_solutions(problem, [self.code])
