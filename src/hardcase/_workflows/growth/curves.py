"""Fitting growths such as n log n to measured times.

A curve is a constant, plus a cost for each value read, plus a product with one factor for each
size. The three coefficients come from weighted least squares, and none may be negative.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from msgspec import Struct

from hardcase._workflows.growth.sizes import Point, SizeSpace

_RIVAL_MISFIT = 5.0  # how much worse than the best a curve may fit, and still be a rival
_MOST_PRODUCTS = 4000
_LOG_OF_NEVER = 690.0  # near the largest float
_EXPONENTIAL_UP_TO = 100  # a size that was run at more than this is in no exponent


class Factor(Struct, frozen=True):
    """How time depends on one size."""

    text: str  # with {} for the size's name
    log: Callable[[float], float]  # of the factor, as the factor itself may be too large a number
    rarity: float  # added to the misfit, so that the usual growths win where others fit no better


def _power(exponent: float, logs: int = 0) -> Callable[[float], float]:
    return lambda n: exponent * math.log(n) + logs * math.log(math.log2(n + 1))


def _exponential(base: float, exponent: int = 0) -> Callable[[float], float]:
    return lambda n: n * math.log(base) + exponent * math.log(n)


def _factorial(less: int) -> Callable[[float], float]:
    return lambda n: math.lgamma(max(n - less, 1) + 1)


_POLYNOMIAL = (
    Factor("", _power(0), 0),
    Factor("{}", _power(1), 0.5),
    Factor("{}²", _power(2), 0.5),
    Factor("{}³", _power(3), 1),
    Factor("{0} log {0}", _power(1, 1), 1),
    Factor("log {}", _power(0, 1), 2),
    Factor("√{}", _power(0.5), 2),
    Factor("{0} √{0}", _power(1.5), 3),
    Factor("{0}² log {0}", _power(2, 1), 3),
    Factor("{}⁴", _power(4), 3),
)
_EXPONENTIAL = (
    Factor("2^{}", _exponential(2), 1),
    Factor("{0} 2^{0}", _exponential(2, 1), 1.5),
    Factor("{0}² 2^{0}", _exponential(2, 2), 2),
    Factor("1.6^{}", _exponential((1 + 5**0.5) / 2), 2),
    Factor("3^{}", _exponential(3), 2),
    Factor("4^{}", _exponential(4), 3),
    Factor("{}!", _factorial(0), 1),
    Factor("({}-1)!", _factorial(1), 1.5),
    Factor("({}-2)!", _factorial(2), 1.5),
    Factor("{0} {0}!", _factorial(-1), 1.5),
)


class Timed(Struct, frozen=True):
    point: Point
    net_s: float  # without start-up
    cut_off: bool  # it needs more than that


class Curve(Struct, frozen=True):
    space: SizeSpace
    factors: tuple[Factor, ...]
    constant_s: float
    per_value_s: float
    log_coefficient: float  # of the product; minus infinity if it has no part
    misfit: float  # the sum of the squared errors, each in units of its likely size

    def net_s(self, point: Point) -> float:
        reading_s = self.per_value_s and self.per_value_s * self.space.values_in(point)
        return self.constant_s + reading_s + self._product_s(point)

    def text(self, point: Point) -> str:
        """Name the part that takes most of the time at this point."""
        if self.per_value_s * self.space.values_in(point) > self._product_s(point):
            return "the input's length"
        names = (size.name for size in self.space.sizes)
        parts = [f.text.format(name) for f, name in zip(self.factors, names, strict=True) if f.text]
        return " · ".join(parts).replace("^n", "ⁿ") or "a constant"

    def _product_s(self, point: Point) -> float:
        log = self.log_coefficient + _log_product(self.factors, point)
        return math.exp(min(log, _LOG_OF_NEVER))


class CurveFit(Struct, frozen=True):
    curves: tuple[Curve, ...]  # the best, then its rivals
    is_close: bool  # whether the best is as near to the points as their noise allows


def fit(space: SizeSpace, times: Sequence[Timed], noise_s: float, spread: float = 0.0) -> CurveFit:
    """Fit every growth to the times. Runs that were cut off only rule out what is too quick."""
    ended = [each for each in times if not each.cut_off]
    longest_s = max(each.net_s for each in ended)

    def error_s(each: Timed) -> float:
        # Short runs say little of long ones: caches, compilers and lesser terms shape them.
        return max(spread, 0.04) * each.net_s + 0.005 * longest_s + noise_s

    weights = [1 / error_s(each) for each in ended]
    wanted = [each.net_s * weight for each, weight in zip(ended, weights, strict=True)]
    reading = [space.values_in(each.point) * w for each, w in zip(ended, weights, strict=True)]
    scored = []
    for factors in _products(ended):
        logs = [_log_product(factors, each.point) for each in ended]
        top = max(logs)
        column = [math.exp(log - top) * weight for log, weight in zip(logs, weights, strict=True)]
        misfit, (constant, per_value, share) = _least_squares([weights, reading, column], wanted)
        if share > 0 or not any(factor.text for factor in factors):
            log_coefficient = math.log(share) - top if share > 0 else -math.inf
            curve = Curve(space, factors, constant, per_value, log_coefficient, misfit)
            for each in (each for each in times if each.cut_off):
                misfit += (max(each.net_s - curve.net_s(each.point), 0) / error_s(each)) ** 2
            scored.append((misfit, sum(f.rarity for f in factors) + bool(per_value), curve))
    # Where even the best misses the points, they are noisier than was assumed.
    scale = max(min(misfit for misfit, _, _ in scored) / max(len(ended) - 3, 1), 1)
    ranked = sorted(
        ((m / scale + rarity, curve) for m, rarity, curve in scored), key=lambda x: x[0]
    )
    rivals = (curve for score, curve in ranked if score <= ranked[0][0] + _RIVAL_MISFIT)
    return CurveFit(tuple(rivals), is_close=scale < 6)


def _log_product(factors: Sequence[Factor], point: Point) -> float:
    return sum(factor.log(max(value, 1)) for factor, value in zip(factors, point, strict=True))


def _products(times: Sequence[Timed]) -> Iterator[tuple[Factor, ...]]:
    largest = map(max, zip(*(each.point for each in times), strict=True))
    choices = [_POLYNOMIAL + _EXPONENTIAL * (most <= _EXPONENTIAL_UP_TO) for most in largest]
    products = sorted(product(*choices), key=lambda each: sum(factor.rarity for factor in each))
    yield from products[:_MOST_PRODUCTS]


def _least_squares(columns: list[list[float]], wanted: list[float]) -> tuple[float, list[float]]:
    """The best fit with no negative coefficient, found by trying each subset of the columns."""

    def dot(one: list[float], other: list[float]) -> float:
        return sum(map(float.__mul__, one, other))

    gram = [[dot(one, other) for other in columns] for one in columns]
    moments, total = [dot(column, wanted) for column in columns], dot(wanted, wanted)
    best = total, [0.0] * len(columns)
    for count in range(1, len(columns) + 1):
        for used in combinations(range(len(columns)), count):
            found = _solve([[*(gram[i][j] for j in used), moments[i]] for i in used])
            if found and min(found) > 0:
                by_column = dict(zip(used, found, strict=True))
                misfit = total - sum(moments[i] * x for i, x in by_column.items())
                if misfit < best[0] - 1:  # a further column has to earn its place
                    best = misfit, [by_column.get(i, 0.0) for i in range(len(columns))]
    return best


def _solve(rows: list[list[float]]) -> list[float] | None:
    """Gauss-Jordan elimination of the normal equations; None if two columns are alike."""
    scales = [row[i] for i, row in enumerate(rows)]
    for i in range(len(rows)):
        if rows[i][i] <= 1e-9 * scales[i]:
            return None
        pivot = rows[i] = [cell / rows[i][i] for cell in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [cell - row[i] * other for cell, other in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]
