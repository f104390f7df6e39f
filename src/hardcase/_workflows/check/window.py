"""The time limits that separate the right references from the too-slow ones."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import HardcaseError
from hardcase._judging.build import build_trusted
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.time_limit.inference import round_up
from hardcase._problem.model import Margins, Problem
from hardcase._programs.references import reference_source
from hardcase._statements.constraints import known_format
from hardcase._text import seconds
from hardcase._workflows.bounds import totalled_names
from hardcase._workflows.check.margins import TimeBound
from hardcase._workflows.growth import Forecast, GrowthOptions, forecast, size_space

_FORECAST = GrowthOptions(budget_s=2.5)
_NARROW = 1.5  # the greatest limit of a window, over its least
# Between an advised limit and each end of a window that is only predicted. Less will do for the
# limit that the setter has chosen.
_SLACK, _LEAST_SLACK = 1.4, 1.15
_SHORTEST_LIMIT_S = 0.1
_RAISES = (1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
_SMALL_SIZE = 40  # such a size is raised by ones


class Window(Struct, frozen=True):
    """The least and the greatest limit that keep the margins, where the runs show them."""

    least_s: float | None
    most_s: float | None
    is_predicted: bool  # the greatest is
    # A too-slow reference was cut off with no prediction, so only limits up to this are known.
    confirmed_s: float | None

    @property
    def is_narrow(self) -> bool:
        """Or empty."""
        if self.least_s is None or self.most_s is None:
            return False
        return self.most_s < _NARROW * max(self.least_s, _SHORTEST_LIMIT_S)


class Forecasts:
    """The growth of references, each measured when it is first asked for."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        self._found: dict[str, Forecast | None] = {}

    def of(self, bound: TimeBound) -> Forecast | None:
        """Up to the sizes that its tests reach. None where no format gives valid inputs."""
        engine, problem, name = self._engine, self._problem, bound.reference.name
        if name not in self._found:
            self._found[name] = None
            with suppress(HardcaseError):
                if not ((known := known_format(problem)) and known.is_complete):
                    return None
                source = replace(reference_source(bound.reference), language=bound.language)
                program = build_trusted(engine, problem, source)
                limits = applied_limits(problem, program.language, max(bound.timing.cpu_s, 1))
                space = size_space(known.format.spec, bound.cases)
                self._found[name] = forecast(engine, problem, program, limits, space, _FORECAST)
        return self._found[name]

    def with_prediction(self, bound: TimeBound) -> TimeBound:
        """A prediction below the time at which it was stopped has missed what slows it down."""
        found = bound.side == "upper" and bound.timing.cut_off and self.of(bound)
        if not found:
            return bound
        predicted_s = found.cpu_s(found.bounds) if found.is_settled else found.range_s[0]
        return (
            replace(bound, predicted_s=predicted_s) if predicted_s > bound.timing.cpu_s else bound
        )


def window(bounds: Sequence[TimeBound], margins: Margins) -> Window:
    fast = [bound for bound in bounds if bound.side == "lower"]
    slow = [bound for bound in bounds if bound.side == "upper"]
    known = [bound for bound in slow if bound.predicted_s or not bound.timing.cut_off]
    quickest = min(known, key=lambda bound: bound.base_s, default=None)
    most_s = quickest.base_s / margins.too_slow if quickest else None
    stopped_s = min((b.base_s / margins.too_slow for b in slow if b not in known), default=math.inf)
    is_timed = fast and not any(bound.timing.cut_off for bound in fast)
    return Window(
        max(bound.base_s for bound in fast) * margins.accepted if is_timed else None,
        most_s,
        bool(quickest and quickest.predicted_s),
        stopped_s if stopped_s < (most_s or math.inf) else None,
    )


def suggest(problem: Problem, least_s: float | None, most_s: float | None) -> float | None:
    if least_s is None:
        return None
    steps = filter(
        None,
        (problem.authoring.margins.resolution_s, problem.authoring.margins.finest_resolution_s),
    )
    candidates = (round_up(least_s, step_s) for step_s in steps)
    return next((limit for limit in candidates if most_s is None or limit <= most_s), None)


def opening_advice(
    problem: Problem,
    forecasts: Forecasts,
    bounds: Sequence[TimeBound],
    margins: Margins,
    limit_s: float,
) -> str:
    """Say which bound would open a narrow window: to the present limit if any does, or another."""
    right = max((b for b in bounds if b.side == "lower"), key=lambda b: b.base_s)
    known = (b for b in bounds if b.side == "upper" and (b.predicted_s or not b.timing.cut_off))
    wrong = min(known, key=lambda b: b.base_s)
    fast, slow = forecasts.of(right), forecasts.of(wrong)
    if not (fast and slow and slow.growth and fast.bounds == slow.bounds):
        return (
            f"The growth of {wrong.reference.name} could not be measured, so no bound is advised."
        )

    def base_s_at(bound: TimeBound, point: tuple[int, ...]) -> float:
        found = forecasts.of(bound)
        # One that is held only to smaller tests does not follow, nor may one of unknown growth.
        if found and found.bounds == slow.bounds and (found.growth or bound.side == "lower"):
            return bound.base_s * found.rise_to(point)
        return bound.base_s

    windows = {
        point: (
            max(base_s_at(b, point) for b in bounds if b.side == "lower") * margins.accepted,
            min(base_s_at(b, point) for b in bounds if b.side == "upper") / margins.too_slow,
        )
        for point in _raised_bounds(slow.bounds)
    }
    slack = {
        point: min(limit_s / max(low_s, 1e-9), high_s / limit_s)
        for point, (low_s, high_s) in windows.items()
    }
    choices = [(point, limit_s) for point in windows if slack[point] >= _SLACK]
    if slack[best := max(slack, key=slack.__getitem__)] >= _LEAST_SLACK:
        choices.append((best, limit_s))
    choices += [
        (point, other_s)
        for point, (low_s, high_s) in windows.items()
        if (other_s := suggest(problem, low_s * _SLACK, high_s / _SLACK))
    ]
    if not choices:
        names = f"{right.reference.name} and {wrong.reference.name}"
        return f"No bound would widen it: {names} grow alike."
    point, chosen_s = choices[0]
    before, after = slow.space.named(slow.bounds), slow.space.named(point)
    totalled = totalled_names(slow.space.spec)
    raised = (
        f"{name}{' and its total' * (name in totalled)} to {after[name]:,}"
        for name in after
        if after[name] != before[name]
    )
    limit = f"{'the' if chosen_s == limit_s else 'a'} limit of {chosen_s:g} s"
    return (
        f"Raising {' and '.join(raised)}, in the tests too, would suit {limit}"
        f" (predicted window: {' to '.join(map(seconds, windows[point]))})."
    )


def _raised_bounds(bounds: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Ever larger bounds: each size alone, then all of them."""
    for step, factor in enumerate(_RAISES, 1):
        raised = [most + step if most <= _SMALL_SIZE else round(most * factor) for most in bounds]
        for at in range(len(bounds)):
            yield (*bounds[:at], raised[at], *bounds[at + 1 :])
        yield tuple(raised)
