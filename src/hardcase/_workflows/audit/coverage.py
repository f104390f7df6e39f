"""Finding bounds that no test reaches, and tests that repeat, from the inputs alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import ProblemError
from hardcase._inputs.format import InputFormat
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case
from hardcase._text import decode
from hardcase._workflows.audit.context import AuditContext
from hardcase._workflows.audit.results import Hole, UnreachedBound
from hardcase._workflows.stress import FailureSearch

if TYPE_CHECKING:
    from hardcase._inputs.draw.reach import Reach, Side
    from hardcase._inputs.infer.ranges import Quantity

_DRAWS_PER_BOUND = 5
_PROBED_BOUNDS_SHARE = 0.3  # of the budget


def duplicates(cases: Sequence[Case]) -> tuple[tuple[str, ...], ...]:
    """The sets of tests that ask the same of a submission."""
    names_by_content: dict[object, list[str]] = {}
    for case in cases:
        files = tuple((name, blob.sha256()) for name, blob in sorted(case.files.items()))
        key = case.input.sha256(), case.args, case.checker_args, case.comparison, files
        names_by_content.setdefault(key, []).append(case.name)
    return tuple(tuple(names) for names in names_by_content.values() if len(names) > 1)


def unreached_bounds(
    context: AuditContext, input_format: InputFormat, seed: int
) -> tuple[int, list[UnreachedBound], list[Hole]]:
    """Return how many ends of bounds there are, those that no test is at, and inputs that are."""
    checked, unreached, holes = _unreached_in_group(
        context, input_format, context.problem.judging.cases, None, seed
    )
    scoring = context.problem.judging.scoring
    for group in scoring.groups() if scoring else ():
        if group.conditions:
            group_format = input_format.narrowed(group.conditions)
            own = _unreached_in_group(context, group_format, list(group.cases()), group.name, seed)
            checked, unreached, holes = checked + own[0], unreached + own[1], holes + own[2]
    return checked, unreached, holes


def _unreached_in_group(
    context: AuditContext,
    input_format: InputFormat,
    cases: Sequence[Case],
    group: str | None,
    seed: int,
) -> tuple[int, list[UnreachedBound], list[Hole]]:
    reaches = input_format.reach(_valid_inputs(context, input_format, cases, group))
    prefix = f"{group}-" if group else ""
    holes: list[Hole] = []
    closed_by: dict[int, str] = {}
    for index, reach in enumerate(reaches):
        if reach.reached or index in closed_by or reach.request is None:
            continue
        for content, its_reaches in _inputs_at_bound(context, input_format, reach.request, seed):
            if its_reaches[index].reached:
                holes.append(
                    Hole(id=f"{prefix}reach-{reach.name}-{reach.side}", input=decode(content))
                )
                closed_by = {
                    **{
                        other: holes[-1].id
                        for other, each in enumerate(its_reaches)
                        if each.reached
                    },
                    **closed_by,
                }
                break
    unreached = [
        UnreachedBound(
            name=reach.name,
            side=reach.side,
            bound=reach.bound,
            nearest=reach.nearest,
            hole=closed_by.get(index),
            group=group,
        )
        for index, reach in enumerate(reaches)
        if not reach.reached
    ]
    return len(reaches), unreached, holes


def unreached_probed_bounds(
    context: AuditContext,
) -> tuple[int | None, list[UnreachedBound], list[Hole]]:
    """As `unreached_bounds`, for a problem whose bounds are known only to its validator."""
    problem = context.problem.with_authoring(main_reference=None)
    if not problem.authoring.validators or not problem.judging.cases:
        return None, [], []
    settings = context.inference_settings._replace(needs_answers=False, reads_statement=False)
    inference = FailureSearch(context.engine, problem, inference=settings).sources.format.inference
    if inference is None or inference.probed_with != "validator":
        return None, [], []
    model = inference.probe()
    tested = dict(model.extents)
    for case in problem.judging.cases:  # the model may have been made from only some
        if context.left_s() < context.budget_s * (1 - _PROBED_BOUNDS_SHARE):
            context.notes.append("time ran out while the tests were read for their bounds")
            return None, [], []
        for quantity, own in model.extents_of(case.input.read()).items():
            seen = tested[quantity]
            tested[quantity] = seen._replace(
                low=min(seen.low, own.low), high=max(seen.high, own.high)
            )
    checked, unreached = 0, []
    holes: dict[bytes, Hole] = {}
    sides: tuple[tuple[Side, Mapping[Quantity, int]], ...] = (
        ("min", model.lows),
        ("max", model.highs),
    )
    for side, bounds in sides:
        for quantity, bound in bounds.items():
            if (quantity, side) not in model.confirmed:
                continue
            witness, seen = model.witnesses.get((quantity, bound)), tested[quantity]
            nearest = seen.low if side == "min" else seen.high
            checked += 1
            if witness and not seen.low <= bound <= seen.high:
                name = seen.name.replace(" ", "-")
                hole = holes.setdefault(
                    witness, Hole(id=f"reach-{name}-{side}", input=decode(witness))
                )
                unreached.append(
                    UnreachedBound(
                        name=seen.name,
                        side=side,
                        bound=str(bound),
                        nearest=str(nearest),
                        hole=hole.id,
                    )
                )
    if checked:
        context.notes.append(
            "the bounds are the validator's, by the names that `judge infer` gives"
        )
    return checked or None, unreached, list(holes.values())


def _valid_inputs(
    context: AuditContext, input_format: InputFormat, cases: Sequence[Case], group: str | None
) -> Iterator[bytes]:
    for case in cases:
        content = case.input.read()
        if fault := input_format.fault(content):
            context.faults.append(
                f"test {case.name} is not valid{f' in group {group}' if group else ''}: {fault}"
            )
        else:
            yield content


def _inputs_at_bound(
    context: AuditContext, input_format: InputFormat, request: Mapping[str, object], seed: int
) -> Iterator[tuple[bytes, tuple[Reach, ...]]]:
    """Yield inputs that the problem's validator programs accept too, with what each reaches."""
    validation = InputValidator(context.engine, context.problem)
    for attempt in range(_DRAWS_PER_BOUND):
        try:
            content = input_format.draw(request, seed + attempt)
        except ProblemError:  # the format's conditions rule this bound out
            return
        if validation.fault(Case("drawn", MemoryBlob(content), EMPTY)) is None:
            yield content, input_format.reach([content])
