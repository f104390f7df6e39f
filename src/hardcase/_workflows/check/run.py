"""The `check` workflow."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._judging.pending_data import with_test_data
from hardcase._judging.time_limit.inference import FALLBACK_LIMIT_S, ReferenceTimer
from hardcase._judging.time_limit.stored import StoredLimit
from hardcase._judging.timing import TimedRuns
from hardcase._problem.model import Margins, Problem, Reference
from hardcase._workflows.accepted import is_accepted, is_open_to_dispute
from hardcase._workflows.check.accepted import with_sanitizer_findings, without_presuming
from hardcase._workflows.check.data import DataFindings, check_data
from hardcase._workflows.check.examination import CheckedReference, CheckRules
from hardcase._workflows.check.margins import binding_margins
from hardcase._workflows.check.reference import check_reference
from hardcase._workflows.check.results import CheckReport, ReferenceReport
from hardcase._workflows.check.window import Forecasts, opening_advice, suggest, window

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine


class CheckOptions(Struct, frozen=True, kw_only=True):
    time_limit_s: float | None = None  # exact, as is the next
    memory_limit_mib: int | None = None
    accepted_margin: float | None = None
    too_slow_margin: float | None = None
    runs: int = 3
    run_all: bool = False
    fail_on_skip: bool = False
    # A part of the check: these references, or with none the data. It advises on no limit.
    only: tuple[str, ...] | None = None


def steps(problem: Problem) -> int:
    """Return how often `check` reports progress."""
    return 1 + len(problem.authoring.references)


def check(
    engine: Engine,
    problem: Problem,
    options: CheckOptions | None = None,
    on_step: Callable[[], object] = lambda: None,
) -> CheckReport:
    options = options or CheckOptions()
    disputable = {c.name for c in problem.judging.cases if is_open_to_dispute(problem, c.name)}
    problem = with_test_data(engine, problem)
    data = DataFindings(False, (), ()) if options.only else check_data(engine, problem)
    on_step()
    problem, timed_runs, failure = _with_time_limit(engine, problem, options)
    binding = _overridden(binding_margins(problem), options)
    problem = problem.with_authoring(margins=_overridden(problem.authoring.margins, options))
    rules = CheckRules(
        binding=binding,
        runs=options.runs,
        run_all=options.run_all,
        time_limit_s=options.time_limit_s,
        memory_limit_mib=options.memory_limit_mib,
    )

    forecasts, disagreements = Forecasts(engine, problem), dict[str, str]()
    undefined = dict[str, str]()

    def examine(reference: Reference) -> CheckedReference:
        checked = check_reference(engine, problem, reference, rules, timed_runs.get(reference.name))
        report, bounds = checked.report, checked.bounds
        if is_accepted(reference) and report.cases:
            report, warning = with_sanitizer_findings(engine, problem, reference, report)
            undefined.update({reference.name: warning} if warning else {})
            report, text = without_presuming(engine, problem, reference, report, disputable)
            disagreements.update({reference.name: text} if text else {})
        if options.only is None:
            bounds = tuple(map(forecasts.with_prediction, bounds))
            predicted = (bound.predicted_s for bound in bounds if bound.predicted_s)
            report = replace(report, predicted_cpu_s=max(predicted, default=None))
        if options.fail_on_skip and report.status == "skipped":
            report = replace(report, status="failed", faults=report.notes, notes=())
        return CheckedReference(report, bounds)

    # The too-slow ones go first, so that no core is left to finish one alone.
    wanted = [
        r for r in problem.authoring.references if options.only is None or r.name in options.only
    ]
    queue = [] if failure else sorted(wanted, key=lambda each: not _is_slow(each))
    by_name = {}
    for each in engine.in_order(examine, queue):
        by_name[each.report.name] = each
        on_step()
    checked = [by_name[each.name] for each in problem.authoring.references if each.name in by_name]
    references = tuple(_disputed(problem, each.report, disagreements) for each in checked)
    bounds = [bound for each in checked for bound in each.bounds]
    limits = window(bounds, binding)
    least_s, most_s = limits.least_s, limits.most_s
    preferred_s = window(bounds, problem.authoring.margins).least_s
    # A limit that is known to fail the slow references comes before one that is only likely to.
    suggestions = (
        suggest(problem, low_s, high_s)
        for high_s in (limits.confirmed_s or most_s, most_s)
        for low_s in (preferred_s, least_s)
    )
    wanted_s = options.time_limit_s or problem.judging.limits.time_s or FALLBACK_LIMIT_S
    advises = options.only is None and limits.is_narrow
    faults = (*data.faults, *([failure] if failure else _missing(problem)))
    faults += tuple(text for _, text in sorted(disagreements.items()))
    statuses = {report.status for report in references}
    broken = data.broken or bool(failure) or "error" in statuses
    return CheckReport(
        problem=problem.id,
        title=problem.title,
        status="error" if broken else "failed" if faults or "failed" in statuses else "ok",
        isolation=engine.isolation,
        time_limit_s=wanted_s,
        time_limit_origin=_origin(problem, options),
        memory_limit_mib=options.memory_limit_mib or problem.judging.limits.memory_mib,
        accepted_margin=binding.accepted,
        too_slow_margin=binding.too_slow,
        suggested_time_limit_s=next(filter(None, suggestions), None),
        least_time_limit_s=least_s,
        most_time_limit_s=most_s,
        most_time_limit_predicted=limits.is_predicted,
        confirmed_time_limit_s=limits.confirmed_s,
        time_factors={b.language: b.time_factor for b in bounds if b.time_factor != 1},
        bounds_advice=opening_advice(problem, forecasts, bounds, binding, wanted_s)
        if advises
        else "",
        total_cases=len(problem.judging.cases),
        validated=data.validated,
        references=references,
        faults=faults,
        warnings=(*data.warnings, *sorted(undefined.values()), *_warnings(problem, references)),
    )


def _with_time_limit(
    engine: Engine, problem: Problem, options: CheckOptions
) -> tuple[Problem, Mapping[str, TimedRuns], str | None]:
    """Measure afresh, so that the limit and the times held to it come from the same runs."""
    if problem.judging.limits.time_s is not None or options.time_limit_s is not None:
        return problem, {}, None
    timer = ReferenceTimer(engine, problem)
    try:
        inferred = timer.infer(options.runs)
    except JudgeError as error:
        return problem, {}, str(error)
    StoredLimit(engine, problem).replace(inferred)
    # Tests that are left may time out, and are not to be run under the long limit of these runs.
    timed = {each.name: timer.runs(each) for each in timer.references}
    reusable = {name: runs for name, runs in timed.items() if runs and runs.is_complete()}
    return inferred.applied_to(problem), {} if options.memory_limit_mib else reusable, None


def _disputed(
    problem: Problem, report: ReferenceReport, others: Collection[str]
) -> ReferenceReport:
    """The main reference agrees with the answers only because it made them."""
    main = problem.authoring.main_reference
    if not (others and main and main.name == report.name):
        return report
    fault = f"disagrees with {', '.join(sorted(others))}"
    return replace(report, status="failed", faults=(fault, *report.faults))


def _is_slow(reference: Reference) -> bool:
    return any(claim.time_bound == "upper" for claim in reference.claims)


def _overridden(margins: Margins, options: CheckOptions) -> Margins:
    return replace(
        margins,
        accepted=options.accepted_margin or margins.accepted,
        too_slow=options.too_slow_margin or margins.too_slow,
    )


def _origin(problem: Problem, options: CheckOptions) -> str:
    if options.time_limit_s is not None:
        return "--time-limit"
    return problem.authoring.time_limit_origin


def _missing(problem: Problem) -> Iterator[str]:
    if not any(
        reference.name.startswith("accepted/") for reference in problem.authoring.references
    ):
        yield "there is no accepted reference"


def _warnings(problem: Problem, references: tuple[ReferenceReport, ...]) -> Iterator[str]:
    accepted = [report for report in references if report.name.startswith("accepted/")]
    if accepted and all(report.status == "skipped" for report in accepted):
        yield "no accepted reference could be run, so nothing confirms the answers"
    yield from problem.authoring.remarks
