"""Making a failing input as small and simple as possible, through valid inputs only.

It drops items (`items.py`), then makes values fewer and nearer to zero (`values.py`), and when
neither gains, searches at random for a smaller failure (`search.py`). Each pass edits a record,
has it repaired, and asks the oracle whether it still fails.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.shrink.excerpts import LARGE_BYTES, excerpts
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.search import random_walk, restart, search_smaller, shrink_other
from hardcase._inputs.shrink.state import (
    READABLE_VALUES,
    Oracle,
    OutOfTimeError,
    ShrinkState,
    parsed,
)
from hardcase._inputs.shrink.values import simplify_values
from hardcase._inputs.syntax.nodes import Spec

__all__ = ["Oracle", "OutOfTimeError", "shrink"]

# How many random inputs are tried for a smaller failure once no single step leads to one.
_SEARCH_TRIES = 900
# Values are simplified for about this many inputs: plenty for anything short enough to read.
_VALUE_ATTEMPTS = 1200
_WHOLE_FIELD_ATTEMPTS = 40  # these come first, and are worth trying at any size


def shrink(
    spec: Spec,
    data: bytes,
    oracle: Oracle,
    seed: int = 0,
    tries: int = _SEARCH_TRIES,
    others: Sequence[bytes] = (),
    remake: Callable[[], bytes | None] = lambda: None,
) -> bytes:
    """Return the simplest failing input found. `data` must be valid, and fail.

    `others` are valid inputs that may fail too. `remake` may give a smaller failure by other means.
    """
    try:
        if len(data) > LARGE_BYTES and (
            found := oracle.first_failing(excerpts(spec, data), share=0.5)
        ):
            data = found[1]
    except OutOfTimeError:
        return data
    state, rng = ShrinkState(spec, oracle, parsed(spec, data)), RandomSource(seed)
    with suppress(OutOfTimeError):
        drop_items(state)
        if len(state.best.cells.codes) > READABLE_VALUES and (remade := remake()):
            shrink_other(state, remade, rng.fork(), 0)
        dropped = state.best
        # Search before simplifying values: an input that only just fails is hard to cut further.
        while search_smaller(state, rng.fork(), tries // 3):
            pass
        restart(state, others, rng.fork(), tries // 6)
        # If the search gained nothing over dropping, the bug most likely needs this size.
        while state.best is not dropped and random_walk(state, rng.fork(), 2 * tries):
            pass
        _simplify(state)
        # Now only what matters is left, so that changing it is more likely to keep the failure.
        while search_smaller(state, rng.fork(), tries):
            _simplify(state)
    return state.best.data


def _simplify(state: ShrinkState) -> None:
    attempts = _WHOLE_FIELD_ATTEMPTS + state.scaled_attempts(_VALUE_ATTEMPTS)
    while attempts > 0:
        before, spent = state.best, state.attempts
        simplify_values(state, attempts)
        attempts -= state.attempts - spent
        if state.best is before:
            break
        drop_items(state)
