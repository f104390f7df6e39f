"""Choosing the edges of a tree or graph. Here vertices count from 0."""

from __future__ import annotations

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from hardcase._inputs.draw.arrangements import made_distinct
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Graph
from hardcase._inputs.validate.connectivity import Components, topological_order

TREE_SHAPES = ("path", "star", "binary", "caterpillar", "broom", "deep")


class Edge(NamedTuple):
    source: int
    target: int
    origin: int | None = None  # its number in the graph that is being repaired


def fresh_edges(graph: Graph, size: int, count: int, shape: str, rng: RandomSource) -> list[Edge]:
    """`count` edges on `size` vertices; the caller has checked that such a graph exists."""
    used = size if graph.connected else min(size, 2 * count + 2)
    edges = []
    if shape or graph.connected or (graph.acyclic and not graph.directed):
        span = min(used, count + 1) if shape else used
        edges = [Edge(_parent(shape, child, span, rng), child) for child in range(1, span)]
        if len(edges) > count:
            edges = rng.shuffled(edges)[:count]
    edges += _more_edges(graph, list(range(used)), edges, count - len(edges), rng)
    names = made_distinct(rng.many_between(0, size - 1, used), 0, size - 1, rng)
    if shape and used > 1:
        # Solutions start from the first vertex, so make that the root of the shape.
        first = names.index(min(names))
        names[0], names[first] = names[first], names[0]
    turn = not graph.directed or not (graph.acyclic or shape)
    edges = [
        Edge(names[target], names[source])
        if turn and rng.percent(50)
        else Edge(names[source], names[target])
        for source, target, _ in rng.shuffled(edges)
    ]
    if turn and graph.directed and graph.simple:  # turning one of two opposite edges repeats one
        seen = set()
        for at, edge in enumerate(edges):
            edges[at] = Edge(edge.target, edge.source) if edge in seen else edge
            seen.add(edges[at])
    return edges


def _parent(shape: str, child: int, size: int, rng: RandomSource) -> int:
    handle = (size + 1) // 2
    if shape == "path" or (shape in ("caterpillar", "broom") and child < handle):
        return child - 1
    if shape == "deep":
        return max(child - rng.between(1, 3), 0)
    if shape in ("", "caterpillar"):
        return rng.below(handle if shape else child)
    return {"star": 0, "binary": (child - 1) // 2, "broom": handle - 1}[shape]


def repaired_edges(
    graph: Graph, size: int, count: int, given: list[Edge], rng: RandomSource
) -> list[Edge]:
    """A valid graph that keeps as many of the given edges as it easily can."""
    components, seen = Components(), set()
    spanning, spare = [], []
    for edge in given:
        key = _key(graph, edge.source, edge.target)
        if not (0 <= edge.source < size and 0 <= edge.target < size):
            continue
        is_loop = edge.source == edge.target
        if (graph.simple and (is_loop or key in seen)) or (graph.loopless and is_loop):
            continue
        seen.add(key)
        if components.join(edge.source, edge.target):
            spanning.append(edge)
        elif graph.directed or not graph.acyclic:
            spare.append(edge)
    if graph.directed and graph.acyclic:
        spare = _without_cycles(spanning, spare)
    vertices = _vertices_in_order(graph, size, count, spanning + spare)
    if graph.connected or (graph.acyclic and not graph.directed):
        wanted = size - 1 if graph.connected else count
        for at in range(1, len(vertices)):
            pair = vertices[rng.below(at)], vertices[at]
            if len(spanning) < wanted and components.join(*pair):
                spanning.append(Edge(*pair))
        for at in range(1, len(vertices)):
            if len(spanning) < wanted and components.join(vertices[0], vertices[at]):
                spanning.append(Edge(vertices[0], vertices[at]))
    edges = (spanning + spare)[:count]
    edges += _more_edges(graph, vertices, edges, count - len(edges), rng)
    return sorted(edges, key=lambda edge: len(given) if edge.origin is None else edge.origin)


def _ends(edges: list[Edge]) -> tuple[list[int], list[int]]:
    return [edge.source for edge in edges], [edge.target for edge in edges]


def _without_cycles(forest: list[Edge], spare: list[Edge]) -> list[Edge]:
    sources, targets = _ends(forest + spare)
    if set(topological_order(sources, targets)).issuperset(sources):
        return spare
    rank = {vertex: at for at, vertex in enumerate(topological_order(*_ends(forest)))}
    return [edge for edge in spare if rank.get(edge.source, 0) < rank.get(edge.target, 0)]


def _vertices_in_order(graph: Graph, size: int, count: int, edges: list[Edge]) -> list[int]:
    """Enough vertices for `count` edges; in a DAG, such that all its edges lead forwards."""
    sources, targets = _ends(edges)
    known = topological_order(sources, targets) if graph.directed and graph.acyclic else []
    others = range(size if graph.connected else min(size, 2 * count + 2))
    return list(dict.fromkeys([*known, *others, *sources, *targets]))


def _key(graph: Graph, source: int, target: int) -> tuple[int, int]:
    return (source, target) if graph.directed or source < target else (target, source)


def _more_edges(
    graph: Graph, vertices: list[int], edges: list[Edge], count: int, rng: RandomSource
) -> list[Edge]:
    taken = {_key(graph, edge.source, edge.target) for edge in edges}
    added: list[Edge] = []
    pairs = _pairs(graph, len(vertices), len(edges) + count, rng)
    while len(added) < count:
        one, other = next(pairs)
        key = _key(graph, vertices[one], vertices[other])
        if not graph.simple or key not in taken:
            taken.add(key)
            added.append(Edge(vertices[one], vertices[other]))
    return added


def _pairs(graph: Graph, size: int, wanted: int, rng: RandomSource) -> Iterator[tuple[int, int]]:
    both_ways = graph.directed and not graph.acyclic
    possible = size * (size - 1) // 2
    if graph.simple and wanted * 3 > possible:  # too dense to hit the free pairs by luck
        for number in rng.shuffled(range(possible * (2 if both_ways else 1))):
            later = (isqrt(8 * (number % possible) + 1) + 1) // 2
            earlier = number % possible - later * (later - 1) // 2
            yield (earlier, later) if number < possible else (later, earlier)
        return
    while True:
        one, other = rng.below(size), rng.below(size)
        if one != other or not (graph.simple or graph.acyclic or graph.loopless):
            yield (other, one) if graph.acyclic and other < one else (one, other)
