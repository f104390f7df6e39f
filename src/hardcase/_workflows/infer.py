"""`judge infer`: the input format that a problem's statement, tests and programs suggest."""

from __future__ import annotations

import math
from typing import Literal

from msgspec import Struct

from hardcase._errors import UsageError
from hardcase._inputs.infer.report import annotated, doubts
from hardcase._judging.build import build_trusted
from hardcase._judging.engine import Engine
from hardcase._judging.pending_data import with_test_data
from hardcase._problem.call_format.problems import call_format_of, with_single_calls
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._problem.tasks import StandardStreams
from hardcase._statements.constraints import known_format
from hardcase._statements.constraints.stated_format import StatedFormat
from hardcase._workflows.stress import FailureSearch, GeneratorCommand, InferenceSettings


class InferredFormat(Struct, frozen=True, kw_only=True):
    """The field names are also the keys of the JSON output."""

    problem: str
    format: str | None  # with the doubts as comments; None if no format explains the inputs
    doubts: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # sentences of the statement's constraints that were not used
    from_statement: bool = False
    probed_with: Literal["validator", "solution"] | None = None
    warnings: tuple[str, ...] = ()


def infer_format(
    engine: Engine,
    problem: Problem,
    *,
    against: Source | None = None,
    generator: GeneratorCommand | None = None,
    probe: bool = True,
) -> InferredFormat:
    """Read the format from the statement, or else infer it. One that is declared is ignored."""
    if not problem.judging.task.input_is_free_text:
        if calls := call_format_of(with_single_calls(with_test_data(engine, problem))):
            return InferredFormat(problem=problem.id, format=calls.text())
        raise UsageError(f"{problem.id} declares its format, or its tests hold no plain calls")
    problem = problem.with_authoring(
        input_format=None, validators=problem.authoring.validators if probe else ()
    )
    if (known := known_format(problem)) and known.stated and not generator:
        return _from_statement(problem, known.stated)
    if problem.authoring.validators or not probe:  # a validator says more than a solution can
        against, problem = None, problem.with_authoring(main_reference=None)
    if not against and not problem.authoring.main_reference:
        problem = problem.with_judging(checkers=(), task=StandardStreams())
    trusted = build_trusted(engine, problem, against) if against else None
    settings = InferenceSettings(bounds_s=math.inf, needs_answers=False)
    search = FailureSearch(
        engine, problem, trusted=trusted, generator=generator, inference=settings
    )
    inference, warnings = search.sources.format.inference, search.warnings
    if inference is None:
        return InferredFormat(problem=problem.id, format=None, warnings=warnings)
    model = inference.probe()
    rivals = [] if inference.probed_with else inference.models[1:]
    notes = doubts(model, rivals)
    return InferredFormat(
        problem=problem.id,
        format=annotated(model, notes),
        doubts=tuple(notes),
        probed_with=inference.probed_with,
        warnings=warnings,
    )


def _from_statement(problem: Problem, stated: StatedFormat) -> InferredFormat:
    doubts = [f"{gap.what} is a guess: the statement does not give it" for gap in stated.gaps]
    doubts += stated.doubts
    unread = [
        f"not used: {each.quote}{f' ({each.reason})' * bool(each.reason)}" for each in stated.unread
    ]
    return InferredFormat(
        problem=problem.id,
        format=stated.text() + "".join(f"# {note}\n" for note in (*doubts, *unread)),
        doubts=tuple(doubts),
        unread=tuple(each.quote for each in stated.unread),
        from_statement=True,
        warnings=tuple(stated.repairs),
    )
