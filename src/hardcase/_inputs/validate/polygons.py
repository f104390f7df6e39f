"""Whether points are a simple or a convex polygon, exactly. Copied into exported validators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardcase._inputs.syntax.nodes import Field

if TYPE_CHECKING:
    Point = tuple[int, int]


def cross(origin: Point, one: Point, other: Point) -> int:
    """The cross product, which is positive for a left turn from `one` to `other`."""
    x, y = origin
    return (one[0] - x) * (other[1] - y) - (one[1] - y) * (other[0] - x)


def double_area(points: Sequence[Point]) -> int:
    """Twice the polygon's area, positive if it goes counterclockwise."""
    return sum(cross((0, 0), points[at - 1], point) for at, point in enumerate(points))


def polygon_fault(field: Field, points: Sequence[Point]) -> tuple[int, str] | None:
    """Find what keeps the points from being the polygon: a vertex, from 0, and a reason."""
    if len(points) < 3:
        return 0, "has fewer than 3 vertices"
    area, count = double_area(points), len(points)
    lowest = 0
    for at, point in enumerate(points):
        before, after = points[at - 1], points[(at + 1) % count]
        turn = cross(before, point, after)
        if field.polygon == "convex" and turn * area <= 0:
            return at, "is not strictly convex at this vertex"
        if point == after or (turn == 0 and (before < point) == (after < point)):
            return at, "doubles back on itself at this vertex"
        lowest += before > point < after
    if field.polygon == "convex" and lowest > 1:
        return 0, "winds around more than once"
    if field.polygon != "convex" and (side := _touching_side(points)) is not None:
        return side, "is not simple: the side from this vertex touches another"
    if field.turning * area < 0:
        return 0, f"does not go {'counter' * (field.turning > 0)}clockwise"
    return None


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether two segments touch. Each has its lesser end first."""
    if max(a, c) > min(b, d):
        return False
    return cross(a, b, c) * cross(a, b, d) <= 0 and cross(c, d, a) * cross(c, d, b) <= 0


def _touching_side(points: Sequence[Point]) -> int | None:
    """Find a side that touches another, by Shamos and Hoey's sweep."""
    count = len(points)
    sides = [sorted((point, points[(at + 1) % count])) for at, point in enumerate(points)]
    order = sorted(range(count), key=points.__getitem__)
    for one, other in zip(order, order[1:]):
        if points[one] == points[other]:
            return other
    active: list[int] = []  # from the bottom up
    for vertex in order:
        point, own = points[vertex], ((vertex - 1) % count, vertex)
        low, high = 0, len(active)
        while low < high:
            middle = (low + high) // 2
            start, end = sides[active[middle]]
            low, high = (middle + 1, high) if cross(start, end, point) > 0 else (low, middle)
        while (
            high < len(active) and cross(sides[active[high]][0], sides[active[high]][1], point) == 0
        ):
            if active[high] not in own:
                return active[high]
            high += 1
        starting = [side for side in own if sides[side][0] == point]
        if len(starting) == 2 and cross(point, sides[own[0]][1], sides[own[1]][1]) < 0:
            starting.reverse()
        active[low:high] = starting
        for at in (low, low + len(starting)):
            if 0 < at < len(active):
                one, other = active[at - 1], active[at]
                if (one - other) % count not in (1, count - 1) and _meet(
                    *sides[one], *sides[other]
                ):
                    return one
    return None
