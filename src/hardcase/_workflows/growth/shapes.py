"""The shapes of input to try, as sorted values or long ranges, and their names."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.request import parse_request
from hardcase._inputs.draw.styles import random_style, vary_style
from hardcase._inputs.syntax.nodes import Either, Line, Repeat, Spec, all_nodes

Shape = dict[int, Distribution]  # how everything but the sizes is drawn

_LEAST, _MOST = Distribution(spread="min"), Distribution(spread="max")
_USUAL_REQUESTS = (
    {"all": "path"},
    *({"values": word} for word in ("descending", "ascending", "equal", "max", "min", "few")),
    {"all": "star"},
    {"indices": "extremes"},
)
_MOST_RANDOM_SHAPES = 150


def shapes_to_try(
    spec: Spec, sizes: set[int], seed: int, best: Callable[[], Shape]
) -> Iterator[Shape]:
    """The likeliest first, each once. Most change the `best` so far, so that their costs add up."""
    rng, tried = RandomSource(seed), set()

    def proposals() -> Iterator[Shape]:
        yield {}
        yield from (best() | change for change in _usual_changes(spec))
        for number in range(_MOST_RANDOM_SHAPES):
            yield vary_style(spec, best(), rng) if number % 3 else random_style(spec, rng, None)

    for proposal in proposals():
        shape = {k: v for k, v in proposal.items() if k not in sizes and v != Distribution()}
        if (key := frozenset(shape.items())) not in tried:
            tried.add(key)
            yield shape


def _usual_changes(spec: Spec) -> Iterator[Shape]:
    nodes, roles = list(all_nodes(spec.body)), roles_of(spec)
    longest_ranges: Shape = {}
    for line in (node for node in nodes if isinstance(node, Line)):
        indices = [f.id for f in line.fields if f.id in roles.indices and not f.implied]
        longest_ranges |= dict.fromkeys(indices, _MOST) | dict.fromkeys(indices[:-1][:1], _LEAST)
    yield longest_ranges
    for either in (node for node in nodes if isinstance(node, Either)):
        yield from ({either.id: kind} for kind in (_LEAST, _MOST))  # queries of one kind only
    for request in _USUAL_REQUESTS:
        yield {k: v for k, v in parse_request(spec, request).items() if v != Distribution()}
    for field in spec.fields.values():
        if not (field.is_derived or field.implied):
            yield from ({field.id: end} for end in (_MOST, _LEAST))


def shape_text(spec: Spec, shape: Shape) -> str:
    names = {key: field.name for key, field in spec.fields.items()}
    names |= {n.id: n.graph.name for n in all_nodes(spec.body) if isinstance(n, Repeat) and n.graph}
    names |= {n.id: "kind of line" for n in all_nodes(spec.body) if isinstance(n, Either)}
    parts = []
    for key, each in shape.items():
        is_table = key not in spec.fields or len(spec.fields[key].lengths) == 2
        words = [
            each.spread * (each.spread != "random"),
            each.arrangement,
            each.structure * is_table,
        ]
        words.append("in a narrow range" * (each.width is not None))
        if key in names and any(words):
            parts.append(f"{names[key]}: {' '.join(filter(None, words))}")
    return ", ".join(parts) or "random"
