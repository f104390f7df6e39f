"""Fitting growths such as n log n to measured times.

A curve is a runtime's warming up, plus a cost for each value read, plus a product with one factor
for each size. The three coefficients come from weighted least squares, and none may be negative.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product

from msgspec import Struct

from hardcase._workflows.growth.sizes import Point, SizeSpace

_RIVAL_MISFIT = 5.0  # how much worse than the best a curve may fit, and still be a rival
_MOST_PRODUCTS = 4000
_LEAST_ERROR, _CUT_OFF_ERROR = 0.03, 0.2  # shares of a time
# Until a runtime has compiled the hot code, work takes up to this many times longer.
_WARM_UP_PER_WORK = 10
# Reading a value seldom takes longer. A curve that needs more to fit the times counts as rarer.
_USUAL_READING_S, _SLOW_READING_RARITY = 3e-6, 4
# So does one whose steps are quicker than any processor's: n³ is not what ends at n = 50,000.
_QUICKEST_STEP_S, _RARITY_PER_TENFOLD, _MOST_RARITY = 1e-10, 3, 10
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
    Factor("{0}² √{0}", _power(2.5), 4),
    Factor("{}⁴", _power(4), 3),
)
_EXPONENTIAL = (
    Factor("2^{}", _exponential(2), 1),
    Factor("{0} 2^{0}", _exponential(2, 1), 1.5),
    Factor("{0}² 2^{0}", _exponential(2, 2), 2),
    Factor("1.6^{}", _exponential((1 + 5**0.5) / 2), 2),
    Factor("2^({}/2)", _exponential(2**0.5), 3.5),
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
    error: float = 0.0  # the share by which noise may have lengthened it


class Curve(Struct, frozen=True):
    space: SizeSpace
    factors: tuple[Factor, ...]
    warm_up_s: float
    per_value_s: float
    log_coefficient: float  # of the product; minus infinity if it has no part

    def net_s(self, point: Point) -> float:
        reading_s = self.per_value_s and self.per_value_s * self.space.values_in(point)
        work_s = reading_s + self._product_s(point)
        return work_s + min(self.warm_up_s, _WARM_UP_PER_WORK * work_s)

    def text(self, point: Point) -> str:
        """Name the part that takes most of the time at this point."""
        if self.per_value_s * self.space.values_in(point) > self._product_s(point):
            return "the input's length"
        names = (size.name for size in self.space.sizes)
        parts = [f.text.format(name) for f, name in zip(self.factors, names, strict=True) if f.text]
        return " · ".join(parts).replace("^n", "ⁿ") or "a constant"

    @property
    def rarity(self) -> float:
        """How unlike real programs it is, in the units of a misfit."""
        rarity = sum(factor.rarity for factor in self.factors) + bool(self.per_value_s)
        if self.log_coefficient == -math.inf:
            return rarity
        too_quick_by = (math.log(_QUICKEST_STEP_S) - self.log_coefficient) / math.log(10)
        rarity += min(max(_RARITY_PER_TENFOLD * too_quick_by, 0), _MOST_RARITY)
        return rarity + _SLOW_READING_RARITY * (self.per_value_s > _USUAL_READING_S)

    def _product_s(self, point: Point) -> float:
        log = self.log_coefficient + _log_product(self.factors, point)
        return math.exp(min(log, _LOG_OF_NEVER))


class CurveFit(Struct, frozen=True):
    curves: tuple[Curve, ...]  # the best, then its rivals
    is_close: bool  # whether the best is as near to the points as their noise allows


def fit(space: SizeSpace, times: Sequence[Timed], start_up_s: float, noise_s: float) -> CurveFit:
    """Fit every growth to the times. Runs that were cut off only rule out what is too quick."""
    ended = [each for each in times if not each.cut_off]
    longest_s = max(each.net_s for each in ended)

    def error_s(each: Timed) -> float:
        # Short runs say little of long ones: caches, compilers and lesser terms shape them.
        share = _CUT_OFF_ERROR if each.cut_off else math.hypot(each.error, _LEAST_ERROR)
        return share * each.net_s + 0.005 * longest_s + noise_s

    def weighted(values: Iterable[float], last: float = 0.0) -> list[float]:
        return [*(value / error_s(each) for value, each in zip(values, ended, strict=True)), last]

    # Warming up takes about as long as starting. A last row holds its coefficient to that size.
    usual_s = start_up_s + noise_s
    warming = weighted((min(each.net_s / (2 * usual_s), 1.0) for each in ended), 1 / usual_s)
    reading = weighted(space.values_in(each.point) for each in ended)
    wanted = weighted(each.net_s for each in ended)
    scored = []
    for factors in _products(ended):
        logs = [_log_product(factors, each.point) for each in ended]
        top = max(logs)
        column = weighted(math.exp(log - top) for log in logs)
        for misfit, (warm_up, per_value, share) in _fits([warming, reading, column], wanted):
            if (share > 0) != any(factor.text for factor in factors):
                continue
            log_coefficient = math.log(share) - top if share > 0 else -math.inf
            curve = Curve(space, factors, warm_up, per_value, log_coefficient)
            cut_short = sum(
                (max(each.net_s - curve.net_s(each.point), 0) / error_s(each)) ** 2
                for each in times
                if each.cut_off
            )
            scored.append((misfit + cut_short, curve.rarity, curve))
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


def _fits(columns: list[list[float]], wanted: list[float]) -> Iterator[tuple[float, list[float]]]:
    """The misfit and the coefficients for each subset of the columns that needs no negative one."""

    def dot(one: list[float], other: list[float]) -> float:
        return sum(map(float.__mul__, one, other))

    gram = [[dot(one, other) for other in columns] for one in columns]
    moments, total = [dot(column, wanted) for column in columns], dot(wanted, wanted)
    yield total, [0.0] * len(columns)
    for count in range(1, len(columns) + 1):
        for used in combinations(range(len(columns)), count):
            found = _solve([[*(gram[i][j] for j in used), moments[i]] for i in used])
            if found and min(found) > 0:
                by_column = dict(zip(used, found, strict=True))
                misfit = total - sum(moments[i] * x for i, x in by_column.items())
                yield misfit, [by_column.get(i, 0.0) for i in range(len(columns))]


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
