"""The shapes that some lines could have in common, each with its cost."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from math import inf

from hardcase._inputs.infer.counts import (
    EarlierFields,
    counts_by_round,
    counts_on_the_line,
    possible_counts,
)
from hardcase._inputs.infer.examples import DECIMAL
from hardcase._inputs.infer.layout import Bindings, Choice, Count, Option, Row

# A line's tokens, and the values that were known when it was reached.
SeenLine = tuple[list[str], Bindings]

_LINE, _SINGLE, _ARRAY, _TAIL = 2.0, 2.0, 2.5, 3.0
_FIXED_LENGTH, _FREE_LENGTH, _TEXT = 10.0, 7.0, 7.0
EACH_FREE_LINE = 2.5  # what it takes to say how long one such line is
_MOST_SINGLES, _MOST_HEAD, _MOST_TAIL, _MOST_KINDS = 12, 4, 2, 12
_MOST_SHAPES, _SHORT = 3, 4


class RowShapes:
    """Proposes rows at one point of a layout."""

    def __init__(self, known: EarlierFields, most_cost: float = inf) -> None:
        """Counts that cost more than `most_cost` are not considered."""
        self._known = known
        counts = (each for each in possible_counts(known) if each[1] <= most_cost)
        self.counts = sorted(counts, key=lambda pair: pair[1])
        self._by_value: dict[tuple[str, ...], dict[int, list[tuple[Count, float]]]] = {}

    def _counts_by_value(self, bindings: Bindings) -> dict[int, list[tuple[Count, float]]]:
        known = self._known
        key = tuple(str(bindings[field]) for field in known.numbers + known.strings + known.arrays)
        if key not in self._by_value:
            by_value = self._by_value[key] = {}
            for count, cost in self.counts:
                by_value.setdefault(count.value(bindings), []).append((count, cost))
        return self._by_value[key]

    def rows(
        self, lines: Sequence[SeenLine], first_id: int, counter: int | None = None
    ) -> list[tuple[Row, float]]:
        """The cheapest rows that all these lines fit. Their fields are numbered from `first_id`."""
        widths = {len(tokens) for tokens, _ in lines}
        found = list(self._with_an_array(lines, widths, first_id, counter))
        if len(widths) == 1:
            (width,) = widths
            if width <= _MOST_SINGLES:
                found.append((Row(_ids(first_id, width)), _LINE + _SINGLE * width))
        words = (not DECIMAL.fullmatch(token) for tokens, _ in lines for token in tokens[:500])
        if max(widths) > 1 and any(words):
            cost = _LINE + _TEXT + EACH_FREE_LINE * len(lines)
            cost += _TEXT * all(tokens and tokens[0].isdigit() for tokens, _ in lines)
            found.append((Row((first_id,), is_text=True), cost))
        return sorted(found, key=lambda pair: pair[1])[:_MOST_SHAPES]

    def _with_an_array(
        self, lines: Sequence[SeenLine], widths: set[int], first_id: int, counter: int | None
    ) -> Iterator[tuple[Row, float]]:
        shortest, longest = min(widths), max(widths)
        tokens, bindings = max(lines, key=lambda line: len(line[0]))
        by_value = self._counts_by_value(bindings)
        by_round = [*counts_by_round(self._known, counter)] if counter and len(widths) > 1 else []
        # A few tokens on every line fit many far-fetched arrays by chance.
        is_short = longest == shortest <= _SHORT
        for head in range(min(shortest, 1 if is_short else _MOST_HEAD, longest - 1) + 1):
            heads, array = _ids(first_id, head), first_id + head
            base = _LINE + _ARRAY + (_SINGLE + 1) * head
            own = dict(zip(heads, tokens, strict=False))
            inline = [each for field in heads for each in counts_on_the_line(field)]
            for tail in range(
                0 if is_short else min(shortest - head, _MOST_TAIL, longest - head - 1), -1, -1
            ):
                length = longest - head - tail
                fitting = [each for each in inline if each[0].value(own) == length]
                fitting += [each for each in by_round if each[0].value(bindings) == length]
                for count, cost in chain(by_value.get(length, ()), fitting):
                    if is_short and (cost > 4.5 or (head and count.fields != heads)):
                        continue
                    row = Row(heads, array, count, _ids(array + 1, tail))
                    if all(_fits(row, count, *line) for line in lines):
                        # Two numbers on every line of a block are more often a pair than an array.
                        doubt = 4 * (is_short and counter is not None and longest <= 2)
                        doubt += 3 * (is_short and count.formula != "{}")
                        if is_short and counter is not None:
                            doubt += 1 if self._known.used.isdisjoint(count.fields) else 3
                        yield row, base + cost + (_SINGLE + _TAIL) * tail + doubt
            if len(widths) == 1 and longest - head > (7 if len(lines) < 6 else 5):
                cost = _FIXED_LENGTH if len(lines) < 3 else _FIXED_LENGTH - 3
                yield Row(heads, array, Count(str(longest - head))), base + cost
            if (longest - head > 1 or head == shortest > 0) and not is_short:
                yield Row(heads, array), base + _FREE_LENGTH + EACH_FREE_LINE * len(lines)

    def choice(
        self, lines: Sequence[SeenLine], first_id: int, times: Count | None
    ) -> tuple[Choice, float] | None:
        """The lines as several kinds, if their first tokens could be the names of kinds."""
        kinds: dict[str, list[SeenLine]] = {}
        for tokens, bindings in lines:
            if not tokens or len(kinds) > _MOST_KINDS or {'"', "'"} <= set(tokens[0]):
                return None
            kinds.setdefault(tokens[0], []).append((tokens[1:], bindings))
        numbers = [tag for tag in kinds if DECIMAL.fullmatch(tag)]
        if len(kinds) < 2 or all(len(tokens) == 1 for tokens, _ in lines):
            return None
        if any(not tag.isdigit() or int(tag) > len(kinds) + (len(lines) > 5) for tag in numbers):
            return None
        if any(len(tag) > 2 and not re.fullmatch("[A-Za-z_]+", tag) for tag in kinds):
            return None
        if 0 < len(numbers) < len(kinds):
            return None
        options, total = [], 2.0
        for tag, own in sorted(kinds.items()):
            rows = self.rows(own, first_id + 1)
            if not rows or rows[0][0].is_text:
                return None
            row, cost = next((each for each in rows if not each[0].array), rows[0])
            options.append(Option(first_id, tag, row))
            first_id, total = first_id + 1 + len(row.fields), total + cost - 1
        widths = {len(tokens) for tokens, _ in lines}
        # Queries of one width are kinds too, if they follow the data: each has its own bounds.
        follow_data = self._known.used and (times is None or times.formula == "{}")
        are_numbered = set(kinds) in ({"1", "2"}, {"0", "1"}) or (
            set(kinds) == {"1", "2", "3"} and len(lines) > 8
        )
        are_queries = follow_data and (are_numbered if numbers else len(kinds) <= 4)
        if are_queries and len(widths) == 1 and min(widths) > 2 and len(lines) > len(kinds):
            total = min(total, _LINE + _SINGLE * min(widths) - 3)
        elif numbers:  # a kind that is seen once may be any line at all
            total += 2 * sum(len(own) == 1 for own in kinds.values())
        return Choice(tuple(options)), total


def _ids(first: int, count: int) -> tuple[int, ...]:
    return tuple(range(first, first + count))


def _fits(row: Row, length: Count, tokens: list[str], bindings: Bindings) -> bool:
    if length.fields[0] in row.head:
        bindings = dict(zip(row.head, tokens, strict=False))
    return length.value(bindings) == len(tokens) - len(row.head) - len(row.tail)
