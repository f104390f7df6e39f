"""Dropping the items that a failure does not need."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import Dimension, drop_positions, has_graph, referenced_positions
from hardcase._inputs.shrink.state import ShrinkState

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

_LARGE = 2000  # values
_QUICK_TRIES = 6
_FEW_POINTERS = 8


def drop_items(state: ShrinkState) -> None:
    _halve_in_turn(state)
    before = None
    while before is not state.best:
        # A few tries on every size first, so that one that cannot shrink delays no other.
        while before is not state.best:
            before = state.best
            _for_each_dimension(state, partial(_drop_runs, patience=_QUICK_TRIES))
        _for_each_dimension(state, _drop_runs)
        if before is state.best:
            _for_each_dimension(state, _drop_referenced_items)


def _halve_in_turn(state: ShrinkState) -> None:
    """While the input is large every attempt is slow, so make a large cut in each size in turn."""
    waiting = [number for number, each in enumerate(state.best.dimensions) if each.block == 0]
    while waiting and len(state.best.cells.codes) > _LARGE:
        number = waiting.pop(0)
        dimension = state.best.dimensions[number]
        room = min(dimension.size - dimension.least, 1 << 60)
        cuts = (
            attempt
            for run in dict.fromkeys((room * 15 // 16, room // 2, room // 4))
            if run > 0
            for attempt in islice(
                _without_runs(state, dimension, run, dimension.size), _QUICK_TRIES
            )
        )
        if state.adopt(cuts) is not None:
            waiting.append(number)


def _for_each_dimension(state: ShrinkState, step: Callable[[ShrinkState, int], None]) -> None:
    number = 0
    while number < len(state.best.dimensions):  # which changes on the way
        step(state, number)
        number += 1


def _drop_runs(state: ShrinkState, number: int, patience: int | None = None) -> None:
    """Drop runs of items: all that can go, then halves, quarters and so on, last first.

    After `patience` runs in a row that cannot go, it moves on to shorter ones.
    """
    dimension = state.best.dimensions[number]
    run = min(dimension.size - dimension.least, 1 << 60)
    # A size such as 10^9 that measures nothing in the file is not tried item by item.
    while run > 0 and dimension.size // run <= 64 + 2 * len(state.best.cells.codes):
        end: int | None = dimension.size
        while end and dimension.size - run >= dimension.least:
            end = state.adopt(islice(_without_runs(state, dimension, run, end), patience))
            if number >= len(state.best.dimensions):
                return
            dimension = state.best.dimensions[number]
        run = max(min(run, dimension.size), 2) // 2 if run > 1 else 0


def _without_runs(
    state: ShrinkState, dimension: Dimension, run: int, end: int
) -> Iterator[tuple[int, Record]]:
    spec, record = state.spec, state.best.record
    ways = (False, True) if has_graph(spec, dimension.id) else (False,)
    for stop in range(min(end, dimension.size), 0, -run):
        gone = range(max(stop - run, 0), max(stop, run))
        for contract in ways:
            yield gone.start, drop_positions(spec, record, dimension, gone, contract=contract)


def _drop_referenced_items(state: ShrinkState, number: int) -> None:
    """Drop an item that a query names, and let the query name each other item in turn."""
    spec, best = state.spec, state.best
    dimension = best.dimensions[number]
    if not dimension.least < dimension.size <= len(best.cells.codes):
        return
    pointed = referenced_positions(spec, best.record, dimension)
    if 0 < len(pointed) <= _FEW_POINTERS:
        state.adopt(
            (successor, drop_positions(spec, best.record, dimension, [gone], successor=successor))
            for successor in RandomSource(0).shuffled(range(dimension.size))
            for gone in pointed
            if successor != gone
        )
