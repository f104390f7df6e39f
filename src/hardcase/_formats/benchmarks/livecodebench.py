"""LiveCodeBench's code generation tasks: programs on the standard streams, or methods."""

from __future__ import annotations

import base64
import json
import pickletools
import zlib
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct, convert

from hardcase._files.records import MAX_RECORD_CHARACTERS, parse
from hardcase._formats.benchmarks.comparing import as_text, strictly
from hardcase._formats.benchmarks.layout import Layout, as_json, limits, text_blob, value_lines
from hardcase._problem.function_tasks import (
    Call,
    Function,
    Match,
    PythonSetup,
    Script,
    TextRule,
    ValueRule,
)
from hardcase._problem.model import MAX_TIME_LIMIT_S, Case, Judging, Presentation, Problem
from hardcase._problem.new_tests import NewTest
from hardcase._problem.tasks import Task

_TEST_LIMIT_S = 6.0
# The order matters: a later module's names replace an earlier one's.
_MODULES = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random"),
    *("statistics", "itertools", "functools", "operator", "io", "sys", "json"),
)
_SETUP = PythonSetup(
    preamble="".join(f"from {name} import *\n" for name in (*_MODULES, "builtins", "typing"))
    + f"import {', '.join(_MODULES)}\n"
    + "sys.setrecursionlimit(50_000)\nsys.set_int_max_str_digits(50_000)\n",
    packages=True,
)
_PICKLE_TEXT = ("SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8", "UNICODE")
_PICKLE_FRAMING = ("PROTO", "FRAME", "MEMOIZE", "PUT", "BINPUT", "STOP")


class LiveCodeBenchValueRule(ValueRule, frozen=True):
    """Equal, once an outer tuple is a list."""

    def match(self, call: Call, earlier: Sequence[Call]) -> Match:
        got = list(call.returned) if isinstance(call.returned, tuple) else call.returned
        return "right" if got == call.expected else "wrong"


class LiveCodeBenchTextRule(TextRule, frozen=True):
    """Line by line, the same stripped text or the same exact decimals."""

    def match(self, answer: bytes, output: bytes) -> Match:
        texts = as_text(answer), as_text(output)
        wanted, got = ([line.strip() for line in text.strip().split("\n")] for text in texts)
        if wanted == got:
            return "right"
        if len(wanted) != len(got) or not all(map(_same_line, wanted, got)):
            return "wrong"
        return strictly(*texts)


def _same_line(wanted: str, got: str) -> bool:
    try:
        return wanted == got or [*map(Decimal, wanted.split())] == [*map(Decimal, got.split())]
    except ArithmeticError:
        return False


class _PublishedTest(Struct):
    input: str
    output: str


class _TaskMetadata(Struct):
    func_name: str | None = None


class LiveCodeBench(Layout, frozen=True, kw_only=True):
    benchmark = "LiveCodeBench"
    marks = ("public_test_cases", "private_test_cases")
    id_keys = ("question_id", "task_id")

    public_test_cases: str | list[Any] = ""
    private_test_cases: str | list[Any] = ""
    question_title: str = ""
    question_content: str = ""
    starter_code: str = ""
    metadata: str | dict[str, Any] = ""

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        is_call = bool(self._function_name())
        pairs = [(each.input, each.output) for each in _tests(self.private_test_cases)]
        pairs += [
            ("\n".join(map(json.dumps, as_json(x.input))), json.dumps(as_json(x.answer)))
            if is_call
            else (x.input, x.answer)
            for x in tests
        ]
        kind = "functional" if is_call else "stdin"
        stored = [{"input": a, "output": b, "testtype": kind} for a, b in pairs]
        return {"private_test_cases": json.dumps(stored)}

    def _function_name(self) -> str | None:
        metadata = parse(self.metadata or "{}") if isinstance(self.metadata, str) else self.metadata
        return convert(metadata, _TaskMetadata).func_name

    def problem(self, task_id: str) -> Problem:
        public, private = _tests(self.public_test_cases), _tests(self.private_test_cases)
        task: Task
        if name := self._function_name():
            task = Function(
                name=name, rule=LiveCodeBenchValueRule(), python=_SETUP, call_limit_s=_TEST_LIMIT_S
            )
            # The harness makes all the calls on one instance, the public ones first.
            cases = [_calls("public", public)] if public else []
            cases += [_calls("private", public + private)] if private else []
            time_s = min((_TEST_LIMIT_S + 1) * len(public + private) + 5, MAX_TIME_LIMIT_S)
        else:
            task = Script(
                rule=LiveCodeBenchTextRule(),
                python=_SETUP,
                wrapping="unguarded",
                module_name="tmp_sol",
            )
            cases = [
                Case(f"{kind}/{n}", text_blob(test.input), text_blob(test.output), kind == "public")
                for kind, tests in (("public", public), ("private", private))
                for n, test in enumerate(tests, 1)
            ]
            time_s = _TEST_LIMIT_S
        return Problem(
            id=task_id,
            presentation=Presentation(
                title=self.question_title,
                statement=f"{self.question_content}\n\n{self.starter_code}".strip(),
            ),
            judging=Judging(limits=limits(time_s), cases=tuple(cases), task=task),
        )


def _calls(name: str, tests: list[_PublishedTest]) -> Case:
    """A test's input has one argument on each line."""
    calls = value_lines([parse(line) for line in test.input.split("\n")] for test in tests)
    return Case(name, calls, value_lines(parse(test.output) for test in tests), name == "public")


def _tests(stored: str | list[Any]) -> list[_PublishedTest]:
    if isinstance(stored, str):
        is_json = stored.lstrip()[:1] in ("[", "")
        stored = parse(stored.strip() or "[]" if is_json else _pickled_text(stored))
    return convert(stored, list[_PublishedTest])


def _pickled_text(encoded: str) -> str:
    """The string in base64 of zlib of a pickle. The pickle is read as data, and never run."""
    try:
        pickled = zlib.decompressobj().decompress(base64.b64decode(encoded), MAX_RECORD_CHARACTERS)
        found = [
            (opcode.name, argument)
            for opcode, argument, _ in pickletools.genops(pickled)
            if opcode.name not in _PICKLE_FRAMING
        ]
    except (zlib.error, ValueError) as error:
        raise ValueError(f"its tests are neither JSON nor a compressed pickle ({error})") from error
    if len(found) != 1 or found[0][0] not in _PICKLE_TEXT:
        raise ValueError("its tests are a pickle of more than a string, which hardcase never runs")
    return str(found[0][1])
