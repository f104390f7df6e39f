"""Judging the program under test, and describing the input that it fails."""

from __future__ import annotations

from hardcase._inputs.draw.resize import dimensions
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import both_ends
from hardcase._judging.results import AppliedLimits
from hardcase._problem.model import Problem
from hardcase._programs.program import Program
from hardcase._text import decode
from hardcase._workflows.stress.assumptions import with_assumptions
from hardcase._workflows.stress.candidates import CandidateInput, CandidateSource
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding

_MOST_OUTPUT_BYTES = 1 << 20


def judge_under_test(
    engine: Engine, problem: Problem, program: Program, limits: AppliedLimits
) -> CaseJudge:
    """Where there is no one output to show, a finding shows the transcript."""
    transcript = not problem.judging.task.has_one_output
    return CaseJudge(engine, problem, program, limits, evidence="none", transcript=transcript)


def describe_finding(
    program: Program,
    candidates: CandidateSource,
    oracle: StressOracle,
    found: CandidateInput,
    attempt: Attempt,
    *,
    answered: bool = True,
    shrunk: bool = False,
) -> Finding:
    """`found` is the input that the search came upon; the attempt may be on a smaller one."""
    data, result = attempt.case.input.read(), attempt.result
    sizes = {}
    model = candidates.inference.model if candidates.inference else None
    spec = model.format(model.loosest).spec if model else candidates.spec
    if spec and (record := candidates.parsed(data, spec)) is not None:
        outermost = [each for each in dimensions(spec, record) if each.block == 0]
        sizes = {spec.fields[each.slot].name: each.size for each in reversed(outermost)}
    has_answer = answered and result.evidence is None
    finding = Finding(
        input=data,
        expected=decode(attempt.case.answer.read(_MOST_OUTPUT_BYTES)) if has_answer else None,
        got="" if result.evidence else decode(attempt.execution.output.read(_MOST_OUTPUT_BYTES)),
        verdict=result.verdict,
        message=result.message,
        score_fraction=result.score_fraction,
        stderr=program.as_given(both_ends(attempt.execution.run.stderr)),
        transcript=result.evidence.transcript if result.evidence else "",
        cpu_s=result.cpu_s,
        memory_kib=result.memory_kib,
        sizes=sizes,
        origin=found.origin,
        found_bytes=len(found.data),
        shrunk=shrunk,
    )
    return finding if candidates.is_declared else with_assumptions(finding, found, oracle, model)
