"""Processes of a solution that converse with a CMS manager."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob
from hardcase._errors import ToolchainError
from hardcase._judging.checker_call import CheckerCall
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.helpers import build_helper, helper_limits
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._problem.model import CMS_INPUT, Case, Problem
from hardcase._problem.tasks import Communication
from hardcase._programs.program import Program
from hardcase._sandbox.conversation import Participant
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._sandbox.named_pipes import communicate, pipe_names

# Beyond this many messages, copying them may be why a process ran out of wall-clock time.
_MANY_MESSAGES = 1000
_MANAGER_GRACE_S = 5.0


class CommunicationRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Communication) -> None:
        super().__init__(engine, problem, task)
        self._task = task
        if sys.platform != "linux":
            raise ToolchainError("a communication task needs Linux")

    @cached_property
    def _manager(self) -> Program:
        return build_helper(self.engine, self._task.manager, self.problem.judging.limits, "manager")

    def prepare(self) -> None:
        _ = self._manager

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        # While one process works the others wait.
        limits = replace(limits, extra_wall_s=(self._task.processes - 1) * limits.cpu_s)
        longer = replace(limits, extra_wall_s=3 * limits.wall_s + 10)
        allowed, admit = helper_limits(self.problem.judging.limits), self.engine.sandbox.admit
        # A generator's allowance would keep a manager that hangs for minutes on each test.
        allowed = replace(allowed, cpu_s=min(allowed.cpu_s, longer.wall_s + _MANAGER_GRACE_S))
        mark, messages = transcript.mark() if transcript else 0, 0
        hang_ups: list[bool] = []  # in order, whether each was a solution's

        def listen(from_solution: bool, chunk: bytes) -> None:
            nonlocal messages
            if not chunk:
                hang_ups.append(from_solution)
                return
            messages += 1
            if transcript:
                transcript(from_solution, chunk)

        def attempt(limits: RunLimits) -> list[Run]:
            hang_ups.clear()
            if transcript:
                transcript.rewind(mark)
            indices = range(self._task.processes)
            pipes = [f"{{scratch}}/{name}" for index in indices for name in pipe_names(index)]
            manager = Participant(
                self._manager.command(allowed.memory_mib, pipes),
                replace(allowed, extra_wall_s=limits.wall_s + _MANAGER_GRACE_S),
                {**self._manager.beside, CMS_INPUT: case.input},
            )
            commands = (program.command(limits.memory_mib, self._args(n)) for n in indices)
            solutions = [Participant(each, limits, program.beside) for each in commands]
            streams = self._task.standard_streams
            return communicate(
                self.engine.sandbox,
                manager,
                case.input,
                solutions,
                listen,
                standard_streams=streams,
            )

        theirs, *runs = admit(lambda: attempt(limits))
        stops = {each.stopped for each in runs}
        kept_waiting = messages > _MANY_MESSAGES or theirs.cpu_s > limits.cpu_s / 2
        delayed = "wall" in stops or ("idle" in stops and kept_waiting)
        if delayed and not theirs.stopped:
            theirs, *runs = admit(lambda: attempt(longer), alone=True)
        run = _together(runs, limits)
        evaluation = CheckerCall(self._task.manager, "manager", allowed, case, {}).evaluation(
            theirs
        )
        # As in CMS, a process's failure counts even if the manager has rejected it first. But a
        # manager that breaks is to blame for what a process does once its pipe has ended.
        manager_first = not hang_ups[0] and not (run.stopped and run.ended_us < theirs.ended_us)
        if not (evaluation.verdict is Verdict.JE and (manager_first or _hung(theirs, run))):
            evaluation = failed_run(program, run, limits) or evaluation
        return Execution(case, run, EMPTY, evaluation, printed=run.stdout)

    def evaluate(self, execution: Execution) -> Evaluation:
        assert execution.settled
        if execution.settled.verdict is not Verdict.AC:
            return execution.settled
        return self.checker.check_interaction(execution.case, self._task.manager, execution.settled)

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        """The manager needs no answer from a solution."""
        return EMPTY

    def _args(self, index: int) -> list[str]:
        pipes = [] if self._task.standard_streams else reversed(pipe_names(index))
        return [f"{{scratch}}/{name}" for name in pipes] + [str(index)] * (self._task.processes > 1)


def _hung(manager: Run, process: Run) -> bool:
    """Whether the process ran out of time waiting for a manager that never ended.

    A manager that slept on its pipe, and began to spin only once the process was ended, is not at
    fault: it was waiting for the process.
    """
    spun = manager.stopped in ("cpu", "wall") and manager.asleep_s < process.wall_s / 2
    return process.stopped == "idle" and (spun or manager.stopped == "idle")


def _together(runs: list[Run], limits: RunLimits) -> Run:
    """The first to fail stands for them all, and their times add up."""
    first = min(runs, key=lambda each: (each.ok, each.stopped == "idle", each.ended_us))
    cpu_s = sum(each.cpu_s for each in runs)
    return replace(
        first,
        cpu_s=cpu_s,
        memory_kib=max(each.memory_kib for each in runs),
        stopped="cpu" if first.ok and cpu_s > limits.cpu_s else first.stopped,
    )
