"""Judging the program under test, and describing the input that it fails."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._inputs.draw.resize import dimensions
from hardcase._inputs.infer.model import Model
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import both_ends
from hardcase._judging.results import AppliedLimits
from hardcase._problem.call_format.search import assumptions_of
from hardcase._problem.model import Problem
from hardcase._programs.program import Program
from hardcase._text import counted, decode
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding
from hardcase._workflows.stress.sources import InputSources

_MOST_OUTPUT_BYTES = 1 << 20
_MOST_DEPARTURES = 6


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
    if sources.calls and not oracle.has_validators and (found.is_guess or data != found.data):
        assumptions = assumptions_of(sources.calls, data)
        return replace(finding, inferred=True, validated=False, assumptions=assumptions)
    return (
        finding if sources.format.is_declared else _with_assumptions(finding, found, oracle, model)
    )


def _with_assumptions(
    finding: Finding, found: CandidateInput, oracle: StressOracle, model: Model | None
) -> Finding:
    """The finding with what its validity rests on. `found` is its input before shrinking."""
    inferred = found.is_guess or (finding.shrunk and finding.input != found.data)
    if oracle.has_validators or (found.test and not inferred):
        return replace(finding, inferred=inferred)
    if not (inferred and model):
        return replace(finding, validated=False, assumptions=("the generator's inputs are valid",))
    examples = counted(model.table.examples, "example")
    assumptions = [
        f"the format inferred from {examples} is right, and the problem has no other rules"
    ]
    departures = model.departures(finding.input)[:_MOST_DEPARTURES]
    assumptions += [departure.description for departure in departures]
    return replace(finding, inferred=True, validated=False, assumptions=tuple(assumptions))
