"""Making the inputs most likely to overflow a number or outgrow an "infinity".

A stress test starts small, and has too little time for each of many mutants to get this far.
"""

from __future__ import annotations

import itertools
import re
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct

from hardcase._errors import JudgeError, ProblemError
from hardcase._inputs.draw.draw import draw_requested
from hardcase._problem.model import Case
from hardcase._workflows.audit.context import AuditContext
from hardcase._workflows.stress import (
    CandidateInput,
    FailureSearch,
    TrustedFailedError,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

_CORNERS = (
    *({"sizes": "max", "values": values} for values in ("max", "min", "high", "extremes")),
    {"all": "max"},
    {"all": "min"},
    {"sizes": "max"},
)
_CORNERS_SHARE = 0.05  # of the budget, as is the next
_CLIMB_SHARE = 0.08
_MOST_FRUITLESS_CHANGES = 1000  # changes in a row that make the answer no larger
_SMALL_BYTES = 1000
_ANSWER_BYTES = 1 << 16


class ExtremeInput(Struct, frozen=True):
    candidate: CandidateInput
    case: Case


class _ClimbPoint(Struct):
    magnitude: int
    extreme: ExtremeInput
    record: Record | None = None  # read when it is first changed


def corners(context: AuditContext, searcher: FailureSearch, seed: int) -> list[ExtremeInput]:
    """Draw inputs of the largest sizes with values at their bounds, unless a test has them."""
    is_guess = not searcher.sources.format.is_declared
    spec = searcher.sources.format.spec
    in_time = _timer(context, _CORNERS_SHARE)
    known = {case.input.sha256() for case in context.problem.judging.cases}
    extremes_found = []
    for request in itertools.takewhile(lambda _: in_time(), _CORNERS):
        try:
            content = draw_requested(spec, request, seed) if spec else None
        except ProblemError:  # the format rules this corner out
            continue
        candidate = content and CandidateInput(content, "drawn at its bounds", is_guess=is_guess)
        extreme = _with_answer(searcher, candidate) if candidate else None
        if extreme and (digest := extreme.case.input.sha256()) not in known:
            known.add(digest)
            extremes_found.append(extreme)
    return extremes_found


def larger_answer(
    context: AuditContext, searcher: FailureSearch, starts: list[ExtremeInput]
) -> ExtremeInput | None:
    """Hill-climb from the input with the largest number in its answer, by small random changes.

    Return the best input if its number is larger than that of every start and every test.
    """
    sources = searcher.sources
    extremes_found = itertools.chain(
        (ExtremeInput(sources.tests.of_case(case), case) for case in sources.tests.cases), starts
    )
    points = (_ClimbPoint(_magnitude(extreme.case), extreme) for extreme in extremes_found)
    best = max(points, key=lambda point: point.magnitude, default=None)
    if best is None or best.magnitude == 0 or sources.format.spec is None:
        return None
    to_beat = best.magnitude

    def step(number: int) -> _ClimbPoint | None:
        assert best
        parent = best
        parent.record = parent.record or sources.format.read(parent.extreme.candidate.data)
        rng = sources.rng(number)
        candidate = parent.record and sources.format.mutate(
            parent.extreme.candidate, parent.record, rng
        )
        extreme = _with_answer(searcher, candidate) if candidate else None
        return _ClimbPoint(_magnitude(extreme.case), extreme) if extreme else None

    in_time = _timer(context, _CLIMB_SHARE)
    fruitless_changes = 0
    numbers = itertools.takewhile(
        lambda _: in_time() and fruitless_changes < _MOST_FRUITLESS_CHANGES, itertools.count()
    )
    with closing(context.engine.in_order(step, numbers)) as steps:
        for point in steps:
            fruitless_changes = (
                0 if point and point.magnitude > best.magnitude else fruitless_changes + 1
            )
            # Moving along a plateau finds the next slope, but growing there only slows each step.
            if point and (fruitless_changes == 0 or _is_equal_and_no_longer(point, best)):
                best = point
            context.step()
    return best.extreme if best.magnitude > to_beat else None


def _is_equal_and_no_longer(point: _ClimbPoint, best: _ClimbPoint) -> bool:
    room_bytes = max(len(best.extreme.candidate.data), _SMALL_BYTES)
    return point.magnitude == best.magnitude and len(point.extreme.candidate.data) <= room_bytes


def _with_answer(searcher: FailureSearch, candidate: CandidateInput) -> ExtremeInput | None:
    try:
        case = searcher.oracle.case(candidate)
    except TrustedFailedError as error:
        if searcher.oracle.may_be_brute_force or candidate.is_guess:
            return None
        raise JudgeError(f"{error}{candidate.whereabouts()}") from error
    return ExtremeInput(candidate, case) if case else None


def _magnitude(case: Case) -> int:
    whole_parts = re.findall(rb"(?<![\w.])\d{1,40}", case.answer.read(_ANSWER_BYTES))
    return max(map(int, whole_parts), default=0)


def _timer(context: AuditContext, share: float) -> Callable[[], bool]:
    """Tell whether this stage is still within its share of the budget and of the time left."""
    deadline = time.monotonic() + min(context.budget_s * share, context.left_s() / 4)
    return lambda: time.monotonic() < deadline
