"""Rules of judging that the user gives, for a problem that states none or in place of its own."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import ProblemError, UsageError
from hardcase._problem.model import Case, Comparison, Group, Problem
from hardcase._problem.programs import Helper, Source
from hardcase._problem.tasks import NamedFiles, task_with


def helper_of(source: Source, protocol: Literal["icpc", "testlib"] | None = None) -> Helper:
    """Unless told, a program follows testlib's convention if it includes testlib.h, else ICPC's."""
    if lacks_testlib(source):
        raise ProblemError(
            f"{source.name} includes testlib.h; put your copy of it beside that file, or at the top"
            " of the problem set"
        )
    return Helper(source, protocol or ("testlib" if _includes_testlib(source) else "icpc"))


def lacks_testlib(source: Source) -> bool:
    names = map(os.path.basename, source.files)
    return "testlib.h" not in names and _includes_testlib(source)


def _includes_testlib(source: Source) -> bool:
    pattern = rb'(?m)^[ \t]*#[ \t]*include[ \t]*["<](?:\S*/)?testlib\.h'
    return any(re.search(pattern, content) for content in source.files.values())


class RuleOverrides(Struct, frozen=True, kw_only=True):
    files: NamedFiles | None = None
    tolerance: float | None = None  # absolute or relative
    ignore_case: bool = False
    checker: Helper | None = None
    allow_prompts: bool = False
    allow_sentences: bool = False

    def applied_to(self, problem: Problem) -> Problem:
        if self.allow_prompts or self.allow_sentences:
            task = problem.judging.task
            if not task.function_name and (task.has_own_rule or not task.has_one_output):
                raise UsageError(
                    f"--allow-prompts and --allow-sentences do not apply to {problem.id}, which is"
                    " not judged by comparing one output"
                )
            problem = problem.with_judging(
                allows_prompts=self.allow_prompts, allows_sentences=self.allow_sentences
            )
        compares = self.tolerance is not None or self.ignore_case
        if not (self.files or self.checker or compares):
            return problem
        if (
            self.files
            and problem.judging.task != task_with(None, problem.judging.task.passes)
            and not isinstance(problem.judging.task, NamedFiles)
        ):
            raise UsageError(
                f"--files does not apply to {problem.id}, which is no program on files"
            )
        if problem.judging.task.has_own_rule:
            raise UsageError(
                f"{problem.id} has a rule of its own for what is right, so --tolerance,"
                " --ignore-case and --checker do not apply to it"
            )
        if problem.judging.task.interactor or (
            compares and not problem.judging.task.has_one_output
        ):
            raise UsageError(
                f"{problem.id} is judged by a program that converses with the solution, so"
                " --files, --tolerance, --ignore-case and --checker do not apply to it"
            )
        if self.files:
            problem = problem.with_judging(
                task=task_with(None, problem.judging.task.passes, self.files)
            )
        if self.checker or compares:
            if problem.judging.checkers and not self.checker:
                warning = (
                    f"{problem.id}: output is compared with the answers; its checker is unused"
                )
                problem = replace(problem, warnings=(*problem.warnings, warning))
            problem = (
                with_each_case(problem, self._judged_anew)
                .with_judging(checkers=(self.checker,) if self.checker else ())
                .with_authoring(
                    comparison=self._comparison(problem.authoring.comparison),
                    validator_tests=tuple(
                        test
                        for test in problem.authoring.validator_tests
                        if test.kind == "invalid_input"
                    ),
                )
            )
        return problem

    def _judged_anew(self, case: Case) -> Case:
        return replace(case, comparison=self._comparison(case.comparison), checker_args=())

    def _comparison(self, rule: Comparison) -> Comparison:
        if self.tolerance is not None:
            rule = replace(
                rule, absolute_tolerance=self.tolerance, relative_tolerance=self.tolerance
            )
        return replace(rule, ignore_case=rule.ignore_case or self.ignore_case)


def with_each_case(problem: Problem, change: Callable[[Case], Case]) -> Problem:
    def changed(group: Group) -> Group:
        members = (changed(m) if isinstance(m, Group) else change(m) for m in group.members)
        return replace(group, members=tuple(members))

    return problem.with_judging(
        cases=tuple(map(change, problem.judging.cases)),
        scoring=changed(problem.judging.scoring) if problem.judging.scoring else None,
    )
