"""Making the values of a failing input fewer, and nearer to zero."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.records import with_codes
from hardcase._inputs.shrink import simpler
from hardcase._inputs.shrink.state import ShrinkState

_MOST_SMALL_GAINS = 12


class _StopError(Exception):
    """The attempts are spent; or a size changed, so that the positions of the values are stale."""


def simplify_values(state: ShrinkState, attempts: int) -> None:
    with suppress(_StopError):
        _ValuePass(state, attempts).run()


class _ValuePass:
    def __init__(self, state: ShrinkState, attempts: int) -> None:
        self._progress, self._spec = state, state.spec
        self._last_attempt = state.attempts + attempts

    def run(self) -> None:
        spec, state = self._spec, self._progress
        self._rescale()
        self._merge()
        self._reset_runs()
        for places in simpler.equal_groups(spec, state.best.cells):
            self._lower(places)
        for places in simpler.equal_groups(spec, state.best.cells):
            for at in places if len(places) > 1 else ():
                self._lower_alone(at)

    def _adopt(self, choices: Iterable[tuple[int, list[int]]]) -> int | None:
        state, best = self._progress, self._progress.best
        if state.attempts >= self._last_attempt:
            raise _StopError
        templates = ((tag, with_codes(self._spec, best.record, codes)) for tag, codes in choices)
        tag = state.adopt(templates)
        if state.best.size != best.size:
            raise _StopError
        return tag

    def _rescale(self) -> None:
        """Shift and scale the values while the input still fails.

        Steps that gain under 1% are limited: where repairing the input undoes most of a shift, the
        values would otherwise fall by one unit at a time.
        """
        state, small_gains = self._progress, 0
        while small_gains < _MOST_SMALL_GAINS:
            before = state.best.cells
            if self._adopt(enumerate(simpler.rescalings(self._spec, before))) is None:
                return
            old, new = (sum(map(abs, cells.codes)) for cells in (before, state.best.cells))
            small_gains += 0 <= 100 * (old - new) < old

    def _merge(self) -> None:
        run = simpler.variety(self._spec, self._progress.best.cells)[0]
        while run > 1:
            choices = simpler.value_merges(self._spec, self._progress.best.cells, run)
            if self._adopt(enumerate(choices)) is None:
                run = (run + 1) // 2

    def _reset_runs(self) -> None:
        """Set runs of values to the simplest there is: halves, then quarters and so on."""
        run = len(simpler.simplifiable_places(self._spec, self._progress.best.cells))
        while run := run // 2:
            done: int | None = -1
            while done is not None:
                done = self._adopt(
                    simpler.reset_runs(self._spec, self._progress.best.cells, run, done)
                )

    def _move(self, places: list[int], *choices: int) -> bool:
        codes = self._progress.best.cells.codes
        options = (simpler.replace_codes(codes, places, [code] * len(places)) for code in choices)
        return self._adopt(enumerate(options)) is not None

    def _lower_alone(self, at: int) -> None:
        """Lower one value that others share, but only to a value that the input already has."""
        fields, codes = self._progress.best.cells
        if fields[at].id in roles_of(self._spec).indices:
            self._lower([at])
            return
        own = {code for field, code in zip(fields, codes, strict=True) if field is fields[at]}
        target = simpler.simplest_code(self._spec, fields[at])
        nearer = sorted((code for code in own if abs(target) < abs(code) < abs(codes[at])), key=abs)
        self._move([at], *dict.fromkeys(nearer[:1] + nearer[-1:]))

    def _code(self, places: list[int]) -> int:
        return self._progress.best.cells.codes[places[0]]

    def _lower(self, places: list[int]) -> None:
        """Bring the value in these places as near to the simplest as it will go, by bisection."""
        field = self._progress.best.cells.fields[places[0]]
        target = simpler.simplest_code(self._spec, field)
        if self._code(places) == target or self._move(places, target):
            return
        self._move(places, *simpler.rounder_codes(field, self._code(places)))
        code = self._code(places)
        step = simpler.last_digit(field, code) * (1 if target > code else -1)
        # In steps from `code`: this far still fails, and that far does not.
        good, bad = 0, -((code - target) // step)
        if bad > 3:
            if self._move(places, code + (bad - 1) * step, code + (bad - 2) * step):
                return
            if not self._move(places, code + bad // 2 * step, code + 2 * step, code + step):
                return  # most values that cannot move a little cannot move at all
            good = max((self._code(places) - code) // step, 0)
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (
                (middle, bad) if self._move(places, code + middle * step) else (good, middle)
            )
