"""Random search for a smaller failure, once no item can be dropped from the current one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, permutations
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.mutate import mutate
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import Dimension, drop_positions, is_square
from hardcase._inputs.draw.styles import counted_kinds, random_style
from hardcase._inputs.records import cells_of, with_codes
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.state import READABLE_VALUES, ShrinkState, parsed
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

    _Maker = Callable[[ShrinkState, Dimension, RandomSource], Record]

# The share of the time budget that one search gets; less on an input that is tiny already.
_SHARE, _TINY_SHARE, _TINY_VALUES = 0.15, 0.03, 40
_SEARCH_ROUNDS = 3
_RESTARTS = 2
_MOST_CONTRACTED = 20
_MOST_DEAD_ENDS = 300
_MORE_QUERIES = 19


def search_smaller(state: ShrinkState, rng: RandomSource, tries: int) -> bool:
    """Look for a failure in which one size is smaller. Return whether that was a gain."""
    tries = state.scaled_attempts(tries)
    share = _TINY_SHARE if len(state.best.cells.codes) <= _TINY_VALUES else _SHARE
    for turn in range(1, _SEARCH_ROUNDS + 1):
        contractions = _contractions(state, rng.fork())
        random_inputs = _random_inputs(state, rng.fork(), (_mutated_cut, _resample, _fresh_draw))
        inputs = islice(chain(contractions, random_inputs), tries // turn)
        found = state.oracle.first_failing(inputs, share=share)
        if found is None:
            return False
        if shrink_other(state, found[1], rng.fork(), 0):
            return True
    return False


def random_walk(state: ShrinkState, rng: RandomSource, steps: int) -> bool:
    """Step between failures of one size, trying to cut each. Return whether that gained.

    Failures that rest on few of their values are the most numerous, so the walk leads to them.
    """
    if len(state.best.cells.codes) <= _TINY_VALUES:
        return False
    walker, steps = ShrinkState(state.spec, state.oracle, state.best), state.scaled_attempts(steps)
    while steps > 0:
        nearby = islice(_random_inputs(walker, rng.fork(), (_plain_cut, _mutation)), steps)
        found = state.oracle.first_failing(nearby, share=_SHARE)
        if found is None:
            return False
        steps -= found[0] + 1
        walker.best = parsed(state.spec, found[1])
        if walker.best.size < state.best.size:
            return shrink_other(state, found[1], rng.fork(), 0)
    return False


def restart(state: ShrinkState, others: Sequence[bytes], rng: RandomSource, tries: int) -> None:
    """Shrink other inputs that fail, since a failure of another shape may go further."""
    for _ in range(_RESTARTS):
        if not _TINY_VALUES < len(state.best.cells.codes) <= READABLE_VALUES:
            return
        found = state.oracle.first_failing(others, share=_SHARE)
        if found is None:
            return
        others = others[found[0] + 1 :]
        shrink_other(state, found[1], rng.fork(), tries)


def shrink_other(state: ShrinkState, data: bytes, rng: RandomSource, tries: int) -> bool:
    """Shrink another failure, and take it if it ends smaller."""
    other = ShrinkState(state.spec, state.oracle, parsed(state.spec, data))
    try:
        drop_items(other)
        while tries and search_smaller(other, rng.fork(), tries):
            pass
    finally:  # also when time runs out
        gain = other.best.size < state.best.size
        state.best = other.best if gain else state.best
    return gain


def _contractions(state: ShrinkState, rng: RandomSource) -> Iterator[bytes]:
    """Merge each pair of a small square matrix's items, which keeps a route through them whole."""
    spec, best = state.spec, state.best
    for dimension in best.dimensions:
        square = any(is_square(spec, field, dimension.id) for field in spec.fields.values())
        if square and dimension.least < dimension.size <= _MOST_CONTRACTED:
            for gone, successor in rng.shuffled(permutations(range(dimension.size), 2)):
                cut = drop_positions(
                    spec, best.record, dimension, [gone], successor=successor, contract=True
                )
                with suppress(DeadEndError):
                    yield write(spec, state.repaired(cut))


def _random_inputs(
    state: ShrinkState, rng: RandomSource, makers: Sequence[_Maker]
) -> Iterator[bytes]:
    reducible = [each for each in state.best.dimensions if each.size > each.least]
    dead_ends = 0
    while reducible and dead_ends < _MOST_DEAD_ENDS:
        make = rng.choice(makers)
        try:
            yield write(state.spec, make(state, rng.choice(reducible), rng))
        except DeadEndError:
            dead_ends += 1


def _most_values(state: ShrinkState) -> int:
    return 2000 + 8 * len(state.best.cells.codes)


def _cut(state: ShrinkState, dimension: Dimension, rng: RandomSource, *, contract: bool) -> Record:
    """Drop one item, and add queries, so that one run tries more of the input."""
    spec, gone, successor = state.spec, rng.below(dimension.size), rng.below(dimension.size)
    cut = drop_positions(
        spec, state.best.record, dimension, [gone], successor=successor, contract=contract
    )
    for node_id, counted in counted_kinds(spec).items():
        if counted == "lines" and node_id in cut and node_id != dimension.id:
            cut[node_id] += _MORE_QUERIES
    return draw(spec, {}, rng, cut, attempts=2, most_values=_most_values(state))


def _plain_cut(state: ShrinkState, dimension: Dimension, rng: RandomSource) -> Record:
    gone, successor = rng.below(dimension.size), rng.below(dimension.size)
    record, contract = state.best.record, rng.percent(50)
    cut = drop_positions(
        state.spec, record, dimension, [gone], successor=successor, contract=contract
    )
    return state.repaired(cut)


def _mutation(state: ShrinkState, _: Dimension, rng: RandomSource) -> Record:
    record, most_values = state.best.record, _most_values(state)
    return mutate(state.spec, record, rng, resize=0, most_values=most_values)


def _mutated_cut(state: ShrinkState, dimension: Dimension, rng: RandomSource) -> Record:
    record = _cut(state, dimension, rng, contract=rng.percent(50))
    for _ in range(rng.between(1, 3)):
        record = mutate(state.spec, record, rng, resize=0, most_values=_most_values(state))
    return record


def _resample(state: ShrinkState, dimension: Dimension, rng: RandomSource) -> Record:
    """Draw values from the input's own, since that mix is known to cause the failure."""
    spec, record = state.spec, _cut(state, dimension, rng, contract=False)
    roles, pools = roles_of(spec), defaultdict(list)
    for field, code in zip(*state.best.cells, strict=True):
        if roles.of(field) == "values":
            pools[field.id].append(code)
    share = rng.choice((30, 100, 100))
    codes = [
        rng.choice(pools[field.id]) if field.id in pools and rng.percent(share) else code
        for field, code in zip(*cells_of(spec, record), strict=True)
    ]
    return state.repaired(with_codes(spec, record, codes))


def _fresh_draw(state: ShrinkState, dimension: Dimension, rng: RandomSource) -> Record:
    size = max(dimension.size - rng.choice((1, 1, 2)), dimension.least)
    style = random_style(state.spec, rng, min(size, 30))
    style[dimension.id] = replace(
        style[dimension.id], only=(dimension.least, size), width=None, spread="max"
    )
    return draw(state.spec, style, rng, attempts=2, most_values=_most_values(state))
