"""Saying what a finding takes for granted, where no validator vouches for its input."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._inputs.infer.model import Model
from hardcase._text import counted
from hardcase._workflows.stress.candidates import CandidateInput
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding

_MOST_DEPARTURES = 6


def with_assumptions(
    finding: Finding,
    found: CandidateInput,
    oracle: StressOracle,
    model: Model | None,
) -> Finding:
    """`found` is the input that the search came upon, which the finding's may be shrunk from."""
    inferred = found.is_guess or (finding.shrunk and finding.input != found.data)
    if oracle.has_validators or (found.like and not inferred):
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
