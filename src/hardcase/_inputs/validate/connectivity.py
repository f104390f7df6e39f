"""Components and cycles of graphs. Copied into exported validators."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat

from hardcase._inputs.validate.compact import number_array


class Components:
    """Tracks which vertices are connected, as a union-find."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def root(self, vertex: int) -> int:
        parent = self._parent
        root = vertex
        while root in parent:
            root = parent[root]
        while vertex != root:
            parent[vertex], vertex = root, parent[vertex]
        return root

    def join(self, one: int, other: int) -> bool:
        """Return whether they were apart."""
        one, other = self.root(one), self.root(other)
        if one != other:
            self._parent[other] = one
        return one != other


class Sides:
    """Two-colours a graph edge by edge, as a union-find over each vertex and its opposite."""

    def __init__(self) -> None:
        self._components = Components()

    def separate(self, one: int, other: int) -> bool:
        """Put two vertices on opposite sides; or return False if they must be on one."""
        components = self._components
        if components.root(2 * one) == components.root(2 * other):
            return False
        components.join(2 * one, 2 * other + 1)
        components.join(2 * one + 1, 2 * other)
        return True

    def side(self, vertex: int) -> bool:
        return self._components.root(2 * vertex) < self._components.root(2 * vertex + 1)


def spanning_edges(size: int, sources: Sequence[int], targets: Sequence[int]) -> int:
    """Count the edges of a spanning forest. Vertices are numbered from 0."""
    parent, joined = number_array(range(size), size), 0
    for one, other in zip(sources, targets):
        while one != parent[one]:
            parent[one] = one = parent[parent[one]]
        while other != parent[other]:
            parent[other] = other = parent[parent[other]]
        if one != other:
            parent[other] = one
            joined += 1
            if joined == size - 1:
                break
    return joined


def is_dag(size: int, sources: Sequence[int], targets: Sequence[int]) -> bool:
    """Whether a directed graph has no cycle. Vertices are numbered from 0."""
    waiting, last_edge = number_array(repeat(0, size), size), number_array(repeat(-1, size), size)
    earlier_edge = number_array((), len(sources))
    for edge, source in enumerate(sources):
        earlier_edge.append(last_edge[source])
        last_edge[source] = edge
    for target in targets:
        waiting[target] += 1
    order = number_array((vertex for vertex, count in enumerate(waiting) if not count), size)
    for vertex in order:
        edge = last_edge[vertex]
        while edge >= 0:
            target, edge = targets[edge], earlier_edge[edge]
            waiting[target] -= 1
            if not waiting[target]:
                order.append(target)
    return len(order) == size


def topological_order(sources: Sequence[int], targets: Sequence[int]) -> list[int]:
    """Sort the vertices so that every edge leads forwards, leaving out what a cycle blocks."""
    waiting = dict.fromkeys(sources, 0)
    following: dict[int, list[int]] = {source: [] for source in waiting}
    for source, target in zip(sources, targets):
        following[source].append(target)
        waiting[target] = waiting.get(target, 0) + 1
    order = [vertex for vertex, count in waiting.items() if not count]
    for vertex in order:
        for target in following.get(vertex, ()):
            waiting[target] -= 1
            if not waiting[target]:
                order.append(target)
    return order


def from_zero(
    vertices: range, sources: list[int], targets: list[int]
) -> tuple[int, list[int], list[int]]:
    """Renumber the vertices from 0, with no more of them than the edges need."""
    if vertices.start >= 0 and vertices.stop <= 4 * len(sources):
        return vertices.stop, sources, targets
    numbers = {vertex: at for at, vertex in enumerate({*sources, *targets})}
    return len(numbers), [numbers[v] for v in sources], [numbers[v] for v in targets]
