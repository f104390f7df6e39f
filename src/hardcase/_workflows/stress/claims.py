"""What a finding may claim: that the program is wrong, or only that two programs differ."""

from __future__ import annotations

import textwrap

from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._inputs.infer.model import Model
from hardcase._problem.call_format.search import assumptions_of
from hardcase._problem.model import Problem
from hardcase._statements.constraints import KnownFormat
from hardcase._statements.constraints.facts import facts_of
from hardcase._statements.constraints.statement import problem_tree
from hardcase._text import counted
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding
from hardcase._workflows.stress.sources import InputSources

_MOST_DEPARTURES = 6


def why_outputs_may_differ(problem: Problem) -> str:
    """The statement's words, if two right programs may differ and nothing here can tell.

    A problem with solutions or validators of its own is taken to have any checker that it needs.
    Raises UsageError if the statement asks for an interactor that the problem lacks.
    """
    judging, authoring = problem.judging, problem.authoring
    is_made_whole = authoring.plan or authoring.validators or authoring.references
    if is_made_whole or not problem.statement or not judging.task.has_one_output:
        return ""
    facts = facts_of(problem_tree(problem))
    if facts.interactive:
        raise UsageError(
            f'the statement says "{facts.interactive}", and {problem.id} has no interactor, so no'
            " input can be judged; a problem file can name one"
        )
    rule = authoring.comparison
    has_tolerance = rule.absolute_tolerance is not None or rule.relative_tolerance is not None
    return (
        ""
        if judging.checkers
        else facts.several_outputs or facts.unread_tolerance * (not has_tolerance)
    )


def with_assumptions(
    finding: Finding, found: CandidateInput, sources: InputSources, oracle: StressOracle
) -> Finding:
    """The finding with what its validity rests on. `found` is its input before shrinking."""
    known, inference = sources.format.known, sources.format.inference
    if sources.format.is_declared:
        return finding
    inferred = found.is_guess or (finding.shrunk and finding.input != found.data)
    if oracle.has_validators or (found.test and not inferred):
        return replace(finding, inferred=inferred)
    if sources.calls and inferred:
        assumptions = list(assumptions_of(sources.calls, finding.input))
    elif known and not inference:
        assumptions = _of_a_statement(known, sources.format.tidy(finding.input))
        finding = replace(finding, unread=known.unread)
        if not (assumptions or known.unread):
            return replace(finding, inferred=inferred)
    elif inferred and inference:
        assumptions = _of_an_inference(inference.model, finding.input)
    else:
        assumptions = ["the generator's inputs are valid"]
    return replace(
        finding,
        inferred=inferred,
        validated=False,
        conclusion="differs",
        assumptions=tuple(assumptions),
    )


def _of_a_statement(known: KnownFormat, data: bytes) -> list[str]:
    assert known.stated
    if fault := known.format.fault(data):
        return [f"the input is valid, though the statement seems to forbid it: {fault}"]
    guesses = (
        f"{gap.what} is {textwrap.shorten(gap.guess, 60, placeholder=' …')}, which is a guess"
        for gap in known.stated.gaps
    )
    return [*guesses, *(f"no harm comes of this: {doubt}" for doubt in known.stated.doubts)]


def _of_an_inference(model: Model, data: bytes) -> list[str]:
    examples = counted(model.table.examples, "example")
    departures = model.departures(data)[:_MOST_DEPARTURES]
    whole = f"the format inferred from {examples} is right, and the problem has no other rules"
    return [whole, *(departure.description for departure in departures)]


def unknown_maxima(sources: InputSources) -> tuple[str, ...]:
    """The names whose upper bound is a guess, so that a slower input may well be allowed."""
    known, inference = sources.format.known, sources.format.inference
    if known:
        return known.unknown_maxima
    if inference is None:
        return ("the input's size",)
    model = inference.model
    return tuple(
        extent.name
        for quantity, extent in model.extents.items()
        if (quantity, "max") not in model.confirmed
        and (extent.is_size or inference.probed_with != "validator")
    )
