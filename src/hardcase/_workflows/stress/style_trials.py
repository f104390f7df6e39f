"""Finding the styles of drawing whose inputs cost a program most.

Where the largest input takes seconds to draw, styles compete at a fraction of the size, at which
anything worse than linear already stands out, and only the winners are drawn in full.
"""

from __future__ import annotations

import threading

from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError, TooLargeError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import limit_sizes, random_style, vary_style
from hardcase._inputs.syntax.nodes import Spec

Style = dict[int, Distribution]

_TRIAL_VALUES = 20_000
_LEADERS = 4
_OPENING_TRIALS = 24  # styles are all fresh, and none is promoted, until so many have been tried


class StyleTrials:
    """Proposes styles to try and ranks them by their cost. Threads may share it."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._width = _trial_width(spec)
        self.is_at_full_size = self._width is None
        self._lock = threading.Lock()
        self._leaders: list[tuple[float, Style]] = []  # with their costs
        self._promoted: list[Style] = []
        self._trials = 0

    @property
    def is_opening(self) -> bool:
        return self._trials < _OPENING_TRIALS

    def next(self, rng: RandomSource) -> tuple[Style, Style]:
        """A style to try, and its form at the size of a trial."""
        leaders = self._leaders
        if self.is_opening or rng.percent(60):
            style = random_style(self._spec, rng, None)
        else:
            style = vary_style(self._spec, leaders[rng.scaled(len(leaders) - 1)][1], rng)
        return style, limit_sizes(self._spec, style, self._width)

    def note(self, style: Style, cost: float) -> None:
        with self._lock:
            ranked = sorted([*self._leaders, (cost, style)], key=lambda each: -each[0])
            self._leaders = ranked[:_LEADERS]
            self._trials += 1

    def promote(self) -> Style | None:
        """The best style that has yet to be drawn in full."""
        with self._lock:
            for _, style in self._leaders:
                if style not in self._promoted:
                    self._promoted.append(style)
                    return style
        return None


def _trial_width(spec: Spec) -> int | None:
    """How far sizes may go above their minimum in a trial; None if all the way."""
    largest = dict.fromkeys(spec.fields, Distribution(spread="max"))

    def fits(width: int | None) -> bool:
        style = limit_sizes(spec, largest, width)
        try:
            draw(spec, style, RandomSource(0), attempts=1, most_values=_TRIAL_VALUES)
        except DeadEndError as error:
            return not isinstance(error, TooLargeError)
        return True

    if fits(None):
        return None
    width = _TRIAL_VALUES
    while width > 1 and not fits(width):
        width = width * 2 // 3
    return width
