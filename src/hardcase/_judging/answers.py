"""What a program answers to each of many new inputs, as cheaply as its kind of task allows."""

from __future__ import annotations

from collections.abc import Sequence

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.tasks import python_calls, runner_for
from hardcase._problem.function_tasks import Function
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits

_MOST_MEMORY_MIB, _MOST_OUTPUT_BYTES = 1024, 16 << 20
_START_S = 0.5  # for loading a program
_MOST_TIMEOUTS = 3


def answers_of(
    engine: Engine, problem: Problem, program: Program, inputs: Sequence[bytes], limit_s: float
) -> list[bytes | Verdict | None]:
    """For each input, the output or the way in which it failed, within `limit_s` of CPU time.

    After a few time-outs the program is given up on, and the inputs that are left get None.
    """
    task = problem.judging.task
    memory_mib = min(problem.judging.limits.memory_mib, _MOST_MEMORY_MIB)
    answers: list[bytes | Verdict | None] = []
    while len(answers) < len(inputs) and answers.count(Verdict.TLE) < _MOST_TIMEOUTS:
        left = inputs[len(answers) :]
        if isinstance(task, Function) and not task.signature:
            limits = RunLimits(
                _START_S + (_MOST_TIMEOUTS + 2) * limit_s, memory_mib, _MOST_OUTPUT_BYTES
            )
            spare = _MOST_TIMEOUTS - 1 - answers.count(Verdict.TLE)
            answers += _of_calls(engine, program, task, left, limit_s, limits, spare)
        else:
            limits = RunLimits(_START_S + limit_s, memory_mib, _MOST_OUTPUT_BYTES)
            case = Case("new", MemoryBlob(left[0]), EMPTY)
            execution = runner_for(engine, problem).run(program, case, limits)
            answers.append(
                execution.settled.verdict if execution.settled else execution.output.read()
            )
    return answers + [None] * (len(inputs) - len(answers))


def _of_calls(
    engine: Engine,
    program: Program,
    task: Function,
    inputs: Sequence[bytes],
    limit_s: float,
    limits: RunLimits,
    spare_timeouts: int,
) -> list[bytes | Verdict | None]:
    """The answers that one run gives, which is at least one."""
    settings = python_calls.CallSettings(
        functions=[task.name],
        limits_s=[limit_s] * len(inputs),
        goes_on=True,
        most_timeouts=spare_timeouts,
        traceback=False,
    )
    calls = [each.rstrip(b"\n") for each in inputs]
    run, lines = python_calls.run_calls(engine, program, task.python, calls, settings, limits)
    answers: list[bytes | Verdict | None] = [
        python_calls.failure_of_call("", line).verdict
        if python_calls.has_failed(line)
        else line + b"\n"
        for line in lines
    ]
    if run.ok and lines:
        return answers
    if not lines and run.exit_code:  # it does not load
        return [Verdict.RTE] * len(inputs)
    # The run's time may have gone on the calls before this one, so it is not held against it.
    return [
        *answers,
        None if run.stopped == "cpu" and lines else Verdict.TLE if run.stopped else Verdict.RTE,
    ]
