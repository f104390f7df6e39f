"""A function task as a search needs it: one call in each test, and a format for new calls."""

from __future__ import annotations

import ast
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal

from msgspec.structs import replace

from hardcase._blob import MemoryBlob
from hardcase._errors import UsageError
from hardcase._problem import plain_data
from hardcase._problem.asserted_calls import (
    AssertedCall,
    NeedsRunningError,
    asserted_calls,
    constant,
)
from hardcase._problem.call_format.format import Arguments, CallFormat, Parameters
from hardcase._problem.call_format.stated import Statement
from hardcase._problem.calls import arguments_of, json_line
from hardcase._problem.function_tasks import Assertions, Call, Function, Match, ValueRule
from hardcase._problem.model import Case, Problem
from hardcase._problem.new_tests import NewTest
from hardcase._text import decode

_LARGEST_EXAMPLE_BYTES, _MOST_EXAMPLES = 20_000, 2000
_FLOAT_TOLERANCE = 1e-6


class AssertedRule(ValueRule, frozen=True):
    """Compares a returned value as a task's own assertions do."""

    through: Literal["", "bool", "set", "sorted", "list", "tuple"] = ""  # what they apply first
    tolerance: float = _FLOAT_TOLERANCE

    def match(self, call: Call, earlier: Sequence[Call]) -> Match:
        convert = {each.__name__: each for each in (bool, set, sorted, list, tuple)}.get(
            self.through
        )
        if call.identical or (
            convert not in (None, bool) and isinstance(call.returned, plain_data.Opaque)
        ):
            return "right"  # what an iterator holds is not seen here
        with suppress(TypeError, ValueError, ArithmeticError):
            pair = call.expected, call.returned
            if self._is_close(*(map(convert, pair) if convert else pair)):
                return "right"
        return "wrong"

    def _is_close(self, expected: Any, got: Any) -> bool:
        if expected == got:
            return True
        if isinstance(expected, list | tuple) and type(got) is type(expected):
            return len(got) == len(expected) and all(map(self._is_close, expected, got))
        is_real = float in (type(expected), type(got))
        return is_real and math.isclose(
            expected, got, rel_tol=self.tolerance, abs_tol=self.tolerance
        )

    def assertion(self, call: str, expected: Any) -> str:
        """One more of the task's kind. Raises ValueError if the value cannot be written exactly."""
        if self.through == "bool":
            return f"assert {'' if expected else 'not '}{call}"
        written = source_of(expected)
        if type(expected) is float:
            return f"assert abs({call} - {written}) <= {self.tolerance * max(1, abs(expected)):.1g}"
        if re.search(r"\d\.\d{7}", written) and not isinstance(expected, str):
            raise ValueError("rounding would decide")
        if (
            type(expected) is list
            and expected
            and {*map(type, expected)} == {float}
            and not self.through
        ):
            return f"assert [round(x, 6) for x in {call}] == {written}"
        if self.through:
            if not isinstance(expected, Iterable):
                raise ValueError(f"{self.through}() does not take it")
            return f"assert {self.through}({call}) == {self.through}({written})"
        return f"assert {call} == {written}"


def source_of(value: Any) -> str:
    """A value as Python writes it. Raises ValueError if that does not read back as the value."""
    text = repr(dict(value) if isinstance(value, dict) else value)
    with suppress(SyntaxError, NeedsRunningError, RecursionError):
        if constant(ast.parse(text, mode="eval").body) == value:
            return text
    raise ValueError(f"{text[:50]} is no literal")


def with_single_calls(problem: Problem) -> Problem:
    """The same task with one call in each test. Any other kind of problem is left as it is."""
    task, plan = problem.judging.task, problem.authoring.plan
    if isinstance(task, Function) and not task.signature:
        cases = [
            replace(
                case,
                name=f"{case.name}/{number}",
                input=_line(call),
                answer=_line(answer.partition(b"\t")[0]),
            )
            for case in problem.judging.cases
            for number, (call, answer) in enumerate(
                zip(case.input.read().splitlines(), case.answer.read().splitlines(), strict=False),
                1,
            )
        ]
        single = replace(task, call_limit_s=None, call_limit_factor=0.0)
        problem = problem.with_limits(time_s=task.call_limit_s or problem.judging.limits.time_s)
        return problem.with_judging(task=single, cases=tuple(cases))
    if not isinstance(task, Assertions) or (plan and any(each.generator for each in plan.recipes)):
        return problem
    tests = [
        (x, asserted_calls(decode(x.input.read()), task.names, task.setup))
        for x in problem.judging.cases
    ]
    found = [
        (case, call, said)
        for case, test in tests
        for call in test.calls
        if (said := _expectation(call))
    ]
    if not found:
        return problem
    name = Counter(call.function for _, call, _ in found).most_common(1)[0][0]
    found = [each for each in found if each[1].function == name]
    ways = [said[1] for _, _, said in found]
    through: Any = (
        "bool" if set(ways) == {"bool"} else next((x for x in ways if x not in ("", "bool")), "")
    )
    rule = AssertedRule(through, max(_FLOAT_TOLERANCE, *(said[2] for _, _, said in found)))
    cases = [
        replace(
            case,
            name=f"{case.name}/{number}",
            input=_line(call.arguments),
            answer=_line(plain_data.dumps(said[0])),
        )
        for number, (case, call, said) in enumerate(found, 1)
    ]
    if not all(test.is_whole for _, test in tests) or len(cases) < sum(
        len(x.calls) for _, x in tests
    ):
        problem = problem.with_warnings(
            f"of the tests' code, only the plain calls of {name} are tried"
        )
    single = Function(name=name, rule=rule, python=task.python)
    return problem.with_judging(task=single, cases=tuple(cases), scoring=None)


def shown_input(problem: Problem, data: bytes, *, is_answer: bool = False) -> str:
    """An input or an answer of `with_single_calls`, for a person."""
    task = problem.judging.task
    if isinstance(task, Function) and not task.signature:
        with suppress(ValueError):
            value = plain_data.loads(data)
            return plain_data.shown(value) if is_answer else plain_data.shown_call(task.name, value)
    return decode(data)


def as_new_test(problem: Problem, given: bytes, answer: bytes) -> NewTest | None:
    """For a problem of `with_single_calls`. None if the task's own tests could not hold it."""
    task, assertion = problem.judging.task, ""
    try:
        if isinstance(task, Function) and isinstance(task.rule, AssertedRule):
            call = f"{task.name}({', '.join(map(source_of, plain_data.loads(given)))})"
            assertion = task.rule.assertion(call, plain_data.loads(answer))
        elif isinstance(task, Function) and b'{"object"' in answer:
            return None
        return NewTest(given.decode(), answer.decode(), assertion)
    except ValueError:
        return None


def _line(content: bytes) -> MemoryBlob:
    return MemoryBlob(content + b"\n")


def _expectation(asserted: AssertedCall) -> tuple[Any, Any, float] | None:
    """The value that an assertion wants, what it first applies to the result, and its tolerance."""
    call = asserted.call
    match asserted.statement.test:
        case ast.Call() as test if test is call:
            return True, "bool", 0.0
        case ast.UnaryOp(ast.Not(), operand) if operand is call:
            return False, "bool", 0.0
        case ast.Call(ast.Attribute(_, "isclose"), [first, other], keywords) if first is call:
            return constant(other), "", max((constant(x.value) for x in keywords), default=0.0)
        case ast.Compare(
            ast.Call(_, [ast.BinOp(first, ast.Sub(), other)]), [ast.Lt() | ast.LtE()], [most]
        ) if first is call:
            return constant(other), "", constant(most)
        case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
            for side, other in ((left, right), (right, left)):
                match side:
                    case _ if side is call:
                        return constant(other), "", 0.0
                    case ast.Call(
                        ast.Name("set" | "sorted" | "list" | "tuple" as through), [inner]
                    ) if inner is call:
                        return constant(other), through, 0.0
    return None


def call_format_of(problem: Problem) -> CallFormat | None:
    """For a problem of `with_single_calls` that declares no format."""
    task, where = problem.judging.task, problem.authoring.where
    if isinstance(task, Assertions):
        _check_understood(where, ())
    if not isinstance(task, Function) or task.input_format:
        return None
    signature, text = task.signature, problem.statement

    def read(data: bytes) -> Arguments:
        found = arguments_of(signature, None, data) if signature else plain_data.loads(data)
        if not isinstance(found, list):
            raise ValueError("it is not a list of arguments")
        return found

    def write(arguments: Arguments) -> bytes:
        return (
            json_line(signature.arguments(arguments))
            if signature
            else plain_data.dumps(arguments) + b"\n"
        )

    examples = _examples((*problem.judging.cases, *problem.authoring.unanswered), read)
    main = problem.authoring.main_reference
    reference = decode(b"\n".join(main.source.files.values())) if main and main.source else ""
    code, constants = (
        f"{task.python.prompt}\n{reference}",
        _constants(reference, "\n".join((text, *where))),
    )
    if signature and signature.methods:
        calls = [pair for each in examples for pair in zip(*each, strict=True)]
        parameters = {
            each.name: Parameters(
                [name for name, _ in each.parameters],
                [given for name, given in calls if name == each.name],
                text,
                each,
                where,
            )
            for each in map(
                signature.method, [signature.name, *(x.name for x in signature.methods)]
            )
        }
        _check_understood(where, parameters.values())
        return CallFormat(parameters, constants, read, write)
    if signature:
        names = [name for name, _ in signature.parameters]
    elif examples:
        count = Counter(map(len, examples)).most_common(1)[0][0]
        names = _parameter_names(f"{code}\n{text}", task.name, count)
        # A statement's own examples are valid inputs too, where they are of the tests' types.
        kinds = {tuple(map(type, each)) for each in examples}
        examples += [
            x
            for x in Statement(text, ()).calls_of(task.name)
            if tuple(map(type, x)) in kinds and x not in examples
        ]
        examples = [each for each in examples if len(each) == count]
    else:
        _check_understood(where, ())
        return None
    only = Parameters(names, examples, text, signature, where)
    _check_understood(where, [only])
    return CallFormat({task.name: only}, constants, read, write)


def _check_understood(where: Sequence[str], functions: Collection[Parameters]) -> None:
    names = ", ".join(dict.fromkeys(shape.name for each in functions for shape in each.shapes))
    for text in where:
        if not functions:
            raise UsageError("--where does not apply: the tests hold no plain calls")
        if not any(text in each.conditions for each in functions):
            raise UsageError(
                f'--where {text!r} is not understood: write a rule such as "1 <= xs[i] <= 10^5",'
                f' "len(xs) % 2 == 0" or "xs is sorted". The names are {names}'
            )


def _examples(cases: Sequence[Case], read: Any) -> list[Arguments]:
    contents = dict.fromkeys(
        case.input.read(_LARGEST_EXAMPLE_BYTES) for case in cases[:_MOST_EXAMPLES]
    )
    examples = []
    for content in contents:
        with suppress(ValueError):  # as when it is too large to have been read whole
            examples.append(read(content))
    return examples


def _parameter_names(code: str, function: str, count: int) -> list[str]:
    found = re.search(rf"def {re.escape(function)}\s*\((.*?)\)\s*(->|:)", code, re.DOTALL)
    listed = re.sub(r"\[[^()]*?\]+", "", found[1]) if found else ""
    names = [name for name in re.findall(r"(?:^|,)\s*(\w+)", listed) if name != "self"]
    return names[:count] + [f"argument {at + 1}" for at in range(len(names), count)]


def _constants(code: str, statement: str) -> list[Any]:
    """The short numbers and quoted words in a reference and a statement."""
    text = f"{code}\n{statement}"
    numbers = map(int, re.findall(r"(?<![\w.])\d{1,6}(?![\w.])", text))
    words = (a or b for a, b in re.findall(r"""'([^'\n\\]{1,10})'|"([^"\n\\]{1,10})\"""", text))
    return [*dict.fromkeys(numbers), *dict.fromkeys(words)]
