"""The `growth` workflow: from a program's runs to a prediction, and the sentence that gives it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from hardcase._errors import UsageError
from hardcase._inputs.records import greatest_values
from hardcase._inputs.syntax.nodes import Repeat, Spec, all_nodes
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._judging.build import build_solution
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import AppliedLimits
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.program import Program
from hardcase._statements.constraints import KnownFormat, has_time_limit, known_format
from hardcase._text import seconds
from hardcase._workflows.growth.curves import Curve, Timed, fit
from hardcase._workflows.growth.results import Growth, GrowthPoint, SizeGrowth
from hardcase._workflows.growth.sizes import Point, SizeSpace
from hardcase._workflows.growth.survey import Shape, Survey

_WIDEST_RANGE = 4  # rivals that differ by more than this factor leave only a range
_FEWEST_TELLING_RUNS = 3
_HIDDEN_SHARE = 0.15  # of the longest run, that a part may have without showing in the fit
_LEAST_RUN_S, _LEAST_START_UPS = 0.03, 10  # the longest run must be this long to show a growth
_TESTS_READ = 8  # the largest, to see which sizes they reach
_NOISE_FACTOR = 1.25  # the least by which a prediction may be off


class GrowthOptions(Struct, frozen=True, kw_only=True):
    budget_s: float = 10.0
    time_limit_s: float | None = None  # exact, as is the next
    memory_limit_mib: int | None = None
    seed: int = 0


class Forecast:
    """A program's time at any sizes, as its runs predict it."""

    def __init__(self, known: KnownFormat, space: SizeSpace, survey: Survey) -> None:
        self.known, self.space, self.survey = known, space, survey
        timed = [m for m in survey.measurements if not m.failed]
        self._times = [Timed(m.point, survey.net_s(m), not m.ended) for m in timed]
        found = fit(space, self._times, survey.noise_s, survey.spread)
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
        hidden_s = (longest.net_s + self.survey.noise_s) * length**2
        if self.is_too_quick:
            return seen_s, max(*times, hidden_s, seen_s) * _WIDEST_RANGE * slack
        if times[0] < hidden_s * _HIDDEN_SHARE:
            times.append(hidden_s * _HIDDEN_SHARE)
        return max(min(times) / slack, seen_s), max(*times, seen_s) * slack

    @property
    def is_settled(self) -> bool:
        low_s, high_s = self.range_s()
        return high_s <= low_s * _WIDEST_RANGE

    @property
    def growth(self) -> str | None:
        """The best curve's name, unless the runs were too brief or too scattered to tell."""
        known = self.is_close and self.is_settled and not self.is_too_quick
        return self.curves[0].text(self.bounds) if known else None

    @property
    def is_too_quick(self) -> bool:
        survey = self.survey
        telling = [survey.net_s(each) for each in survey.measurements if survey.is_telling(each)]
        long_s = max(_LEAST_RUN_S, _LEAST_START_UPS * survey.start_up_s)
        return (
            len(telling) < _FEWEST_TELLING_RUNS or max(each.net_s for each in self._times) < long_s
        )

    def rise_to(self, point: Point) -> float:
        """How many times longer it takes at that point than at the bounds.

        One that is too quick to measure is taken to grow with the length of its input.
        """
        start_up_s, now_s = self.survey.start_up_s, self.cpu_s(self.bounds)
        measure = self.space.values_in if self.is_too_quick else self.curves[0].net_s
        rise = measure(point) / max(measure(self.bounds), 1e-9)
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


def forecast(
    engine: Engine,
    problem: Problem,
    program: Program,
    limits: AppliedLimits,
    options: GrowthOptions,
    tests: Sequence[Case] = (),
    on_run: Callable[[], object] = lambda: None,
) -> Forecast:
    """Measure a built program up to the bounds, or only up to the sizes that `tests` reach.

    Raises UsageError if the problem or the program leaves no way to.
    """
    if (known := known_format(problem)) is None:
        raise UsageError(
            f"nothing says how large an input of {problem.id} may be: give --statement FILE or"
            ' --where "n <= 200000", or declare its `input` format'
        )
    spec, caps = known.format.spec, dict[str, int]()
    for data in heapq.nlargest(_TESTS_READ, (test.input.read() for test in tests), key=len):
        with suppress(InvalidInputError):
            found = greatest_values(spec, read(spec, data))
            caps |= {name: max(value, caps.get(name, value)) for name, value in found.items()}
    space = SizeSpace(spec, caps)
    if not space.sizes:
        raise UsageError(f"nothing in the input of {problem.id} can grow")
    survey = Survey(engine, problem, program, limits, space, on_run)
    survey.run(options.budget_s, options.seed)
    if not (least := survey.measurements[0]).ended:
        raise UsageError(
            f"{program.name} gets {least.result.verdict} on the least input, with"
            f" {_at(space.named(least.point))}: {least.result.message}"
        )
    return Forecast(known, space, survey)


def measure_growth(
    engine: Engine,
    problem: Problem,
    source: Source,
    options: GrowthOptions,
    on_run: Callable[[], object] = lambda: None,
) -> Growth:
    """Raises BuildError if the source does not compile."""
    if options.time_limit_s is None:
        problem = with_time_limit(engine, problem)
    program = build_solution(engine, problem, source)
    exact = options.time_limit_s, options.memory_limit_mib
    limits = applied_limits(problem, program.language, *exact)
    found = forecast(engine, problem, program, limits, options, on_run=on_run)
    space, survey = found.space, found.survey
    unbounded = [size.name for size in space.sizes if size.name in found.known.unknown_maxima]
    low_s, high_s = found.range_s()
    failed = sorted((m for m in survey.measurements if m.failed), key=lambda m: m.point)
    # Past a size at which it fails, its time says nothing of whether it passes.
    predicts = not unbounded and not failed
    sizes = tuple(
        SizeGrowth(
            name=size.name,
            bound=None if size.name in unbounded else size.most,
            largest_within_limit=found.largest_within(index, limits.time_s)
            if predicts and (found.is_settled or _agree_on_the_largest(found, limits.time_s))
            else None,
        )
        for index, size in enumerate(space.sizes)
    )
    within = True if high_s <= limits.time_s else False if low_s > limits.time_s else None
    warnings = [f"{m.result.verdict}: {m.result.message}" for m in failed[:1]]
    if options.time_limit_s is None and not has_time_limit(problem):
        within = None
        warnings.append(
            f"nothing states a time limit, so {limits.time_s:g} s is assumed; give --time-limit"
        )
    if not found.known.is_complete:
        unread = "".join(f"\n  {quote}" for quote in found.known.unread)
        warnings.append(f"not every rule of the input is known, so these may be invalid{unread}")
    if predicts and not found.is_settled:
        warnings.append("a larger --budget may narrow the range")
    rivals = tuple(dict.fromkeys(curve.text(found.bounds) for curve in found.curves))[:4]
    parts = [f"grows as {found.growth}" if found.growth else _why_unsettled(found, rivals)]
    if failed:
        worst = failed[0]
        parts = [f"gets {worst.result.verdict} at {_at(space.named(worst.point))}"]
        below = [m.point for m in survey.measurements if m.ended and m.point < worst.point]
        parts += [f"ends well at {_at(space.named(max(below)))}"] if below else []
    elif unbounded:
        parts.append(f"nothing states a bound for {' or '.join(unbounded)}, so none is predicted")
    else:
        parts += _at_the_bounds(found, sizes)
        is_near = found.is_settled and low_s <= limits.time_s < high_s
        parts[-1] += ", within the limit" if within else ", too near the limit to say" * is_near
    return Growth(
        problem=problem.id,
        submission=source.name,
        language=program.language.id,
        isolation=engine.isolation,
        limits=limits,
        summary="; ".join(parts),
        growth=found.growth,
        rivals=() if found.is_settled else rivals,
        predicted_cpu_s=found.cpu_s(found.bounds) if predicts and found.is_settled else None,
        predicted_range_s=(low_s, high_s) if predicts else None,
        measured_at_bounds=predicts and low_s == high_s,
        within_limit=False if failed else within if predicts else None,
        predicted_at=space.named(found.bounds) if predicts else {},
        start_up_s=survey.start_up_s,
        shape=_shape_text(space.spec, survey.shape),
        sizes=sizes,
        points=tuple(
            GrowthPoint(
                sizes=space.named(each.point),
                cpu_s=each.result.cpu_s,
                memory_kib=each.result.memory_kib,
                verdict=each.result.verdict,
                fitted_cpu_s=survey.start_up_s + found.curves[0].net_s(each.point),
                varied=each.varied,
            )
            for each in survey.measurements
        ),
        warnings=tuple(warnings),
    )


def _agree_on_the_largest(found: Forecast, limit_s: float) -> bool:
    """Curves that part on the way to the bounds still agree where runs came near the limit."""
    longest_s = max(each.result.cpu_s for each in found.survey.measurements if each.ended)
    return len(found.bounds) == 1 and not found.is_too_quick and longest_s > limit_s / 4


def _why_unsettled(found: Forecast, rivals: tuple[str, ...]) -> str:
    if found.is_too_quick:
        return "too few runs took long enough to show how it grows"
    if found.is_close and len(rivals) > 1:
        return (
            f"grows as {', '.join(rivals[:-1])} or {rivals[-1]}, which the runs cannot tell apart"
        )
    return "its times fit no usual growth"


def _at_the_bounds(found: Forecast, sizes: tuple[SizeGrowth, ...]) -> Iterator[str]:
    bounds, (low_s, high_s) = found.space.named(found.bounds), found.range_s()
    lowered = {
        size.name: size.largest_within_limit
        for size in sizes
        if size.largest_within_limit and size.largest_within_limit < bounds[size.name]
    }
    if lowered:
        yield f"passes up to {_at(lowered, ' or ')}"
    if low_s == high_s:
        time = seconds(low_s)
    elif found.is_settled:
        time = f"about {seconds(found.cpu_s(found.bounds))}"
    else:
        time = f"between {seconds(low_s)} and {seconds(high_s)}"
    yield f"{time} at {_at(bounds)}"


def _at(sizes: Mapping[str, int], between: str = ", ") -> str:
    return between.join(f"{name} = {value:,}" for name, value in sizes.items())


def _shape_text(spec: Spec, shape: Shape) -> str:
    names = {key: field.name for key, field in spec.fields.items()}
    names |= {n.id: n.graph.name for n in all_nodes(spec.body) if isinstance(n, Repeat) and n.graph}
    parts = []
    for key, each in shape.items():
        is_table = key not in spec.fields or len(spec.fields[key].lengths) == 2
        words = [
            each.spread * (each.spread != "random"),
            each.arrangement,
            each.structure * is_table,
        ]
        words.append("in a narrow range" * (each.width is not None))
        if key in names and any(words):
            parts.append(f"{names[key]}: {' '.join(filter(None, words))}")
    return ", ".join(parts) or "random"
