"""Getting past an input from which no item can be dropped, though a smaller one fails."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._inputs.chance import Chance
from hardcase._inputs.draw import draw
from hardcase._inputs.draw_field import DeadEndError
from hardcase._inputs.mutate import mutated
from hardcase._inputs.records import cells_of, with_codes
from hardcase._inputs.resize import Dimension, without
from hardcase._inputs.roles import roles_of
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.progress import Progress, parsed
from hardcase._inputs.styles import counts, random_style
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax import Record

_READABLE_VALUES = 200
# A slow program gets fewer long shots, and fewer still on an input that is tiny already.
_SHARE, _TINY_SHARE, _TINY_VALUES = 0.15, 0.03, 40
_RIVALS = 3
_MORE_QUERIES = 19


def leap(progress: Progress, chance: Chance, leaps: int) -> bool:
    """Look for a failure in which one size is smaller. Return whether that was a gain."""
    # Large inputs are slow to make, and one item fewer makes them no easier to read.
    values = len(progress.best.cells.codes)
    leaps = leaps * _READABLE_VALUES // max(values, _READABLE_VALUES)
    share = _TINY_SHARE if values <= _TINY_VALUES else _SHARE
    for turn in range(1, _RIVALS + 1):
        inputs = _long_shots(progress, chance.fork(), leaps // turn)
        found = progress.oracle.first_failing(inputs, share=share)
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
        make = chance.choice((_changed_cut, _resampled, _fresh))
        with suppress(DeadEndError):
            yield write(progress.spec, make(progress, chance.choice(roomy), chance))


def _most_values(progress: Progress) -> int:
    return 2000 + 8 * len(progress.best.cells.codes)


def _cut(progress: Progress, dimension: Dimension, chance: Chance, *, contract: bool) -> Record:
    """The input without one item, and with more queries, which try more of it in one run."""
    spec, gone, heir = progress.spec, chance.below(dimension.size), chance.below(dimension.size)
    cut = without(spec, progress.best.record, dimension, [gone], heir=heir, contract=contract)
    for slot, counted in counts(spec).items():
        if counted == "lines" and slot in cut and slot != dimension.slot:
            cut[slot] += _MORE_QUERIES
    return draw(spec, {}, chance, cut, attempts=2, most_values=_most_values(progress))


def _changed_cut(progress: Progress, dimension: Dimension, chance: Chance) -> Record:
    contract = chance.percent(50)
    record = _cut(progress, dimension, chance, contract=contract)
    for _ in range(0 if contract and chance.percent(70) else chance.between(1, 3)):
        record = mutated(
            progress.spec, record, chance, resize=0, most_values=_most_values(progress)
        )
    return record


def _resampled(progress: Progress, dimension: Dimension, chance: Chance) -> Record:
    """Values picked at random from the input's own: their mix is known to be a telling one."""
    spec, record = progress.spec, _cut(progress, dimension, chance, contract=False)
    roles, pools = roles_of(spec), defaultdict(list)
    for field, code in zip(*progress.best.cells, strict=True):
        if roles.of(field) == "values":
            pools[field.slot].append(code)
    share = chance.choice((30, 100, 100))
    codes = [
        chance.choice(pools[field.slot]) if field.slot in pools and chance.percent(share) else code
        for field, code in zip(*cells_of(spec, record), strict=True)
    ]
    return progress.mended(with_codes(spec, record, codes))


def _fresh(progress: Progress, dimension: Dimension, chance: Chance) -> Record:
    size = max(dimension.size - chance.choice((1, 1, 2)), dimension.least)
    wishes = random_style(progress.spec, chance, min(size, 30))
    wishes[dimension.slot] = replace(
        wishes[dimension.slot], only=(dimension.least, size), width=None, spread="max"
    )
    return draw(progress.spec, wishes, chance, attempts=2, most_values=_most_values(progress))
