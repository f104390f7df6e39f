"""The shapes that one line of an outline may have in the samples, and names for their fields."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hardcase._inputs.infer.counts import EarlierFields
from hardcase._inputs.infer.examples import DECIMAL, Example
from hardcase._inputs.infer.layout import (
    Bindings,
    Choice,
    Count,
    Layout,
    Option,
    Part,
    Row,
    all_parts,
)
from hardcase._inputs.infer.match import matches_of
from hardcase._inputs.infer.rows import RowShapes, SeenLine
from hardcase._statements.constraints.layout.outline import OutlineLine
from hardcase._statements.constraints.text.items import InputItem
from hardcase._statements.constraints.text.term_parser import units_of
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    number,
    text_of,
    value_of,
)

Names = dict[int, InputItem]  # by the id of a layout's field
_MOST_LINES = 60


class StatedCount(Count):
    """A count by any formula that a statement gives."""

    def value(self, bindings: Bindings) -> int:
        values = [bindings.get(field) for field in self.fields]
        if self.formula.startswith("len("):
            return super().value(bindings)
        if not all(
            isinstance(each, int) or (isinstance(each, str) and each.isdigit()) for each in values
        ):
            return -1
        return _evaluated(self.formula.format(*values))


@cache
def _evaluated(formula: str) -> int:
    term, *others = units_of(formula.replace("*", "·"))
    try:
        return int(value_of(term)) if isinstance(term, Term) and not others else -1
    except InexpressibleError:
        return -1


def count_of(term: Term, names: Names) -> Count | None:
    """None if the term has a name that no earlier field has."""
    fields: list[int] = []

    def placeholder(name: Term) -> str:
        own = [(key, each) for key, item in names.items() for each in item.names]
        for is_meant in (
            lambda n: n == name,
            lambda n: n.text == name.text,
            lambda n: n.text.lower() == name.text.lower(),
        ):
            if keys := [key for key, each in own if is_meant(each) and name.op == "name"]:  # type: ignore[no-untyped-call]
                fields.append(keys[-1])
                return "{}"
        if name.op == "name" and len(name.text) == 2:  # `nm`
            return "*".join(placeholder(Term("name", letter)) for letter in name.text)
        raise InexpressibleError

    try:
        if term.is_constant:
            return Count(str(int(value_of(term))))
        if term.op == "abs":
            return StatedCount(f"len({placeholder(term.args[0])})", tuple(fields))
        return StatedCount(text_of(term, placeholder), tuple(fields))
    except InexpressibleError:
        return None


class _Slot(NamedTuple):
    """What the samples show of a field."""

    id: int
    is_array: bool
    is_number: bool
    is_repeated: bool = False


class LineShapes:
    def __init__(self, lines: list[SeenLine], visible: Names, counter: int | None) -> None:
        self._lines, self._visible, self._counter = lines, visible, counter

    @classmethod
    def of_line(cls, cursors: list[tuple[Example, int, Bindings]], visible: Names) -> LineShapes:
        lines = [
            (each.lines[at] if at < len(each.lines) else [], known) for each, at, known in cursors
        ]
        return cls(lines if any(tokens for tokens, _ in lines) else [], visible, None)

    @classmethod
    def of_loop(
        cls,
        cursors: list[tuple[Example, int, Bindings]],
        times: Count | None,
        counter: int,
        visible: Names,
    ) -> LineShapes:
        lines: list[SeenLine] = []
        for example, at, bindings in cursors:
            rounds = times.value(bindings) if times else len(example.lines) - at
            if not 0 <= rounds <= len(example.lines) - at:
                return cls([], visible, counter)
            own = enumerate(example.lines[at : at + min(rounds, _MOST_LINES)], 1)
            lines += [(tokens, {**bindings, counter: place}) for place, tokens in own]
        return cls(lines, visible, counter)

    def parts(self, line: OutlineLine, first_id: int) -> Iterator[tuple[float, Part, Names, int]]:
        """Each shape with its doubt, the names of its fields, and the next id that is free."""
        if not self._lines:
            return
        if line.kinds and (found := self._stated_choice(line.kinds, first_id)):
            yield found
        for cost, row, names in self._rows(line.items, first_id):
            yield cost, row, names, first_id + len(row.fields)
        if self._counter and (seen := self._seen_shapes().choice(self._lines, first_id, None)):
            last = seen[0].options[-1]
            slots = [_Slot(f, False, True) for option in seen[0].options for f in option.row.fields]
            items = [item for item in line.items if item.names]
            yield 5, seen[0], _aligned(items, slots)[1], last.id + 1 + len(last.row.fields)

    def _rows(self, items: list[InputItem], first_id: int) -> Iterator[tuple[float, Row, Names]]:
        """The row as it is stated if that fits, and else those that the samples suggest."""
        ids = tuple(range(first_id, first_id + len(items)))
        names = dict(zip(ids, items, strict=True))
        lists = [at for at, item in enumerate(items) if item.is_list]
        rows = [(0.5 * len(lists), Row(ids))]  # a list may be of symbols, with no spaces
        if len(lists) == 1:
            at, item = lists[0], items[lists[0]]
            count = item.count
            if count and len(item.names) > 1:
                count = Term("*", "", (number(len(item.names)), count))
            if length := count and count_of(count, self._visible | dict([*names.items()][:at])):
                rows.append((0, Row(ids[:at], ids[at], length, ids[at + 1 :])))
        if len(items) == 1 and items[0].kind in ("text", "") and not items[0].is_list:
            rows.append((2.5 if items[0].kind else 5, Row(ids, is_text=True)))
        fitting = [(cost, row) for cost, row in rows if items and self._fits(row, names)]
        yield from ((cost, row, names) for cost, row in fitting)
        if not any(cost < 1 for cost, _ in fitting):
            seen = self._seen_shapes().rows(self._lines, first_id, self._counter)
            for rank, (row, _) in enumerate(seen):
                cost, found = _aligned(items, self._slots(row))
                cost = cost if items else min(cost, 1)
                yield 1 + rank / 2 + cost + 2 * row.is_free, row, found

    def _seen_shapes(self) -> RowShapes:
        known = [bindings for _, bindings in self._lines]
        numbers = [k for k, v in known[0].items() if isinstance(v, str)]
        numbers = [
            k for k in numbers if all(str(b.get(k)).isdigit() and len(b[k]) < 8 for b in known)
        ]
        return RowShapes(EarlierFields(tuple(numbers)))

    def _slots(self, row: Row) -> list[_Slot]:
        slots = []
        for at, field in enumerate(row.fields):
            place = at - len(row.fields) if field in row.tail else at
            tokens = [line[place] for line, _ in self._lines if len(line) > at]
            is_number = not row.is_text and all(map(DECIMAL.fullmatch, tokens))
            slots.append(_Slot(field, field == row.array, is_number))
        return slots

    def _fits(self, row: Row, names: Names) -> bool:
        singles = len(row.fields) - (row.array is not None)
        for tokens, bindings in self._lines:
            own = {**bindings, **dict(zip(row.head, tokens, strict=False))}
            length = row.length.value(own) if row.length else 0
            if not row.is_text and (length < 0 or len(tokens) != singles + length):
                return False
            for field, token in zip(row.head, () if row.is_text else tokens, strict=False):
                item = names[field]
                count = item.is_list and item.count and count_of(item.count, self._visible)
                if item.is_list and (
                    item.kind == "int" or (count and count.value(own) != len(token))
                ):
                    return False
        slots = self._slots(row)
        return all(s.is_number or names[s.id].kind in ("", "text") for s in slots) and not (
            row.is_text and all(DECIMAL.fullmatch(t) for line, _ in self._lines for t in line)
        )

    def _stated_choice(
        self, kinds: Sequence[OutlineLine], next_id: int
    ) -> tuple[float, Part, Names, int] | None:
        options, names = [], Names()
        tags = {tokens[0] if tokens else "" for tokens, _ in self._lines}
        for kind in kinds:
            tag, items = kind.items[0].fixed or "", kind.items[1:]
            own = [(tokens[1:], known) for tokens, known in self._lines if tokens[:1] == [tag]]
            if not own and not all(each.isdigit() == tag.isdigit() for each in tags):
                continue
            rows = [(0.0, Row(), Names())] if not items and not any(t for t, _ in own) else []
            rows += (
                LineShapes(own, self._visible, None)._rows(items, next_id + 1)
                if items or (own and not rows)
                else ()
            )
            if not rows:
                return None
            _, row, found = min(rows, key=lambda each: each[0])
            options.append(Option(next_id, tag, row))
            names, next_id = names | found, next_id + 1 + len(row.fields)
        is_whole = tags <= {option.tag for option in options}
        return (0, Choice(tuple(options)), names, next_id) if is_whole else None


def named_in_order(
    items: list[InputItem], layout: Layout, examples: Sequence[Example]
) -> tuple[float, Names]:
    """Names for the fields of a layout that the samples gave, and the doubt of them."""
    matches = matches_of(layout, examples)
    assert matches
    slots = []
    for row, scope in all_parts(layout):
        for field in row.fields if isinstance(row, Row) else ():
            cells, is_array = matches.cells[field][:20], field == getattr(row, "array", None)
            tokens = [token for cell in cells for token in cell[:5]] if is_array else cells
            slots.append(_Slot(field, is_array, all(map(DECIMAL.fullmatch, tokens)), bool(scope)))
    return _aligned(items, slots)


def _aligned(items: list[InputItem], slots: list[_Slot]) -> tuple[float, Names]:
    """Pair values with fields in order, leaving out those that cost least to leave out."""
    best: list[tuple[float, Names]] = [(1.0 * at, {}) for at in range(len(slots) + 1)]
    for item in items[:200]:
        skip = 2.5 if item.names else 0.5
        row = [(best[0][0] + skip, best[0][1])]
        for at, slot in enumerate(slots):
            cost = 4.0 * (item.kind in ("int", "real", "number") and not slot.is_number)
            is_many = slot.is_array or slot.is_repeated or not slot.is_number
            cost += 2 * (item.is_list and not is_many) + (slot.is_array and not item.is_list)
            row.append(
                min(
                    (row[-1][0] + 1, row[-1][1]),
                    (best[at + 1][0] + skip, best[at + 1][1]),
                    (best[at][0] + cost, {**best[at][1], slot.id: item}),
                    key=lambda choice: choice[0],
                )
            )
        best = row
    return best[-1]
