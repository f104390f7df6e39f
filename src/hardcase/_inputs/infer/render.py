"""Writing a layout, with chosen ranges and constraints, as a program in the input language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hardcase._inputs.infer.columns import Column, Table
from hardcase._inputs.infer.constraints import BELIEVED, Constraint
from hardcase._inputs.infer.layout import ROOT, Choice, Layout, Loop, Row
from hardcase._inputs.infer.ranges import Quantity, Range
from hardcase._inputs.infer.sequences import table_column
from hardcase._inputs.infer.symbols import alphabet_text, quoted_text
from hardcase._inputs.syntax.nodes import LONGEST_TOKEN

_GRAPH_OPTIONS = ("directed", "simple", "connected", "acyclic", "loopless", "ordered")
_POSITION = "at"  # the counter of an array


class Hypothesis(NamedTuple):
    """One choice of everything that a layout leaves open."""

    ranges: Mapping[Quantity, Range]
    alphabets: Mapping[int, list[set[str]]]  # by field, then by position
    constraints: tuple[Constraint, ...]
    known_maxima: frozenset[int] = frozenset()  # fields whose greatest value is known, not guessed


def number_text(number: int) -> str:
    digits = str(abs(number)).rstrip("0")
    zeros = len(str(abs(number))) - len(digits)
    if zeros < 5 or len(digits) > 1:
        return str(number)
    return f"{'-' * (number < 0)}{'' if digits == '1' else digits + '*'}10^{zeros}"


def render(table: Table, hypothesis: Hypothesis) -> str:
    return "".join(f"{line}\n" for line in _Renderer(table, hypothesis).block(table.layout))


class _Renderer:
    def __init__(self, table: Table, hypothesis: Hypothesis) -> None:
        self._table, self._names = table, table.names
        self._ranges, self._alphabets, self._constraints, self._known_maxima = hypothesis
        self._graphs = self._polygons = 0

    def _of(self, owner: int, kind: str) -> list[Constraint]:
        return [c for c in self._constraints if c.owner == owner and c.kind == kind]

    def _range(self, owner: int, aspect: str, most: int | None = None) -> str:
        low, high = self._ranges[Quantity(owner, aspect)]
        high = high if most is None else min(high, most)
        if low == high and aspect == "symbols":
            return str(low)
        return f"{number_text(low)}..{number_text(high)}"

    def block(self, layout: Layout) -> Iterator[str]:
        for part in layout:
            if isinstance(part, Row):
                yield from self._row(part)
            elif isinstance(part, Choice):
                yield "either:"
                for option in part.options:
                    yield from (f"  {line}" for line in self._row(option.row, option.tag))
            else:
                special = self._graph(part) or self._polygon(part) or self._matrix(part)
                yield from special or self._repeat(part)
                if part.terminator:
                    yield quoted_text(" ".join(part.terminator))

    def _row(self, row: Row, tag: str | None = None) -> Iterator[str]:
        items = [quoted_text(tag)] if tag else []
        conditions: list[str] = []
        items += [self._field(self._table.columns[field], conditions) for field in row.fields]
        yield ", ".join(items) or '""'
        yield from conditions
        yield from self._lines(row)

    def _lines(self, row: Row) -> Iterator[str]:
        lines = [c.text for field in row.fields for c in self._of(field, "line")]
        orders = [line for line in lines if re.match("(strictly )?(sorted|descending) ", line)]
        keys = [_names_in(line) for line in lines if line.startswith(("distinct ", "strictly "))]
        # Two orders at once are seldom meant, and cannot be drawn.
        order = max(orders, key=lambda line: (line.count(","), "strictly" in line), default=None)
        for line in lines:
            if line.startswith("distinct "):
                key = _names_in(line)
                if any(other < key for other in keys) or (
                    order and "strictly" in order and key & _names_in(order)
                ):
                    continue
            if line not in orders or line == order:
                yield line

    def _count(self, loop: Loop) -> str:
        return loop.times.text(self._names) if loop.times else self._range(loop.id, "rounds")

    def _repeat(self, loop: Loop) -> list[str]:
        body, counter = list(self.block(loop.body)), self._names[loop.id]
        unquoted = re.sub(r"\"[^\"]*\"|'[^']*'|\[(?:\\.|[^\]\\])*\]", "", " ".join(body))
        named = f" as {counter}" if re.search(rf"\b{counter}\b", unquoted) else ""
        return [f"repeat {self._count(loop)}{named}:", *(f"  {line}" for line in body)]

    def _graph(self, loop: Loop) -> list[str]:
        chosen = self._of(loop.id, "graph")
        options = {word for constraint in chosen for word in constraint.text.split()}
        row = loop.body[0]
        if not options or not isinstance(row, Row):
            return []
        if options <= {"loopless", "ordered"} and len(self._constraints) > len(chosen):
            return []  # the relations between the two ends say as much
        if "ordered" in options or any(constraint.text == "acyclic" for constraint in chosen):
            options.discard("directed")
        if options & {"simple", "acyclic", "ordered", "tree"}:
            options.discard("loopless")
        self._graphs += 1
        name = f"edges{self._graphs if self._graphs > 1 else ''}"
        if "tree" in options:
            text = f"{name}: tree on {chosen[0].vertices}" + " ordered" * ("ordered" in options)
        else:
            text = f"{name}: graph on {chosen[0].vertices} edges {self._count(loop)}"
            text += "".join(f" {option}" for option in _GRAPH_OPTIONS if option in options)
        hidden = {loop.id, *row.head}
        columns = (self._table.columns[field] for field in row.head[2:])
        return [", ".join([text, *(self._field(column, [], hidden) for column in columns)])]

    def _polygon(self, loop: Loop) -> list[str]:
        chosen, row = self._of(loop.id, "polygon"), loop.body[0]
        if not chosen or not isinstance(row, Row):
            return []
        lows, highs = zip(*(self._ranges[Quantity(f, "value")] for f in row.head), strict=True)
        element = f"int {number_text(min(lows))}..{number_text(max(highs))}"
        columns = [self._table.columns[field] for field in row.head]
        if any(column.kind == "real" for column in columns):
            element = f"real{element[3:]}{_digits_text(columns)}"
        self._polygons += 1
        name = f"vertices{self._polygons if self._polygons > 1 else ''}"
        text = f"{name}: polygon {self._count(loop)} of {element}"
        return [" ".join([text, *(each.text for each in chosen if each.text)])]

    def _matrix(self, loop: Loop) -> list[str]:
        column = table_column(self._table, loop)
        if not column:
            return []
        field, name = column.id, self._names[column.id]
        options = _compatible_options(list(dict.fromkeys(c.text for c in self._of(field, "table"))))
        lines = [constraint.text for constraint in self._of(field, "line")]
        counts = [line for line in lines if line.startswith("where count(") or "][" in line]
        by_position = any(c.text == "position" for c in self._of(field, "high"))
        if not (options or counts) and (self._of(field, "array") or lines or by_position):
            return []  # what holds for each row can be said only of a repeat
        if column.row.length:
            width, element = (
                column.row.length.text(self._names),
                self._element(column, [], {loop.id}),
            )
            text = f"matrix {self._count(loop)} by {width} of {element}"
        else:
            width = self._string_length(column)
            if ".." in width or len(self._alphabets[field]) > 1:
                return []
            text = f"grid {self._count(loop)} by {width} of {self._alphabet(column, options)}"
        return [" ".join([f"{name}: {text}", *options]), *counts]

    def _string_length(self, column: Column) -> str:
        if column.string_length:
            return column.string_length.text(self._names)
        return self._range(column.id, "symbols")

    def _alphabet(self, column: Column, options: list[str]) -> str:
        symbols = self._alphabets[column.id][0]
        for option in options:
            if option.startswith("once "):
                symbols = {s for s in symbols if not re.fullmatch(option[5:], s)}
        return alphabet_text(symbols)

    def _field(self, column: Column, conditions: list[str], hidden: set[int] | None = None) -> str:
        name = self._names[column.id]
        options = _compatible_options(
            [constraint.text for constraint in self._of(column.id, "array")]
        )
        if column.is_array:
            length = column.row.length
            count = length.text(self._names) if length else self._range(column.id, "length")
            element = self._element(column, conditions, hidden)
            if re.search(rf"\.\..*\b{_POSITION}\b", element) and column.is_number:
                return f"{name}: array {count} as {_POSITION} of {element}"
            if options == ["distinct"] and element in (f"int 1..{count}", f"int 0..{count}-1"):
                return f"{name}: permutation of {element[4:]}"
            return " ".join([f"{name}: array {count} of {element}", *options])
        if column.kind == "string" and len(self._alphabets[column.id]) == 1:
            text = f"string {self._string_length(column)} of {self._alphabet(column, options)}"
            return " ".join([f"{name}: {text}", *options])
        return f"{name}: {self._element(column, conditions, hidden)}"

    def _element(self, column: Column, conditions: list[str], hidden: set[int] | None) -> str:
        if column.kind == "word" or self._of(column.id, "words"):
            return " ".join(["word", *map(quoted_text, sorted(column.distinct))])
        if not column.is_number:
            alphabets = " ".join(map(alphabet_text, self._alphabets[column.id]))
            if column.kind == "char":
                return f"char {alphabets}"
            return f"token {self._range(column.id, 'symbols', LONGEST_TOKEN)} of {alphabets}"
        low, high = (self._end(column, kind, conditions, hidden) for kind in ("low", "high"))
        if column.kind == "int":
            return f"int {low}..{high}"
        return f"real {low}..{high}{_digits_text([column])}"

    def _end(
        self, column: Column, kind: str, conditions: list[str], hidden: set[int] | None
    ) -> str:
        """One end of a range. Bounds other than the most telling one become conditions."""
        is_high = kind == "high"
        number = self._ranges[Quantity(column.id, "value")][is_high]
        if hidden and not is_high and any(c.offset for c in self._of(column.id, "table")):
            number = max(number, 1)  # off the diagonal
        bounds: dict[str, Constraint] = {}
        for bound in sorted(self._of(column.id, kind), key=lambda c: abs(c.offset)):
            if not (hidden and (bound.term in hidden or bound.text == "position")):
                weight = max(bound.evidence, bounds.get(bound.text, bound).evidence)
                bounds[bound.text] = bound._replace(evidence=weight)
        needed = [bound for bound in bounds.values() if not self._is_implied(bound, bounds)]
        needed = [bound for bound in needed if not self._is_idle(bound, number)]
        if not needed:
            return number_text(number)
        first, *others = sorted(needed, key=lambda c: (-min(c.weight, 100), -(c.term or 0)))
        texts = [_bound_text(first)]
        for bound in others:
            if column.is_array or hidden is not None:
                texts += [_bound_text(bound)] if bound.weight >= BELIEVED else []
            else:
                sign = "<=" if is_high else ">="
                conditions.append(f"where {self._names[column.id]} {sign} {_bound_text(bound)}")
        if not self._covers(column, first, number):
            texts.append(number_text(number))
        return texts[0] if len(texts) == 1 else f"{'min' if is_high else 'max'}({', '.join(texts)})"

    def _is_implied(self, bound: Constraint, bounds: dict[str, Constraint]) -> bool:
        """Whether another bound of the field is itself bounded by this one, as in x <= k <= n."""
        return any(
            further.text == bound.text and abs(other.offset + further.offset) >= abs(bound.offset)
            for other in bounds.values()
            if other.term is not None and other is not bound
            for further in self._of(other.term, bound.kind)
        )

    def _is_idle(self, bound: Constraint, number: int) -> bool:
        """Whether the field's constant bound makes this one needless."""
        own = self._ranges.get(Quantity(bound.term or ROOT, "value"))
        if own is None:
            return False
        return (
            number <= own[0] + bound.offset
            if bound.kind == "high"
            else number >= own[1] + bound.offset
        )

    def _covers(self, column: Column, bound: Constraint, number: int) -> bool:
        """Whether a bound makes the field's constant bound needless."""
        other = self._ranges.get(Quantity(bound.term or ROOT, "value"))
        if bound.kind == "low":
            return number <= (1 if other is None else other[0] + bound.offset)
        if other is None or other[1] + bound.offset <= number:
            return True
        # An index grows with what it points into, and has no bound of its own.
        term = self._table.columns[bound.term or ROOT]
        is_inner = column.is_array or column.scope != term.scope
        return is_inner and column.id not in self._known_maxima and 2 * number >= other[1]


def _digits_text(columns: list[Column]) -> str:
    digits = {count for column in columns for count in column.digits}
    has_minus_zero = any(column.has_minus_zero for column in columns)
    return f" digits {max(digits)}" + " padded" * (len(digits) == 1) + " minuszero" * has_minus_zero


def _bound_text(bound: Constraint) -> str:
    text = _POSITION if bound.text == "position" else bound.text
    return f"{text}{bound.offset:+}" if bound.offset else text


def _names_in(line: str) -> set[str]:
    return set(re.findall(r"\w+", line)) - {"distinct", "strictly", "sorted", "descending"}


def _compatible_options(options: list[str]) -> list[str]:
    """Those of the options that the language allows together."""
    for together in (
        ("balanced", "positive"),
        ("once", "border"),
        ("diagonal", "symmetric"),
        ("sorted", "descending", "distinct"),
    ):
        if chosen := [option for option in options if option.startswith(together)]:
            return chosen
    return []
