"""A solution that defines a function. A driver calls it, and the judge compares what it returns.

The driver reads calls.jsonl: a line of settings, then the arguments of each call. It writes a line
to returned.jsonl for each. The expected values stay here, so nothing in the run can learn them.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._errors import JudgeError
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import ACCEPTED, Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._judging.tasks.named_files import run_with_files
from hardcase._problem import plain_data
from hardcase._problem.calls import arguments_of, json_line, same_value
from hardcase._problem.function_tasks import Call, Function
from hardcase._problem.model import Case, Problem, Source
from hardcase._problem.plain_data import shown, shown_call
from hardcase._programs import driver
from hardcase._programs.languages import language_of
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits
from hardcase._text import decode, visible

_CALLS, _RETURNED = "calls.jsonl", "returned.jsonl"
_UNTYPED = b"of another type: "  # opens an output that is no JSON of the declared type
_TIMEOUT = b"timeout"  # the driver's line for a call that passed its own limit
_READS_INPUT = "; standard input is closed, so put code that reads it under a main guard"


class FunctionRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Function) -> None:
        super().__init__(engine, problem, task)
        self._task = task

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        task, language = self._task, language_of(source)
        if driver.driver_of(language, task.signature).template and task.signature:
            source = driver.with_template(source, language, task.signature)
            return super().build(source, debug=debug, jury=jury)
        source = driver.with_python_setup(source, language, task.python)
        return driver.started_by(
            super().build(source, debug=debug), "call_function.py", task.python
        )

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        try:
            calls = self._calls(case)
        except ValueError as cause:
            raise JudgeError(
                f"test {case.name} holds no arguments of {self._task.name}: {cause}"
            ) from cause
        limits_s = self._call_limits_s(case)
        timed = bool(self._task.call_limit_factor) and not limits_s
        settings = {"function": self._task.name, "limits_s": limits_s, "timed": timed}
        settings["hashes"] = self._task.hashes_large_tables
        given = MemoryBlob(b"\n".join([json.dumps(settings).encode(), *calls, b""]))
        started = replace(case, input=EMPTY, files={**case.files, _CALLS: given})
        run, written, _ = run_with_files(self.engine, program, started, limits, _RETURNED)
        returned = (written or EMPTY).read().split(b"\n")[:-1][: len(calls)]
        failed = failed_run(program, run, limits)
        if limits_s and _TIMEOUT in returned:
            returned = returned[: returned.index(_TIMEOUT)]
            limit_s = limits_s[len(returned)]
            failed = Evaluation(Verdict.TLE, f"used more than {limit_s:g} s of CPU time")
        if len(returned) < len(calls):
            failed = failed or Evaluation(Verdict.RTE, "it exited before it had returned")
            call = shown_call(self._task.name, self._arguments(case, calls[len(returned)]))
            hint = _READS_INPUT if "I/O operation on closed file" in failed.message else ""
            failed = replace(failed, message=f"{visible(call)}: {failed.message}{hint}")
        output = self._output(returned, case.answer)
        if (
            failed and returned and self._task.rule and not timed
        ):  # an earlier wrong value is the first failure
            earlier = self._compared(case, calls, returned)
            failed = failed if earlier.verdict is Verdict.AC else earlier
        return Execution(case, run, output, failed, printed=run.stdout)

    def evaluate(self, execution: Execution) -> Evaluation:
        found = super().evaluate(execution)
        silent = execution.output.read(6) == b"null\n" and execution.printed.read(1)
        if found.verdict is Verdict.WA and silent:
            return replace(found, message=f"{found.message}; printing a value does not return it")
        return found

    def check_output(
        self, case: Case, output: Blob, feedback_files: Mapping[str, Blob] = {}
    ) -> Evaluation:
        if self.problem.judging.checkers and self._is_of_its_type(output.read()):
            return super().check_output(case, output)
        return self._compared(case, self._calls(case), output.read().split(b"\n")[:-1])

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        output = super().answer(program, replace(case, answer=EMPTY), limits)
        if self._task.signature and not self._is_of_its_type(output.read(), in_range=True):
            wanted, value = self._task.signature.returns, visible(decode(output.read(200)).strip())
            raise JudgeError(f"{program.name} returned what no {wanted} holds: {value}")
        return output

    def _calls(self, case: Case) -> list[bytes]:
        if self._task.signature is None:
            return case.input.read().split(b"\n")[:-1]
        arguments = arguments_of(
            self._task.signature, self.problem.authoring.input_format, case.input.read()
        )
        return [plain_data.dumps(arguments)]

    def _arguments(self, case: Case, call: bytes) -> list[object]:
        with suppress(ValueError):
            if isinstance(arguments := plain_data.loads(call), list):
                return arguments
        raise JudgeError(f"a line of test {case.name} is not a list of arguments in JSON")

    def _call_limits_s(self, case: Case) -> list[float]:
        least_s, factor = self._task.call_limit_s, self._task.call_limit_factor
        answers = case.answer.read().split(b"\n")[:-1] if least_s else []
        times_s = (float(line.partition(b"\t")[2] or 0) for line in answers)
        return [max(least_s or 0.0, factor * seconds) for seconds in times_s]

    def _output(self, returned: list[bytes], answer: Blob) -> Blob:
        """A value of the declared type becomes plain JSON, as in answer files and for checkers."""
        signature = self._task.signature
        if signature and returned:
            value = Call(b"", answer.read() or returned[0], returned[0]).returned
            try:
                return MemoryBlob(json_line(signature.returns.held(value, in_range=False)))
            except ValueError:
                plain = value is None or isinstance(value, int | float | str)
                return MemoryBlob(
                    (returned[0] if plain else _UNTYPED + shown(value).encode(errors="replace"))
                    + b"\n"
                )
        return MemoryBlob(b"".join(line + b"\n" for line in returned))

    def _typed(self, line: bytes, *, in_range: bool = False) -> object:
        assert self._task.signature
        return self._task.signature.returns.held(json.loads(line), in_range=in_range)

    def _is_of_its_type(self, line: bytes, *, in_range: bool = False) -> bool:
        try:
            self._typed(line, in_range=in_range)
        except (ValueError, RecursionError):
            return False
        return True

    def _compared(self, case: Case, calls: list[bytes], returned: list[bytes]) -> Evaluation:
        if self._task.rule is None:
            return self._compared_by_type(case, calls[0], returned[0])
        earlier: list[Call] = []
        lenient = None
        answers = case.answer.read().split(b"\n")[:-1]
        if len(answers) < len(calls):
            raise JudgeError(f"test {case.name} has more calls than answers")
        for lines in zip(calls, answers, returned, strict=False):
            call = Call(lines[0], *(line.partition(b"\t")[0] for line in lines[1:]))
            match = self._task.rule.match(call, earlier)
            if match == "wrong":
                return Evaluation(
                    Verdict.WA, self._said(call.arguments, call.returned, call.expected)
                )
            if match == "lenient":
                lenient = lenient or self._said(call.arguments, call.returned, call.expected)
            earlier.append(call)
        return Evaluation(Verdict.AC, lenient, lenient=True) if lenient else ACCEPTED

    def _compared_by_type(self, case: Case, call: bytes, line: bytes) -> Evaluation:
        answer = case.answer.read()
        if not self._is_of_its_type(answer):
            raise JudgeError(f"the answer of test {case.name} is not JSON of the returned type")
        expected, typed = self._typed(answer), self._is_of_its_type(line)
        got = self._typed(line) if typed else Call(call, answer, line).returned
        if line.startswith(_UNTYPED):
            got = plain_data.Opaque(decode(line.removeprefix(_UNTYPED)))
        if typed and same_value(expected, got, case.comparison):
            return ACCEPTED
        return Evaluation(Verdict.WA, self._said(plain_data.loads(call), got, expected))

    def _said(self, arguments: list[object], returned: object, expected: object) -> str:
        call = shown_call(self._task.name, arguments)
        return visible(f"{call} returned {shown(returned)}, expected {shown(expected)}")
