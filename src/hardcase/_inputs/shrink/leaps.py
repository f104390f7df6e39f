"""Getting past an input from which no item can be dropped, though a smaller one fails."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, permutations
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.draw_field import DeadEndError
from hardcase._inputs.draw.mutate import mutated
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import Dimension, is_square, without
from hardcase._inputs.draw.styles import counts, random_style
from hardcase._inputs.records import cells_of, with_codes
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.progress import READABLE_VALUES, Progress, parsed
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

    _Maker = Callable[[Progress, Dimension, RandomSource], Record]

# A slow program gets fewer long shots, and fewer still on an input that is tiny already.
_SHARE, _TINY_SHARE, _TINY_VALUES = 0.15, 0.03, 40
_RIVALS = 3
_RESTARTS = 2
_MOST_CONTRACTED = 20
_MOST_DEAD_ENDS = 300
_MORE_QUERIES = 19


def leap(progress: Progress, rng: RandomSource, leaps: int) -> bool:
    """Look for a failure in which one size is smaller. Return whether that was a gain."""
    leaps = progress.worth(leaps)
    share = _TINY_SHARE if len(progress.best.cells.codes) <= _TINY_VALUES else _SHARE
    for turn in range(1, _RIVALS + 1):
        contractions = _contractions(progress, rng.fork())
        long_shots = _shots(progress, rng.fork(), (_changed_cut, _resampled, _fresh))
        inputs = islice(chain(contractions, long_shots), leaps // turn)
        found = progress.oracle.first_failing(inputs, share=share)
        if found is None:
            return False
        if rival_wins(progress, found[1], rng.fork(), 0):
            return True
    return False


def wander(progress: Progress, rng: RandomSource, steps: int) -> bool:
    """Drift through failures of one size, dropping items from each. Return whether that gained.

    Failures that rest on few of their values are the most numerous, so the drift leads to them.
    """
    if len(progress.best.cells.codes) <= _TINY_VALUES:
        return False
    walker, steps = Progress(progress.spec, progress.oracle, progress.best), progress.worth(steps)
    while steps > 0:
        nearby = islice(_shots(walker, rng.fork(), (_plain_cut, _changed)), steps)
        found = progress.oracle.first_failing(nearby, share=_SHARE)
        if found is None:
            return False
        steps -= found[0] + 1
        walker.best = parsed(progress.spec, found[1])
        if walker.best.size < progress.best.size:
            return rival_wins(progress, found[1], rng.fork(), 0)
    return False


def restart(progress: Progress, others: Sequence[bytes], rng: RandomSource, leaps: int) -> None:
    """Shrink other inputs that fail, since a failure of another shape may go further."""
    for _ in range(_RESTARTS):
        if not _TINY_VALUES < len(progress.best.cells.codes) <= READABLE_VALUES:
            return
        found = progress.oracle.first_failing(others, share=_SHARE)
        if found is None:
            return
        others = others[found[0] + 1 :]
        rival_wins(progress, found[1], rng.fork(), leaps)


def rival_wins(progress: Progress, data: bytes, rng: RandomSource, leaps: int) -> bool:
    """Shrink another failure, and take it if it ends smaller."""
    rival = Progress(progress.spec, progress.oracle, parsed(progress.spec, data))
    try:
        drop_items(rival)
        while leaps and leap(rival, rng.fork(), leaps):
            pass
    finally:  # also when time runs out
        gain = rival.best.size < progress.best.size
        progress.best = rival.best if gain else progress.best
    return gain


def _contractions(progress: Progress, rng: RandomSource) -> Iterator[bytes]:
    """Merge each pair of a small square matrix's items, which keeps a route through them whole."""
    spec, best = progress.spec, progress.best
    for dimension in best.dimensions:
        square = any(is_square(spec, field, dimension.slot) for field in spec.fields.values())
        if square and dimension.least < dimension.size <= _MOST_CONTRACTED:
            for gone, heir in rng.shuffled(permutations(range(dimension.size), 2)):
                cut = without(spec, best.record, dimension, [gone], heir=heir, contract=True)
                with suppress(DeadEndError):
                    yield write(spec, progress.mended(cut))


def _shots(progress: Progress, rng: RandomSource, makers: Sequence[_Maker]) -> Iterator[bytes]:
    roomy = [each for each in progress.best.dimensions if each.size > each.least]
    dead_ends = 0
    while roomy and dead_ends < _MOST_DEAD_ENDS:
        make = rng.choice(makers)
        try:
            yield write(progress.spec, make(progress, rng.choice(roomy), rng))
        except DeadEndError:
            dead_ends += 1


def _most_values(progress: Progress) -> int:
    return 2000 + 8 * len(progress.best.cells.codes)


def _cut(progress: Progress, dimension: Dimension, rng: RandomSource, *, contract: bool) -> Record:
    """The input without one item, and with more queries, which try more of it in one run."""
    spec, gone, heir = progress.spec, rng.below(dimension.size), rng.below(dimension.size)
    cut = without(spec, progress.best.record, dimension, [gone], heir=heir, contract=contract)
    for slot, counted in counts(spec).items():
        if counted == "lines" and slot in cut and slot != dimension.slot:
            cut[slot] += _MORE_QUERIES
    return draw(spec, {}, rng, cut, attempts=2, most_values=_most_values(progress))


def _plain_cut(progress: Progress, dimension: Dimension, rng: RandomSource) -> Record:
    gone, heir = rng.below(dimension.size), rng.below(dimension.size)
    record, contract = progress.best.record, rng.percent(50)
    cut = without(progress.spec, record, dimension, [gone], heir=heir, contract=contract)
    return progress.mended(cut)


def _changed(progress: Progress, _: Dimension, rng: RandomSource) -> Record:
    record, most_values = progress.best.record, _most_values(progress)
    return mutated(progress.spec, record, rng, resize=0, most_values=most_values)


def _changed_cut(progress: Progress, dimension: Dimension, rng: RandomSource) -> Record:
    record = _cut(progress, dimension, rng, contract=rng.percent(50))
    for _ in range(rng.between(1, 3)):
        record = mutated(progress.spec, record, rng, resize=0, most_values=_most_values(progress))
    return record


def _resampled(progress: Progress, dimension: Dimension, rng: RandomSource) -> Record:
    """Values picked at random from the input's own: their mix is known to be a telling one."""
    spec, record = progress.spec, _cut(progress, dimension, rng, contract=False)
    roles, pools = roles_of(spec), defaultdict(list)
    for field, code in zip(*progress.best.cells, strict=True):
        if roles.of(field) == "values":
            pools[field.slot].append(code)
    share = rng.choice((30, 100, 100))
    codes = [
        rng.choice(pools[field.slot]) if field.slot in pools and rng.percent(share) else code
        for field, code in zip(*cells_of(spec, record), strict=True)
    ]
    return progress.mended(with_codes(spec, record, codes))


def _fresh(progress: Progress, dimension: Dimension, rng: RandomSource) -> Record:
    size = max(dimension.size - rng.choice((1, 1, 2)), dimension.least)
    wishes = random_style(progress.spec, rng, min(size, 30))
    wishes[dimension.slot] = replace(
        wishes[dimension.slot], only=(dimension.least, size), width=None, spread="max"
    )
    return draw(progress.spec, wishes, rng, attempts=2, most_values=_most_values(progress))
