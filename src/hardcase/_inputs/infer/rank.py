"""Ranking layouts that all fit, by how well each explains the values in the examples."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import log2, tanh

from hardcase._inputs.infer.columns import Column, Table
from hardcase._inputs.infer.examples import Example
from hardcase._inputs.infer.graphs import graph_properties
from hardcase._inputs.infer.layout import Choice, Count, Layout, Loop, Row, counting_fields
from hardcase._inputs.infer.match import matches_of
from hardcase._inputs.infer.sequences import table_column

_SMALL_SIZE_BONUS, _SIZE_BONUS, _LONE_SIZE_BONUS = 3.0, 4.5, 8.0
_TERMINATOR_BONUS, _EACH_CASE_BONUS, _SPLIT_OFF = 6.0, 2.0, 10.0
_SQUARE_BONUS = 6.0
_MOST_GRAPH_BONUS = {"tree": 10.0, "simple": 3.0}
_MOST_GAIN, _MOST_GAIN_BY_KINDS = 5.0, 14.0  # from the values
# Tests are not random, so many values are no more evidence than this many.
_MOST_VALUES, _VALUE_WEIGHT = 60, 0.25
_TOO_MANY_TO_RANK = 200_000  # tokens: it would take seconds, and no count fits so many by chance


def rank_layouts(
    layouts: Sequence[tuple[Layout, float]], examples: Sequence[Example]
) -> list[tuple[Layout, float]]:
    """The layouts with their whole costs, cheapest first."""
    tokens = sum(len(line) for example in examples for line in example.lines)
    if tokens > _TOO_MANY_TO_RANK:
        return list(layouts)
    weight = _VALUE_WEIGHT * min(1, _MOST_VALUES / max(tokens, 1))
    costs, first_bits = [], None
    for layout, cost in layouts:
        if matches := matches_of(layout, examples):
            table = Table(layout, matches)
            bits = weight * _value_bits(table)
            first_bits = bits if first_bits is None else first_bits
            # Tests have patterns of their own, which a needless split of a block would fit.
            has_kinds = any(isinstance(loop.body[0], Choice) for loop in table.loops.values())
            most = _MOST_GAIN_BY_KINDS if has_kinds else _MOST_GAIN
            cost += most * tanh((bits - first_bits) / most) - _size_bonus(table)
            cost -= _SQUARE_BONUS * _has_regular_square(table) + _graph_bonus(table)
            cost += _SPLIT_OFF * _split_off_rounds(layout) + _counts_edges_by_vertices(table)
            costs.append((layout, cost))
    return sorted(costs, key=lambda pair: pair[1])


def _size_bonus(table: Table) -> float:
    """Bits saved by numbers that count something, and so need no other explanation."""
    bonus = 0.0
    first_rows = [*table.layout[:2], *(loop.body[0] for loop in table.loops.values())]
    counts = {loop.times for loop in table.loops.values()}
    counts |= {column.row.length or column.string_length for column in table.columns.values()}
    for field in table.sizes:
        column = table.columns[field]
        row, varies = column.row, len(column.distinct) > 1
        if column.is_array or column.kind != "int" or not column.cells:
            continue
        if row.length and field in row.length.fields:
            # After the data, `1 x` and `2 l r` are more often kinds of query than short lists.
            if (
                column.distinct == {"1", "2"}
                and row.length.formula == "{}"
                and len(table.layout) > 2
            ):
                bonus -= 7
            else:
                bonus += 2 if varies else -3
        elif row is table.layout[0] and len(row.fields) == 1:
            bonus += _LONE_SIZE_BONUS
        elif varies or len(column.cells) <= table.examples:
            is_telling = varies or int(column.cells[0]) > 3
            # Far into a file, some small number or other will fit whatever comes next.
            is_usual = varies or len(row.fields) == 1 or row in first_rows
            is_plain = varies or Count("{}", (field,)) in counts or int(column.cells[0]) > 4
            bonus += (_SIZE_BONUS if is_telling else _SMALL_SIZE_BONUS) * (is_usual and is_plain)
    for at, part in enumerate(table.layout):
        if isinstance(part, Loop) and part.terminator and at == len(table.layout) - 1:
            bonus += _TERMINATOR_BONUS
        if isinstance(part, Loop) and len(part.body) > 1 and at == 1 == len(table.layout) - 1:
            bonus += min(max(table.matches.rounds[part.id]) - 1, 3) * _EACH_CASE_BONUS
        # A first line of `1` counts the cases, rather than the rows of something further on.
        if isinstance(part, Loop) and at > 1 and part.times == ("{}", (1,)):
            bonus -= _SIZE_BONUS * (table.columns[1].distinct == {"1"})
    return bonus


def _graph_bonus(table: Table) -> float:
    """Bits saved by lines that make a tree or simple graph, as no chance block would."""
    bonuses: dict[int, float] = {}
    for each in graph_properties(table):
        bonus = min(each.evidence + each.prior - 2, _MOST_GRAPH_BONUS.get(each.text, 0))
        bonuses[each.owner] = max(bonuses.get(each.owner, 0), bonus)
    return sum(bonuses.values())


def _has_regular_square(table: Table) -> bool:
    """Whether a square matrix is symmetric or has a zero diagonal, as no misaligned one would."""
    for loop in table.loops.values():
        column = table_column(table, loop)
        if column and column.is_array and column.row.length == loop.times:
            squares = list(table.runs(column.cells, loop.id))
            symmetric = (list(map(tuple, s)) == list(zip(*s, strict=True)) for s in squares)
            zeros = (row[at] == "0" for rows in squares for at, row in enumerate(rows))
            if max(map(len, squares)) > 2 and (all(symmetric) or all(zeros)):
                return True
    return False


def _split_off_rounds(layout: Layout) -> int:
    """How many lines stand beside a loop of `n-1` lines like them, as if one of the n."""
    found = 0
    for pair in pairwise(layout[1:]):
        for loop, row in (pair, pair[::-1]):
            if isinstance(loop, Loop) and isinstance(row, Row) and loop.times:
                inner = loop.body[0]
                is_alike = isinstance(inner, Row) and len(inner.fields) == len(row.fields)
                is_alike &= isinstance(inner, Row) and inner.length == row.length
                is_count = not counting_fields(layout).isdisjoint(row.fields)
                found += is_alike and not is_count and loop.times.formula in ("{}-1", "{}-2")
    return found


def _counts_edges_by_vertices(table: Table) -> bool:
    """Whether `n m` with n == m is followed by n edges, where m is the usual count of those."""
    for loop in table.loops.values():
        row = loop.body[0]
        if loop.times == ("{}", (1,)) and 2 not in table.sizes and isinstance(row, Row):
            first, second = table.columns[1], table.columns.get(2)
            ends = [table.columns[field] for field in row.head[:2]]
            if second and first.cells == second.cells and [e.kind for e in ends] == ["int", "int"]:
                return all(0 <= min(e.values) <= max(e.values) <= max(first.values) for e in ends)
    return False


def _value_bits(table: Table) -> float:
    bits = sum(_column_bits(table, column) for column in table.columns.values())
    for loop in table.loops.values():
        for part in loop.body:
            if isinstance(part, Choice):
                bits += len(table.matches.owners[loop.id]) * log2(len(part.options))
        if loop.terminator:
            bits += table.examples
    return bits


def _column_bits(table: Table, column: Column) -> float:
    """About how many bits it takes to write down a column's values."""
    if not column.tokens:
        return 0.0
    if not column.is_number:
        text = "".join(column.tokens)
        spelt = len(text) * log2(len(set(text)) + 1) + 3 * len(set(text))
        listed = 5 * sum(map(len, column.distinct)) + len(column.tokens) * log2(
            len(column.distinct)
        )
        return min(spelt + (0 if column.string_length else 3 * len(column.tokens)), listed)
    values = column.flat
    low, high = min(values), max(values)
    # Either any size of number is as likely as another, or all in one range are equally likely.
    bits = min(
        sum(1.5 * log2(abs(int(value)) + 2) + 1 for value in values),
        len(values) * log2(int(high - low) + 2) + 1.5 * log2(int(max(high, -low)) + 2) + 2,
    )
    if column.kind == "real":
        bits += len(values) * 3.3 * max(column.digits)
    return bits


def is_vacuous(layout: Layout, examples: Sequence[Example]) -> bool:
    """Whether a layout says only that there are lines, as it would of any file."""
    *_, last = layout
    if isinstance(last, (Row, Choice)) or last.times or last.terminator:
        return False
    if len(layout) == len(last.body) == 1 and getattr(last.body[0], "is_text", False):
        # Lines of prose are a format; lines of numbers and words in no known order are not.
        tokens = [token for example in examples for line in example.lines for token in line]
        return 4 * sum(map(str.isdigit, tokens)) > len(tokens)
    return all(isinstance(row, Row) and row.is_free for row in last.body)
