"""HumanEval+ and MBPP+: lists of arguments, which the canonical solution answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from hardcase._blob import EMPTY
from hardcase._formats.benchmarks.evalplus_rule import EvalPlusRule
from hardcase._formats.benchmarks.layout import Layout, as_json, limits, value_lines, with_solutions
from hardcase._problem.function_tasks import Function, PythonSetup
from hardcase._problem.model import Case, Judging, Presentation, Problem
from hardcase._problem.new_tests import NewTest

_SET_LIMIT_S = 60.0
_CALL_LIMIT_S, _CALL_LIMIT_FACTOR = 4.0, 4.0


class EvalPlus(Layout, frozen=True, kw_only=True):
    benchmark = "EvalPlus"
    marks = ("base_input", "plus_input")
    test_sets = {"base": ("base",), "plus": ("base", "plus")}

    entry_point: str
    canonical_solution: str
    base_input: list[list[Any]]
    plus_input: list[list[Any]] | dict[str, None]  # one task has {} for none
    task_id: str | int = ""
    prompt: str = ""
    atol: float = 0.0

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        known = self.plus_input if isinstance(self.plus_input, list) else []
        return {"plus_input": known + [as_json(each.input) for each in tests]}

    def problem(self, task_id: str) -> Problem:
        if not self.canonical_solution.strip():
            raise ValueError("it has no canonical_solution to give the answers")
        dataset, _, number = str(self.task_id).lower().partition("/")
        restore = _RESTORE.get(number, list) if dataset == "mbpp" else list
        try:
            cases = tuple(
                Case(name, value_lines(map(restore, calls)), EMPTY)
                for name, calls in (("base", self.base_input), ("plus", self.plus_input))
                if calls
            )
        except (TypeError, LookupError, AttributeError) as error:
            raise ValueError(f"its arguments are not those of MBPP's task {number}") from error
        problem = Problem(
            id=task_id,
            presentation=Presentation(statement=self.prompt),
            judging=Judging(
                limits=limits(_SET_LIMIT_S),
                cases=cases,
                task=Function(
                    name=self.entry_point,
                    rule=EvalPlusRule(dataset, self.entry_point, self.atol),
                    python=PythonSetup(prompt=self.prompt, packages=True),
                    call_limit_s=_CALL_LIMIT_S,
                    call_limit_factor=_CALL_LIMIT_FACTOR,
                    hashes_large_tables=True,  # one answer of MBPP+ is 2 GB of text
                ),
            ),
        )
        problem = with_solutions(problem, [self.canonical_solution])
        if not (main := problem.authoring.main_reference):
            raise ValueError("it has no canonical solution to answer its inputs")
        return problem.with_judging(answering_solution=main.source)


def _rows(value: Any) -> list[tuple[Any, ...]]:
    return [tuple(row) for row in value]


def _all_tuples(value: Any) -> Any:
    return tuple(map(_all_tuples, value)) if isinstance(value, list) else value


def _one_level(value: Any) -> tuple[Any, ...]:
    return tuple(tuple(item) if isinstance(item, list) else item for item in value)


def _sets(value: Any) -> list[Any]:
    return [set(item) if item and isinstance(item, list) else {} for item in value]


# JSON has lost MBPP's tuples, sets and complex numbers. By task number, how to get them back.
_RESTORE_BY_NUMBERS: dict[str, Callable[[Any], list[Any]]] = {
    "2 116 132 143 222 261 273 394 399 421 424 429 470 560 579 596 616 630 726 740 744 809": _rows,
    "63 64 70 94 120 237 272 299 400 409 417 438 473 614 780": lambda a: list(map(_rows, a)),
    "75 413 444 753": lambda a: [_rows(a[0]), a[1]],
    "106 750": lambda a: [a[0], tuple(a[1])],
    "115": lambda a: [_sets(a[0])],
    "124": lambda a: [float(a[0]), complex(a[1])],
    "250 307 405 446 617 720 763 808": lambda a: [tuple(a[0]), *a[1:]],
    "252": lambda a: [complex(a[0])],
    "259 401 445": lambda a: [tuple(_rows(each)) for each in a],
    "278": lambda a: [_one_level(a[0])],
    "580 615 791": lambda a: list(_all_tuples(a)),
    "722": lambda a: [{key: tuple(value) for key, value in a[0].items()}, *a[1:]],
}
_RESTORE = {n: how for numbers, how in _RESTORE_BY_NUMBERS.items() for n in numbers.split()}
