"""Shrinking a failure by an inferred format."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hardcase._inputs.infer.model import LIKELIEST, STRICTEST, Model, Step
from hardcase._inputs.shrink import shrink
from hardcase._workflows.stress.failure_predicate import FailurePredicate

_TRIES = 240  # of the shrinker's random search, since this may run it twice


def shrink_by_model(
    model: Model,
    data: bytes,
    predicate: FailurePredicate,
    seed: int,
    *,
    validated: bool,
    others: Sequence[bytes],
    remake: Callable[[], bytes | None],
) -> bytes | None:
    """The smallest failing input that is found. None if the input does not fit the model.

    With no validator, it keeps every property of the examples that the input has.
    """

    def shrink_at(data: bytes, step: Step, tries: int) -> bytes | None:
        fitted = model.format(model.hypothesis_for(data, step))
        if fitted.fault(data):
            return None

        def generate_smaller() -> bytes | None:
            smaller = remake() if step == STRICTEST else None
            return None if smaller is None or fitted.fault(smaller) else smaller

        usable = [other for other in others if not fitted.fault(other)]
        return shrink(fitted.spec, data, predicate, seed, tries, usable, generate_smaller)

    smallest = shrink_at(data, STRICTEST, 0 if validated else _TRIES)
    if smallest is None or predicate.is_out_of_time:
        return smallest
    return (shrink_at(smallest, LIKELIEST, _TRIES) if validated else None) or smallest
