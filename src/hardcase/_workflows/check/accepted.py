"""What the sanitizers and the main reference have to say about an accepted reference."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._judging.build import build_trusted
from hardcase._judging.case import CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.model import Problem, Reference
from hardcase._programs.references import reference_source
from hardcase._workflows.accepted import SanitizedReference, describe_disagreement
from hardcase._workflows.check.results import ReferenceReport


def with_sanitizer_findings(
    engine: Engine, problem: Problem, reference: Reference, report: ReferenceReport
) -> tuple[ReferenceReport, str]:
    """A memory error fails the reference. Also return a warning of other undefined behaviour."""
    sanitized = SanitizedReference(engine, problem, reference)
    warning = ""
    for case in problem.judging.cases:
        if (found := sanitized.finding(case)) and found.is_memory_error:
            fault = f"a memory error on {case.name}: {found.message}"
            return replace(report, status="failed", faults=(fault, *report.faults)), warning
        if found and not warning:
            warning = found.text(reference, case)
    unchecked = [f"not checked by the sanitizers: {why}" for why in [sanitized.why_not_run] if why]
    return replace(report, notes=(*report.notes, *unchecked)), warning


def without_presuming(
    engine: Engine,
    problem: Problem,
    reference: Reference,
    report: ReferenceReport,
    disputable: set[str],
) -> tuple[ReferenceReport, str]:
    """Reword a wrong answer that only the main reference calls wrong.

    Also return the disagreement in full, unless a memory error of either explains it.
    """
    main = problem.authoring.main_reference
    wrong = {case.name for case in report.cases if case.verdict is Verdict.WA}
    has_memory_error = any(fault.startswith("a memory error") for fault in report.faults)
    if not (main and wrong) or wrong - disputable or reference == main or has_memory_error:
        return report, ""
    others = tuple(fault for fault in report.faults if not fault.startswith("WA on"))
    cases = [case for case in problem.judging.cases if case.name in wrong]
    sanitized = SanitizedReference(engine, problem, main)
    if any((found := sanitized.finding(case)) and found.is_memory_error for case in cases):
        note = f"not judged, as the answers are those of {main.name}, which has a memory error"
        return replace(report, status="skipped", verdict=None, faults=(), notes=(note,)), ""
    case = min(cases, key=lambda each: each.input.size())
    program = build_trusted(engine, problem, reference_source(reference))
    limits = applied_limits(problem, program.language, report.time_limit_s)
    output = CaseJudge(engine, problem, program, limits).attempt(case).execution.output
    text = describe_disagreement(engine, problem, reference, case, output)
    return replace(report, faults=(f"disagrees with {main.name}", *others)), text
