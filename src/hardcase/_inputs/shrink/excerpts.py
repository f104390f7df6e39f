"""Cutting a very large input down while it is read, as its whole record is many times its size."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import chain
from typing import TYPE_CHECKING, Any

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.roles import linear, roles_of
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Either, Expr, Field, Line, Repeat, Spec, all_nodes
from hardcase._inputs.validate.compact import Lines, tokens_of
from hardcase._inputs.validate.read_field import decoder
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Record, Values

LARGE_BYTES = 4 << 20
_EXCERPT_VALUES = 60_000


def excerpts(spec: Spec, data: bytes) -> Iterator[bytes]:
    """Yield smaller valid inputs, each with a part of every large size: its ends, then slices."""
    values = max(data.count(b" ") + data.count(b"\n"), len(data) // 16)
    parts = max(values // _EXCERPT_VALUES, 2)
    padding = {node_id: Distribution(width=0, anchor="zero") for node_id in spec.fields}
    ends = [(0, 2 * parts), (2 * parts - 1, 2 * parts)]
    for stretches in (ends, *([(part, parts)] for part in range(parts))):
        # A count that depends on a whole array, such as sum(a), cannot be followed in an excerpt.
        with suppress(DeadEndError, ArithmeticError, LookupError, ValueError):
            template = _Excerpt(spec, data, stretches).block(spec.body, may_cut=True)
            most = 40 * _EXCERPT_VALUES
            yield write(
                spec, draw(spec, padding, RandomSource(0), template, attempts=2, most_values=most)
            )


def _height(node: Repeat) -> int:
    """How many lines a round has, or 0 if that varies."""
    for part in all_nodes(node.body):
        if isinstance(part, Repeat) or (
            isinstance(part, Line) and any(len(f.lengths) == 2 for f in part.fields)
        ):
            return 0
    return sum(isinstance(part, (Line, Either)) for part in node.body)


class _Excerpt:
    """Reads a valid input into a template. A stretch (k, n) is the kth of n equal parts, from 0."""

    def __init__(self, spec: Spec, data: bytes, stretches: list[tuple[int, int]]) -> None:
        self._spec, self._stretches = spec, stretches
        self._source = Lines(data, keep=False)
        self._values: Values = [None] * spec.id_count
        self._function, self._roles = guards_of(spec).function, roles_of(spec)
        self._decoders = {node_id: decoder(field) for node_id, field in spec.fields.items()}
        self._kept: dict[int, list[range]] = {}  # the positions that stay, by size
        self._heights = {n.id: _height(n) for n in all_nodes(spec.body) if isinstance(n, Repeat)}
        self._widths = {
            node_id
            for field in spec.fields.values()
            if len(field.lengths) == 2
            for node_id in field.lengths[1].field_ids() - field.lengths[0].field_ids()
        }

    def block(self, block: Block, *, may_cut: bool) -> Record:
        record: Record = {}
        for node in block:
            if isinstance(node, Line):
                self._line(node, record, may_cut)
            elif isinstance(node, Repeat):
                record[node.id] = self._repeat(node, record, may_cut)
            elif isinstance(node, Either):
                text = f"{self._source.peek()} "
                option = [text.startswith(" ".join(each) + " ") for each in node.openings].index(
                    True
                )
                record[node.id] = option, self.block(node.options[option], may_cut=may_cut)
        return record

    def _take(self) -> str:
        text = self._source.peek() or ""
        self._source.at += 1
        return text

    def _size(self, node_id: int, size: int, record: Record, may_cut: bool) -> None:
        self._values[node_id] = record[node_id] = size
        self._kept.pop(node_id, None)
        if may_cut and size >= self._stretches[0][1] and node_id not in self._widths:
            self._kept[node_id] = [
                range(size * k // n, size * (k + 1) // n) for k, n in self._stretches
            ]
            record[node_id] = sum(map(len, self._kept[node_id]))

    def _positions(self, length: Expr) -> list[range]:
        count, form = self._function(length)(self._values), linear(length, self._spec)
        if form is None or form.id not in self._kept or form.factor < 1:
            return [range(count)]
        return [
            range(
                max(part.start * form.factor + form.offset, 0),
                min(part.stop * form.factor + form.offset, count),
            )
            for part in self._kept[form.id]
        ]

    def _new_index(self, field: Field, code: int) -> int:
        """Renumber an index: to its item if that is kept, and else to some other."""
        size, base = self._roles.indices.get(field.id, (-1, 0))
        before = 0
        for part in self._kept.get(size, ()):
            if code - base in part:
                return before + code - part.start
            before += len(part)
        return base + (code - base) % before if before else code

    def _row(self, field: Field, tokens: Any, at: int) -> list[int]:
        parts = (
            tokens[at + part.start : at + part.stop] for part in self._positions(field.lengths[-1])
        )
        codes = map(self._decoders[field.id], chain.from_iterable(parts))
        return [self._new_index(field, code) for code in codes]

    def _line(self, line: Line, record: Record, may_cut: bool) -> None:
        if line.fields and len((field := line.fields[0]).lengths) == 2:
            kept, record[field.id] = self._positions(field.lengths[0]), []
            for number in range(self._function(field.lengths[0])(self._values)):
                text = self._take()
                if any(number in part for part in kept):
                    record[field.id].append(
                        self._row(field, text if field.joined else tokens_of(text), 0)
                    )
            self._values[field.id] = record[field.id]
            return
        text, at = self._take(), 0
        tokens = [text] if any(" " in each.symbols for each in line.fields) else tokens_of(text)
        for number, item in enumerate(line.items, 1):
            if isinstance(item, str):
                at += 1
            elif item.lengths:
                word = "".join(tokens[at : at + 1])
                if item.free_length is not None:
                    length = (
                        len(word) if item.joined else len(tokens) - at - len(line.items) + number
                    )
                    self._size(item.free_length, length, record, may_cut)
                row = self._row(item, word, 0) if item.joined else self._row(item, tokens, at)
                self._values[item.id] = record[item.id] = [row]
                length = self._function(item.lengths[0])(self._values)
                at += min(length, 1) if item.joined else length
            else:
                code, at = self._decoders[item.id](tokens[at]), at + 1
                if item.id in self._roles.sizes:
                    self._size(item.id, code, record, may_cut)
                else:
                    self._values[item.id], record[item.id] = code, self._new_index(item, code)

    def _repeat(self, node: Repeat, record: Record, may_cut: bool) -> list[Record]:
        start = copy(self._source)
        if node.free_length is not None:
            count = 0
            while self._source.peek() not in (None, node.until):
                count += 1
                self._skip(node, range(count - 1, count))
            self._source = start
            self._size(node.free_length, count, record, may_cut)
        count, kept = self._function(node.count)(self._values), self._positions(node.count)
        rounds, done = [], 0
        for part in kept:
            self._skip(node, range(done, part.start))
            for done in range(part.start + 1, part.stop + 1):
                if node.counter is not None:
                    self._values[node.counter] = done
                # Cases that stay are kept whole, or two cuts would leave almost nothing.
                rounds.append(self.block(node.body, may_cut=may_cut and len(part) == count))
            done = max(done, part.start)
        self._skip(node, range(done, count))
        return rounds

    def _skip(self, node: Repeat, rounds: range) -> None:
        if height := self._heights[node.id]:
            left = len(rounds) * height
            while left and (lines := len(self._source.ahead(left))):
                self._source.at, left = self._source.at + lines, left - lines
            return
        for number in rounds:
            if node.counter is not None:
                self._values[node.counter] = number + 1
            self.block(node.body, may_cut=True)
