"""Styles of drawing for the inputs that chance seldom gives: at a bound, or of the largest size."""

from __future__ import annotations

from functools import lru_cache

from msgspec.structs import replace

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.intervals import IntervalEvaluator
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import counted_kinds, random_style
from hardcase._inputs.syntax.nodes import Repeat, Spec, all_nodes

Style = dict[int, Distribution]

_BOUNDARY_ROUNDS = 3  # each bound is tried with so many different inputs around it
_VALUES_A_TURN = 2000  # drawing and running so many takes about as long as a few small inputs
_LARGEST = (
    Distribution(spread="max", structure="path"),
    Distribution(),
    Distribution(spread="min", structure="star"),
    Distribution(arrangement="ascending", structure="path"),
    Distribution(spread="high"),
    Distribution(arrangement="descending", structure="binary"),
    Distribution(spread="extremes", arrangement="zigzag"),
)


def boundary_style(spec: Spec, number: int, rng: RandomSource) -> Style | None:
    """A small input with all values, or one field, at an end of its range. None past the last."""
    sizes = roles_of(spec).sizes
    style = random_style(spec, rng, rng.between(1, 5))
    values = [key for key in style if key in spec.fields and key not in sizes]
    choices = [
        (keys, end) for keys in (values, *([key] for key in values[:12])) for end in ("max", "min")
    ]
    if number >= _BOUNDARY_ROUNDS * len(choices):
        return None
    keys, end = choices[number % len(choices)]
    # The last round has values next to the bound too, and the one before only some at it.
    turn = number // len(choices)
    near = Distribution(width=2, anchor="high" if end == "max" else "low")
    wanted = (Distribution(spread=end), Distribution(spread="extremes"), near)[turn]
    return style | dict.fromkeys(keys, wanted)


def largest_style(spec: Spec, number: int, rng: RandomSource) -> Style:
    """Sizes at their bounds: first with each of the plain structures, and then with any."""
    style = random_style(spec, rng, None)
    if number >= len(_LARGEST):
        return style
    sizes, wanted = roles_of(spec).sizes, _LARGEST[number]
    for key in style.keys() - sizes:
        style[key] = replace(wanted, structure="") if key in spec.fields else Distribution()
    for node in all_nodes(spec.body):
        if isinstance(node, Repeat) and node.graph:
            style[node.id] = Distribution(structure=wanted.structure)
    cases = (key for key, kind in counted_kinds(spec).items() if kind == "cases")
    return style | dict.fromkeys(cases, Distribution(spread="min"))


@lru_cache(maxsize=32)
def largest_period(spec: Spec) -> int:
    """How many turns pass between two largest inputs, so that those take a share of the time."""
    limits = guards_of(spec).limits
    intervals = IntervalEvaluator(spec.fields, [None] * spec.id_count, limits)
    lines = (intervals.span(n.count)[1] * 3 for n in all_nodes(spec.body) if isinstance(n, Repeat))
    values = sum(lines)
    for field in spec.fields.values():
        cells = 1
        for length in field.lengths:
            cells *= intervals.span(length)[1]
        values += cells
    return int(min(max(values // _VALUES_A_TURN, 3), 200))
