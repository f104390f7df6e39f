"""One pass of an interactive problem."""

from __future__ import annotations

from msgspec import structs

from hardcase._judging.checkers import Call, Ruling, helper_limits
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.verdict import failure
from hardcase._problem.model import Case, Limits
from hardcase._programs.program import Program
from hardcase._sandbox.conversation import Party, converse
from hardcase._sandbox.facts import Run, RunLimits

# How long the interactor may go on once the submission has ended, on top of its CPU time.
_INTERACTOR_GRACE_S = 5.0
# An interactor that was awake for more of the run than this may be why the submission waited.
_BUSY_SHARE = 0.25
_PATIENCE_S = 10.0


def interact(
    engine: Engine,
    program: Program,
    limits: RunLimits,
    case: Case,
    interactor: Program,
    call: Call,
    problem_limits: Limits,
    transcript: Transcript | None,
) -> tuple[Run, Ruling]:
    mark = transcript.mark() if transcript else 0

    def attempt(limits: RunLimits) -> tuple[Run, Run]:
        if transcript:
            transcript.rewind(mark)
        own_limits = structs.replace(
            helper_limits(problem_limits),
            extra_wall_s=5 * limits.wall_s + _INTERACTOR_GRACE_S,
            may_hang_up=True,
        )
        guest_command = program.command(limits.memory_mib, case.args)
        host_command = interactor.command(own_limits.memory_mib, call.args)
        return converse(
            engine.sandbox,
            Party(guest_command, limits, {**program.beside, **case.files}),
            Party(host_command, own_limits, {**interactor.beside, **call.files}),
            settles=lambda run: not call.accepts(run),
            collect=call.collect,
            listener=transcript,
        )

    run, theirs = engine.sandbox.admit(lambda: attempt(limits))
    if run.stopped == "wall" or (run.stopped == "idle" and _kept_waiting(run, theirs)):
        # Short of the interactor's own limit, or endless questions would become its fault.
        wall_s = min(3 * limits.wall_s + _PATIENCE_S, 0.8 * problem_limits.helper_time_s)
        patient = structs.replace(limits, extra_wall_s=max(wall_s - limits.wall_s, 0))
        starved = run.cpu_s + theirs.cpu_s < run.wall_s / 2
        if starved or patient.extra_wall_s:
            run, theirs = engine.sandbox.admit(lambda: attempt(patient), alone=starved)
    return run, _decide(run, limits, program.language.out_of_memory, theirs, call.ruling(theirs))


def _kept_waiting(run: Run, theirs: Run) -> bool:
    return theirs.wall_s - theirs.asleep_s > _BUSY_SHARE * run.wall_s


def _decide(run: Run, limits: RunLimits, out_of_memory: str, theirs: Run, ruling: Ruling) -> Ruling:
    """Whoever went wrong first is to blame for what the other then did."""
    interactor_first = theirs.ended_us <= run.ended_us
    if run.stopped == "cancelled" or (interactor_first and ruling.verdict is not Verdict.AC):
        return ruling
    # An interactor that trips over a failed submission's silence changes nothing.
    if found := failure(run, limits, out_of_memory):
        verdict, message = found
        if run.stopped == "idle":
            busy = _kept_waiting(run, theirs)
            message += "; it kept the interactor busy" if busy else "; did it flush its output?"
        return Ruling(verdict, message)
    return ruling
