"""A solution that converses with the problem's interactor."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob
from hardcase._errors import JudgeError
from hardcase._judging.checker_call import CheckerCall
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.helpers import build_helper, helper_limits
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._problem.model import Case, Problem
from hardcase._problem.tasks import Interactive
from hardcase._programs.program import Program
from hardcase._sandbox.conversation import Participant, converse
from hardcase._sandbox.facts import Run, RunLimits

# How long the interactor may go on once the solution has ended, on top of its CPU time.
_INTERACTOR_GRACE_S = 5.0
# An interactor that was awake for more of the run than this may be why the solution waited.
_BUSY_SHARE = 0.25
_RERUN_EXTRA_WALL_S = 10.0


class InteractiveRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: Interactive) -> None:
        super().__init__(engine, problem, task)
        self._helper = task.program

    @cached_property
    def _interactor(self) -> Program:
        return build_helper(self.engine, self._helper, self.problem.judging.limits, "interactor")

    def prepare(self) -> None:
        _ = self.checker, self._interactor

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        allowed = helper_limits(self.problem.judging.limits)
        files = self.checker_files(program, feedback_files)
        call = CheckerCall(
            self._helper, "interactor", allowed, case, files, self._interactor.beside
        )
        program = program.with_test_files(case.files)
        mark = transcript.mark() if transcript else 0

        def attempt(limits: RunLimits) -> tuple[Run, Run]:
            if transcript:
                transcript.rewind(mark)
            wall_s = 5 * limits.wall_s + _INTERACTOR_GRACE_S
            own_limits = replace(allowed, extra_wall_s=wall_s, may_hang_up=True)
            solution = program.command(limits.memory_mib, case.args)
            interactor = self._interactor.command(own_limits.memory_mib, call.args)
            return converse(
                self.engine.sandbox,
                Participant(solution, limits, {**program.beside, **case.files}),
                Participant(interactor, own_limits, {**self._interactor.beside, **call.files}),
                settles=lambda run: call.evaluation(run).verdict is not Verdict.AC,
                collect=call.collect,
                listener=transcript,
            )

        run, theirs = self.engine.sandbox.admit(lambda: attempt(limits))
        if run.stopped == "wall" or (run.stopped == "idle" and _kept_waiting(run, theirs)):
            # Short of the interactor's own limit, or endless questions would become its fault.
            wall_s = min(3 * limits.wall_s + _RERUN_EXTRA_WALL_S, 0.8 * allowed.cpu_s)
            longer = replace(limits, extra_wall_s=max(wall_s - limits.wall_s, 0))
            starved = run.cpu_s + theirs.cpu_s < run.wall_s / 2
            if starved or longer.extra_wall_s:
                run, theirs = self.engine.sandbox.admit(lambda: attempt(longer), alone=starved)
        evaluation = self.first_fault(program, run, limits, theirs, call.evaluation(theirs))
        return Execution(case, run, run.stdout, evaluation)

    def evaluate(self, execution: Execution) -> Evaluation:
        assert execution.settled
        if execution.settled.verdict is not Verdict.AC:
            return execution.settled
        return self.checker.check_interaction(execution.case, self._helper, execution.settled)

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        if not self.problem.judging.task.needs_answers:
            return EMPTY
        evaluation = self.run(program, case, limits).settled
        assert evaluation
        if evaluation.verdict is not Verdict.AC:
            raise JudgeError(f"{program.name} failed: {evaluation.message}")
        return evaluation.interactor_output

    def first_fault(
        self, program: Program, run: Run, limits: RunLimits, theirs: Run, evaluation: Evaluation
    ) -> Evaluation:
        """Whoever went wrong first is to blame for what the other then did."""
        # A run goes on for a while past its time limit, so the time of its fault is earlier.
        overrun_us = max(run.cpu_s - limits.cpu_s, 0) * 1e6
        interactor_first = theirs.ended_us <= run.ended_us - overrun_us
        if run.stopped == "cancelled" or (
            interactor_first and evaluation.verdict is not Verdict.AC
        ):
            return evaluation
        # An interactor that fails because a failed solution fell silent changes nothing.
        failed = failed_run(program, run, limits)
        if failed and run.stopped == "idle":
            busy = _kept_waiting(run, theirs)
            cause = "it kept the interactor busy" if busy else "did it flush its output?"
            return replace(failed, message=f"{failed.message}; {cause}")
        return failed or evaluation


def _kept_waiting(run: Run, theirs: Run) -> bool:
    return theirs.wall_s - theirs.asleep_s > _BUSY_SHARE * run.wall_s
