"""What each field of a layout holds in the examples, with its type and a name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count, groupby
from typing import Any

from hardcase._inputs.infer.examples import DECIMAL, INTEGER
from hardcase._inputs.infer.layout import ROOT, Count, Layout, Loop, Row, all_parts, counting_fields
from hardcase._inputs.infer.match import Matches

_MOST_WORDS = 40
_STRING_LENGTHS = ("{}", "len({})", "{}-1", "{}+1", "2*{}", "2*{}+1", "2*{}-1", "{}+2", "2^{}")
_NAMES = {"size": "nmkqp", "number": "xyzwuvcdef", "array": "abcd", "text": "srgh", "counter": "ij"}


class Column:
    """One field's values, with one cell for each instance of its scope."""

    def __init__(self, field: int, row: Row, scope: int, cells: list[Any]) -> None:
        self.id, self.row, self.scope, self.cells = field, row, scope, cells
        self.is_array = field == row.array
        self.tokens: list[str] = list(chain.from_iterable(cells)) if self.is_array else cells
        self.string_length: Count | None = None  # where earlier fields give it
        if row.is_text:
            self.kind = "string"
        elif all(map(INTEGER.fullmatch, self.tokens)):
            self.kind = "int"
        elif all(map(DECIMAL.fullmatch, self.distinct)):
            self.kind = "real"
        elif all(len(token) == 1 for token in self.distinct):
            self.kind = "char"
        else:
            self.kind = "string"  # or "word", once the whole table is known

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.tokens)

    @property
    def is_number(self) -> bool:
        return self.kind in ("int", "real")

    @cached_property
    def values(self) -> list[Any]:
        """The cells, with numbers as numbers."""
        if not self.is_number:
            return self.cells
        number = int if self.kind == "int" else float
        if self.is_array:
            return [list(map(number, cell)) for cell in self.cells]
        return list(map(number, self.cells))

    @cached_property
    def flat(self) -> list[Any]:
        return list(chain.from_iterable(self.values)) if self.is_array else self.values

    @cached_property
    def lows(self) -> list[Any]:
        if not self.is_array:
            return self.values
        return [min(cell, default=float("inf")) for cell in self.values]

    @cached_property
    def highs(self) -> list[Any]:
        if not self.is_array:
            return self.values
        return [max(cell, default=float("-inf")) for cell in self.values]

    @cached_property
    def has_minus_zero(self) -> bool:
        return any(token[0] == "-" and not token.strip("-0.") for token in self.distinct)

    @cached_property
    def digits(self) -> set[int]:
        """How many digits follow the point, in the tokens of a real."""
        return {len(token.partition(".")[2]) for token in self.distinct}


class Table:
    """All the columns of a layout over some examples."""

    def __init__(self, layout: Layout, matches: Matches, types_from: Table | None = None) -> None:
        """With `types_from`, the types are those of another table of the same layout."""
        self.layout, self.matches = layout, matches
        self.examples = len(matches.owners[ROOT])
        self.loops = {part.id: part for part, _ in all_parts(layout) if isinstance(part, Loop)}
        self.columns = {
            field: Column(field, part, scope, matches.cells[field])
            for part, scope in all_parts(layout)
            if isinstance(part, Row)
            for field in part.fields
        }
        self.sizes = counting_fields(layout) & self.columns.keys()
        for column in self.columns.values():
            if types_from:
                other = types_from.columns[column.id]
                column.kind, column.string_length = other.kind, other.string_length
            else:
                self._settle_type(column)
        self.sizes = types_from.sizes if types_from else self.sizes

    def scopes_around(self, scope: int) -> list[int]:
        """This scope, then those that it is in."""
        scopes = [scope]
        while scopes[-1] in self.matches.parents:
            scopes.append(self.matches.parents[scopes[-1]])
        return scopes

    def visible_from(self, field: int, scope: int) -> list[Column]:
        """The columns that come before a field or loop, and that a format could name there."""
        scopes = self.scopes_around(scope)
        return [c for c in self.columns.values() if c.id < field and c.scope in scopes]

    def repeated_for(self, values: list[Any], outer: int, scope: int) -> list[Any]:
        """Values by instance of an outer scope, as values by instance of this one."""
        if scope == outer:
            return values
        values = self.repeated_for(values, outer, self.matches.parents[scope])
        return list(map(values.__getitem__, self.matches.owners[scope]))

    def runs(self, values: Sequence[Any], loop: int) -> Iterator[Sequence[Any]]:
        """Values by round of a loop, split by each time that the loop is run."""
        start = 0
        for rounds in self.matches.rounds[loop]:
            yield values[start : start + rounds]
            start += rounds

    def _settle_type(self, column: Column) -> None:
        if column.kind == "real" or column.is_array or not column.cells:
            if column.kind == "string" and self._is_vocabulary(column):
                column.kind = "word"
            return
        if column.kind == "int" and (column.id in self.sizes or min(column.distinct)[0] == "-"):
            return
        if (
            column.kind == "int"
            and len(column.row.fields) > 1
            and any(t.strip("01") for t in column.cells)
        ):
            return
        lengths = list(map(len, column.cells))
        length = self._length_of(column, lengths) if max(lengths) > 1 else None
        if column.kind == "int":  # digits may be a string: a row of a grid, or bits
            is_bits = set("".join(column.distinct)) <= {"0", "1"}
            alone = len(column.row.fields) == 1
            if (
                length
                and alone
                and ((is_bits and max(lengths) > 2) or max(lengths) > 4 or len(set(lengths)) > 2)
            ) or (is_bits and any(len(t) > 4 and t.count("1") > 1 for t in column.distinct)):
                column.kind = "string"
        if column.kind == "string":
            column.string_length = length
            self.sizes.update(
                f for f in (length.fields if length else ()) if self.columns[f].is_number
            )
            if not length and not column.row.is_text and self._is_vocabulary(column):
                column.kind = "word"

    def _length_of(self, column: Column, lengths: list[int]) -> Count | None:
        earlier = [c for c in self.visible_from(column.id, column.scope) if not c.is_array]
        earlier.sort(key=lambda other: other.id in self.sizes)  # in `r c`, r counts the rows
        # One string has some length or other that a far-fetched formula gives.
        for formula in _STRING_LENGTHS[: 3 if len(set(lengths)) == 1 else None]:
            for other in earlier:
                if other.kind != ("string" if formula == "len({})" else "int"):
                    continue
                if formula != "{}" and len(set(lengths)) == 1 and lengths[0] < 4:
                    continue
                if formula == "len({})" and len(set(lengths)) == 1 and self.examples > 2:
                    continue
                length = Count(formula, (other.id,))
                cells = self.repeated_for(other.cells, other.scope, column.scope)
                if all(
                    length.value({other.id: c}) == n for c, n in zip(cells, lengths, strict=True)
                ):
                    return length
        return None

    def _is_vocabulary(self, column: Column) -> bool:
        """Whether the same few words come so often that no others are likely."""
        if len(column.distinct) > _MOST_WORDS or any({'"', "'"} <= set(t) for t in column.distinct):
            return False
        if not any(map(str.isalpha, "".join(column.distinct))):
            return False
        if column.scope == ROOT and not column.is_array:
            groups = [column.tokens] if self.examples > 7 else []
        elif self.examples > 7 or column.is_array:
            groups = [column.tokens] if self.examples > 7 else column.cells
        else:  # samples are often copies of each other with small changes
            numbers = self.repeated_for(list(range(self.examples)), ROOT, column.scope)
            pairs = groupby(zip(numbers, column.tokens, strict=True), key=lambda pair: pair[0])
            groups = [[token for _, token in group] for _, group in pairs]
        repeated = {token for group in groups for token, n in Counter(group).items() if n > 1}
        return sum(token not in repeated for token in column.tokens) * 4 <= len(column.tokens)

    @cached_property
    def names(self) -> dict[int, str]:
        """A name for each field, and for each loop's counter."""
        names: dict[int, str] = {}
        for loop in self.loops.values():
            if loop.times and loop.times.formula == "{}" and not names and len(loop.body) > 1:
                names[loop.times.fields[0]] = "t"
        for field in sorted({*self.columns, *self.loops} - names.keys()):
            letters = _NAMES[self._role(field)]
            choices = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in letters)
            names[field] = next(name for name in choices if name not in names.values())
        return names

    def _role(self, field: int) -> str:
        if field in self.loops:
            return "counter"
        column = self.columns[field]
        if column.is_array or not column.is_number:
            return "array" if column.is_array else "text"
        return "size" if field in self.sizes else "number"
