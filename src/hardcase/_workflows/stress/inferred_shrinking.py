"""Shrinking a failure by an inferred format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.infer.model import LIKELIEST, STRICTEST, Model, Step
from hardcase._inputs.shrink import OutOfTimeError, shrink
from hardcase._inputs.syntax.nodes import Spec
from hardcase._inputs.validate.read import read
from hardcase._inputs.write import write
from hardcase._workflows.stress.failure_predicate import FailurePredicate

_TRIES = 240  # of the shrinker's random search, since this may run it twice
_REPAIRS = 4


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

    With no validator, it keeps every property of the examples that the input has, and restores
    those that it can.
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
    if validated:
        return shrink_at(smallest, LIKELIEST, _TRIES) or smallest
    restored = _with_properties_restored(model, smallest, predicate)
    return smallest if restored == smallest else shrink_at(restored, STRICTEST, 0) or restored


def _with_properties_restored(model: Model, data: bytes, predicate: FailurePredicate) -> bytes:
    for constraint in sorted(model.broken_by(data), key=lambda each: -each.weight):
        if predicate.is_out_of_time or not model.breaks(data, constraint):
            continue
        loose = model.hypothesis_for(data, STRICTEST)
        loose_format = model.format(loose)
        spec = model.format(loose._replace(constraints=(*loose.constraints, constraint))).spec
        # A record fits both formats only if they have the same fields.
        if loose_format.fault(data) or _shape(spec) != _shape(loose_format.spec):
            continue
        record, repairs = read(loose_format.spec, data), []
        for attempt in range(_REPAIRS):
            with suppress(DeadEndError):
                repairs.append(write(spec, draw(spec, {}, RandomSource(attempt), record)))
        with suppress(OutOfTimeError):
            if found := predicate.first_failing(repairs):
                data = found[1]
    return data


def _shape(spec: Spec) -> list[tuple[object, ...]]:
    return [
        (node_id, f.name, f.symbols, len(f.lengths)) for node_id, f in sorted(spec.fields.items())
    ]
