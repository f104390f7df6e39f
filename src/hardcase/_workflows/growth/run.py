"""The `growth` workflow: from a program's runs to a prediction, and the sentence that gives it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from hardcase._errors import UsageError
from hardcase._inputs.records import greatest_values
from hardcase._inputs.syntax.nodes import Spec
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._judging.build import build_solution
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import AppliedLimits, Verdict
from hardcase._judging.time_limit.stored import with_time_limit
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.program import Program
from hardcase._statements.constraints import has_time_limit, known_format
from hardcase._text import seconds
from hardcase._workflows.growth.own_tests import slowest_beyond
from hardcase._workflows.growth.prediction import Forecast
from hardcase._workflows.growth.results import Growth, GrowthPoint, SizeGrowth
from hardcase._workflows.growth.runs import ProgramRuns
from hardcase._workflows.growth.shapes import shape_text
from hardcase._workflows.growth.sizes import SizeSpace
from hardcase._workflows.growth.survey import Survey

_TESTS_READ = 8  # the largest, to see which sizes they reach


class GrowthOptions(Struct, frozen=True, kw_only=True):
    budget_s: float = 10.0
    time_limit_s: float | None = None  # exact, as is the next
    memory_limit_mib: int | None = None
    seed: int = 0


def size_space(spec: Spec, tests: Sequence[Case] = ()) -> SizeSpace:
    """The sizes up to the bounds, or only up to those that `tests` reach."""
    caps: dict[str, int] = {}
    for data in heapq.nlargest(_TESTS_READ, (test.input.read() for test in tests), key=len):
        with suppress(InvalidInputError):
            found = greatest_values(spec, read(spec, data))
            caps |= {name: max(value, caps.get(name, value)) for name, value in found.items()}
    return SizeSpace(spec, caps)


def forecast(
    engine: Engine,
    problem: Problem,
    program: Program,
    limits: AppliedLimits,
    space: SizeSpace,
    options: GrowthOptions,
    on_run: Callable[[], object] = lambda: None,
) -> Forecast:
    """Measure a built program. Raises UsageError if the problem or the program leaves no way to."""
    if not space.sizes:
        raise UsageError(f"nothing in the input of {problem.id} can grow")
    runs = ProgramRuns(engine, problem, program, limits, space, on_run)
    survey = Survey(runs, space, limits.time_s, options.seed)
    survey.run(options.budget_s)
    if not (least := survey.measurements[0]).ended:
        raise UsageError(
            f"{program.name} gets {least.result.verdict} on the least input, with"
            f" {_at(space.named(least.point))}: {least.result.message}"
        )
    return Forecast(space, survey)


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
    if (known := known_format(problem)) is None:
        raise UsageError(
            f"nothing says how large an input of {problem.id} may be: give --statement FILE or"
            ' --where "n <= 200000", or declare its `input` format'
        )
    space = size_space(known.format.spec)
    found = forecast(engine, problem, program, limits, space, options, on_run)
    survey = found.survey
    unbounded = [size.name for size in space.sizes if size.name in known.unknown_maxima]
    low_s, high_s = found.range_s
    failed = survey.failure
    slow_test = None
    if not (failed or unbounded) and low_s <= limits.time_s:
        slow_test = slowest_beyond(survey, problem, known.format, high_s, limits.time_s)
    fails_a_test = slow_test is not None and slow_test.verdict is not Verdict.AC
    # Past a size at which it fails, its time says nothing of whether it passes.
    predicts = not (unbounded or failed or slow_test)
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
    warnings = [f"{failed.result.verdict}: {failed.result.message}"] if failed else []
    if options.time_limit_s is None and not has_time_limit(problem):
        within = None
        warnings.append(
            f"nothing states a time limit, so {limits.time_s:g} s is assumed; give --time-limit"
        )
    if not known.is_complete:
        unread = "".join(f"\n  {quote}" for quote in known.unread)
        warnings.append(f"not every rule of the input is known, so these may be invalid{unread}")
    if predicts and not found.is_settled:
        warnings.append("a larger --budget may narrow the range")
    rivals = tuple(dict.fromkeys(curve.text(found.bounds) for curve in found.curves))[:4]
    parts = [f"grows as {found.growth}" if found.growth else _why_unsettled(found, rivals)]
    if failed:
        parts = [f"gets {failed.result.verdict} at {_at(space.named(failed.point))}"]
        below = [m.point for m in survey.measurements if m.ended and m.point < failed.point]
        parts += [f"ends well at {_at(space.named(max(below)))}"] if below else []
    elif slow_test:
        ending = (
            f"gets {slow_test.verdict}" if fails_a_test else f"takes {seconds(slow_test.cpu_s)}"
        )
        parts = [f"{ending} on the test {slow_test.name}, unlike on any input that was drawn"]
    elif unbounded:
        parts.append(f"nothing states a bound for {' or '.join(unbounded)}, so none is predicted")
    else:
        parts += _at_the_bounds(found, sizes)
        is_near = found.is_settled and low_s <= limits.time_s < high_s
        parts[-1] += ", within the limit on the inputs tried" * bool(within)
        parts[-1] += ", too near the limit to say" * is_near
    return Growth(
        problem=problem.id,
        submission=source.name,
        language=program.language.id,
        isolation=engine.isolation,
        limits=limits,
        summary="; ".join(parts),
        growth=None if slow_test else found.growth,
        rivals=() if found.is_settled else rivals,
        predicted_cpu_s=found.cpu_s(found.bounds) if predicts and found.is_settled else None,
        predicted_range_s=(low_s, high_s) if predicts else None,
        measured_at_bounds=predicts and low_s == high_s,
        within_limit=False if failed or fails_a_test else within if predicts else None,
        predicted_at=space.named(found.bounds) if predicts else {},
        start_up_s=survey.start_up_s,
        shape=shape_text(space.spec, survey.shape),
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
            for each in sorted(survey.measurements, key=lambda each: each.point if failed else ())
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
    bounds, (low_s, high_s) = found.space.named(found.bounds), found.range_s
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
