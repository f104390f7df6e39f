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
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.claims import with_assumptions
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding
from hardcase._workflows.stress.sources import InputSources

_MOST_OUTPUT_BYTES = 1 << 20


def judge_under_test(
    engine: Engine, problem: Problem, program: Program, limits: AppliedLimits
) -> CaseJudge:
    """A judge for the program, which keeps a transcript if there is no one output to show."""
    transcript = not problem.judging.task.has_one_output
    return CaseJudge(engine, problem, program, limits, evidence="none", transcript=transcript)


def describe_finding(
    program: Program,
    sources: InputSources,
    oracle: StressOracle,
    found: CandidateInput,
    attempt: Attempt,
    *,
    answered: bool = True,
    shrunk: bool = False,
) -> Finding:
    """Describe an attempt. `found` is its input before any shrinking."""
    data, result = attempt.case.input.read(), attempt.result
    sizes = {}
    model = sources.format.inference.model if sources.format.inference else None
    spec = model.format(model.loosest_hypothesis).spec if model else sources.format.spec
    if spec and (record := sources.format.read(data, spec)) is not None:
        outermost = [each for each in dimensions(spec, record) if each.block == 0]
        sizes = {spec.fields[each.id].name: each.size for each in reversed(outermost)}
    has_answer = answered and (found.has_answer or data != found.data) and result.evidence is None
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
    return with_assumptions(finding, found, sources, oracle)
