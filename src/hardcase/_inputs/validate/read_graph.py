"""Checking a graph's edges against its options. Copied into exported validators."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from hardcase._inputs.syntax.nodes import Graph
from hardcase._inputs.validate.compact import number_array, repeated_codes
from hardcase._inputs.validate.connectivity import (
    Components,
    Sides,
    from_zero,
    is_dag,
    spanning_edges,
    topological_order,
)
from hardcase._inputs.validate.read_field import InvalidInputError


def check_graph(
    graph: Graph, vertices: range, sources: list[int], targets: list[int], first_line: int
) -> None:
    size, ends = vertices.stop - vertices.start, (sources, targets)
    if graph.loopless:
        _check_ends(graph, *ends, first_line)
    zero_based = from_zero(vertices, sources, targets)
    undirected_acyclic = graph.acyclic and not graph.directed
    spanning = spanning_edges(*zero_based) if graph.connected or undirected_acyclic else 0
    # The quick tests say whether something is wrong; only then do the slow ones find out where.
    if spanning < len(sources):  # a forest is simple and acyclic
        if graph.simple:
            _check_simple(graph, vertices, *ends, first_line)
        if undirected_acyclic:
            _report_cycle(graph, *ends, first_line)
        elif graph.acyclic and not is_dag(*zero_based):
            _report_directed_cycle(graph, *ends, first_line)
    if graph.bipartite and spanning < len(sources):
        sides = Sides()
        for line, (source, target) in enumerate(zip(*ends), first_line):
            if not sides.separate(source, target):
                reason = (
                    f"{graph.name} is not bipartite: the edge {source} {target} closes an odd cycle"
                )
                raise InvalidInputError(reason, line=line)
    if graph.shape and (reason := shape_fault(graph.shape, vertices.start, *ends)):
        raise InvalidInputError(f"{graph.name} is not {reason}", line=first_line)
    if graph.connected and spanning < size - 1:
        components = Components()
        for source, target in zip(*ends):
            components.join(source, target)
        home = components.root(vertices[0])
        apart = next(vertex for vertex in vertices if components.root(vertex) != home)
        reason = f"{graph.name} is not connected: no path joins {vertices[0]} and {apart}"
        raise InvalidInputError(reason, line=first_line)


def shape_fault(shape: str, root: int, sources: Sequence[int], targets: Sequence[int]) -> str:
    """Say why a tree does not have the shape, or return nothing."""
    degrees = number_array(repeat(0, len(sources) + 1), len(sources))
    for vertex in chain(sources, targets):
        degrees[vertex - root] += 1
    if shape == "star":
        is_star = max(degrees) == len(sources)
        return "" if is_star else "a star: no vertex is on every edge"
    for vertex, degree in enumerate(degrees, root):
        if degree > (2 if shape == "path" or vertex == root else 3):
            return f"{'a path' if shape == 'path' else 'binary'}: {vertex} has {degree} neighbours"
    return ""


def _check_ends(graph: Graph, sources: list[int], targets: list[int], first_line: int) -> None:
    for line, (source, target) in enumerate(zip(sources, targets), first_line):
        if source == target:
            raise InvalidInputError(f"{graph.name} has a loop at {source}", line=line)
        if graph.ordered and source > target:
            reason = f"the edge {source} {target} of {graph.name} has its greater end first"
            raise InvalidInputError(reason, line=line)


def _report_cycle(graph: Graph, sources: list[int], targets: list[int], first_line: int) -> None:
    components = Components()
    for line, (source, target) in enumerate(zip(sources, targets), first_line):
        if not components.join(source, target):
            reason = f"the edge {source} {target} closes a cycle in {graph.name}"
            raise InvalidInputError(reason, line=line)


def _check_simple(
    graph: Graph, vertices: range, sources: list[int], targets: list[int], first_line: int
) -> None:
    width = vertices.stop - vertices.start
    directed = graph.directed

    def keys() -> Iterator[int]:
        return (
            source * width + target if directed or source < target else target * width + source
            for source, target in zip(sources, targets)
        )

    twice = repeated_codes(keys(), len(sources))
    if not twice and not any(map(operator.eq, sources, targets)):
        return
    seen: dict[int, int] = {}
    for line, (source, target, key) in enumerate(zip(sources, targets, keys()), first_line):
        if source == target:
            raise InvalidInputError(f"{graph.name} has a loop at {source}", line=line)
        if key in twice and seen.setdefault(key, line) != line:
            reason = f"{graph.name} has the edge {source} {target} on line {seen[key]} too"
            raise InvalidInputError(reason, line=line)


def _report_directed_cycle(
    graph: Graph, sources: list[int], targets: list[int], first_line: int
) -> None:
    ordered = set(topological_order(sources, targets))
    # Every vertex left over has an edge from another, so going backwards comes round to a cycle.
    arriving = {targets[edge]: edge for edge, source in enumerate(sources) if source not in ordered}
    vertex, visited = next(iter(arriving)), set()
    while vertex not in visited:
        visited.add(vertex)
        vertex = sources[arriving[vertex]]
    edge = arriving[vertex]
    reason = f"the edge {sources[edge]} {vertex} lies on a cycle of {graph.name}"
    raise InvalidInputError(reason, line=first_line + edge)
