"""Small random changes to an input that leave it valid."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.distribution import Sampler
from hardcase._inputs.draw.draw import MOST_VALUES, draw
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import dimensions, drop_positions, duplicate_positions
from hardcase._inputs.draw.styles import random_style, value_distribution
from hardcase._inputs.records import blocks, cells_of, copy_record, with_codes
from hardcase._inputs.syntax.nodes import Field, Line, Spec, own_ids

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

_ATTEMPTS = 5


def mutate(
    spec: Spec,
    record: Record,
    rng: RandomSource,
    *,
    resize: int = 20,
    most_values: int = MOST_VALUES,
) -> Record:
    """Change a valid input a little.

    `resize` is the percentage of changes that alter a size. Raises DeadEndError, rarely.
    """
    for _ in range(_ATTEMPTS):  # repairing can undo a change
        changes = (_new_values, _new_values, _new_values, _new_line, _new_field)
        change = _resize if rng.percent(resize) else rng.choice(changes)
        template, style = change(spec, record, rng), random_style(spec, rng, 8)
        result = draw(spec, style, rng, template, attempts=2, most_values=most_values)
        if result != record:
            break
    return result


def with_one_value_changed(spec: Spec, record: Record, rng: RandomSource) -> Record:
    """Add or subtract 1 or 2 from one value, or swap it with another of the same field."""
    fields, codes = cells_of(spec, record)
    sizes = roles_of(spec).sizes
    places = [at for at, field in enumerate(fields) if field.id not in sizes]
    if not places:
        return record
    at = rng.choice(places)
    other = rng.choice([each for each in places if fields[each].id == fields[at].id])
    if other != at and rng.percent(40):
        codes[at], codes[other] = codes[other], codes[at]
    else:
        codes[at] += rng.choice((-2, -1, 1, 2)) * 10 ** fields[at].digits
    return draw(spec, {}, rng, with_codes(spec, record, codes), attempts=2)


def _resize(spec: Spec, record: Record, rng: RandomSource) -> Record:
    choices = dimensions(spec, record)
    if not choices:
        return _new_values(spec, record, rng)
    dimension = rng.choice(choices)
    count = 1 + rng.scaled(min(max(dimension.size - 1, 0), 1 << 30))
    start = rng.between(0, max(dimension.size - count, 0))
    full = dimension.size == guards_of(spec).limits[dimension.id][1]
    if (full or rng.percent(50)) and dimension.size - count >= dimension.least:
        gone = range(start, start + count)
        return drop_positions(spec, record, dimension, gone, contract=rng.percent(50))
    return duplicate_positions(spec, record, dimension, range(start, start + count))


def _span(spec: Spec, field: Field, codes: list[int]) -> tuple[int, int]:
    """Roughly where a field's values may lie in an input where it has these."""
    low, high = guards_of(spec).limits[field.id]
    if field.low.field_ids() or field.high.field_ids():
        high = max(low, min(high, max(codes) + 1))
    return low, high


def _new_values(spec: Spec, record: Record, rng: RandomSource) -> Record:
    """Change a few values of one field, scattered or side by side."""
    fields, codes = cells_of(spec, record)
    sizes = roles_of(spec).sizes
    places: dict[int, list[int]] = {}
    for at, field in enumerate(fields):
        if field.id not in sizes:
            places.setdefault(field.id, []).append(at)
    if not places:
        return record
    # A large table gets most of the changes, but single numbers get some too.
    node_id = rng.choice([s for s, own in places.items() for _ in range(len(own).bit_length())])
    field, own = spec.fields[node_id], places[node_id]
    count = 1 + rng.scaled(rng.choice((min(3, len(own) - 1), (len(own) - 1) // 2)))
    start = rng.between(0, len(own) - count)
    chosen = own[start : start + count]
    if rng.percent(65):
        chosen = [rng.choice(own) for _ in range(count)]
    low, high = _span(spec, field, [codes[at] for at in own])
    sampler = Sampler(value_distribution(spec, field, rng), rng)
    change = rng.choice(("swap", "copy", "step", "bound", "sample", "sample"))
    for at in chosen:
        other = rng.choice(own)
        if change == "swap":
            codes[at], codes[other] = codes[other], codes[at]
        elif change == "copy":
            codes[at] = codes[other]
        elif change == "step":
            codes[at] += rng.choice((-1, 1)) * (1 + rng.scaled((high - low) // 16))
        elif change == "bound":
            codes[at] = rng.choice((low, high, rng.between(low, high)))
        else:
            codes[at] = sampler.one(low, high)
    return with_codes(spec, record, codes)


def _new_line(spec: Spec, record: Record, rng: RandomSource) -> Record:
    """Refill or shift one row or column of a matrix."""
    result = copy_record(record)
    tables = [
        (field, inner[field.id])
        for block, inner in blocks(spec.body, result)
        for node in block
        if isinstance(node, Line)
        for field in node.fields
        if len(field.lengths) == 2 and inner[field.id] and inner[field.id][0]
    ]
    if not tables:
        return _new_values(spec, record, rng)
    field, rows = rng.choice(tables)
    if field.id not in guards_of(spec).limits:  # it has nothing but a diagonal
        return record
    row, column = rng.below(len(rows)), rng.below(len(rows[0]))
    if rng.percent(50):
        places = [(row, at) for at in range(len(rows[0]))]
    else:
        places = [(at, column) for at in range(len(rows))]
    low, high = _span(spec, field, [max(row) for row in rows])
    sampler = Sampler(value_distribution(spec, field, rng), rng)
    shift = rng.choice((0, 0, -1, 1)) * rng.scaled(high - low)
    for row, column in places:
        rows[row][column] = rows[row][column] + shift if shift else sampler.one(low, high)
    return result


def _new_field(spec: Spec, record: Record, rng: RandomSource) -> Record:
    """Forget one field or block, everywhere, so that it is drawn afresh in another style."""
    result = copy_record(record)
    found = list(blocks(spec.body, result))
    node_ids = {node_id for block, _ in found for node_id in own_ids(block)} - roles_of(spec).sizes
    node_ids -= {node_id for node_id, field in spec.fields.items() if field.implied}
    if node_ids:
        node_id = rng.choice(sorted(node_ids))
        for _, inner in found:
            inner.pop(node_id, None)
    return result
