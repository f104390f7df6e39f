"""Steering a probe's input towards one value, or towards breaking one constraint."""

from __future__ import annotations

from math import inf

from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.infer.constraints import Constraint
from hardcase._inputs.infer.model import Model
from hardcase._inputs.infer.ranges import Quantity
from hardcase._inputs.infer.render import Hypothesis
from hardcase._inputs.records import blocks
from hardcase._inputs.syntax.nodes import Field, Record, Repeat, Spec, all_nodes


def opposite_of(hypothesis: Hypothesis, constraint: Constraint) -> Hypothesis | None:
    """A hypothesis whose inputs just break the constraint, as chance would seldom do."""
    if constraint.kind == "line" and constraint.text.count("!=") == 1:
        negation = constraint._replace(text=constraint.text.replace("!=", "=="))
        return hypothesis._replace(constraints=(*hypothesis.constraints, negation))
    term = hypothesis.ranges.get(Quantity(constraint.term or 0, "value"))
    if constraint.kind not in ("low", "high") or term is None:
        return None
    sign = 1 if constraint.kind == "high" else -1
    negation = constraint._replace(
        kind="low" if sign > 0 else "high", offset=constraint.offset + sign, evidence=inf
    )
    own = Quantity(constraint.owner, "value")
    low, high = hypothesis.ranges[own]
    ranges = {**hypothesis.ranges, own: (low, max(high, term[0] + negation.offset))}
    return hypothesis._replace(ranges=ranges, constraints=(*hypothesis.constraints, negation))


def must_go_too(one: Constraint, other: Constraint, model: Model) -> bool:
    """Whether `one` must go for `other` to be broken, as a graph's `simple` must for a loop."""
    if one == other:
        return True
    if model.probe_results.get(one):
        return False
    if one.kind == other.kind == "polygon":  # any option makes the lines a simple polygon
        return one.owner == other.owner and not other.text
    if one.kind == other.kind == "graph" or "graph" not in (one.kind, other.kind):
        return (
            one.owner == other.owner
            and one.kind == other.kind
            and one.text == other.text
            and abs(one.offset) >= abs(other.offset)
        )
    graph, inner = (one, other) if one.kind == "graph" else (other, one)
    is_inside = inner.owner in (graph.owner + 1, graph.owner + 2)
    return is_inside and (one is graph or inner.term is None or inner.term > graph.owner)


def id_of(spec: Spec, model: Model, quantity: Quantity) -> int | None:
    """The field of a rendered format that holds a quantity. A graph's ends have none."""
    if quantity.aspect == "rounds":
        free = [n.free_length for n in all_nodes(spec.body) if isinstance(n, Repeat)]
        node_ids = [node_id for node_id in free if node_id is not None]
        loops = [loop.id for loop in model.table.loops.values() if not loop.times]
        return node_ids[loops.index(quantity.owner)]
    name = model.table.names[quantity.owner]
    wanted = name if quantity.aspect == "value" else f"{name}.length"
    return next((node_id for node_id, field in spec.fields.items() if field.name == wanted), None)


def place_value(spec: Spec, record: Record, field: Field, value: int) -> dict[int, Distribution]:
    """Put a value in one place of a record. Also return what makes earlier fields allow it."""
    code = value * 10**field.digits
    holders = [inner for _, inner in blocks(spec.body, record) if field.id in inner]
    if not field.lengths:
        for inner in holders[-1:]:
            inner[field.id] = code
        return {field.id: Distribution(only=(code, code))} if len(holders) < 2 else {}
    for row in [row for inner in holders for row in inner[field.id] if row][:1]:
        row[-1] = code
    return {}
