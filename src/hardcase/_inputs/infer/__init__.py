"""Inferring an input format from example inputs.

1. Layout. `search` finds the simplest arrangements of lines and counts that fit every example, and
   `rank` picks the one that best explains the values.
2. Properties. `relations`, `sequences` and `graphs` list what all the examples share. Each property
   is weighed in bits: how unlikely chance makes it, plus how common it is in problems.
3. Ranges. `ranges` and `symbols` guess how far values go: from samples, to the next round number;
   from a full set of tests, as far as those do.
4. Probing. `probe` gives a validator inputs that break one property or pass one bound. With no
   validator, what the trusted solution crashes on is taken to be forbidden.

A `Model` holds all that, and `render` writes it in the input language.
"""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from hardcase._errors import ProblemError
from hardcase._inputs.infer.columns import Table
from hardcase._inputs.infer.examples import Example, example_of, without_empty_lines
from hardcase._inputs.infer.layout import Layout, counting_fields
from hardcase._inputs.infer.match import matches_of
from hardcase._inputs.infer.model import STRICTEST, Model
from hardcase._inputs.infer.rank import is_vacuous, rank_layouts
from hardcase._inputs.infer.search import simplest_layouts
from hardcase._inputs.syntax.nodes import LONGEST_TOKEN

_FIRST_EXAMPLES, _FIRST_TOKENS = 8, 1500  # the search starts from the smallest examples
_MOST_SEARCHES = 6
_CLOSE = 2.0  # bits; a layout that costs no more than this over the best may be the right one
_MOST_RIVALS = 3


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A large example is millions of small lists, which the collector would keep scanning."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def infer(inputs: Iterable[bytes]) -> list[Model]:
    """The likeliest model of these inputs, then any close rivals. Empty if no format fits."""
    ordered = sorted({data for data in inputs if data.strip()}, key=lambda data: (len(data), data))
    parsed = list(map(example_of, ordered))
    examples = [example for example in parsed if example and example.lines]
    if not examples or None in parsed:
        return []
    layouts = layouts_of(examples)
    if not layouts and any([] in example.lines for example in examples):
        examples = list(map(without_empty_lines, examples))
        layouts = layouts_of(examples)
    models = []
    for layout in layouts:
        possible_counts = {field for rival in layouts for field in _counts_only_in(rival, layout)}
        matches = matches_of(layout, examples)
        assert matches
        table = Table(layout, matches)
        arrays = (c for c in table.columns.values() if c.is_array and c.kind == "string")
        if any(len(token) > LONGEST_TOKEN for column in arrays for token in column.distinct):
            continue
        model = Model(table, ordered[:4], possible_counts - table.sizes)
        try:
            model.format(model.hypothesis(STRICTEST)).check()
        except ProblemError:  # it is past the language's limits on the size of a format
            continue
        models.append(model)
        if model.has_full_tests:
            break
    return models


def layouts_of(examples: Sequence[Example]) -> list[Layout]:
    """Search on a few examples, adding one that the result does not fit, until all fit."""
    chosen: list[Example] = []
    tokens = 0
    for example in examples[:: max(len(examples) // 24, 1)][:_FIRST_EXAMPLES]:
        tokens += sum(map(len, example.lines))
        if tokens <= _FIRST_TOKENS or not chosen:
            chosen.append(example)
    for _ in range(_MOST_SEARCHES):
        found = rank_layouts(
            [each for each in simplest_layouts(chosen) if not is_vacuous(each[0], chosen)], chosen
        )
        if not found:
            return []
        misfit = next((each for each in examples if not matches_of(found[0][0], [each])), None)
        if misfit is None:
            close = [layout for layout, cost in found[1:] if cost <= found[0][1] + _CLOSE]
            rivals = (layout for layout in close if matches_of(layout, examples))
            return [found[0][0], *rivals][: 1 + _MOST_RIVALS]
        chosen.append(misfit)
    return []


def _counts_only_in(rival: Layout, layout: Layout) -> set[int]:
    """The fields of the first line, which both share, that only the rival takes for counts."""
    first = getattr(layout[0], "fields", ()) if rival[0] == layout[0] else ()
    return counting_fields(rival).intersection(first) - counting_fields(layout)
