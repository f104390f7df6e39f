"""Choosing the edges of a tree or graph. Here vertices count from 0."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from math import isqrt
from typing import NamedTuple

from hardcase._inputs.draw.arrangements import make_distinct
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Graph
from hardcase._inputs.validate.connectivity import Components, Sides, topological_order
from hardcase._inputs.validate.read_graph import shape_fault

TREE_SHAPES = ("path", "star", "binary", "caterpillar", "broom", "deep")


class Edge(NamedTuple):
    source: int
    target: int
    origin: int | None = None  # its number in the graph that is being repaired


def fresh_edges(graph: Graph, size: int, count: int, shape: str, rng: RandomSource) -> list[Edge]:
    """`count` edges on `size` vertices; the caller has checked that such a graph exists."""
    used = size if graph.connected else min(size, 2 * count + 2)
    edges = []
    if graph.shape and shape != graph.shape and not (graph.shape == "binary" and shape == "path"):
        shape = "random-binary" if graph.shape == "binary" else graph.shape
    elif graph.bipartite and graph.simple and count * 8 > used * used:
        shape = "path"  # whose two sides are equal, which leaves room for the most edges
    if shape or graph.connected or (graph.acyclic and not graph.directed):
        span = min(used, count + 1) if shape else used
        edges = _tree(shape, span, rng)
        if len(edges) > count:
            edges = rng.shuffled(edges)[:count]
    edges += _more_edges(graph, list(range(used)), edges, count - len(edges), rng)
    names = make_distinct(rng.many_between(0, size - 1, used), 0, size - 1, rng)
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


def _tree(shape: str, size: int, rng: RandomSource) -> list[Edge]:
    if shape != "random-binary":
        return [Edge(parent_in(shape, child, size, rng), child) for child in range(1, size)]
    edges, free = [], [0, 0]  # a vertex for each child that it may still get
    for child in range(1, size):
        at = rng.below(len(free))
        edges.append(Edge(free[at], child))
        free[at] = child
        free.append(child)
    return edges


def parent_in(shape: str, child: int, size: int, rng: RandomSource) -> int:
    handle = (size + 1) // 2
    if shape == "path" or (shape in ("caterpillar", "broom") and child < handle):
        return child - 1
    if shape == "deep":
        return max(child - rng.between(1, 3), 0)
    if shape in ("", "caterpillar"):
        return rng.below(handle if shape else child)
    return {"star": 0, "binary": (child - 1) // 2, "broom": handle - 1}[shape]


def repair_edges(
    graph: Graph, size: int, count: int, given: list[Edge], rng: RandomSource
) -> list[Edge]:
    """A valid graph that keeps as many of the given edges as it easily can."""
    components, seen, sides = Components(), set(), Sides()
    spanning, spare = [], []
    for edge in given:
        key = _key(graph, edge.source, edge.target)
        if not (0 <= edge.source < size and 0 <= edge.target < size):
            continue
        is_loop = edge.source == edge.target
        if (graph.simple and (is_loop or key in seen)) or (graph.loopless and is_loop):
            continue
        if graph.bipartite and not sides.separate(edge.source, edge.target):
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
    if graph.shape and shape_fault(graph.shape, 0, *_ends(edges)):
        edges = [
            Edge(parent_in(graph.shape, child, size, rng), child, edge.origin)
            for child, edge in enumerate(edges, 1)
        ]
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
    """List enough vertices for `count` edges; a DAG's come in topological order."""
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
    if graph.bipartite and count:
        pairs = _pairs_across(graph, vertices, edges, len(edges) + count, rng)
    for one, other in pairs if count else ():
        key = _key(graph, vertices[one], vertices[other])
        if not graph.simple or key not in taken:
            taken.add(key)
            added.append(Edge(vertices[one], vertices[other]))
            if len(added) == count:
                break
    return added


def _pairs_across(
    graph: Graph, vertices: list[int], edges: list[Edge], wanted: int, rng: RandomSource
) -> Iterator[tuple[int, int]]:
    """Yield pairs of vertices that keep the graph bipartite, while there are any."""
    sides = Sides()
    for edge in edges:
        sides.separate(edge.source, edge.target)
    touched = {end for edge in edges for end in edge[:2]}
    left: list[int] = []
    right: list[int] = []
    for at, vertex in sorted(enumerate(vertices), key=lambda pair: pair[1] not in touched):
        is_left = sides.side(vertex) if vertex in touched else len(left) < len(right)
        (left if is_left else right).append(at)
    possible = len(left) * len(right) * (2 if graph.directed and not graph.acyclic else 1)
    numbers: Iterable[int] = iter(lambda: rng.below(possible), None)
    if graph.simple and wanted * 3 > possible:
        numbers = rng.shuffled(range(possible))
    for number in numbers:
        backwards, number = divmod(number, len(left) * len(right))
        one, other = sorted((left[number % len(left)], right[number // len(left)]))
        yield (other, one) if backwards else (one, other)


def allowed_edges(
    graph: Graph, size: int, count: int, allows: Callable[[int, int], bool], rng: RandomSource
) -> list[Edge]:
    """Up to `count` edges whose ends meet a condition. Each vertex is tried with earlier ones."""
    edges: list[Edge] = []
    taken, sides = set(), Sides()

    def add(later: int) -> bool:
        near = (later - 1 - rng.scaled(later - 1) for _ in range(30))
        usual = (later - 1, 0, (later - 1) // 2)
        for earlier in chain(
            [rng.below(later)], islice(near, 3), usual, near, range(min(later, 300))
        ):
            ways = [(earlier, later), (later, earlier)]
            for ends in ways[:1] if graph.ordered else rng.shuffled(ways):
                key = _key(graph, *ends)
                if (
                    allows(*ends)
                    and not (graph.simple and key in taken)
                    and (not graph.bipartite or sides.separate(*ends))
                ):
                    taken.add(key)
                    edges.append(Edge(*ends))
                    return True
        return False

    if graph.connected or (graph.acyclic and not graph.directed):
        for later in range(1, min(size, count + 1)):
            add(later)
    failures = 0
    while len(edges) < count and failures < 200 and size > 1:
        failures = 0 if add(rng.between(1, size - 1)) else failures + 1
    return rng.shuffled(edges)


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
