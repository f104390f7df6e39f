"""Reading a whole input, strictly. Copied into exported validators.

A format is turned once into a tree of closures, so reading does not interpret it again for each
line.
"""

from __future__ import annotations

from array import array
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.evaluate import compile_expression
from hardcase._inputs.syntax.nodes import (
    Distinct,
    Each,
    Either,
    Field,
    Line,
    Order,
    Repeat,
    Spec,
    Total,
    Where,
    own_ids,
)
from hardcase._inputs.validate.compact import BATCH, Lines, extend_codes, repeated_codes
from hardcase._inputs.validate.read_field import (
    FieldReader,
    InvalidInputError,
    decode_all,
    quote,
)
from hardcase._inputs.validate.read_graph import check_graph
from hardcase._inputs.validate.read_steps import (
    distinct_step,
    each_step,
    early_end_fault,
    line_step,
    order_step,
    table_step,
    total_step,
    where_step,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Node, Record, Values
    from hardcase._inputs.validate.read_steps import Step


def fault(spec: Spec, data: bytes) -> str | None:
    try:
        read(spec, data, keep=False)
    except InvalidInputError as error:
        return ", ".join(filter(None, (f"line {error.line}", error.place))) + f": {error.reason}"
    return None


def read(spec: Spec, data: bytes, *, keep: bool = True) -> Record:
    """Return the input's values, or raise InvalidInputError."""
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        raise InvalidInputError("the file starts with a byte-order mark", line=1)
    if b"\r" in data:
        line = data.count(b"\n", 0, data.index(b"\r")) + 1
        raise InvalidInputError("a carriage return; lines end with LF alone", line=line)
    if data and not data.endswith(b"\n"):
        raise InvalidInputError("the last line has no newline", line=data.count(b"\n") + 1)
    source = Lines(data, keep)
    record = _read_lines(spec, source)
    if source.hashes and (repeats := repeated_codes(source.hashes, len(source.hashes))):
        source = Lines(data, keep)
        source.repeats = repeats
        _read_lines(spec, source)
    return record


def _read_lines(spec: Spec, source: Lines) -> Record:
    values: Values = [None] * spec.id_count
    try:
        for step in _format_reader(spec):
            step(source, values)
    except InvalidInputError as error:
        error.line = error.line or max(source.taken, 1)
        raise
    except ArithmeticError as error:
        cause = "division by zero" if isinstance(error, ZeroDivisionError) else error
        reason = f"an expression of the format has no value here: {cause}"
        raise InvalidInputError(reason, line=max(source.taken, 1)) from None
    if (extra := source.peek()) is not None:
        found = quote(extra) if extra else "an empty line"
        reason = f"expected the end of the file, found {found}"
        raise InvalidInputError(reason, line=source.taken + 1)
    return {node_id: values[node_id] for node_id in own_ids(spec.body)}


@lru_cache(maxsize=32)
def _format_reader(spec: Spec) -> list[Step]:
    return _steps(spec, spec.body)


def _steps(spec: Spec, block: Block) -> list[Step]:
    return [_step(spec, node) for node in block]


def _step(spec: Spec, node: Node) -> Step:
    if isinstance(node, Line):
        if node.fields and len(node.fields[0].lengths) == 2:
            return table_step(spec, node.fields[0])
        return line_step(spec, node)
    if isinstance(node, Repeat):
        return _RepeatReader(spec, node).read
    if isinstance(node, Either):
        return _either(spec, node)
    if isinstance(node, Where):
        return where_step(spec, node.condition)
    if isinstance(node, Each):
        return each_step(spec, node)
    if isinstance(node, Order):
        return order_step(spec, node)
    return total_step(spec, node) if isinstance(node, Total) else distinct_step(spec, node)


def _either(spec: Spec, node: Either) -> Step:
    options = [
        (number, " ".join(opening) + " ", _steps(spec, block), own_ids(block))
        for number, (opening, block) in enumerate(zip(node.openings, node.options))
    ]
    wanted = "a line that starts with " + " or ".join(quote(each[1][:-1]) for each in options)

    def read_either(source: Lines, values: Values) -> None:
        try:
            text = source.lines[source.at] + " "
        except IndexError:
            if source.peek() is None:
                raise early_end_fault(source, wanted) from None
            text = source.lines[0] + " "
        for number, opening, steps, node_ids in options:
            if text.startswith(opening):
                for step in steps:
                    step(source, values)
                if source.keep:
                    values[node.id] = (number, {node_id: values[node_id] for node_id in node_ids})
                return
        reason = f"expected {wanted}, found {quote(text[:-1])}"
        raise InvalidInputError(reason, line=source.taken + 1)

    return read_either


class _RepeatReader:
    def __init__(self, spec: Spec, node: Repeat) -> None:
        self._node = node
        self._count = compile_expression(node.count, spec.fields)
        self._steps = _steps(spec, node.body)
        if node.previous:
            self._steps.append(self._remember)
        self._node_ids = own_ids(node.body)
        self._totals = [part.id for part in node.body if isinstance(part, Total)]
        self._distincts = [part.id for part in node.body if isinstance(part, Distinct)]
        self._orders = [part.id for part in node.body if isinstance(part, Order)]
        self._free = self._vertex = None
        if node.free_length is not None:
            self._free = FieldReader(spec.fields[node.free_length], spec.fields)
        if node.graph:
            self._vertex = FieldReader(node.graph.source, spec.fields)
        # A block that is one line of single values is read a column at a time.
        line, *checks = node.body
        self._columns: list[FieldReader] = []
        if (
            isinstance(line, Line)
            and all(isinstance(item, Field) and not item.lengths for item in line.items)
            and all(isinstance(check, (Where, Total, Distinct, Order)) for check in checks)
        ):
            self._columns = [FieldReader(field, spec.fields) for field in line.fields]
        self._varying = [
            reader
            for reader in self._columns
            if max(reader.field.low.field_ids() | reader.field.high.field_ids(), default=0)
            > node.id
        ]

    def read(self, source: Lines, values: Values) -> None:
        node = self._node
        for node_id in self._totals:
            values[node_id] = 0
        for node_id in self._distincts:
            values[node_id] = {}
        for node_id in self._orders:
            values[node_id] = None
        first_line = source.taken + 1
        wanted = self._node_ids if source.keep else self._node_ids[:2] if node.graph else []
        columns: dict[int, Any] = {
            node_id: array("b") if source.is_large else [] for node_id in wanted
        }
        if self._free:
            count = self._read_free(self._free, source, values, columns)
        else:
            count = self._count(values)
            if count < 0:
                raise InvalidInputError(f"{node.count.text} is {count}, so it cannot be a count")
            self._read_counted(source, values, count, columns)
        if source.keep:
            rows = zip(*columns.values()) if wanted else [()] * count
            values[node.id] = [dict(zip(wanted, row)) for row in rows]
        if node.graph and self._vertex:
            vertices = range(self._vertex.low(values), self._vertex.high(values) + 1)
            ends = columns[node.graph.source.id], columns[node.graph.target.id]
            check_graph(node.graph, vertices, *ends, first_line)

    def _remember(self, source: Lines, values: Values) -> None:
        for node_id, current in self._node.previous:
            values[node_id] = values[current]

    def _read_free(
        self, length: FieldReader, source: Lines, values: Values, columns: dict[int, Any]
    ) -> int:
        count, most, until = 0, length.high(values), self._node.until
        while self._columns and count < most and source.peek() not in (None, until):
            lines = source.ahead(min(most - count, BATCH))
            size = lines.index(until) if until is not None and until in lines else len(lines)
            self._read_counted(source, values, count + size, columns, count)
            count += size
        while source.peek() not in (None, until):
            if count >= most:
                ending = "the end of the file" if until is None else quote(until)
                reason = f"expected {ending} after {count} rounds, the most that there may be"
                raise InvalidInputError(reason, line=source.taken + 1)
            before = source.taken
            self._read_rounds(source, values, range(count + 1, count + 2), columns)
            if source.taken == before:
                break
            count += 1
        length.set_length(values, count)
        return count

    def _read_counted(
        self, source: Lines, values: Values, count: int, columns: dict[int, Any], done: int = 0
    ) -> None:
        """Read the rounds after the first `done`, up to number `count`."""
        if count - done < 8 or not self._columns:
            self._read_rounds(source, values, range(done + 1, count + 1), columns)
            return
        while done < count:
            size = len(source.ahead(min(count - done, BATCH))) or 1
            rounds, done = range(done + 1, done + size + 1), done + size
            if not self._read_columns(source, values, rounds, columns):
                self._read_rounds(source, values, rounds, columns)  # which says what is wrong

    def _read_rounds(
        self, source: Lines, values: Values, rounds: range, columns: dict[int, Any]
    ) -> None:
        steps, counter = self._steps, self._node.counter
        kept: list[tuple[int, list[Any]]] = [(node_id, []) for node_id in columns]
        for number in rounds:
            if counter is not None:
                values[counter] = number
            for step in steps:
                step(source, values)
            for node_id, column in kept:
                column.append(values[node_id])
        for node_id, column in kept:
            columns[node_id] = extend_codes(columns[node_id], column)

    def _read_columns(
        self, source: Lines, values: Values, rounds: range, columns: dict[int, Any]
    ) -> bool:
        """Read these rounds; or return False, having taken nothing, if one has a bad token."""
        lines, width = source.ahead(len(rounds)), len(self._columns)
        # With a marker after each line, a token too few or too many puts a marker in a column.
        tokens = " \n ".join(lines).split(" ")
        if len(tokens) != len(rounds) * (width + 1) - 1:
            return False
        found = []
        for position, reader in enumerate(self._columns):
            try:
                codes = decode_all(reader.field, reader.decode, tokens[position :: width + 1])
            except (KeyError, ValueError):
                return False
            if reader not in self._varying and (
                min(codes) < reader.low(values) or max(codes) > reader.high(values)
            ):
                return False
            found.append(codes)
        if self._varying or len(self._steps) > 1:
            self._check_rows(source, values, rounds, found)
        else:
            source.at += len(rounds)
        for node_id, codes in zip(columns, found):
            columns[node_id] = extend_codes(columns[node_id], codes)
        return True

    def _check_rows(
        self, source: Lines, values: Values, rounds: range, found: list[list[int]]
    ) -> None:
        read_line, *checks = self._steps
        bounds = [(reader.field.id, reader.low, reader.high) for reader in self._varying]
        counter, node_ids = self._node.counter, slice(self._node_ids[0], self._node_ids[-1] + 1)
        for number, values[node_ids] in zip(rounds, zip(*found)):
            if counter is not None:
                values[counter] = number
            source.at += 1
            for node_id, low, high in bounds:
                if not low(values) <= values[node_id] <= high(values):
                    source.at -= 1
                    read_line(source, values)  # raises, with the reason
            for check in checks:
                check(source, values)
