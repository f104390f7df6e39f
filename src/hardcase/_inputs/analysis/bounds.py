"""The least and greatest value that each field can take in any valid input."""

from __future__ import annotations

from msgspec import Struct

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.intervals import IntervalEvaluator, Span
from hardcase._inputs.syntax.nodes import Field, Spec


class FieldBound(Struct, frozen=True):
    name: str  # a field, or `NAME.length`
    min: int | float
    max: int | float


def named_spans(spec: Spec) -> dict[str, tuple[Field | None, Span]]:
    """Spans of codes by name, with the field that can spell them (None for a length).

    Fields of one name, as in the lines of an either, share a span that covers them all.
    """
    limits = guards_of(spec).limits
    intervals = IntervalEvaluator(spec.fields, [None] * spec.id_count, limits)
    found: dict[str, tuple[Field | None, Span]] = {}

    def note(name: str, field: Field | None, span: Span) -> None:
        first, earlier = found.get(name, (field, span))
        if not (first and field) or first.digits == field.digits:
            found[name] = first, (min(span[0], earlier[0]), max(span[1], earlier[1]))

    for node_id in sorted(limits):
        field = spec.fields[node_id]
        if field.is_derived:
            continue
        if not (field.symbols or field.alphabets):
            note(field.name, field, limits[node_id])
        if len(field.lengths) == 1:
            shortest, longest = intervals.span(field.lengths[0])
            note(f"{field.name}.length", None, (max(shortest, 0), longest))
    return found


def bounds(spec: Spec) -> tuple[FieldBound, ...]:
    return tuple(
        FieldBound(
            name, *(float(field.value(end)) if field and field.digits else end for end in span)
        )
        for name, (field, span) in named_spans(spec).items()
    )
