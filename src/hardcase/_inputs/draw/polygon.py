"""Choosing the vertices of a simple or convex polygon."""

from __future__ import annotations

from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate
from math import gcd, isqrt
from typing import TYPE_CHECKING

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Field
from hardcase._inputs.validate.polygons import cross, double_area, polygon_fault

if TYPE_CHECKING:
    from hardcase._inputs.validate.polygons import Point


def polygon_near(
    field: Field,
    points: list[Point],
    span: tuple[int, int],
    window: tuple[int, int],
    rng: RandomSource,
) -> list[Point] | None:
    """Make a polygon from these points, reordered if need be, or else from new ones."""
    if polygon_fault(field, points) is None:
        return points
    count, (low, high) = len(points), window
    for _ in range(12 + (span[1] - span[0]).bit_length()):
        choices = [_two_chains(points)]
        if field.polygon == "convex":
            choices.append(_convex(count, low, high, rng))
        for choice in choices:
            if len(choice) == count:
                turning = field.turning or rng.choice((-1, 1))
                start = rng.below(count)
                choice = (choice[start:] + choice[:start])[
                    :: 1 if turning * double_area(choice) > 0 else -1
                ]
                if polygon_fault(field, choice) is None:
                    return choice
        if (low, high) == span and field.polygon == "convex" and count > 8:
            return None
        width = high - low + 1
        low, high = max(low - width // 2 - 1, span[0]), min(high + width // 2 + 1, span[1])
        different = dict.fromkeys(points if len(set(points)) < count else ())
        for _ in range(20 * count):
            if len(different) == count:
                break
            different[rng.between(low, high), rng.between(low, high)] = None
        points = list(different)
    return None


def most_convex_vertices(width: int) -> int:
    """The most vertices to draw for a convex polygon this wide: about 90% of what fits."""
    return bisect_right(range(10**8), 32 * width**2, key=lambda count: count**3) - 1


def _two_chains(points: list[Point]) -> list[Point]:
    """Order points as a simple polygon: rightwards along the bottom, then back on top."""
    points = sorted(set(points))
    sides = [cross(points[0], points[-1], point) for point in points]
    flip = 1 if max(sides) > 0 else -1
    below = [point for point, side in zip(points, sides, strict=True) if side * flip <= 0]
    return (
        below + [point for point, side in zip(points, sides, strict=True) if side * flip > 0][::-1]
    )


def _convex(count: int, low: int, high: int, rng: RandomSource) -> list[Point]:
    """Make a convex polygon from short sides of different directions, sorted by angle."""
    for spare in (2, 1):
        half = (spare * count + 1) // 2
        reach = isqrt(2 * spare * half) + 2
        directions = [
            (x, y)
            for x in range(-reach, reach + 1)
            for y in range(reach + 1)
            if gcd(x, y) == 1 and (y or x > 0)
        ]
        directions = sorted(rng.shuffled(directions), key=lambda d: abs(d[0]) + d[1])
        sides = rng.shuffled(directions[: spare * half])[:half]
        sides.sort(key=lambda d: (d[1] > 0, Fraction(-d[0], d[1] or 1)))
        widths = sum(abs(x) for x, _ in sides), sum(y for _, y in sides)
        if max(widths) > high - low:
            continue
        sides += [(-x, -y) for x, y in sides]
        axes = []
        for steps, width in zip(zip(*sides, strict=True), widths, strict=True):
            places, scale = list(accumulate(steps)), (high - low) // width
            start = low + rng.between(0, high - low - scale * width) - scale * min(places)
            axes.append([start + scale * place for place in places])
        points = list(zip(axes[0], axes[1], strict=True))
        return [points[at] for at in sorted(rng.shuffled(range(len(points)))[:count])]
    return []
