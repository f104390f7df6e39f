"""The inputs of a search on a function task, and shrinking the one that fails."""

from __future__ import annotations

from contextlib import suppress

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.shrink import OutOfTimeError
from hardcase._inputs.shrink.state import Oracle
from hardcase._problem.call_format.format import CallFormat
from hardcase._text import counted

_STRICT_FIRST, _SMALL_SCALE = 200, 10
_MOST_DEPARTURES = 6


def call_at(calls: CallFormat, number: int, rng: RandomSource) -> bytes | None:
    """Small inputs that keep every property of the tests come first, and stay the most common."""
    if number < _STRICT_FIRST:
        return calls.draw(rng, 1 + number * _SMALL_SCALE // _STRICT_FIRST, is_strict=True)
    # Ten times the size is a tenth as likely, and so gets about the same share of the time.
    scale = rng.between(1, _SMALL_SCALE) if rng.percent(85) else int(5 / (rng.fraction() + 1e-5))
    return calls.draw(rng, scale, is_strict=rng.percent(40))


def shrink_call(calls: CallFormat, data: bytes, predicate: Oracle) -> bytes:
    with suppress(OutOfTimeError):
        while found := predicate.first_failing(calls.smaller(data)):
            data = found[1]
    return data


def assumptions_of(calls: CallFormat, data: bytes) -> tuple[str, ...]:
    """What must be so for an input to be valid."""
    examples = counted(calls.examples, "example")
    loose = (f"it is only by chance that, in every test, {each}" for each in calls.departures(data))
    first = f"the arguments have no rules but those in {examples} and the statement's bounds"
    return (first, *loose)[:_MOST_DEPARTURES]
