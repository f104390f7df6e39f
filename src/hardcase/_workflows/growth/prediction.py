"""From a survey's runs to a prediction, and how sure it is."""

from __future__ import annotations

from functools import cached_property

from hardcase._workflows.growth.curves import Curve, Timed, fit
from hardcase._workflows.growth.sizes import Point, SizeSpace
from hardcase._workflows.growth.survey import Survey

_WIDEST_RANGE = 4  # rivals that differ by more than this factor leave only a range
_FEWEST_TELLING_RUNS = 2
_HIDDEN_SHARE = 0.15  # of the longest run, that a part may have without showing in the fit
_LEAST_RUN_S, _LEAST_START_UPS = 0.03, 5  # the longest run must be this long to show a growth
_LEAST_RATE = 0.25  # what further values cost, as a share of what the average one has
_NOISE_FACTOR = 1.25  # the least by which a prediction may be off


class Forecast:
    """A program's time at any sizes, as its runs predict it."""

    def __init__(self, space: SizeSpace, survey: Survey) -> None:
        self.space, self.survey = space, survey
        timed = [m for m in survey.measurements if not m.failed]
        self._times = [Timed(m.point, survey.net_s(m), m.cut_off, survey.error(m)) for m in timed]
        found = fit(space, self._times, survey.start_up_s, survey.noise_s)
        self.curves, self.is_close = found.curves, found.is_close
        self.bounds = max(space.corners, key=self.cpu_s)  # the slowest of the largest inputs

    def cpu_s(self, point: Point, curve: Curve | None = None) -> float:
        """The measured time where there is one, and otherwise the curve's."""
        own = [each for each in self._times if each.point == point]
        net_s = (curve or self.curves[0]).net_s(point)
        if own:
            net_s = max(net_s, own[0].net_s) if own[0].cut_off else own[0].net_s
        return self.survey.start_up_s + net_s

    def is_measured(self, point: Point) -> bool:
        return any(each.point == point and not each.cut_off for each in self._times)

    @cached_property
    def range_s(self) -> tuple[float, float]:
        """The least and the most time at the bounds, over all the curves that fit."""
        corners = self.space.corners
        times = [max(self.cpu_s(corner, curve) for corner in corners) for curve in self.curves]
        if all(map(self.is_measured, corners)):
            return times[0], times[0]
        slack = _NOISE_FACTOR if self.is_close else _WIDEST_RANGE
        seen_s = self.survey.start_up_s + max(each.net_s for each in self._times)
        # The cost of reading, and of a runtime's warming up, can hide a quadratic part so far.
        longest = max((each for each in self._times if not each.cut_off), key=lambda t: t.net_s)
        length = self.space.values_in(self.bounds) / self.space.values_in(longest.point)
        if self.is_too_quick:
            hidden_s = (longest.net_s + self.survey.noise_s) * length**2
            return seen_s, max(*times, hidden_s, seen_s) * _WIDEST_RANGE * slack
        hidden_s = longest.net_s * (_HIDDEN_SHARE + 2 * longest.error) + 2 * self.survey.start_up_s
        times.append(max(times[0], min(hidden_s, longest.net_s) * length**2))
        return max(min(times) / slack, seen_s), max(*times, seen_s) * slack

    @property
    def is_settled(self) -> bool:
        low_s, high_s = self.range_s
        return high_s <= low_s * _WIDEST_RANGE

    @property
    def growth(self) -> str | None:
        """The best curve's name, unless the runs were too brief or too scattered to tell."""
        known = self.is_close and self.is_settled and not self.is_too_quick
        return self.curves[0].text(self.bounds) if known else None

    @property
    def is_too_quick(self) -> bool:
        long_s = max(_LEAST_RUN_S, _LEAST_START_UPS * self.survey.start_up_s)
        return not self._has_telling_runs or max(each.net_s for each in self._times) < long_s

    @property
    def _has_telling_runs(self) -> bool:
        return sum(map(self.survey.is_telling, self.survey.measurements)) >= _FEWEST_TELLING_RUNS

    def rise_to(self, point: Point) -> float:
        """How many times longer it takes at that point than at the bounds.

        One that is too quick to measure is taken to grow with the length of its input, at the
        rate of its last doubling. That leaves out a runtime's warming up.
        """
        start_up_s, now_s = self.survey.start_up_s, self.cpu_s(self.bounds)
        net_s, values_in = self.curves[0].net_s, self.space.values_in
        rise = net_s(point) / (at_bounds_s := max(net_s(self.bounds), 1e-9))
        if self.is_too_quick:
            second_half = 1 - net_s(self.space.scaled(self.bounds, 0.5)) / at_bounds_s
            rate = min(max(2 * second_half, _LEAST_RATE), 1) if self._has_telling_runs else 1
            rise = 1 + rate * (values_in(point) / max(values_in(self.bounds), 1) - 1)
        return (start_up_s + (now_s - start_up_s) * rise) / now_s

    def largest_within(self, index: int, limit_s: float) -> int | None:
        """The greatest value of one size that fits the limit, with the others at their bounds."""

        def fits(value: int) -> bool:
            point = self.space.nearest((*self.bounds[:index], value, *self.bounds[index + 1 :]))
            return self.cpu_s(point) <= limit_s

        size = self.space.sizes[index]
        low, high = size.least, size.most
        if not fits(low):
            return None
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if fits(middle) else (low, middle - 1)
        unit = 10 ** max(len(str(low)) - 2, 0)  # further digits would be noise
        return low if low == size.most else max(low // unit * unit, size.least)
