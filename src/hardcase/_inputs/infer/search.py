"""Searching for the simplest layouts that every example follows.

The search is best-first. A state is the start of a layout, and how far that reads into each
example. The body of a loop is found by the same search, run on the loop's first rounds.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from math import inf
from typing import NamedTuple

from hardcase._inputs.infer.counts import EarlierFields
from hardcase._inputs.infer.examples import DECIMAL, Example
from hardcase._inputs.infer.layout import (
    ROOT,
    Bindings,
    Choice,
    Count,
    Layout,
    Loop,
    Part,
    Row,
    all_parts,
    counting_fields,
)
from hardcase._inputs.infer.match import Matches, MismatchError
from hardcase._inputs.infer.rows import EACH_FREE_LINE, RowShapes, SeenLine

_LOOP, _BLOCK, _FIXED_TIMES, _TO_THE_END, _TERMINATED = 2.5, 2.0, 9.0, 9.0, 6.0
_EACH_FREE_LOOP = 2.5
_COSTLIEST_INNER_COUNT = 5.5  # in a block, whose first round alone would fit far too many
_CHEAPEST_PART = 4.0
# Layouts this much costlier than the cheapest are still worth ranking.
_MARGINS = 12.0, 10.0, 0.0  # by how deep loops of several lines are nested
_MOST_LAYOUTS, _MOST_PARTS, _MOST_BODY_PARTS = 24, 16, 7
_MOST_PARTS_BEFORE_A_BLOCK = 4
_STATES_A_PLACE, _MOST_BODIES, _MOST_RETRIES = 4, 80, 6
_MOST_LINES_SEEN = 400  # by the code that proposes rows; all are read to check a proposal
_MOST_WORK = 250_000  # about one unit for each line that is read


class Cursor(NamedTuple):
    example: Example
    at: int
    bindings: Bindings
    end: int  # the line before which the layout must stop

    @property
    def left(self) -> int:
        return self.end - self.at


class _State(NamedTuple):
    cost: float
    layout: Layout
    cursors: tuple[Cursor, ...]
    known: EarlierFields


class _Header(NamedTuple):
    """What ends a loop."""

    times: Count | None
    terminator: tuple[str, ...] | None
    cost: float


def simplest_layouts(examples: Sequence[Example]) -> list[tuple[Layout, float]]:
    """Layouts with their costs, cheapest first. Empty if the search finds none."""
    start = _State(
        0, (), tuple(Cursor(each, 0, {}, len(each.lines)) for each in examples), EarlierFields()
    )
    found: dict[Layout, float] = {}
    # Loops of several lines are slow to find, so each pass bounds the next, deeper one.
    for deepest, margin in enumerate(_MARGINS):
        search = _LayoutSearch(deepest, min(found.values(), default=inf) + margin)
        whole = (s for s in search.states(start, 0) if not any(c.left for c in s.cursors))
        for state in islice((s for s in whole if s.layout not in found), _MOST_LAYOUTS):
            found[state.layout] = state.cost
            search.ceiling = min(search.ceiling, state.cost + margin)
    return sorted(found.items(), key=lambda pair: pair[1])


class _LayoutSearch:
    def __init__(self, deepest: int, ceiling: float) -> None:
        self.ceiling = ceiling  # costlier states are dropped
        self._deepest = deepest  # how far loops of several lines may be nested
        self._work = 0

    def states(self, start: _State, depth: int) -> Iterator[_State]:
        """Every state that follows from this one, cheapest first."""
        order = count(1)
        queue = [(start.cost, 0, start, False)]
        visits: Counter[tuple[int, ...]] = Counter()
        while queue and self._work < _MOST_WORK:
            cost, _, state, wants_blocks = heapq.heappop(queue)
            if cost > self.ceiling:
                return
            if wants_blocks:
                following = self._block_loops(state, depth)
            else:
                place = tuple(cursor.at for cursor in state.cursors)
                visits[place] += 1
                is_whole = not any(cursor.left for cursor in state.cursors)
                if visits[place] > _STATES_A_PLACE + 2 * depth and (depth or not is_whole):
                    continue
                if state.layout:
                    yield state
                if is_whole or len(state.layout) == (_MOST_BODY_PARTS if depth else _MOST_PARTS):
                    continue
                if cost + _CHEAPEST_PART > self.ceiling:
                    continue
                # An earlier pass has been through the layouts that have no such loop.
                is_flat = self._deepest and not depth and not any(map(_is_block, state.layout))
                is_last = is_flat and len(state.layout) >= _MOST_PARTS_BEFORE_A_BLOCK
                following = iter(()) if is_last else self._rows_and_line_loops(state, depth)
                if depth < self._deepest:
                    least = _LOOP + _BLOCK + 2 * _CHEAPEST_PART
                    # A count alone on the first line is so often one of cases that it goes first.
                    is_first = not depth and state.known.next_id == 2
                    heapq.heappush(queue, (cost + least * (not is_first), next(order), state, True))
            for new in following:
                heapq.heappush(queue, (new.cost, next(order), new, False))

    def _rows_and_line_loops(self, state: _State, depth: int) -> Iterator[_State]:
        shapes = RowShapes(state.known, _COSTLIEST_INNER_COUNT if depth else inf)
        first_id = state.known.next_id
        self._work += 100 + 4 * len(shapes.counts)
        lines = [(c.example.lines[c.at] if c.left else [], c.bindings) for c in state.cursors]
        for row, cost in shapes.rows(lines, first_id):
            yield from self._state_after(state, row, cost)
        for header in self._headers(state, shapes, depth):
            if state.cost + _LOOP + header.cost + _CHEAPEST_PART > self.ceiling:
                continue
            lines = list(_lines_of_loop(state.cursors, header, first_id))
            if not lines:
                continue
            self._work += 50 + len(shapes.counts) + 2 * len(lines)
            bodies: list[tuple[Part, float]] = [*shapes.rows(lines, first_id + 1, first_id)]
            bodies += filter(None, [shapes.choice(lines, first_id + 1, header.times)])
            for body, cost in bodies:
                if depth and isinstance(body, Row) and body.is_free and not body.is_text:
                    continue
                loop = Loop(first_id, header.times, (body,), header.terminator)
                yield from self._state_after(state, loop, _LOOP + header.cost + cost)

    def _headers(self, state: _State, shapes: RowShapes, depth: int) -> Iterator[_Header]:
        cursors = state.cursors
        alike: Counter[tuple[int, ...]] = Counter()
        for times, cost in shapes.counts:
            if state.cost + _LOOP + cost + _CHEAPEST_PART > self.ceiling:
                break
            if not 0 <= times.value(cursors[0].bindings) <= cursors[0].left + 1:
                continue
            values = tuple(times.value(cursor.bindings) for cursor in cursors)
            fits = all(0 <= v <= c.left + 1 for v, c in zip(values, cursors, strict=True))
            is_plain = times.formula == "{}"
            if fits and max(values) > (0 if is_plain else 1) and (is_plain or not alike[values]):
                alike[values] += 1
                yield _Header(times, None, cost)
        free = _EACH_FREE_LOOP * len(cursors)
        for terminator in _terminators(cursors):
            yield _Header(None, terminator, _TERMINATED + free / 2)
        if not depth:
            yield _Header(None, None, _TO_THE_END + free)
        if (run := _common_run(cursors)) > 2 and (not depth or len(state.layout) < 2):
            yield _Header(Count(str(run)), None, _FIXED_TIMES)

    def _block_loops(self, state: _State, depth: int) -> Iterator[_State]:
        """Loops whose rounds take several lines."""
        for header in self._headers(state, RowShapes(state.known), depth):
            if header.times:
                counted = header.times.formula == "{}"
                wanted = counted and state.known.used.isdisjoint(header.times.fields)
                wanted &= all(2 * header.times.value(c.bindings) <= c.left for c in state.cursors)
                # The count is on the first line or on the one before, as a rule.
                rows = state.layout[:1] + state.layout[-1:]
                wanted &= any(
                    set(header.times.fields) & set(getattr(r, "fields", ())) for r in rows
                )
            else:
                wanted = not depth and len(state.layout) < 2
            if wanted:
                yield from self._loops_with(state, header, depth)

    def _loops_with(self, state: _State, header: _Header, depth: int) -> Iterator[_State]:
        loop_id, times = state.known.next_id, header.times
        used = state.known.used.union(times.fields if times else ())
        known = state.known._replace(next_id=loop_id + 1, used=used)
        cursors = [c for c in state.cursors if (times.value(c.bindings) if times else c.left)]
        base = state.cost + _LOOP + _BLOCK + header.cost
        # A first round may be too small to show its shape. Where a body fails on a later round,
        # the search runs again on the rounds up to that one, as that body divides them.
        first_rounds = [
            c._replace(end=c.end - 2 * (times.value(c.bindings) - 1)) if times else c
            for c in cursors
        ]
        waiting, tried = [tuple(first_rounds)], set()
        for starts in islice(waiting, _MOST_RETRIES if cursors else 0):
            fitted = False
            for body in islice(
                self.states(_State(base, (), starts, known), depth + 1), _MOST_BODIES
            ):
                if len(body.layout) < 2 or body.layout in tried:
                    continue
                tried.add(body.layout)
                loop = Loop(loop_id, times, body.layout, header.terminator)
                found = list(self._state_after(state, loop, body.cost - state.cost))
                yield from found
                if any(not any(c.left for c in new.cursors) for new in found):
                    fitted = True
                    self.ceiling = min(self.ceiling, found[0].cost + _MARGINS[1])
                if not found and len(waiting) < _MOST_RETRIES:
                    more = (*first_rounds, *self._later_rounds(loop, cursors))
                    if all([c.at for c in more] != [c.at for c in other] for other in waiting):
                        waiting.append(more)
            if fitted:
                return

    def _later_rounds(self, loop: Loop, cursors: list[Cursor]) -> Iterator[Cursor]:
        """The start of the first round that the body does not fit, in each example."""
        for example, at, bindings, end in cursors:
            rounds = loop.times.value(bindings) if loop.times else len(example.lines)
            for number in range(min(rounds, 50)):
                try:
                    at = Matches().advance(loop.body, example, at, dict(bindings), ROOT)
                except MismatchError:
                    if number and at < end - bool(loop.terminator):
                        yield Cursor(example, at, bindings, end)
                    break

    def _state_after(self, state: _State, part: Part, cost: float) -> Iterator[_State]:
        """The state after this part, if every example has it next."""
        if state.cost + cost > self.ceiling:
            return
        matches, cursors = Matches(), []
        try:
            for example, at, bindings, end in state.cursors:
                bindings = dict(bindings)
                at = matches.advance((part,), example, at, bindings, ROOT)
                if at > end:
                    return
                cursors.append(Cursor(example, at, bindings, end))
        except MismatchError:
            return
        finally:
            self._work += 20 + 2 * len(matches.lines)
        if all(new.at == old.at for new, old in zip(cursors, state.cursors, strict=True)):
            return
        cost += _mixed_types(part, matches)
        if isinstance(part, Loop) and _is_block(part):  # only its first rounds were paid for
            free = (row for row in part.body if isinstance(row, Row) and row.is_free)
            lines = sum(len(matches.cells[row.fields[0]]) - len(cursors) for row in free)
            cost += EACH_FREE_LINE * max(lines, 0)
        known = _known_after(state.known, part, matches)
        yield _State(state.cost + cost, (*state.layout, part), tuple(cursors), known)


def _is_block(part: Part) -> bool:
    return isinstance(part, Loop) and len(part.body) > 1


def _lines_of_loop(cursors: Sequence[Cursor], header: _Header, counter: int) -> Iterator[SeenLine]:
    """The lines that a loop would read if each round were one line."""
    most = _MOST_LINES_SEEN // len(cursors) + 1
    for example, at, bindings, _ in cursors:
        if header.times:
            end = at + header.times.value(bindings)
        elif header.terminator:
            end = example.lines.index(list(header.terminator), at)
        else:
            end = len(example.lines)
        # One line of each kind and width is enough to propose shapes from, past the first ones.
        seen: set[tuple[object, ...]] = set()
        for number, tokens in enumerate(example.lines[at:end], 1):
            key = len(tokens), *(token for token in tokens[:1] if not token.isdigit())
            if number <= most or (key not in seen and len(seen) < 2 * most + 20):
                yield tokens, {**bindings, counter: number}
            seen.add(key)


def _terminators(cursors: Sequence[Cursor]) -> Iterator[tuple[str, ...]]:
    """Lines ahead in every example that look like the end of a list, such as `0 0` or `END`."""
    example, at, *_ = cursors[0]
    ahead = dict.fromkeys(map(tuple, example.lines[at + 1 : at + 200] + example.lines[at:][-1:]))
    for line in islice(filter(_looks_like_an_end, ahead), 3):
        if all(list(line) in c.example.lines[c.at :] for c in cursors):
            yield line


def _looks_like_an_end(line: tuple[str, ...]) -> bool:
    if len(line) == 1 and line[0].lower() in ("end", "stop", "quit", "exit", "#", "*", ".", "$"):
        return True
    return 0 < len(line) < 7 and set(line) in ({"0"}, {"-1"})


def _common_run(cursors: Sequence[Cursor]) -> int:
    """How many lines with as many tokens as the next one every example has in a row."""
    runs = []
    for example, at, *_ in cursors:
        lines = example.lines[at : at + 101]
        runs.append(next((n for n, x in enumerate(lines) if len(x) != len(lines[0])), len(lines)))
    # A few lines of a few numbers are more often separate values than the rows of a table.
    tokens = [token for line in lines[: min(runs)] for token in line]
    if min(runs) <= 4 and len(tokens) <= 12 and all(map(DECIMAL.fullmatch, tokens)):
        return 0
    return min(runs) if min(runs) <= 100 and max(runs) <= min(runs) + 2 else 0


def _mixed_types(part: Part, matches: Matches) -> float:
    """The cost of fields that hold numbers in some places and words in others."""
    cost = 0.0
    for row, _ in all_parts((part,)):
        if isinstance(row, Row) and not row.is_text:
            for field in row.fields:
                cells = matches.cells[field]
                tokens = list(islice(chain(*cells[:60]) if field == row.array else cells, 60))
                words = sum(not DECIMAL.fullmatch(token) for token in tokens)
                if 0 < words < len(tokens) and not all(map(str.isdigit, tokens)):
                    cost += 4 + 2 * min(words, len(tokens) - words, 6)
    return cost


def _known_after(known: EarlierFields, part: Part, matches: Matches) -> EarlierFields:
    ids = [known.next_id - 1]
    for inner, scope in all_parts((part,)):
        ids += [scope, *((inner.id,) if isinstance(inner, Loop) else inner.fields)]
    known = known._replace(next_id=max(ids) + 1, used=known.used | counting_fields((part,)))
    if isinstance(part, (Loop, Choice)):
        return known
    for field in part.fields:
        cells = matches.cells[field]
        if field == part.array:
            if max(map(len, cells)) < 10**4 and all(map(_could_count, islice(chain(*cells), 1000))):
                known = known._replace(arrays=(*known.arrays, field))
        elif all(map(_could_count, cells)):
            known = known._replace(numbers=(*known.numbers, field))
            if set(cells) in ({"0"}, {"1"}):
                known = known._replace(trivial=known.trivial | {field})
        elif not any(map(DECIMAL.fullmatch, cells)):
            known = known._replace(strings=(*known.strings, field))
    return known


def _could_count(token: str) -> bool:
    return token.isdigit() and len(token) < 8 and (token == "0" or token[0] != "0")
