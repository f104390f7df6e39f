"""Getting past an input from which no item can be dropped, though a smaller one fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._inputs.chance import Chance
from hardcase._inputs.draw import draw
from hardcase._inputs.draw_field import DeadEndError
from hardcase._inputs.mutate import mutated
from hardcase._inputs.resize import Dimension, without
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.progress import Progress, parsed
from hardcase._inputs.styles import random_style
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax import Record

_READABLE_VALUES = 200
_RIVALS = 3


def leap(progress: Progress, chance: Chance, leaps: int) -> bool:
    """Look for a failure in which one size is smaller. Return whether that was a gain."""
    # Large inputs are slow to make, and one item fewer makes them no easier to read.
    leaps = leaps * _READABLE_VALUES // max(len(progress.best.cells.codes), _READABLE_VALUES)
    for turn in range(1, _RIVALS + 1):
        inputs = _long_shots(progress, chance.fork(), leaps // turn)
        found = progress.oracle.first_failing(inputs, hopeful=True)
        if found is None:
            return False
        # Its other sizes may be larger, so it is shrunk before the two are compared.
        rival = Progress(progress.spec, progress.oracle, parsed(progress.spec, found[1]))
        try:
            drop_items(rival)
        finally:
            gain = rival.best.size < progress.best.size
            progress.best = rival.best if gain else progress.best
        if gain:
            return True
    return False


def _long_shots(progress: Progress, chance: Chance, count: int) -> Iterator[bytes]:
    roomy = [each for each in progress.best.dimensions if each.size > each.least]
    for _ in range(count if roomy else 0):
        make = _changed_cut if chance.percent(55) else _fresh
        with suppress(DeadEndError):
            yield write(progress.spec, make(progress, chance.choice(roomy), chance))


def _most_values(progress: Progress) -> int:
    return 2000 + 8 * len(progress.best.cells.codes)


def _changed_cut(progress: Progress, dimension: Dimension, chance: Chance) -> Record:
    spec, gone, heir = progress.spec, chance.below(dimension.size), chance.below(dimension.size)
    contract = chance.percent(50)
    cut = without(spec, progress.best.record, dimension, [gone], heir=heir, contract=contract)
    record = progress.mended(cut)
    for _ in range(0 if contract and chance.percent(70) else chance.between(1, 3)):
        record = mutated(spec, record, chance, resize=0, most_values=_most_values(progress))
    return record


def _fresh(progress: Progress, dimension: Dimension, chance: Chance) -> Record:
    size = max(dimension.size - chance.choice((1, 1, 2)), dimension.least)
    wishes = random_style(progress.spec, chance, min(size, 30))
    wishes[dimension.slot] = replace(
        wishes[dimension.slot], only=(dimension.least, size), width=None, spread="max"
    )
    return draw(progress.spec, wishes, chance, attempts=2, most_values=_most_values(progress))
