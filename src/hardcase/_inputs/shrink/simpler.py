"""Simpler values for an input. Each way of finding them gives whole new lists of codes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.records import Cells
from hardcase._inputs.syntax.nodes import Field, Spec


def simplest_code(spec: Spec, field: Field) -> int:
    """A field's simplest value: zero or the first symbol, or the nearest in range."""
    low, high = guards_of(spec).limits.get(field.id, (0, 0))
    return int(min(max(0, low), high))


def simplifiable_places(spec: Spec, cells: Cells) -> list[int]:
    """The places whose values could be simpler. Sizes are not among them."""
    simplest_codes = _simplest_codes(spec)
    return [
        at
        for at, (field, code) in enumerate(zip(cells.fields, cells.codes, strict=True))
        if field.id in simplest_codes and code not in simplest_codes[field.id]
    ]


@lru_cache(maxsize=32)
def _simplest_codes(spec: Spec) -> dict[int, set[int | None]]:
    return {
        node_id: {simplest_code(spec, field), field.diagonal, *field.once}
        for node_id, field in spec.fields.items()
        if node_id not in roles_of(spec).sizes
    }


def variety(spec: Spec, cells: Cells) -> tuple[int, int]:
    """How many different values a reader must keep in mind, and in how many places."""
    indices = roles_of(spec).indices
    codes = [
        cells.codes[at]
        for at in simplifiable_places(spec, cells)
        if cells.fields[at].id not in indices
    ]
    return len(set(codes)), len(codes)


def replace_codes(codes: list[int], places: list[int], values: list[int]) -> list[int]:
    result = codes.copy()
    for at, value in zip(places, values, strict=True):
        result[at] = value
    return result


def reset_runs(spec: Spec, cells: Cells, run: int, after: int) -> Iterator[tuple[int, list[int]]]:
    """Give runs of places past `after` their simplest values. Each comes with its last place."""
    places = [at for at in simplifiable_places(spec, cells) if at > after]
    for start in range(0, len(places), run):
        own = places[start : start + run]
        yield (
            own[-1],
            replace_codes(cells.codes, own, [simplest_code(spec, cells.fields[at]) for at in own]),
        )


def rescalings(spec: Spec, cells: Cells) -> Iterator[list[int]]:
    """Change a whole field at once, or all fields, keeping how the values compare."""
    indices = roles_of(spec).indices
    groups: dict[int, list[int]] = {}
    for at in simplifiable_places(spec, cells):
        if cells.fields[at].id not in indices:
            groups.setdefault(cells.fields[at].id, []).append(at)
    numbers = [at for group in groups.values() for at in group if not cells.fields[at].symbols]
    together = [numbers] if sum(not spec.fields[node_id].symbols for node_id in groups) > 1 else []
    for places in together + list(groups.values()):
        targets = [simplest_code(spec, cells.fields[at]) for at in places]
        codes = [cells.codes[at] for at in places]
        yield replace_codes(cells.codes, places, targets)
        base = max(targets, key=abs)
        for unit in dict.fromkeys((10 ** cells.fields[places[0]].digits, 1)):
            for gap in (0, 1):
                yield replace_codes(cells.codes, places, _rank_codes(codes, base, gap, unit))
        if cells.fields[places[0]].symbols:
            continue
        nearest = min(codes, key=lambda code: abs(code - base))
        yield replace_codes(cells.codes, places, [code - nearest + base for code in codes])
        largest = max(abs(code) for code in codes)
        for divisor in (largest // 10, largest // 100, 10, 2):
            if divisor > 1:
                yield replace_codes(
                    cells.codes, places, [round_down(c, divisor) // divisor for c in codes]
                )


def round_down(code: int, unit: int) -> int:
    """Round a code towards zero, to a multiple of the unit."""
    return code // unit * unit if code >= 0 else -(-code // unit * unit)


def _rank_codes(codes: list[int], base: int, gap: int, unit: int) -> list[int]:
    above = sorted({code for code in codes if code > base})
    below = sorted({code for code in codes if code < base}, reverse=True)
    ranks = {code: base + rank * unit for rank, code in enumerate(above, gap)}
    ranks |= {code: base - rank * unit for rank, code in enumerate(below, 1)}
    return [ranks.get(code, base) for code in codes]


def equal_groups(spec: Spec, cells: Cells) -> list[list[int]]:
    """Group the places that hold one value, so that they can be changed together."""
    indices = roles_of(spec).indices
    groups: dict[tuple[object, ...], list[int]] = {}
    for at in simplifiable_places(spec, cells):
        field = cells.fields[at]
        key = field.symbols, field.digits, field.id in indices, cells.codes[at]
        groups.setdefault(key, []).append(at)
    return list(groups.values())


def value_merges(spec: Spec, cells: Cells, run: int) -> Iterator[list[int]]:
    """Make `run` neighbouring values of a field one: the least of them, or the greatest."""
    indices = roles_of(spec).indices
    places: dict[int, dict[int, list[int]]] = {}
    for at in simplifiable_places(spec, cells):
        if cells.fields[at].id not in indices and not cells.fields[at].distinct:
            places.setdefault(cells.fields[at].id, {}).setdefault(cells.codes[at], []).append(at)
    for by_code in places.values():
        codes = sorted(by_code, key=abs)
        for start in range(0, len(codes) - 1, max(run - 1, 1)):
            group = codes[start : start + run]
            own = [at for code in group for at in by_code[code]]
            for code in (group[0], group[-1]):
                yield replace_codes(cells.codes, own, [code] * len(own))


def rounder_codes(field: Field, code: int) -> list[int]:
    """The value with fewer digits after the point, or without its minus sign."""
    units = (10**digits for digits in range(field.digits, 0, -1))
    codes = [
        near for unit in units for near in (round_down(code, unit), -(-code // unit) * unit)
    ] + ([-code] if code < 0 else [])
    return [near for near in dict.fromkeys(codes) if near != code]


def last_digit(field: Field, code: int) -> int:
    """What one step in the value's last written digit comes to, as a code."""
    unit: int = 10**field.digits
    while code % unit:
        unit //= 10
    return unit
