"""Random ways to draw an input, so that a search meets many densities, ranges and shapes."""

from __future__ import annotations

from functools import lru_cache

from msgspec.structs import replace

from hardcase._inputs.arrangements import ARRANGEMENTS, STRUCTURES
from hardcase._inputs.chance import Chance
from hardcase._inputs.draw_graph import TREE_SHAPES
from hardcase._inputs.guards import guards_of
from hardcase._inputs.roles import roles_of
from hardcase._inputs.syntax import Either, Field, Repeat, Spec, all_nodes
from hardcase._inputs.wishes import SPREADS, Wish

# Values that are all alike seldom expose anything, so the mixed spreads come up more often.
_SPREADS = (*SPREADS, *["random"] * 9, "extremes", "edgy", "few", "rare-low", "rare-high")
_WIDTHS = (1, 1, 2, 2, 3, 5, 9, 20, 100)


def random_style(spec: Spec, chance: Chance, scale: int | None) -> dict[int, Wish]:
    """Wishes for every field. Sizes exceed their minimum by about `scale`; None for the largest."""
    roles = roles_of(spec)
    # Fields that are compared with one another meet more often when drawn alike.
    shared = chance.below(1 << 32) if chance.percent(40) else None
    wishes = {}
    for field in spec.fields.values():
        role = roles.of(field)
        if field.implied in ("counter", "vertex"):
            continue
        if role == "sizes":
            wishes[field.slot] = _size(chance, scale, counts(spec).get(field.slot, ""))
        elif role == "indices":
            wishes[field.slot] = _index(chance)
        else:
            source = chance if shared is None else Chance(shared)
            wishes[field.slot] = value_wish(spec, field, source)
    for node in all_nodes(spec.body):
        if isinstance(node, Either):
            spread = chance.choice(("random", "random", "random", "few", "rare-low", "rare-high"))
            wishes[node.slot] = Wish(spread=spread)
        elif isinstance(node, Repeat) and node.graph and chance.percent(50):
            wishes[node.slot] = Wish(structure=chance.choice(TREE_SHAPES))
    return wishes


def restyled(spec: Spec, style: dict[int, Wish], chance: Chance) -> dict[int, Wish]:
    """A style for the largest sizes, with one or two of its wishes chosen anew."""
    other, result = random_style(spec, chance, None), dict(style)
    slots = [slot for slot in sorted({*style, *other}) if style.get(slot) != other.get(slot)]
    for slot in chance.shuffled(slots)[: chance.between(1, 2)]:
        result[slot] = other.get(slot, Wish())
    return result


def scaled_down(spec: Spec, style: dict[int, Wish], width: int | None) -> dict[int, Wish]:
    """The same style, with no size more than `width` above its minimum."""
    sizes = roles_of(spec).sizes
    return {slot: replace(w, width=width) if slot in sizes else w for slot, w in style.items()}


@lru_cache(maxsize=32)
def counts(spec: Spec) -> dict[int, str]:
    """The sizes that count nothing but "cases" with sizes of their own, "edges" or "lines"."""
    roles = roles_of(spec)
    indexed = {index.size for index in roles.indices.values()}
    kinds = {}
    for node in all_nodes(spec.body):
        if isinstance(node, Repeat) and node.count.op == "name" and node.count.value not in indexed:
            inner = [f for part in all_nodes(node.body) for f in getattr(part, "fields", ())]
            nested = any(isinstance(f, Field) and f.slot in roles.sizes for f in inner)
            kinds[node.count.value] = "edges" if node.graph else "cases" if nested else "lines"
    return kinds


def _size(chance: Chance, scale: int | None, counted: str) -> Wish:
    if scale is None:
        return Wish(spread=chance.choice(("min", "scales", "max")) if counted == "cases" else "max")
    if counted == "cases":
        return Wish(width=min(scale, chance.choice((0, 2, 4))))
    if counted == "edges":
        return Wish(width=chance.choice((scale // 2, 2 * scale, min(scale + 1, 30) * scale)))
    if counted == "lines":  # more queries cost little, and try more of the same input
        return Wish(width=chance.choice((scale, 2 * scale + 4, 4 * scale + 16)))
    return Wish(width=scale, spread=chance.choice(("max", "max", "random")))


def _index(chance: Chance) -> Wish:
    if chance.percent(70):
        return Wish()
    if chance.percent(20):
        return Wish(arrangement=chance.choice(ARRANGEMENTS))
    return Wish(spread=chance.choice(("extremes", "extremes", "few", "min", "max", "edgy", "high")))


def value_wish(spec: Spec, field: Field, chance: Chance) -> Wish:
    low, high = guards_of(spec).limits.get(field.slot, (0, 0))
    spread = chance.choice(_SPREADS)
    arrangement = chance.choice(ARRANGEMENTS) if chance.percent(20) else ""
    structure = chance.choice(STRUCTURES) if chance.percent(35) else ""
    width = chance.choice(_WIDTHS) if chance.percent(45) else None
    anchor = chance.choice(("zero", "zero", "zero", "zero", "low", "high"))
    step = 1
    if field.digits and chance.percent(60):
        step = 10 ** chance.choice((field.digits, field.digits, chance.between(0, field.digits)))
    elif high - low > 100 and chance.percent(8):
        step = chance.choice((2, 10, (high - low) // 4))
    if len(field.lengths) == 2 and structure:
        arrangement = ""
    return Wish(
        spread=spread,
        arrangement=arrangement,
        structure=structure,
        width=width,
        anchor=anchor,
        step=step,
    )
