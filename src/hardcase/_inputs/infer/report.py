"""The likeliest format as text for a person, with what is in doubt as comments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hardcase._inputs.infer.constraints import Constraint
from hardcase._inputs.infer.model import LIKELIEST, Model
from hardcase._inputs.infer.render import Hypothesis, number_text, render

_MOST_DOUBTS = 8


def doubts(model: Model, rivals: Sequence[Model] = ()) -> list[str]:
    """What the likeliest format guesses, and what it leaves out though the examples suggest it."""
    hypothesis = model.hypothesis(LIKELIEST)
    found = list(_guessed_ranges(model, hypothesis))
    for field, alphabets in hypothesis.alphabets.items():
        if field not in model.open_alphabets and alphabets != model.alphabets[field]:
            found.append(f"{model.table.names[field]} has symbols here that no example has")
    left_out = [c for c in model.constraints if c not in hypothesis.constraints]
    left_out = [c for c in left_out if c not in model.probe_results and c.weight >= 3]
    weaker = {(c.owner, c.kind, c.text) for c in left_out if not c.offset}
    left_out = [c for c in left_out if not c.offset or (c.owner, c.kind, c.text) not in weaker]
    left_out.sort(key=lambda constraint: -constraint.weight)
    found += list(dict.fromkeys(map(_left_out, left_out)))[:_MOST_DOUBTS]
    for rival in rivals[:1]:
        lines = render(rival.table, rival.hypothesis(LIKELIEST)._replace(constraints=()))
        found.append(
            f"another layout fits as well: {' / '.join(map(str.strip, lines.splitlines()))}"
        )
    return found


def _left_out(constraint: Constraint) -> str:
    return f"{constraint.description} in every example, but that may be chance"


def _guessed_ranges(model: Model, hypothesis: Hypothesis) -> Iterator[str]:
    in_graphs = {
        c.owner + end for c in hypothesis.constraints if c.kind == "graph" for end in (1, 2)
    }
    for quantity, extent in model.extents.items():
        if quantity.owner in in_graphs and quantity.aspect == "value":
            continue
        low, high = hypothesis.ranges[quantity]
        ends = {c.kind for c in hypothesis.constraints if c.owner == quantity.owner}
        low_is_known = (
            (quantity, "min") in model.confirmed or "low" in ends or low == extent.low <= 1
        )
        low_is_known |= "high" in ends and low <= 1  # an index
        high_is_known = (quantity, "max") in model.confirmed or "high" in ends
        high_is_known |= model.has_full_tests and high == extent.high
        if not (low_is_known and high_is_known) and not (
            model.has_full_tests and model.is_fixed(quantity)
        ):
            seen = "..".join(map(number_text, dict.fromkeys((extent.low, extent.high))))
            yield f"the range of {extent.name} is a guess: the examples have {seen}"


def annotated(model: Model, notes: Sequence[str]) -> str:
    text = render(model.table, model.hypothesis(LIKELIEST))
    return text + "".join(f"# {note}\n" for note in notes)
