"""A plan of tests for a format: its least, boundary, random and worst cases."""

from __future__ import annotations

from collections.abc import Iterator

from hardcase._errors import ProblemError
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.styles import counted_kinds
from hardcase._inputs.format import InputFormat
from hardcase._inputs.syntax.nodes import Repeat, Spec, all_nodes

Request = dict[str, str]

_MOST_BOUNDARY_FIELDS = 4


def plan_for(input_format: InputFormat) -> tuple[dict[str, Request], list[str]]:
    """The draw requests by test name, and the errors of those full-size ones that cannot be met."""
    plan, errors, seen = {}, [], set()
    for name, request in _requests(input_format.spec):
        try:
            data = input_format.draw(request, 0)
        except ProblemError as error:
            errors += [str(error)] * (name == "largest-random")
            continue
        if data not in seen:
            seen.add(data)
            plan[name] = request
    return plan, errors


def _requests(spec: Spec) -> Iterator[tuple[str, Request]]:
    roles = roles_of(spec)
    fields = [field for field in spec.fields.values() if field.implied in ("", "length")]
    values = list(dict.fromkeys(field.name for field in fields if roles.of(field) == "values"))
    small = {"sizes": "scales"} if not roles.sizes else {"sizes": "low"}
    yield "least", {"all": "min"}
    yield "least-size-greatest-values", {"all": "max", "sizes": "min"}
    for name in values[:_MOST_BOUNDARY_FIELDS] if len(values) > 1 else ():
        for end in ("min", "max"):
            yield f"boundary-{name}-{end}", {**small, name: end}
    yield "boundary-mixed", {"all": "edgy", **small}
    yield "random-small", {"all": "scales", **small}
    yield "random", {"all": "random"}
    # One case may use up a total that all share, so both ends of their number are tried.
    cases = {
        spec.fields[key].name: "min" for key, kind in counted_kinds(spec).items() if kind == "cases"
    }
    largest = {"sizes": "max", **cases}
    yield "largest-random", largest
    yield "largest-all-max", {"all": "max", **cases}
    yield "largest-all-min", {"all": "min", **largest}
    if cases:
        yield "most-cases", dict.fromkeys(cases, "max")
    if roles.sizes:
        yield "largest-extremes", {"all": "extremes", **largest}
        yield "largest-few-values", {"values": "few", **largest}
        yield "largest-ascending", {"values": "ascending", **largest}
        yield "largest-descending", {"values": "descending", **largest}
    if graphs := [
        node.graph.name for node in all_nodes(spec.body) if isinstance(node, Repeat) and node.graph
    ]:
        for shape in ("path", "star", "binary"):
            yield f"largest-{shape}", {**largest, **dict.fromkeys(graphs, shape)}
    if any(len(field.lengths) == 2 and not field.symbols and not field.polygon for field in fields):
        yield "largest-chain", {"values": "chain", **largest}
