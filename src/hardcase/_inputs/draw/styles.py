"""Random styles, so that a search meets many densities, ranges and shapes.

A style is a distribution for each field, by id.
"""

from __future__ import annotations

from functools import lru_cache

from msgspec.structs import replace

from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.arrangements import ARRANGEMENTS, STRUCTURES
from hardcase._inputs.draw.distribution import SPREADS, Distribution
from hardcase._inputs.draw.graph import TREE_SHAPES
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Either, Field, Repeat, Spec, all_nodes

# Values that are all alike seldom expose anything, so the mixed spreads come up more often.
_SPREADS = (*SPREADS, *["random"] * 9, "extremes", "edgy", "few", "rare-low", "rare-high")
_WIDTHS = (1, 1, 2, 2, 3, 5, 9, 20, 100, 1000, 10**5)


def random_style(spec: Spec, rng: RandomSource, scale: int | None) -> dict[int, Distribution]:
    """A style whose sizes exceed their minimum by about `scale`; for None, the largest sizes."""
    roles = roles_of(spec)
    # Fields that a solution compares are more often equal when they share a distribution.
    shared = rng.below(1 << 32) if rng.percent(40) else None
    # Chance would seldom make each of several fields small at once.
    width = rng.choice(_WIDTHS) if scale is not None and rng.percent(30) else None
    style = {}
    for field in spec.fields.values():
        role = roles.of(field)
        if field.is_derived or field.implied == "vertex":
            continue
        if role == "sizes":
            style[field.id] = _size_distribution(rng, scale, counted_kinds(spec).get(field.id, ""))
        elif role == "indices":
            style[field.id] = _index_distribution(rng)
        else:
            source = rng if shared is None else RandomSource(shared)
            style[field.id] = value_distribution(spec, field, source)
            if width and not (field.symbols or field.digits):
                style[field.id] = replace(style[field.id], width=3 * width, anchor="zero", step=1)
    for node in all_nodes(spec.body):
        if isinstance(node, Either):
            spread = rng.choice(("random", "random", "random", "few", "rare-low", "rare-high"))
            style[node.id] = Distribution(spread=spread)
        elif isinstance(node, Repeat) and node.graph and rng.percent(50):
            style[node.id] = Distribution(structure=rng.choice(TREE_SHAPES))
    return style


def vary_style(
    spec: Spec, style: dict[int, Distribution], rng: RandomSource
) -> dict[int, Distribution]:
    """A style for the largest sizes, with one or two of its distributions chosen anew."""
    other, result = random_style(spec, rng, None), dict(style)
    node_ids = [
        node_id for node_id in sorted({*style, *other}) if style.get(node_id) != other.get(node_id)
    ]
    for node_id in rng.shuffled(node_ids)[: rng.between(1, 2)]:
        result[node_id] = other.get(node_id, Distribution())
    return result


def limit_sizes(
    spec: Spec, style: dict[int, Distribution], width: int | None
) -> dict[int, Distribution]:
    """The same style, with no size more than `width` above its minimum."""
    sizes = roles_of(spec).sizes
    return {
        node_id: replace(w, width=width) if node_id in sizes else w for node_id, w in style.items()
    }


@lru_cache(maxsize=32)
def counted_kinds(spec: Spec) -> dict[int, str]:
    """For each size that only counts rounds, what those are: "cases", "edges" or "lines"."""
    roles = roles_of(spec)
    indexed = {index.size for index in roles.indices.values()}
    kinds = {}
    for node in all_nodes(spec.body):
        if isinstance(node, Repeat) and node.count.op == "name" and node.count.value not in indexed:
            inner = [f for part in all_nodes(node.body) for f in getattr(part, "fields", ())]
            nested = any(isinstance(f, Field) and f.id in roles.sizes for f in inner)
            kinds[node.count.value] = "edges" if node.graph else "cases" if nested else "lines"
    return kinds


def _size_distribution(rng: RandomSource, scale: int | None, counted: str) -> Distribution:
    if scale is None:
        return Distribution(
            spread=rng.choice(("min", "scales", "max")) if counted == "cases" else "max"
        )
    if counted == "cases":
        # Many small cases in one input cost hardly more than one, and a shrinker drops the rest.
        is_many = scale > 1 and rng.percent(50)
        return (
            Distribution(width=30, spread="max") if is_many else Distribution(width=min(scale, 4))
        )
    if counted == "edges":
        return Distribution(width=rng.choice((scale // 2, 2 * scale, min(scale + 1, 30) * scale)))
    if counted == "lines":  # more queries cost little, and try more of the same input
        return Distribution(width=rng.choice((scale, 2 * scale + 4, 4 * scale + 16)))
    return Distribution(width=scale, spread=rng.choice(("max", "max", "random")))


def _index_distribution(rng: RandomSource) -> Distribution:
    if rng.percent(70):
        return Distribution()
    if rng.percent(20):
        return Distribution(arrangement=rng.choice(ARRANGEMENTS))
    return Distribution(
        spread=rng.choice(("extremes", "extremes", "few", "min", "max", "edgy", "high"))
    )


def value_distribution(spec: Spec, field: Field, rng: RandomSource) -> Distribution:
    low, high = guards_of(spec).limits.get(field.id, (0, 0))
    spread = rng.choice(_SPREADS)
    arrangement = rng.choice(ARRANGEMENTS) if rng.percent(20) else ""
    structure = rng.choice(STRUCTURES) if rng.percent(35) else ""
    width = rng.choice(_WIDTHS) if rng.percent(45) else None
    anchor = rng.choice(("zero", "zero", "zero", "zero", "low", "high"))
    step = 1
    if field.digits and rng.percent(60):
        step = 10 ** rng.choice((field.digits, field.digits, rng.between(0, field.digits)))
    elif high - low > 100 and rng.percent(8):
        step = rng.choice((2, 10, (high - low) // 4))
    if len(field.lengths) == 2 and structure:
        arrangement = ""
    return Distribution(
        spread=spread,
        arrangement=arrangement,
        structure=structure,
        width=width,
        anchor=anchor,
        step=step,
    )
