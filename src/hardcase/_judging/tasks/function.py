"""A solution that defines a function. A driver calls it, and the judge compares what it returns.

The driver reads a line of settings, then the arguments of each call, and writes a line for each.
The expected values stay here, so nothing in the run can learn them. With a signature a test is one
call, in any language. Without one it is a list of calls, in Python, and a benchmark's rule decides.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._errors import JudgeError
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import ACCEPTED, Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks import python_calls
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._judging.tasks.named_files import run_with_files
from hardcase._problem import plain_data
from hardcase._problem.calls import arguments_of, json_line, same_value
from hardcase._problem.function_tasks import Call, Function, ValueRule
from hardcase._problem.model import Case, Problem
from hardcase._problem.plain_data import shown, shown_call
from hardcase._problem.programs import Source
from hardcase._problem.signature import Signature, ValueType
from hardcase._programs import driver
from hardcase._programs.languages import Language, language_of
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._text import decode, visible

_CALLS, _RETURNED = "calls.jsonl", "returned.jsonl"
_UNTYPED = b"of another type: "  # opens an output that is no JSON of the declared type


class FunctionRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Function) -> None:
        super().__init__(engine, problem, task)
        self._task = task

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        task, language, setup = self._task, language_of(source), self._task.python
        if driver.driver_of(language, task.signature).template and task.signature:
            source = driver.with_template(source, language, task.signature)
            return super().build(source, debug=debug, jury=jury)
        if task.signature:
            from hardcase._programs.leetcode import leetcode_imports, uses_sorted_containers

            code = b"\n".join(
                source.files[name]
                for name in source.files
                if len(source.files) == 1 or language.owns(name)
            )
            setup = replace(setup, preamble=leetcode_imports(code))
            if uses_sorted_containers(code) and language.warm and not source.environment:
                source = replace(
                    source, environment=driver.environment_for("import sortedcontainers")
                )
        program = super().build(driver.with_python_setup(source, language, setup), debug=debug)
        return driver.started_by(program, python_calls.DRIVER, setup) if task.signature else program

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        if self._task.signature:
            return self._run_typed(self._task.signature, program, case, limits)
        calls, limits_s = _lines(case.input), self._call_limits_s(case)
        settings = python_calls.CallSettings(
            functions=[self._task.name],
            limits_s=limits_s,
            goes_on=self.runs_all_checks,
            timed=bool(self._task.call_limit_factor) and not limits_s,
            hashes=self._task.hashes_large_tables,
        )
        run, lines = python_calls.run_calls(
            self.engine, program, self._task.python, calls, settings, limits, case
        )
        at = next((n for n, x in enumerate(lines) if python_calls.has_failed(x)), len(lines))
        failed = failed_run(program, run, limits)
        if at < len(calls):
            limit_s = limits_s[at] if limits_s else 0.0
            call = self._arguments(case, calls[at])
            failed = self._failure(call, lines[at:], failed, limit_s)
        if failed and self._task.rule and case.answer.read(1):
            compared = self._by_rule(self._task.rule, case, lines)
            # An earlier wrong value is the first failure.
            earlier = self._by_rule(self._task.rule, case, lines[:at])
            failed = earlier if earlier.verdict is Verdict.WA and not earlier.lenient else failed
            failed = replace(failed, checks=len(calls), checks_passed=compared.checks_passed)
        return Execution(case, run, MemoryBlob(b"".join(x + b"\n" for x in lines)), failed)

    def _run_typed(
        self, signature: Signature, program: Program, case: Case, limits: RunLimits
    ) -> Execution:
        arguments = self._arguments(case)
        types = {"types": driver.types_by_function(signature), "changes": signature.changes}
        settings = python_calls.CallSettings(functions=[signature.name], signature=types)
        given = settings.with_calls([plain_data.dumps(arguments)])
        started = replace(case, input=EMPTY, files={**case.files, _CALLS: given})
        run, written, _ = run_with_files(self.engine, program, started, limits, _RETURNED)
        lines, failed = _lines(written or EMPTY)[:1], failed_run(program, run, limits)
        if not lines or python_calls.has_failed(lines[0]):
            failed = self._failure(arguments, lines, failed, 0.0)
            return Execution(case, run, EMPTY, failed, printed=run.stdout)
        output = _as_json(signature.answer_type(arguments), lines[0], case.answer.read())
        return Execution(case, run, MemoryBlob(output), failed, printed=run.stdout)

    def _failure(
        self, arguments: list[Any], rest: list[bytes], ending: Evaluation | None, limit_s: float
    ) -> Evaluation:
        """What to say of a call that did not return. `rest` are the lines from its own on."""
        signature = self._task.signature
        is_class = signature and signature.methods
        call = (
            f"the calls on {self._task.name}"
            if is_class
            else shown_call(self._task.name, arguments)
        )
        if rest:
            failed = python_calls.failure_of_call(call, rest[0], limit_s)
        else:
            failed = ending or Evaluation(Verdict.RTE, "it exited before it had returned")
            failed = replace(
                failed, message=python_calls.with_input_hint(f"{call}: {failed.message}")
            )
        return replace(failed, message=visible(failed.message))

    def evaluate(self, execution: Execution) -> Evaluation:
        found = super().evaluate(execution)
        silent = execution.output.read(6) == b"null\n" and _has_printed(execution.run)
        if found.verdict is Verdict.WA and silent:
            return replace(found, message=f"{found.message}; printing a value does not return it")
        return found

    def check_output(
        self, case: Case, output: Blob, feedback_files: Mapping[str, Blob] = {}
    ) -> Evaluation:
        if not self._task.signature:
            return self._by_rule(self._task.rule or ValueRule(), case, _lines(output))
        line, answer, has_checker = output.read(), case.answer.read(), self.problem.judging.checkers
        if _is_same_text(line, answer) and not has_checker:
            return ACCEPTED
        arguments = self._arguments(case)
        kind = self._task.signature.answer_type(arguments)
        if (got := _held(kind, line)) and has_checker:
            return super().check_output(case, output)
        if not (expected := _held(kind, answer)):
            raise JudgeError(f"the answer of test {case.name} is not JSON of the returned type")
        if got and same_value(expected[0], got[0], case.comparison):
            return ACCEPTED
        if line.startswith(_UNTYPED):
            got = (plain_data.Opaque(decode(line.removeprefix(_UNTYPED)).strip()),)
        value = got[0] if got else Call(b"", answer, line).returned
        return Evaluation(Verdict.WA, self._difference(case, arguments, value, expected[0]))

    def side_by_side(self, execution: Execution, language: Language) -> tuple[str, str, str]:
        given, *values = super().side_by_side(execution, language)
        if self._task.signature:
            arguments = self._arguments(execution.case)
            given = visible(shown_call(self._task.name, arguments))
        for at, text in enumerate(values) if ".py" in language.extensions else ():
            values[at] = text.removeprefix(_UNTYPED.decode())
            with suppress(ValueError):  # Python's None and True are JSON's null and true
                values[at] = visible(shown(json.loads(text)))
        return given, values[0], values[1]

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        output, signature = (
            super().answer(program, replace(case, answer=EMPTY), limits),
            self._task.signature,
        )
        kind = signature and signature.answer_type(self._arguments(case))
        if kind and not _held(kind, output.read(), in_range=True):
            value = visible(decode(output.read(200)).strip())
            raise JudgeError(f"{program.name} returned what no {kind} holds: {value}")
        return output

    def _arguments(self, case: Case, call: bytes = b"") -> list[Any]:
        try:
            if signature := self._task.signature:
                return arguments_of(signature, self._task.input_format, case.input.read())
            if isinstance(arguments := plain_data.loads(call), list):
                return arguments
            raise ValueError("a line is not a list in JSON")
        except ValueError as cause:
            raise JudgeError(
                f"test {case.name} holds no arguments of {self._task.name}: {cause}"
            ) from cause

    def _call_limits_s(self, case: Case) -> list[float]:
        least_s, factor = self._task.call_limit_s, self._task.call_limit_factor
        answers = _lines(case.answer) if least_s else []
        times_s = (float(line.partition(b"\t")[2] or 0) for line in answers)
        return [max(least_s or 0.0, factor * seconds) for seconds in times_s]

    def _by_rule(self, rule: ValueRule, case: Case, returned: list[bytes]) -> Evaluation:
        calls, answers = _lines(case.input), _lines(case.answer)
        if len(answers) < len(calls):
            raise JudgeError(f"test {case.name} has more calls than answers")
        earlier: list[Call] = []
        first: dict[str, Call] = {}
        passed = 0
        for lines in zip(calls, answers, returned, strict=False):
            call = Call(lines[0], *(line.partition(b"\t")[0] for line in lines[1:]))
            match = "wrong" if python_calls.has_failed(lines[2]) else rule.match(call, earlier)
            first.setdefault(match, call)
            passed += match == "right"
            if match == "wrong" and not self.runs_all_checks:
                break
            earlier.append(call)
        found = Evaluation(Verdict.AC, checks=len(calls), checks_passed=passed)
        if bad := first.get("wrong") or first.get("lenient"):
            message = self._difference(case, bad.arguments, bad.returned, bad.expected)
            return replace(found, verdict=Verdict.WA, message=message, lenient="wrong" not in first)
        return found

    def _difference(self, case: Case, arguments: list[Any], got: Any, expected: Any) -> str:
        signature, call, did = (
            self._task.signature,
            shown_call(self._task.name, arguments),
            "returned",
        )
        if signature and signature.changes is not None:
            did = f"left {signature.parameters[signature.changes][0]} as"
        elif signature and signature.methods and isinstance(got, tuple):
            at = next(
                n
                for n, each in enumerate(got)
                if not same_value(expected[n], each, case.comparison)
            )
            call = f"call {at + 1}, {shown_call(arguments[0][at], arguments[1][at])},"
            got, expected = got[at], expected[at]
        any_order = signature and any(each.name == "unordered" for each in signature.returns.walk())
        order = " in any order" if any_order else ""
        return visible(f"{call} {did} {shown(got)}, expected {shown(expected)}{order}")


def _lines(blob: Blob) -> list[bytes]:
    return blob.read().split(b"\n")[:-1]


def _has_printed(run: Run) -> bool:
    return bool(run.stderr or run.stdout.read(6) not in (b"", b"null\n"))


def _is_same_text(line: bytes, answer: bytes) -> bool:
    """A quick way to tell equal values, which saves reading a million numbers."""
    if b'"' in answer:
        return line.strip() == answer.strip()
    return line.strip().replace(b", ", b",") == answer.strip().replace(b", ", b",")


def _held(kind: ValueType, line: bytes, *, in_range: bool = False) -> tuple[Any, ...]:
    """A line's value in a tuple, which is empty if it is not JSON of that type."""
    with suppress(ValueError, RecursionError):
        return (kind.held(json.loads(line), in_range=in_range),)
    return ()


def _as_json(kind: ValueType, line: bytes, answer: bytes) -> bytes:
    """A value of the declared type becomes plain JSON, as in answer files and for checkers."""
    if _is_same_text(line, answer):
        return line + b"\n"
    value = Call(b"", answer or line, line).returned
    with suppress(ValueError):
        return json_line(kind.held(value, in_range=False))
    is_plain = value is None or isinstance(value, int | float | str)
    return (line if is_plain else _UNTYPED + shown(value).encode(errors="replace")) + b"\n"
