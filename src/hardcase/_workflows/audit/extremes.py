"""The inputs most likely to overflow a number or outgrow an "infinity".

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
from hardcase._problem.model import Case
from hardcase._workflows.audit.bench import Bench
from hardcase._workflows.stress.hunt import Hunter
from hardcase._workflows.stress.offers import Offer
from hardcase._workflows.stress.referee import TrustedFailedError, about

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
_PATIENCE = 1000  # changes in a row that make the answer no larger
_SMALL_BYTES = 1000
_ANSWER_BYTES = 1 << 16


class Probe(Struct, frozen=True):
    offer: Offer
    case: Case


class _Height(Struct):
    magnitude: int
    probe: Probe
    record: Record | None = None  # read when it is first changed


def corners(bench: Bench, hunter: Hunter, seed: int) -> list[Probe]:
    """The largest sizes with values at their bounds, less those that are tests already."""
    input_format = bench.problem.input_format
    in_time = _timer(bench, _CORNERS_SHARE)
    known = {case.input.sha256() for case in bench.problem.cases}
    probes = []
    for request in itertools.takewhile(lambda _: in_time(), _CORNERS):
        try:
            content = input_format.draw(request, seed) if input_format else None
        except ProblemError:  # the format rules this corner out
            continue
        probe = _answered(hunter, Offer(content, "drawn at its bounds")) if content else None
        if probe and (digest := probe.case.input.sha256()) not in known:
            known.add(digest)
            probes.append(probe)
    return probes


def larger_answer(bench: Bench, hunter: Hunter, starts: list[Probe]) -> Probe | None:
    """Climb from the input with the largest number in its answer, by small random changes.

    Return the summit if it is higher than every start and every test.
    """
    offers = hunter.offers
    probes = itertools.chain((Probe(offers.of_test(case), case) for case in offers.tests), starts)
    heights = (_Height(_magnitude(probe.case), probe) for probe in probes)
    best = max(heights, key=lambda height: height.magnitude, default=None)
    if best is None or best.magnitude == 0 or offers.spec is None:
        return None
    to_beat = best.magnitude

    def step(number: int) -> _Height | None:
        assert best
        parent = best
        parent.record = parent.record or offers.parsed(parent.probe.offer.data)
        rng = offers.rng(number)
        offer = parent.record and offers.changed(parent.probe.offer, parent.record, rng)
        probe = _answered(hunter, offer) if offer else None
        return _Height(_magnitude(probe.case), probe) if probe else None

    in_time = _timer(bench, _CLIMB_SHARE)
    stale = 0
    numbers = itertools.takewhile(lambda _: in_time() and stale < _PATIENCE, itertools.count())
    with closing(bench.engine.in_order(step, numbers)) as steps:
        for height in steps:
            stale = 0 if height and height.magnitude > best.magnitude else stale + 1
            # Moving along a plateau finds the next slope, but growing there only slows each step.
            if height and (stale == 0 or _is_level_and_no_longer(height, best)):
                best = height
            bench.step()
    return best.probe if best.magnitude > to_beat else None


def _is_level_and_no_longer(height: _Height, best: _Height) -> bool:
    room_bytes = max(len(best.probe.offer.data), _SMALL_BYTES)
    return height.magnitude == best.magnitude and len(height.probe.offer.data) <= room_bytes


def _answered(hunter: Hunter, offer: Offer) -> Probe | None:
    try:
        case = hunter.referee.case(offer)
    except TrustedFailedError as error:
        if hunter.referee.stand_in:
            return None
        raise JudgeError(f"{error}{about(offer)}") from error
    return Probe(offer, case) if case else None


def _magnitude(case: Case) -> int:
    whole_parts = re.findall(rb"(?<![\w.])\d{1,40}", case.answer.read(_ANSWER_BYTES))
    return max(map(int, whole_parts), default=0)


def _timer(bench: Bench, share: float) -> Callable[[], bool]:
    """Tell whether this stage is still within its share of the budget and of the time left."""
    deadline = time.monotonic() + min(bench.budget_s * share, bench.left_s() / 4)
    return lambda: time.monotonic() < deadline
