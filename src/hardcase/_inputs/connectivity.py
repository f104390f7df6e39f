"""Questions about graphs whose vertices are any integers. Copied into exported validators."""

from __future__ import annotations

from collections.abc import Sequence


class Components:
    """Union-find. A vertex that was never mentioned is alone."""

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


def spans(vertices: range, sources: Sequence[int], targets: Sequence[int]) -> bool:
    """Whether the edges connect all the vertices. Faster than Components on large graphs."""
    apart = vertices.stop - vertices.start - 1
    if apart > len(sources):
        return False
    first = vertices.start
    parent = list(range(apart + 1))
    for one, other in zip(sources, targets):
        one -= first
        other -= first
        while one != parent[one]:
            parent[one] = one = parent[parent[one]]
        while other != parent[other]:
            parent[other] = other = parent[parent[other]]
        if one != other:
            parent[other] = one
            apart -= 1
            if not apart:
                break
    return apart <= 0


def topological_order(sources: Sequence[int], targets: Sequence[int]) -> list[int]:
    """The edges' ends, each after those that lead to it; without those on or after a cycle."""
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
