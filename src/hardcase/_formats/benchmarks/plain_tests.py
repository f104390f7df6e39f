"""Tasks of no published benchmark, with their tests in the forms that training sets use."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, convert
from msgspec.structs import asdict, replace

from hardcase._files.records import parse
from hardcase._formats.benchmarks.apps import Taco, with_more_pairs
from hardcase._formats.benchmarks.layout import Layout, code_case, limits, with_solutions
from hardcase._problem.function_tasks import Assertions, PythonSetup
from hardcase._problem.in_memory import problem_from_tests
from hardcase._problem.model import MAX_MEMORY_LIMIT_MIB, MAX_TIME_LIMIT_S, Judging, Problem
from hardcase._problem.new_tests import NewTest

_PAIRS_LIMIT_S, _OTHERS_LIMIT_S = 1.0, 10.0
# The first of these that holds tests counts. Some sets nest them, as reward_model.ground_truth.
TEST_KEYS = (
    *("tests", "test_cases", "unit_tests", "test_code", "test", "ground_truth"),
    *("verification_info", "reward_model", "assert_case"),
)
PYTHON_TESTS = re.compile(
    r"(?m)(^|[:;])[ \t]*(assert\b|(async )?def (test|check\b)|class \w+\(.*TestCase)"
)


class _Pair(Struct, forbid_unknown_fields=True):
    input: Any
    output: Any = UNSET
    expected_output: Any = UNSET
    fn_name: str | None = None
    type: str | None = None
    testtype: str | None = None

    def __post_init__(self) -> None:
        if (self.output is UNSET) == (self.expected_output is UNSET):
            raise ValueError("a test needs one `output`")
        if self.output is UNSET:
            self.output = self.expected_output


class _Columns(Struct):
    inputs: list[Any]
    outputs: list[Any]
    fn_name: str | None = None


def tests_in(value: Any) -> Any:
    """Test code, a list of pairs, or `inputs` and `outputs`. None if the value holds no tests."""
    if isinstance(value, str):
        value = value.removeprefix("\ufeff")
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{", '"'):
        with suppress(ValueError):
            value = parse(value)
    if isinstance(value, Mapping):
        if value.get("inputs") is not None and value.get("outputs") is not None:
            return value
        return next(filter(None, (tests_in(value.get(key)) for key in TEST_KEYS)), None)
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        value = "\n".join(value)
    if isinstance(value, str):
        return value if PYTHON_TESTS.search(value) else None
    return value if isinstance(value, list) and value and isinstance(value[0], Mapping) else None


class PlainTests(Layout, frozen=True, kw_only=True):
    benchmark = "a plain list of tests"
    marks = ()

    tests: Any = None
    test_cases: Any = None
    unit_tests: Any = None
    test_code: Any = None
    test: Any = None
    ground_truth: Any = None
    verification_info: Any = None
    reward_model: Any = None
    assert_case: Any = None
    inputs: Any = None
    outputs: Any = None
    fn_name: str | None = None
    metadata: Any = None
    statement: str = ""
    canonical_solution: str = ""
    time_limit_s: Annotated[float, Meta(gt=0, le=MAX_TIME_LIMIT_S)] | None = None
    memory_limit_mib: Annotated[int, Meta(gt=0, le=MAX_MEMORY_LIMIT_MIB)] | None = None

    @classmethod
    def fits(cls, record: Mapping[str, Any]) -> bool:
        return isinstance(record.get("tests"), list) or tests_in(record) is not None

    def problem(self, task_id: str) -> Problem:
        tests = self._tests()
        if tests is None:
            raise ValueError("its tests are neither code, nor pairs of input and output")
        if isinstance(tests, str):
            task = Assertions(python=PythonSetup(packages=True))
            judging = Judging(task=task, cases=(code_case(tests),), limits=limits(_OTHERS_LIMIT_S))
            problem = Problem(id=task_id, judging=judging)
        else:
            problem = self._of_data(task_id, tests)
        own = {"time_s": self.time_limit_s, "memory_mib": self.memory_limit_mib}
        problem = problem.with_limits(**{name: value for name, value in own.items() if value})
        problem = problem.with_presentation(statement=self.statement)
        return with_solutions(problem, [self.canonical_solution])

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        """They go under the keys that are read first, whichever the record has used."""
        known = self._tests()
        if isinstance(known, str):
            return {"tests": "\n".join([known, *(each.assertion for each in tests), ""])}
        if known is self.tests and isinstance(known, list) and not self._columns(known).fn_name:
            return {"tests": known + [{"input": x.input, "output": x.answer} for x in tests]}
        return with_more_pairs(asdict(self._columns(known)), tests)

    def _tests(self) -> Any:
        return tests_in({key: getattr(self, key) for key in self.__struct_fields__})

    def _columns(self, tests: Any) -> _Columns:
        if isinstance(tests, list):
            pairs = convert(tests, list[_Pair])
            columns = _Columns(
                [x.input for x in pairs], [x.output for x in pairs], pairs[0].fn_name
            )
            if pairs[0].testtype == "functional" and (name := self._function_in_metadata()):
                # As in LiveCodeBench: a line of JSON for each argument, and one for the result.
                calls = [list(map(parse, _text(x).strip().split("\n"))) for x in columns.inputs]
                columns = _Columns(calls, [[parse(_text(x))] for x in columns.outputs], name)
            if (
                not (columns.fn_name or self.fn_name)
                and "function" in f"{pairs[0].type}{pairs[0].testtype}"
            ):
                raise ValueError("its tests are calls, and it has no fn_name")
        else:
            lists = {key: tests[key] for key in ("inputs", "outputs")}
            lists = {key: parse(x) if isinstance(x, str) else x for key, x in lists.items()}
            columns = convert({**lists, "fn_name": tests.get("fn_name")}, _Columns)
        if len(columns.inputs) != len(columns.outputs) or not columns.inputs:
            raise ValueError(
                f"it has {len(columns.inputs)} inputs and {len(columns.outputs)} outputs"
            )
        return replace(columns, fn_name=columns.fn_name or self.fn_name)

    def _function_in_metadata(self) -> str | None:
        facts = parse(self.metadata) if isinstance(self.metadata, str) else self.metadata
        return facts.get("func_name") if isinstance(facts, Mapping) else None

    def _of_data(self, task_id: str, tests: Any) -> Problem:
        columns = self._columns(tests)
        if columns.fn_name:
            return Taco(input_output=asdict(columns)).problem(task_id)
        texts = [list(map(_text, each)) for each in (columns.inputs, columns.outputs)]
        is_own_form = tests is self.tests and isinstance(tests, list)
        time_s = _PAIRS_LIMIT_S if is_own_form else _OTHERS_LIMIT_S
        return problem_from_tests(zip(*texts, strict=True), time_limit_s=time_s, name=task_id)


def _text(value: Any) -> str:
    if type(value) is int:
        return str(value)
    return (
        "\n".join(value)
        if isinstance(value, list) and value and all(isinstance(x, str) for x in value)
        else convert(value, str)
    )
