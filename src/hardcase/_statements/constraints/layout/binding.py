"""Finding the layout that both the outline and the samples have.

An outline is seldom exact: prose leaves out line ends, and a list may be written with or without
spaces. So each of its lines is tried in several ways, the most literal first, and the samples
refuse the wrong ones. If none is left, the samples' own layout is taken, with names given in order.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hardcase._inputs.infer import layouts_of
from hardcase._inputs.infer.examples import Example
from hardcase._inputs.infer.layout import ROOT, Bindings, Count, Layout, Loop, Part
from hardcase._inputs.infer.match import Matches, MismatchError, matches_of
from hardcase._statements.constraints.layout.line_shapes import (
    LineShapes,
    Names,
    count_of,
    named_in_order,
)
from hardcase._statements.constraints.layout.outline import OutlineLine, all_items
from hardcase._statements.constraints.text.terms import Term

_MOST_STEPS, _MOST_COST, _MOST_EXAMPLES = 150, 13.0, 6
_END = OutlineLine()  # of the body of a loop


class BoundLayout(NamedTuple):
    layout: Layout
    items: Names
    is_stated: bool  # the outline led to it, and not the samples alone


class _Partial(NamedTuple):
    cost: float
    parts: Layout  # of the innermost open loop
    outer: tuple[tuple[Layout, Loop], ...]  # for each open loop: what is before it, and itself
    items: Names
    rest: tuple[OutlineLine, ...]
    next_id: int


def stated_layout(
    outline: Sequence[OutlineLine], examples: Sequence[Example]
) -> BoundLayout | None:
    queue = [(0.0, 0, _Partial(0, (), (), {}, tuple(outline), 1))]
    order = itertools.count(1)
    for _ in range(_MOST_STEPS):
        if not queue:
            break
        partial = heapq.heappop(queue)[2]
        if not partial.rest:
            if partial.parts and matches_of(partial.parts, examples):
                return BoundLayout(partial.parts, partial.items, True)
        elif cursors := _cursors(partial, examples[:_MOST_EXAMPLES]):
            for new in _continuations(partial, cursors):
                if new.cost <= _MOST_COST:
                    heapq.heappush(queue, (new.cost, -next(order), new))
    return None


def inferred_layout(
    outline: Sequence[OutlineLine], examples: Sequence[Example]
) -> BoundLayout | None:
    items = [item for item in all_items(outline) if item.fixed is None]
    choices = [(named_in_order(items, each, examples), each) for each in layouts_of(examples)]
    if not choices:
        return None
    (_, names), layout = min(choices, key=lambda choice: choice[0][0])
    return BoundLayout(layout, names, False)


def _cursors(partial: _Partial, examples: Sequence[Example]) -> list[tuple[Example, int, Bindings]]:
    """How far the layout reads into each example, with one round of each open loop."""
    found = []
    for example in examples:
        at, bindings = 0, Bindings()
        try:
            for before, loop in partial.outer:
                at = Matches().advance(before, example, at, bindings, ROOT)
                bindings[loop.id] = 1
                if loop.times and loop.times.value(bindings) == 0:
                    break
            else:
                at = Matches().advance(partial.parts, example, at, bindings, ROOT)
                found.append((example, at, bindings))
        except MismatchError:
            return []
    return found


def _continuations(
    partial: _Partial, cursors: list[tuple[Example, int, Bindings]]
) -> Iterator[_Partial]:
    line, *rest = partial.rest
    items, first_id = line.items, partial.next_id

    def instead(cost: float, *lines: OutlineLine, skip: int = 0) -> _Partial:
        return partial._replace(cost=partial.cost + cost, rest=(*lines, *rest[skip:]))

    def after(cost: float, part: Part, names: Names, next_id: int) -> _Partial:
        known = {**partial.items, **names}
        parts = (*partial.parts, part)
        return _Partial(partial.cost + cost, parts, partial.outer, known, tuple(rest), next_id)

    def opened(start: _Partial, cost: float, times: Count | None, *body: OutlineLine) -> _Partial:
        outer = (*start.outer, (start.parts, Loop(start.next_id, times, ())))
        return _Partial(start.cost + cost, (), outer, start.items, body, start.next_id + 1)

    if line is _END:
        *outer, (before, loop) = partial.outer
        if partial.parts:
            closed = (*before, loop._replace(body=partial.parts))
            yield partial._replace(parts=closed, outer=tuple(outer), rest=tuple(rest))
        return
    is_named = any(item.names for item in all_items([line]))
    is_counted = line.times or any(item.count for item in items)
    yield instead(6 if is_named else (2.5 if items else 1.5) if is_counted else 0.5 * bool(items))
    visible = {key: item for key, item in partial.items.items() if key in cursors[0][2]}
    for doubt, times in _counts(line, visible, cursors):
        if line.body:
            yield opened(partial, doubt, times, *line.body, _END, *rest)
            continue
        shapes = LineShapes.of_loop(cursors, times, first_id, visible)
        for cost, part, names, next_id in shapes.parts(line, first_id + 1):
            yield after(doubt + cost, Loop(first_id, times, (part,)), names, next_id)
        for length in range(1, min(len(rest), 3) + 1) if line.is_repeated and times else ():
            if _END not in rest[:length]:  # the lines that follow say what each round has
                body = [OutlineLine(items)] * bool(items) + rest[:length]
                yield opened(partial, doubt + 3, times, *body, _END, *rest[length:])
    if line.body:
        return
    if line.times and line.times.is_constant and len(items) > 1:  # "two lines with a, b, c and d"
        yield instead(2, OutlineLine(items))
    if line.times and len(items) == 1 and not items[0].is_list:  # they are on one line after all
        yield instead(
            3, OutlineLine([replace(items[0], origin=items[0], is_list=True, count=line.times)])
        )
    if line.times:
        for cut in range(1, len(items)):  # "This is followed by q" may be about the next line
            yield instead(2.5, replace(line, items=items[:cut]), OutlineLine(items[cut:]))
        return
    shapes = LineShapes.of_line(cursors, visible)
    for cost, part, names, next_id in shapes.parts(line, first_id):
        new = after(cost + line.is_repeated, part, names, next_id)
        yield new
        counters = [key for key, item in names.items() if item.counts_cases]
        if (
            rest
            and not partial.outer
            and (counters or (first_id, next_id) == (1, 2))
            and not getattr(part, "array", None)
        ):
            times = Count("{}", (counters[0] if counters else 1,))
            is_said = rest[0].times and count_of(rest[0].times, new.items) == times
            doubt = (0.5 if is_said else -0.5) if counters else 4
            yield opened(new, doubt, times, *rest, _END)
    widths = {len(example.lines[at]) for example, at, _ in cursors if at < len(example.lines)}
    for cut in range(1, len(items)):
        if widths == {cut} or any(item.is_list for item in items[:cut]):
            yield instead(0.6, OutlineLine(items[:cut]), OutlineLine(items[cut:]))
    if rest and rest[0] is not _END and items and rest[0].items and not rest[0].times:
        yield instead(2, OutlineLine(items + rest[0].items), skip=1)
    if len(items) == 1 and items[0].is_list and items[0].count:  # a line for each value
        names_apart: list[tuple[Term, ...]] = [(name,) for name in items[0].names] or [()]
        apart = [
            replace(items[0], origin=items[0], is_list=False, count=None, names=each)
            for each in names_apart
        ]
        yield instead(0.9, OutlineLine(apart, items[0].count, True))


def _counts(
    line: OutlineLine, visible: Names, cursors: list[tuple[Example, int, Bindings]]
) -> Iterator[tuple[float, Count | None]]:
    """How often a line may come, with the doubt of each. None is until the end of the file."""
    if line.times and (stated := count_of(line.times, visible)):
        yield 0, stated
    elif line.is_repeated or line.items:
        doubt = 1.0 if line.is_repeated else 3.5
        numbers = [key for key in visible if all(str(b.get(key)).isdigit() for *_, b in cursors)]
        for age, key in enumerate(reversed(numbers[-4:])):
            yield doubt + age / 10, Count("{}", (key,))
            yield doubt + 1.5, Count("{}-1", (key,))
        if line.is_repeated:
            yield 5, None
