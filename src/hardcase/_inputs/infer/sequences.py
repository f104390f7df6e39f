"""Properties of many values together: order, distinctness, and those of matrices and grids."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from math import lgamma, log
from typing import Any

from hardcase._inputs.infer.columns import Column, Table
from hardcase._inputs.infer.constraints import Constraint
from hardcase._inputs.infer.layout import Loop, Row
from hardcase._inputs.infer.relations import BITS_A_MISS, order_evidence
from hardcase._inputs.infer.symbols import alphabet_text, quoted_text, seen_alphabets

_ORDERS = (("sorted", operator.le), ("descending", operator.ge))
_FEW_SYMBOLS = 8
_VOCABULARY_SIZES = range(4, 41)


def sequence_properties(table: Table) -> Iterator[Constraint]:
    for column in table.columns.values():
        if column.is_array and column.tokens:
            yield from _of_array(table, column)
        elif column.kind == "string" and column.tokens:
            yield from _of_string(table, column)
        if len(column.distinct) in _VOCABULARY_SIZES and _is_fixed_form_token(column):
            # Not every 31/02 is a date. Those of the examples are, so a search starts with them.
            description = f"{table.names[column.id]} has only values that the examples have"
            yield Constraint("words", column.id, "", description, 0)
    for loop in table.loops.values():
        yield from _across_rounds(table, loop)
        if (cells := table_column(table, loop)) and cells.tokens:
            yield from _of_table(table, loop, cells)


def table_column(table: Table, loop: Loop) -> Column | None:
    """The one field of a loop whose rounds are the rows of a matrix or grid."""
    row = loop.body[0]
    if len(loop.body) > 1 or not loop.times or not isinstance(row, Row) or len(row.fields) != 1:
        return None
    column = table.columns[row.fields[0]]
    if column.is_array:
        return column if row.length and loop.id not in row.length.fields else None
    same_length = len(set(map(len, column.cells))) == 1 and len(column.distinct) > 2
    if column.kind != "string" or not (column.string_length or same_length):
        return None
    return column if len(seen_alphabets(column)) == 1 else None


def _order_evidence(groups: Iterable[Sequence[Any]]) -> float:
    return sum(lgamma(len(set(group)) + 1) for group in {*map(tuple, groups)}) / log(2)


def _is_distinct(groups: Iterable[Sequence[Any]]) -> bool:
    return all(len(set(group)) == len(group) for group in groups)


def _spread(values: Sequence[Any]) -> int:
    """About how many different values there could be among these."""
    if isinstance(values[0], str):
        return int(len(set("".join(values))) ** min(max(map(len, values)), 12))
    return (int(max(values) - min(values)) + 1) * (100 if isinstance(values[0], float) else 1)


def _distinct_evidence(columns: Sequence[Iterable[Sequence[Any]]]) -> float:
    """Bits of evidence for distinct values, by how many equal pairs chance would give."""
    expected = 0.0
    for groups in zip(*columns, strict=True):
        if count := len(groups[0]):
            choices = 1
            for group in groups:
                choices *= _spread(group)
            expected += count * (count - 1) / 2 / min(max(choices, count), 10**100)
    return expected * BITS_A_MISS


def _of_array(table: Table, column: Column) -> Iterator[Constraint]:
    name, groups = table.names[column.id], column.values
    if max(map(len, groups)) < 2:
        return
    if column.is_number:
        for option, in_order in _ORDERS:
            if all(all(map(in_order, group, group[1:])) for group in groups):
                if evidence := _order_evidence(groups):
                    yield Constraint("array", column.id, option, f"{name} is {option}", evidence, 1)
                break
    if _is_distinct(groups):
        fills_its_range = column.kind == "int" and all(
            not group or (min(group) in (0, 1) and _spread(group) == len(group)) for group in groups
        )
        prior = 5 if fills_its_range or not column.is_number else 3
        description = f"the values of {name} are distinct"
        evidence = _distinct_evidence([groups])
        yield Constraint("array", column.id, "distinct", description, evidence, prior)
    if column.kind == "int":
        yield from _by_position(table, column)
        loop = table.loops.get(column.scope)
        is_row = loop and table_column(table, loop)
        yield from () if is_row else _of_elements(table, column)
        for marker in () if is_row else (0, -1):  # as for a gap, or the parent of the root
            if all(group.count(marker) == 1 for group in groups) and not _is_distinct(groups):
                text, description = (
                    f"where count({name}, {marker}) == 1",
                    f"{name} has exactly one {marker}",
                )
                yield Constraint(
                    "line", column.id, text, description, 1.5 * len({*map(tuple, groups)}), 1
                )


def _of_elements(table: Table, column: Column) -> Iterator[Constraint]:
    """A fixed first value, values that avoid their position, and order between two arrays."""
    name, groups = table.names[column.id], column.values
    different = {*map(tuple, groups)}

    def found(text: str, evidence: float, prior: float) -> Constraint:
        return Constraint("line", column.id, f"where {text}", text, evidence, prior)

    firsts = {group[0] if group else None for group in groups}
    if firsts in ({0}, {1}) and len(different) > 1 and min(column.lows) in firsts:
        evidence = sum(group.count(group[0]) == 1 < len(group) for group in different)
        yield found(f"{name}[1] == {groups[0][0]}", evidence / 2, 0)
    are_positions = all(not group or 0 < min(group) <= max(group) <= len(group) for group in groups)
    if are_positions and all(v != at for group in groups for at, v in enumerate(group, 1)):
        yield found(f"{name}[place] != place", BITS_A_MISS * len(different), 1)
    for other in table.visible_from(column.id, column.scope):
        if other.scope != column.scope or not other.is_array or other.kind != "int":
            continue
        if not column.row.length or other.row.length != column.row.length:
            continue
        for sign, kind, in_order in (("<=", "high", operator.le), (">=", "low", operator.ge)):
            if all(map(in_order, column.flat, other.flat)):
                text = f"{name}[place] {sign} {table.names[other.id]}[place]"
                yield found(text, order_evidence(column.flat, other.flat, kind), 1)


def _by_position(table: Table, column: Column) -> Iterator[Constraint]:
    """Each value is at most its position, as the parents in a rooted tree are."""
    name, groups = table.names[column.id], column.values
    if min(column.lows) < 0:
        return
    excess = max(value - at for group in groups for at, value in enumerate(group[:2000], 1))
    if excess <= 0 and all(v <= at + excess for g in groups for at, v in enumerate(g, 1)):
        evidence = sum(
            log(max(max(group), 1) + 1, 2) - log(at + 1, 2)
            for group in groups
            for at in range(1, min(max(group, default=0), 50) + 1)
        )
        if evidence > 1:
            description = f"each value of {name} is at most its position"
            yield Constraint(
                "high", column.id, "position", description, evidence, 3, max(excess, -1)
            )


def _of_string(table: Table, column: Column) -> Iterator[Constraint]:
    name, strings = table.names[column.id], column.distinct
    alphabets = seen_alphabets(column)
    if len(alphabets) > 1:  # a token, of which the language can say no more
        return
    yield from _brackets_or_number(name, column, alphabets[0])
    if max(map(len, strings)) > 2 and _is_distinct(strings):
        choices = len(set("".join(strings)))
        evidence = BITS_A_MISS * sum(len(s) * (len(s) - 1) / 2 / choices for s in strings)
        description = f"the symbols of {name} are distinct"
        if evidence > 3:
            yield Constraint("array", column.id, "distinct", description, evidence / 2)
    loop = table.loops.get(column.scope)
    if not (loop and table_column(table, loop)):
        yield from _symbol_counts(name, column.id, "array", column.cells)


def _brackets_or_number(name: str, column: Column, alphabet: set[str]) -> Iterator[Constraint]:
    strings = column.distinct
    if alphabet <= set("()[]{}") and all(map(_is_balanced, strings)):
        # Of the strings of n brackets, about one in n^1.5 is balanced.
        evidence = sum(1.5 * log(len(string), 2) for string in strings)
        yield Constraint("array", column.id, "balanced", f"{name} is balanced", evidence, 1)
    elif all(s.isdigit() and s[0] != "0" for s in strings) and "0" in alphabet:
        evidence = len(strings) * -log(1 - 1 / len(alphabet), 2)
        yield Constraint(
            "array", column.id, "positive", f"{name} does not start with 0", evidence, 4
        )


def _is_balanced(brackets: str) -> bool:
    closing = []
    for bracket in brackets:
        if bracket in "([{":
            closing.append(")]}"["([{".index(bracket)])
        elif not closing or closing.pop() != bracket:
            return False
    return not closing


def _symbol_counts(name: str, field: int, kind: Any, texts: list[str]) -> Iterator[Constraint]:
    """Symbols that come exactly once, as a start does; or at least once; or in equal numbers."""
    symbols = sorted(set("".join(texts)))
    if not 1 < len(symbols) <= _FEW_SYMBOLS:
        return
    counts = [Counter(text) for text in set(texts)]
    once = [symbol for symbol in symbols if all(count[symbol] == 1 for count in counts)]
    size = sum(count.total() for count in counts)
    if once and len(once) < len(symbols) and size >= 2 * len(symbols) * len(counts):
        description = f"{name} has exactly one {' and one '.join(once)}"
        prior = 5 if kind == "table" else 1
        evidence = 2.0 * len(counts) * len(once)
        yield Constraint(kind, field, f"once {alphabet_text(once)}", description, evidence, prior)
    for symbol in symbols:
        share = sum(count[symbol] for count in counts) / size
        if symbol not in once and all(count[symbol] for count in counts):
            evidence = BITS_A_MISS * sum((1 - share) ** count.total() for count in counts)
            text = f"where count({name}, {quoted_text(symbol)}) >= 1"
            prior = 4 if kind == "table" and share < 0.25 else 0
            yield Constraint("line", field, text, f"{name} has a {symbol}", evidence, prior)
    for one, other in ("()", "[]"):
        if one in symbols and all(count[one] == count[other] for count in counts):
            text = f'count({name}, "{one}") == count({name}, "{other}")'
            yield Constraint("line", field, f"where {text}", text, 2.0 * len(counts), 2)


def _across_rounds(table: Table, loop: Loop) -> Iterator[Constraint]:
    columns = [c for c in table.columns.values() if c.scope == loop.id and not c.is_array]
    columns = [column for column in columns if column.id not in table.sizes][:6]
    if max(table.matches.rounds[loop.id], default=0) < 2 or (
        table_column(table, loop) and (columns and columns[0].string_length)
    ):
        return
    names = table.names
    runs = {column.id: list(table.runs(column.values, loop.id)) for column in columns}
    pairs = [
        pair
        for pair in pairwise(columns)
        if pair[0].kind == pair[1].kind == "int" and pair[0].row is pair[1].row
    ]
    in_order = False
    for pair in pairs[:2]:  # intervals, one after another
        zipped = zip(runs[pair[0].id], runs[pair[1].id], strict=True)
        groups = [list(chain.from_iterable(zip(*both, strict=True))) for both in zipped]
        for found in _orders(", ".join(names[c.id] for c in pair), pair[1].id, groups):
            if not in_order or found.owner == pair[1].id:
                in_order = True
                yield found
    for column in columns:
        if column.is_number or _is_fixed_form_token(column):
            yield from _orders(names[column.id], column.id, runs[column.id])
    keys = [[column] for column in columns] + [columns[:2], columns[:3], columns[-2:], columns]
    for key in map(list, dict.fromkeys(map(tuple, keys))):
        parts = [runs[column.id] for column in key]
        rows = (list(zip(*groups, strict=True)) for groups in zip(*parts, strict=True))
        if key and _is_distinct(rows):
            text = ", ".join(names[column.id] for column in key)
            is_usual = key[0] is columns[0] and len(key) <= 2
            prior = 0 if not is_usual else 5 if len(key) == 2 or not key[0].is_number else 3
            description = f"no two lines have the same {text}"
            evidence = _distinct_evidence(parts)
            yield Constraint("line", key[-1].id, f"distinct {text}", description, evidence, prior)


def _is_fixed_form_token(column: Column) -> bool:
    """Whether the tokens have one length and an alphabet for each position, as `12:30` has."""
    same_length = len(set(map(len, column.distinct))) == 1
    return column.kind == "string" and same_length and len(seen_alphabets(column)) > 2


def _orders(names: str, owner: int, groups: Sequence[Sequence[Any]]) -> Iterator[Constraint]:
    for option, in_order in _ORDERS:
        if all(all(map(in_order, group, group[1:])) for group in groups):
            if evidence := _order_evidence(groups):
                description = f"{names} is {option} from line to line"
                yield Constraint("line", owner, f"{option} {names}", description, evidence, 1)
                if _is_distinct(groups):
                    text = f"strictly {option} {names}"
                    evidence = min(evidence, _distinct_evidence([groups]))
                    description = description.replace(" is ", " is strictly ")
                    yield Constraint(
                        "line", owner, text, description, evidence, 3 if evidence > 2 else 0
                    )
            return


def _of_table(table: Table, loop: Loop, column: Column) -> Iterator[Constraint]:
    name, field = table.names[column.id], column.id
    tables = [rows for rows in table.runs(column.values, loop.id) if rows and rows[0]]
    if not tables:
        return
    if column.is_array:
        cells = [list(chain.from_iterable(rows)) for rows in tables]
        if _is_distinct(cells):
            description = f"the values of {name} are distinct throughout"
            yield Constraint(
                "table", field, "distinct", description, _distinct_evidence([cells]), 2
            )
    else:
        yield from _symbol_counts(
            name, field, "table", list(map("".join, table.runs(column.cells, loop.id)))
        )
        edges = {
            symbol
            for rows in tables
            for symbol in chain(rows[0], rows[-1], *((row[0], row[-1]) for row in rows))
        }
        if len(edges) == 1 and len(set("".join(column.distinct))) > 1:
            (symbol,) = edges
            text = "".join(column.cells)
            cells_around = sum(2 * (len(rows) + len(rows[0])) - 4 for rows in tables)
            # A background symbol is all along the border of many small pictures.
            evidence = -cells_around * log(text.count(symbol) / len(text), 2)
            description = f"{name} has {symbol} all along its border"
            yield Constraint(
                "table", field, f"border {quoted_text(symbol)}", description, evidence, 1
            )
    length = (
        column.row.length
        or column.string_length
        or (loop.times and not loop.times.fields and loop.times)
    )
    if length == loop.times and all(len(rows) == len(rows[0]) for rows in tables):
        yield from _of_square(name, column, tables)


def _of_square(name: str, column: Column, tables: list[Sequence[Any]]) -> Iterator[Constraint]:
    bits = log(min(len(set(chain.from_iterable(chain.from_iterable(tables)))), 8), 2)
    diagonal = {row[at] for rows in tables for at, row in enumerate(rows)}
    if len(diagonal) == 1 and (column.kind != "string" or not column.is_array):
        (value,) = diagonal
        text = f"diagonal {quoted_text(value) if isinstance(value, str) else value}"
        evidence = bits * (sum(map(len, tables)) - 1)
        if value != " ":
            yield Constraint(
                "table", column.id, text, f"{name} has {value} on its diagonal", evidence, 4
            )
        if value == 0 and all(
            row.count(0) == 1 and min(row) == 0 for rows in tables for row in rows
        ):
            others = sum(len(rows) ** 2 / (max(map(max, rows)) + 1) for rows in tables)
            description = f"{name} has 0 only on its diagonal"
            yield Constraint(
                "table", column.id, text, description, min(evidence, others), 4, offset=1
            )
    if all(list(map(tuple, rows)) == list(zip(*rows, strict=True)) for rows in tables):
        evidence = bits * sum(len(rows) * (len(rows) - 1) / 2 for rows in tables)
        yield Constraint("table", column.id, "symmetric", f"{name} is symmetric", evidence, 3)
