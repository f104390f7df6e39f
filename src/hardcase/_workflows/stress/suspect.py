"""Running the program under suspicion, and keeping what it printed."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob
from hardcase._inputs.draw.resize import dimensions
from hardcase._judging.case import CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import both_ends
from hardcase._judging.results import AppliedLimits, Verdict
from hardcase._judging.verdict import failure
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._text import decode
from hardcase._workflows.stress.offers import Offer, Offers
from hardcase._workflows.stress.results import Finding

_MOST_OUTPUT_BYTES = 1 << 20


class Outcome(Struct, frozen=True, kw_only=True):
    case: Case
    verdict: Verdict
    message: str
    cpu_s: float
    memory_kib: int
    output: Blob = EMPTY
    stderr: str = ""
    transcript: str = ""
    score_fraction: float | None = None

    @property
    def falls_short(self) -> bool:
        partial = self.score_fraction is not None and self.score_fraction < 1
        return self.verdict is not Verdict.AC or partial


class Suspect:
    """Safe to share between threads."""

    def __init__(
        self, engine: Engine, problem: Problem, program: Program, limits: AppliedLimits
    ) -> None:
        self._engine, self._problem, self._program = engine, problem, program
        self.converses = problem.task.interactor is not None or problem.task.passes > 1
        self._judge = CaseJudge(
            engine,
            problem,
            program,
            limits,
            evidence="failures" if self.converses else "none",
            transcript=self.converses,
        )
        self._limits = self._judge.run_limits

    def outcome(self, case: Case, *, check: bool = True) -> Outcome:
        """Without `check`, output is taken to be right unless an interactor says otherwise."""
        if self.converses:
            result = self._judge.judge(case)
            return Outcome(
                case=case,
                verdict=result.verdict,
                message=result.message,
                cpu_s=result.cpu_s,
                memory_kib=result.memory_kib,
                stderr=result.evidence.stderr if result.evidence else "",
                transcript=result.evidence.transcript if result.evidence else "",
                score_fraction=result.score_fraction,
            )
        run = self._engine.run(self._program, case.input, self._limits, case.args, case.files)
        ruling = failure(run, self._limits, self._program.language.out_of_memory)
        verdict, message = ruling or (Verdict.AC, "")
        outcome = Outcome(
            case=case,
            verdict=verdict,
            message=message,
            cpu_s=run.cpu_s,
            memory_kib=run.memory_kib,
            output=run.stdout,
            stderr=both_ends(run.stderr) if run.stderr else "",
        )
        return self.checked(outcome) if check and ruling is None else outcome

    def checked(self, outcome: Outcome) -> Outcome:
        result = self._judge.check(outcome.case, outcome.output)
        return replace(
            outcome,
            verdict=result.verdict,
            message=result.message,
            score_fraction=result.score_fraction,
        )

    def finding(
        self, offers: Offers, found: Offer, outcome: Outcome, *, answered: bool = True
    ) -> Finding:
        """`found` is the input that the search came upon; the outcome may be on a smaller one."""
        data = outcome.case.input.read()
        sizes = {}
        if offers.spec and (record := offers.parsed(data)) is not None:
            outermost = [each for each in dimensions(offers.spec, record) if each.block == 0]
            sizes = {offers.spec.fields[each.slot].name: each.size for each in reversed(outermost)}
        has_answer = answered and not self.converses
        return Finding(
            input=data,
            expected=decode(outcome.case.answer.read(_MOST_OUTPUT_BYTES)) if has_answer else None,
            got=decode(outcome.output.read(_MOST_OUTPUT_BYTES)),
            verdict=outcome.verdict,
            message=outcome.message,
            score_fraction=outcome.score_fraction,
            stderr=outcome.stderr,
            transcript=outcome.transcript,
            cpu_s=outcome.cpu_s,
            memory_kib=outcome.memory_kib,
            sizes=sizes,
            origin=found.origin,
            found_bytes=len(found.data),
        )
