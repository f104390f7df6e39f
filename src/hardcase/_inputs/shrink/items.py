"""Dropping the items that a failure does not need."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import Dimension, has_graph, pointed_at, without
from hardcase._inputs.shrink.progress import Progress

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

_LARGE = 2000  # values
_GLANCE = 6
_FEW_POINTERS = 8


def drop_items(progress: Progress) -> None:
    _halve_in_turn(progress)
    before = None
    while before is not progress.best:
        # A glance along every size first, so that one that will not give holds up no other.
        while before is not progress.best:
            before = progress.best
            _for_each_dimension(progress, partial(_drop_runs, patience=_GLANCE))
        _for_each_dimension(progress, _drop_runs)
        if before is progress.best:
            _for_each_dimension(progress, _drop_pointed_at)


def _halve_in_turn(progress: Progress) -> None:
    """While the input is large every attempt is slow, so take a bite out of each size in turn."""
    waiting = [number for number, each in enumerate(progress.best.dimensions) if each.block == 0]
    while waiting and len(progress.best.cells.codes) > _LARGE:
        number = waiting.pop(0)
        dimension = progress.best.dimensions[number]
        room = min(dimension.size - dimension.least, 1 << 60)
        bites = (
            attempt
            for run in dict.fromkeys((room * 15 // 16, room // 2, room // 4))
            if run > 0
            for attempt in islice(_without_runs(progress, dimension, run, dimension.size), _GLANCE)
        )
        if progress.adopt(bites) is not None:
            waiting.append(number)


def _for_each_dimension(progress: Progress, step: Callable[[Progress, int], None]) -> None:
    number = 0
    while number < len(progress.best.dimensions):  # which changes on the way
        step(progress, number)
        number += 1


def _drop_runs(progress: Progress, number: int, patience: int | None = None) -> None:
    """Drop runs of items: all that can go, then halves, quarters and so on, last first.

    After `patience` runs in a row that cannot go, it moves on to shorter ones.
    """
    dimension = progress.best.dimensions[number]
    run = min(dimension.size - dimension.least, 1 << 60)
    # A size such as 10^9 that measures nothing in the file is not tried item by item.
    while run > 0 and dimension.size // run <= 64 + 2 * len(progress.best.cells.codes):
        end: int | None = dimension.size
        while end and dimension.size - run >= dimension.least:
            end = progress.adopt(islice(_without_runs(progress, dimension, run, end), patience))
            if number >= len(progress.best.dimensions):
                return
            dimension = progress.best.dimensions[number]
        run = max(min(run, dimension.size), 2) // 2 if run > 1 else 0


def _without_runs(
    progress: Progress, dimension: Dimension, run: int, end: int
) -> Iterator[tuple[int, Record]]:
    spec, record = progress.spec, progress.best.record
    ways = (False, True) if has_graph(spec, dimension.slot) else (False,)
    for stop in range(min(end, dimension.size), 0, -run):
        gone = range(max(stop - run, 0), max(stop, run))
        for contract in ways:
            yield gone.start, without(spec, record, dimension, gone, contract=contract)


def _drop_pointed_at(progress: Progress, number: int) -> None:
    """Drop an item that a query names, and let the query name each other item in turn."""
    spec, best = progress.spec, progress.best
    dimension = best.dimensions[number]
    if not dimension.least < dimension.size <= len(best.cells.codes):
        return
    pointed = pointed_at(spec, best.record, dimension)
    if 0 < len(pointed) <= _FEW_POINTERS:
        progress.adopt(
            (heir, without(spec, best.record, dimension, [gone], heir=heir))
            for heir in RandomSource(0).shuffled(range(dimension.size))
            for gone in pointed
            if heir != gone
        )
