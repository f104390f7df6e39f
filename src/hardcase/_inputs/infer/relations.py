"""Relations between numbers: `k <= n`, indices, `l <= r`, `u != v`, sums and products."""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import e, log2
from typing import Any, NamedTuple

from hardcase._inputs.infer.columns import Column, Table
from hardcase._inputs.infer.constraints import BELIEVED, Constraint
from hardcase._inputs.infer.layout import ROOT
from hardcase._inputs.infer.ranges import is_full_test_set, round_up

BITS_A_MISS = log2(e)  # an event that was expected n times fails to happen with chance e^-n
_MOST_TERMS = 8
_SAMPLE = 3000  # evidence is reckoned on about this many values; a relation is checked on all


class Comparand(NamedTuple):
    """Something earlier that a number may be compared with."""

    text: str
    field: int | None
    values: list[Any]  # by instance of the compared column's scope
    is_peer: bool  # it changes as often as the column does
    is_size: bool


def relations(table: Table) -> Iterator[Constraint]:
    for column in table.columns.values():
        if column.is_number and column.tokens:
            terms = list(_terms(table, column))
            for term in terms:
                yield from _comparisons(table, column, term)
            yield from _sums(table, column, terms)
            yield from _multiples(table, column)
            yield from _open_ends(table, column)
    yield from _different_points(table)
    if is_full_test_set(table):
        yield from _caps(table)


def _terms(table: Table, column: Column) -> Iterator[Comparand]:
    visible = [c for c in table.visible_from(column.id, column.scope) if not c.is_array]
    numbers = [c for c in visible if c.kind == "int" or c.kind == column.kind == "real"]
    numbers = [c for c in numbers if c in numbers[-_MOST_TERMS:] or c.id in table.sizes]
    names, scope = table.names, column.scope
    # The number of cases says nothing of what is in them.
    blocks = [table.loops[s] for s in table.scopes_around(scope) if s in table.loops]
    cases = next((b for b in blocks if len(b.body) > 1 and b.times == ("{}", (1,))), None)
    if cases and len(table.layout) == 2 and not is_full_test_set(table):
        numbers = [other for other in numbers if other.id != 1]
    for other in numbers:
        values = table.repeated_for(other.values, other.scope, scope)
        is_peer = other.scope == scope and not column.is_array
        yield Comparand(names[other.id], other.id, values, is_peer, other.id in table.sizes)
    if column.kind != "int":
        return
    for other in visible:
        if other.kind == "string" and not other.string_length:
            values = table.repeated_for(list(map(len, other.cells)), other.scope, scope)
            yield Comparand(f"len({names[other.id]})", None, values, False, True)
    if scope in table.loops and len(table.loops[scope].body) == 1 and column.id not in table.sizes:
        rounds = [n for times in table.matches.rounds[scope] for n in range(1, times + 1)]
        yield Comparand(names[scope], scope, rounds, False, False)
    if scope == ROOT and not column.is_array and is_full_test_set(table):
        for one, other in combinations([c for c in numbers[:3] if min(c.values) >= 0], 2):
            values = list(map(operator.mul, one.values, other.values))
            is_reached = any(v == bound > 4 for v, bound in zip(column.values, values, strict=True))
            if is_reached and not any(
                all(map(operator.le, column.values, c.values)) for c in (one, other)
            ):
                yield Comparand(f"{names[one.id]}*{names[other.id]}", None, values, True, False)


def subsample(values: Sequence[Any]) -> Sequence[Any]:
    """The first values, which come from the smallest examples, and some of the rest."""
    return [*values[:_SAMPLE], *values[_SAMPLE :: len(values) // _SAMPLE + 1]]


def _comparisons(table: Table, column: Column, term: Comparand) -> Iterator[Constraint]:
    name, field, is_int = table.names[column.id], column.id, column.kind == "int"
    at_most = all(map(operator.le, column.highs, term.values))
    at_least = all(map(operator.ge, column.lows, term.values))
    is_counter = term.field in table.loops
    if at_most and at_least:
        prior, evidence = 1.0, 2.0 * len(set(term.values))
        description = f"{name} == {term.text}"
        for kind in ("low", "high"):
            yield Constraint(kind, field, term.text, description, evidence, prior, 0, term.field)
        if term.is_peer and term.is_size and field not in table.sizes:
            yield Constraint(
                "high", field, term.text, f"{name} <= {term.text}", 0, 5, 0, term.field
            )
        return
    for kind, sign, holds in (("high", -1, at_most), ("low", 1, at_least)):
        if not holds:
            continue
        if term.is_peer:
            evidence = order_evidence(column.values, term.values, kind)
            is_header = column.scope not in table.loops or len(table.loops[column.scope].body) > 1
            prior = 3.0 if term.field == field - 1 else 1.0
            sizes = (t for t in _terms(table, column) if t.is_size and not t.is_peer)
            if (
                kind == "low"
                and prior > 1
                and any(all(map(operator.le, column.values, t.values)) for t in sizes)
            ):
                prior = 5.0  # the ends of a range of positions
            if is_header and (term.is_size or field in table.sizes or kind == "high"):
                prior = 5.0
        elif kind == "high":
            evidence, prior = _as_index(table, column, term)
        elif is_counter:
            evidence, prior = _index_evidence(column, term, kind) / 2, 0.0
        else:
            evidence, prior = order_evidence(column.lows, term.values, kind) / 4, 0.0
        if not (term.is_peer or prior) and evidence < (4 if is_counter or kind == "low" else 0.5):
            continue
        relation = f"{name} {'<' if kind == 'high' else '>'}"
        found = Constraint(
            "high" if kind == "high" else "low",
            field,
            term.text,
            f"{relation}= {term.text}",
            evidence,
            prior,
            term=term.field,
        )
        yield found
        ends = column.highs if kind == "high" else column.lows
        if is_int and not any(map(operator.eq, ends, term.values)):
            zero_based = kind == "high" and not term.is_peer and min(column.lows) == 0
            # Tests that come right up to a tie, and never to it, suggest that it is forbidden.
            near = {
                bound for end, bound in zip(ends, term.values, strict=True) if end == bound + sign
            }
            missed = _ties_missed(column, term) + (len(near) if is_full_test_set(table) else 0)
            yield found._replace(
                description=f"{relation} {term.text}",
                evidence=evidence if zero_based else min(evidence, missed),
                prior=prior if zero_based else min(prior, 3 if term.is_peer else 0),
                offset=sign,
            )
    if at_most or at_least or column.is_array or not is_int:
        return
    is_comparable = term.is_peer or (is_counter and max(column.highs) <= max(term.values))
    if is_comparable and not any(map(operator.eq, column.values, term.values)):
        prior = 4.0 if term.field == field - 1 else 0.0
        text = f"{name} != {term.text}"
        yield Constraint("line", field, f"where {text}", text, _ties_missed(column, term), prior)


def order_evidence(values: Sequence[Any], others: Sequence[Any], kind: str) -> float:
    """Bits of evidence for an order: minus log2 of its chance if values were paired at random."""
    pairs = set(zip(subsample(values), subsample(others), strict=True))
    ordered = sorted(other for _, other in pairs)
    if kind == "high":
        holding = sum(len(ordered) - bisect_left(ordered, value) for value, _ in pairs)
    else:
        holding = sum(bisect_right(ordered, value) for value, _ in pairs)
    return -len(pairs) * log2(holding / len(pairs) ** 2)


def _index_evidence(column: Column, term: Comparand, kind: str) -> float:
    """Bits of evidence that the term bounds the values, which a range of their own would not."""
    least, most = min(column.lows), max(column.highs)
    if least < -1 or column.kind == "real":
        return 0.0 if term.is_size else order_evidence(column.highs, term.values, kind) / 4
    bits, hits = 0.0, set()
    for cell, high, bound in zip(
        *map(subsample, (column.values, column.highs, term.values)), strict=True
    ):
        room = max(bound - least + 1 if kind == "high" else most - bound + 1, 1)
        if room < most - least + 1:  # small examples have small values anyway, hence the half
            bits += (
                (len(cell) if column.is_array else 1) * (log2(most - least + 1) - log2(room)) / 2
            )
        if kind == "high" and bound > 1 and bound - (least == 0) <= high:
            hits.add(bound)
    if not hits and kind == "high" and 2 * most >= max(term.values):
        return bits + 1
    # That the values go just as far as the term would be a coincidence too.
    return bits + sum(min(log2(bound) + 0.5, 3.5) for bound in hits)


def _as_index(table: Table, column: Column, term: Comparand) -> tuple[float, float]:
    """The evidence and the prior for a column's being an index into what the term counts."""
    evidence = _index_evidence(column, term, "high")
    if term.field in table.loops:
        return evidence / 2, 0.0
    loop = table.loops.get(column.scope) or table.loops.get(
        table.matches.parents.get(column.scope, ROOT)
    )
    if (
        loop
        and not column.is_array
        and loop.times == ("{}", (term.field,))
        and not is_full_test_set(table)
    ):
        # Queries and edges point into something else than their own list, if anything else fits.
        others = (
            t
            for t in _terms(table, column)
            if t.field not in (term.field, loop.id) and not t.is_peer
        )
        fitting = (t for t in others if all(map(operator.le, column.values, t.values)))
        if len(column.row.fields) > 1 and any(
            _index_evidence(column, t, "high") >= 1 for t in fitting
        ):
            return min(evidence, 1.0), 0.0
    partners = [
        other
        for other in map(table.columns.__getitem__, column.row.head)
        if abs(other.id - column.id) == 1 and other.kind == column.kind == "int"
        if min(other.values) >= 0 and all(map(operator.le, other.values, term.values))
    ]
    if partners and not column.is_array:  # the ends of an edge or of a range
        evidence += max(_index_evidence(other, term, "high") for other in partners)
        return evidence, 4.5 if evidence > 1 or term.is_size else 0.0
    loop = table.loops.get(column.scope)
    count = column.row.length if column.is_array else loop and loop.times
    if count == ("{}", (term.field,)) and not is_full_test_set(table):
        groups = column.values if column.is_array else table.runs(column.values, column.scope)
        if any(len(set(group)) < len(group) for group in groups):
            # A sample of n numbers is often made of numbers up to n, whatever is allowed.
            return min(evidence, 4.0), 0.0
        if evidence > 1:  # a permutation
            evidence += min(max(term.values) - 3, 10)
    if (
        term.is_size
        and column.scope not in (ROOT, *table.loops)
        and column.id in column.row.head[:1]
    ):
        return evidence, 5.0  # what follows the kind of a query is usually a position
    is_other_size = term.is_size and count != ("{}", (term.field,)) and min(column.lows) >= 0
    return evidence, 3.5 if evidence >= 1 or is_other_size else 0.0


def _ties_missed(column: Column, term: Comparand) -> float:
    expected = 0.0
    for cell, low, high, other in zip(
        *map(subsample, (column.values, column.lows, column.highs, term.values)), strict=True
    ):
        if column.is_array and not cell:
            continue
        spread = max(abs(high), abs(low), abs(other)) + 1
        expected += (len(cell) if column.is_array else 1) / spread
    return expected * BITS_A_MISS


def _sums(table: Table, column: Column, terms: list[Comparand]) -> Iterator[Constraint]:
    name = table.names[column.id]
    if column.kind != "int" or min(column.lows) < 0:
        return
    if column.is_array:
        text, sums = f"sum({name})", list(map(sum, column.values))
        if len(set(sums)) == 1 and len({tuple(cell) for cell in column.cells}) > 1:
            fixed = f"{text} == {sums[0]}"
            prior = 3 if sums[0] in (1, 100) else 0
            yield Constraint("line", column.id, f"where {fixed}", fixed, 3 * (len(sums) - 1), prior)
    else:
        before = table.columns.get(column.id - 1)
        if not before or before.row is not column.row or before.kind != "int" or before.is_array:
            return
        text = f"{table.names[before.id]} + {name}"
        sums = list(map(operator.add, before.values, column.values))
        terms = [term for term in terms if term.field != before.id]
    for term in terms:
        if term.field in table.loops or not all(map(operator.le, sums, term.values)):
            continue
        hits = {total for total, bound in zip(sums, term.values, strict=True) if total == bound}
        relation = "==" if sums == term.values else "<="
        # A sum that is merely small is no sign of a rule; one that comes to the bound exactly is.
        evidence = 2.0 * len(hits) if relation == "==" or len(hits) > 1 else 0.0
        if evidence:
            condition = f"{text} {relation} {term.text}"
            yield Constraint("line", column.id, f"where {condition}", condition, evidence, 1)


def _multiples(table: Table, column: Column) -> Iterator[Constraint]:
    """Always even, or always odd. Round numbers are even for no reason, so they do not count."""
    if column.kind != "int":
        return
    name = table.names[column.id] + "[place]" * column.is_array
    values, remainder = column.flat, column.flat[0] % 2
    is_alike = all(value % 2 == remainder for value in values)
    if is_alike and (evidence := sum(value % 10 != 0 for value in set(values))) > 1:
        description = f"{name} is {'odd' if remainder else 'even'}"
        yield Constraint(
            "line", column.id, f"where {name} % 2 == {remainder}", description, evidence
        )
    if min(column.lows) < 0 < max(column.highs) and 0 not in values:
        expected = sum(1 / (2 * abs(value) + 1) for value in subsample(column.flat))
        yield Constraint("line", column.id, f"where {name} != 0", f"{name} != 0", expected, 2)


def _open_ends(table: Table, column: Column) -> Iterator[Constraint]:
    """A bound above 0 for a real that no example has at 0, as integers get."""
    least = min(column.lows)
    if column.kind == "real" and 0 < least < 1:
        digits = max(column.digits)
        if is_full_test_set(table) and least in (0.1, 0.01, 0.001):
            digits = len(str(least)) - 2
        text = f"0.{1:0{digits}}"
        yield Constraint("low", column.id, text, f"{table.names[column.id]} >= {text}", 4, 3)


def _different_points(table: Table) -> Iterator[Constraint]:
    """The ends of a segment `x1 y1 x2 y2` differ."""
    for row in dict.fromkeys(column.row for column in table.columns.values()):
        columns = [table.columns[field] for field in row.head[:4]]
        if (
            len(columns) < 4
            or row.array
            or any(c.id in table.sizes or not c.is_number for c in columns)
        ):
            continue
        points = list(zip(*(column.values for column in columns), strict=True))
        if points and all(point[:2] != point[2:] for point in points):
            x1, y1, x2, y2 = (table.names[column.id] for column in columns)
            expected = sum(1 / (int(max(p) - min(p)) + 1) ** 2 for p in islice(points, _SAMPLE))
            text = f"where {x1} != {x2} or {y1} != {y2}"
            description = f"({x1}, {y1}) != ({x2}, {y2})"
            yield Constraint("line", columns[3].id, text, description, expected * BITS_A_MISS, 5)


def _caps(table: Table) -> Iterator[Constraint]:
    """Products and totals of sizes that stay far below what the sizes' own bounds would allow."""
    sizes = [table.columns[field] for field in sorted(table.sizes)]
    sizes = [
        column for column in sizes if not column.is_array and column.kind == "int" and column.cells
    ]
    names = table.names
    for one, other in combinations(sizes, 2):
        if one.row is other.row:
            most = max(map(operator.mul, one.values, other.values))
            if most >= 1000 and 20 * most < max(one.values) * max(other.values):
                text = f"{names[one.id]} * {names[other.id]} <= {round_up(most)}"
                yield Constraint("line", other.id, f"where {text}", text, BELIEVED)
    for column in sizes:
        if column.scope in table.loops:
            most = max(map(sum, table.runs(column.values, column.scope)))
            if most >= 1000 and 4 * most < max(column.values) * max(
                table.matches.rounds[column.scope]
            ):
                text = f"total {names[column.id]} <= {round_up(most)}"
                yield Constraint("line", column.id, text, f"the {text}", BELIEVED)
