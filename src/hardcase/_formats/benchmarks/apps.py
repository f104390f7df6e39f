"""APPS, and TACO, which has its layout: programs on the standard streams, or functions."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from hardcase._files.records import parse
from hardcase._formats.benchmarks.apps_rules import AppsTextRule, AppsValueRule, TacoTextRule
from hardcase._formats.benchmarks.layout import (
    Layout,
    as_json,
    limits,
    text_blob,
    value_lines,
    with_solutions,
)
from hardcase._problem.function_tasks import Function, PythonSetup, Script
from hardcase._problem.model import MAX_TIME_LIMIT_S, Case, Judging, Limits, Presentation, Problem
from hardcase._problem.new_tests import NewTest
from hardcase._problem.tasks import Task

_TEST_LIMIT_S, _PROBLEM_LIMIT_S = 4.0, 11.0
_PRE_IMPORTS = """\
import collections, fractions, heapq, itertools, math, random, sys, time
import numpy as np
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from functools import lru_cache
from heapq import *
from itertools import accumulate, combinations, permutations, product
from math import ceil, cos, exp, fabs, floor, gcd, log, log2, sin, sqrt, tan
from typing import List, Tuple
"""
_FOR_FUNCTIONS = PythonSetup(preamble=_PRE_IMPORTS, packages=True)
_FOR_SCRIPTS = PythonSetup(preamble=f"{_PRE_IMPORTS}from sys import stdin, stdout\n", packages=True)
_LATE_STAR_IMPORT = (
    r"\A(?:(?:from|import) .*\n)*+(?:.*\n)+?from \S+ import \*",
    "it moves an `import *` that follows any other line into a function",
)
_REPLACED_IMPORTS = tuple(
    (
        rf"\A(?:(?:from|import) .*\n)*?from {name} import .*(?:\*|\b{name}\b)"
        rf"[\s\S]*(?<![\w.]){name}\(",
        f"its own `import {name}` comes after the program's first imports, and replaces {name}()",
    )
    for name in ("time", "random")
)


class _InputOutput(Struct):
    inputs: list[Any] = []
    outputs: list[Any] = []
    fn_name: str | None = None


class Apps(Layout, frozen=True, kw_only=True):
    benchmark = "APPS"
    marks: ClassVar[tuple[str, ...]] = ("input_output",)
    id_keys = ("problem_id", "task_id", "id")

    input_output: str | dict[str, Any] = ""
    question: str = ""
    starter_code: str = ""
    solutions: str | list[str] = ""

    def problem(self, task_id: str) -> Problem:
        tests = msgspec.convert(_unpacked(self.input_output) or {}, _InputOutput)
        if len(tests.outputs) < len(tests.inputs):
            raise ValueError(f"it has {len(tests.inputs)} inputs, but {len(tests.outputs)} outputs")
        pairs = list(zip(tests.inputs, tests.outputs, strict=False))
        task: Task
        if tests.fn_name:
            if pairs and all(isinstance(given, str) for given, _ in pairs):
                pairs = [_from_json_lines(*pair) for pair in pairs]
            # One loaded program answers all the calls, as in the harness.
            calls = value_lines(_arguments(given) for given, _ in pairs)
            answers = value_lines(_expected(answer) for _, answer in pairs)
            cases = [Case("calls", calls, answers)] if pairs else []
            task = Function(
                name=tests.fn_name,
                rule=AppsValueRule(),
                python=_FOR_FUNCTIONS,
                call_limit_s=_TEST_LIMIT_S,
            )
            allowed = limits(self._all_calls_limit_s(len(pairs)))
        else:
            cases = [
                Case(str(number), text_blob(_text(given)), text_blob(_text(answer)))
                for number, (given, answer) in enumerate(pairs, 1)
            ]
            task, allowed = self._script()
        problem = Problem(
            id=task_id,
            presentation=Presentation(statement=f"{self.question}\n\n{self.starter_code}".strip()),
            judging=Judging(limits=allowed, cases=tuple(cases), task=task),
        )
        return with_solutions(problem, msgspec.convert(_unpacked(self.solutions) or [], list[str]))

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        stored = with_more_pairs(_unpacked(self.input_output), tests)
        is_text = isinstance(self.input_output, str)
        return {"input_output": json.dumps(stored) if is_text else stored}

    def _all_calls_limit_s(self, calls: int) -> float:
        return _PROBLEM_LIMIT_S

    def _script(self) -> tuple[Script, Limits]:
        script = Script(
            rule=AppsTextRule(),
            python=_FOR_SCRIPTS,
            wrapping="function",
            module_name="tmp_sol",
            harness_faults=(_LATE_STAR_IMPORT,),
        )
        return script, limits(_TEST_LIMIT_S, total_time_s=_PROBLEM_LIMIT_S)


class Taco(Apps, frozen=True, kw_only=True):
    benchmark = "TACO"
    marks = ("input_output", "skill_types")

    skill_types: Any = None

    def _all_calls_limit_s(self, calls: int) -> float:
        return min(_TEST_LIMIT_S * (calls + 1), MAX_TIME_LIMIT_S)

    def _script(self) -> tuple[Script, Limits]:
        script = Script(
            rule=TacoTextRule(),
            python=_FOR_SCRIPTS,
            wrapping="if needed",
            harness_faults=_REPLACED_IMPORTS,
        )
        return script, limits(_TEST_LIMIT_S)


def with_more_pairs(stored: dict[str, Any], tests: Sequence[NewTest]) -> dict[str, Any]:
    """APPS's `inputs` and `outputs`, with more tests written as the others are."""
    inputs, outputs = stored["inputs"], stored["outputs"][: len(stored["inputs"])]
    pairs: list[tuple[Any, Any]] = [(each.input, each.answer) for each in tests]
    if stored.get("fn_name"):
        pairs = [(as_json(given), as_json(answer)) for given, answer in pairs]
        if all(isinstance(each, str) for each in inputs):
            pairs = [("\n".join(map(json.dumps, a)), json.dumps(b)) for a, b in pairs]
        elif all(isinstance(each, list) and len(each) == 1 for each in outputs):
            pairs = [(given, [answer]) for given, answer in pairs]
    more_inputs, more_outputs = zip(*pairs, strict=True)
    return stored | {"inputs": [*inputs, *more_inputs], "outputs": [*outputs, *more_outputs]}


def _unpacked(value: Any) -> Any:
    return parse(value) if isinstance(value, str) and value.strip() else value


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        raise ValueError("it has no fn_name, but a test of it is neither text nor a list of lines")
    return "\n".join(lines)


def _with_integer_keys(value: Any) -> list[Any] | None:
    """JSON made strings of the keys. The harness keeps only this dict, in a list."""
    first = value[0] if isinstance(value, list) and value else None
    with suppress(ValueError):
        if isinstance(first, dict):
            return [{int(key): item for key, item in first.items()}]
    return None


def _from_json_lines(given: str, answer: Any) -> tuple[list[Any], Any]:
    """Training sets write a call as text, with one argument on each line."""
    try:
        arguments = [parse(line) for line in given.split("\n") if line.strip()]
        return arguments, parse(answer) if isinstance(answer, str) else answer
    except ValueError as error:
        raise ValueError(
            f"a call of its function is neither a list nor lines of JSON ({error})"
        ) from None


def _arguments(given: Any) -> list[Any]:
    if not isinstance(given, list):
        raise ValueError("an input of its function is not a list of arguments")
    return _with_integer_keys(given) or list(given)


def _expected(answer: Any) -> Any:
    return _with_integer_keys([answer] if isinstance(answer, dict) else answer) or answer
