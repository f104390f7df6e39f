"""Making a failing input as small and plain as it will go, through valid inputs only."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.leaps import leap, restart, rival_wins, wander
from hardcase._inputs.shrink.progress import (
    READABLE_VALUES,
    Oracle,
    OutOfTimeError,
    Progress,
    parsed,
)
from hardcase._inputs.shrink.values import simplify_values
from hardcase._inputs.syntax.nodes import Spec

__all__ = ["Oracle", "OutOfTimeError", "shrink"]

# How many inputs are tried in the hope of a smaller failure once no single step leads to one.
_LEAPS = 900
# Values are simplified for about this many inputs: plenty for anything short enough to read.
_VALUE_ATTEMPTS = 1200
_BOLD_ATTEMPTS = 40  # the first change whole fields, which is worth trying at any size


def shrink(
    spec: Spec,
    data: bytes,
    oracle: Oracle,
    seed: int = 0,
    leaps: int = _LEAPS,
    others: Sequence[bytes] = (),
    remake: Callable[[], bytes | None] = lambda: None,
) -> bytes:
    """Return the simplest failing input found. `data` must be valid, and fail.

    `others` are valid inputs that may fail too. `remake` may give a smaller failure by other means.
    """
    progress, rng = Progress(spec, oracle, parsed(spec, data)), RandomSource(seed)
    with suppress(OutOfTimeError):
        drop_items(progress)
        if len(progress.best.cells.codes) > READABLE_VALUES and (remade := remake()):
            rival_wins(progress, remade, rng.fork(), 0)
        dropped = progress.best
        # Before values too: those tuned to the brink of passing leave no room to drop anything.
        while leap(progress, rng.fork(), leaps // 3):
            pass
        restart(progress, others, rng.fork(), leaps // 6)
        # Where dropping alone got as far, the size is most likely a hard bound of the bug.
        while progress.best is not dropped and wander(progress, rng.fork(), 2 * leaps):
            pass
        _simplify(progress)
        # Now only what matters is left, so that changing it is more likely to keep the failure.
        while leap(progress, rng.fork(), leaps):
            _simplify(progress)
    return progress.best.data


def _simplify(progress: Progress) -> None:
    attempts = _BOLD_ATTEMPTS + progress.worth(_VALUE_ATTEMPTS)
    while attempts > 0:
        before, offered = progress.best, progress.offered
        simplify_values(progress, attempts)
        attempts -= progress.offered - offered
        if progress.best is before:
            break
        drop_items(progress)
