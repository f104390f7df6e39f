"""Building one reference, and choosing the limits and the runtime to examine it under."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._errors import ProblemError, ToolchainError, UsageError
from hardcase._judging.build import build_solution
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._judging.time_limit.inference import CPYTHON, with_pypy
from hardcase._judging.timing import TimedRuns
from hardcase._problem.claims import TIMED_OUT
from hardcase._problem.model import Problem, Reference
from hardcase._programs.languages import language_named, language_of
from hardcase._programs.outputs import as_submitted
from hardcase._programs.program import BuildError
from hardcase._programs.references import reference_source
from hardcase._workflows.check import claims
from hardcase._workflows.check.examination import CheckedReference, CheckRules, Examination
from hardcase._workflows.check.results import ReferenceReport

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine
    from hardcase._programs.program import Program

_COMPILER_LINES = 8


def build_reference(
    engine: Engine, problem: Problem, reference: Reference
) -> Program | ReferenceReport:
    """Return the program, or the report on a reference that cannot be run."""
    report = ReferenceReport(
        name=reference.name,
        status="skipped",
        expected=claims.expectation(reference.claims) if reference.claims else "",
        language=reference.language or "",
    )
    if not reference.claims:
        return replace(report, notes=("the problem states no verdict for it",))
    if reference.language and language_named(reference.language) is None:
        return replace(report, notes=(f"the language {reference.language} is not installed",))
    try:
        source = as_submitted(problem, reference_source(reference))
        language_of(source)
    except (ProblemError, UsageError) as error:
        if problem.judging.foreign_toolchains:
            return replace(report, notes=(_why_skipped(reference, error),))
        return replace(report, status="failed", faults=(str(error),))
    size_kib = sum(map(len, source.files.values())) / 1024
    if (
        problem.judging.limits.source_limit_binds_references
        and size_kib > problem.judging.limits.source_kib
    ):
        limit_kib = problem.judging.limits.source_kib
        fault = f"its {size_kib:.0f} KiB are over the code limit of {limit_kib} KiB"
        return replace(report, status="failed", faults=(fault,))
    may_not_compile = all(Verdict.CE in claim.overall for claim in reference.claims)
    try:
        jury = problem.judging.foreign_toolchains and not may_not_compile
        return build_solution(engine, problem, source, jury=jury)
    except ToolchainError as error:
        return replace(report, notes=(str(error),))
    except UsageError as error:
        return replace(report, status="failed", faults=(str(error),))
    except BuildError as error:
        if may_not_compile:
            return replace(report, status="ok", verdict=Verdict.CE)
        output = "\n".join(error.output.strip().splitlines()[:_COMPILER_LINES])
        fault = f"it does not compile:\n{output}"
        return replace(report, status="failed", verdict=Verdict.CE, faults=(fault,))


def _why_skipped(reference: Reference, error: ProblemError | UsageError) -> str:
    if isinstance(error, UsageError):  # its advice is --language, which `check` does not have
        return "its language cannot be told from its name"
    return str(error).replace(f"{reference.path} ", "it ", 1)


def check_reference(
    engine: Engine,
    problem: Problem,
    reference: Reference,
    rules: CheckRules,
    timed: TimedRuns | None = None,
) -> CheckedReference:
    """`timed` holds the runs that inferring the time limit already made."""
    checked = _check_once(engine, problem, reference, rules, timed)
    report = checked.report
    if (
        problem.judging.foreign_toolchains
        and report.language == CPYTHON
        and report.status == "failed"
    ):
        # The jury most likely ran PyPy, which is faster and counts recursion more loosely.
        again = _check_once(engine, problem, with_pypy(reference), rules, None)
        # A run that only misses a margin still gives the jury's verdict.
        regained = report.verdict != again.report.verdict == report.expected
        if again.report.status == "ok" or regained:
            return _noting(again, "run under PyPy; under CPython: " + report.faults[0])
        if again.report.status == "failed" and again.report.faults != report.faults:
            return _noting(checked, "under PyPy: " + again.report.faults[0])
    return checked


def _noting(checked: CheckedReference, note: str) -> CheckedReference:
    return replace(checked, report=replace(checked.report, notes=(note, *checked.report.notes)))


def _check_once(
    engine: Engine,
    problem: Problem,
    reference: Reference,
    rules: CheckRules,
    timed: TimedRuns | None,
) -> CheckedReference:
    program = build_reference(engine, problem, reference)
    if isinstance(program, ReferenceReport):
        return CheckedReference(program)
    limits = applied_limits(problem, program.language, rules.time_limit_s, rules.memory_limit_mib)
    if timed is None:
        # Only a run that may go on past the limit shows how far past it a reference is.
        bounded = any(claim.time_bound for claim in reference.claims)
        cap_s = limits.time_s * (max(rules.binding.too_slow, 1.0) if bounded else 1.0)
        if problem.judging.limits.time_s and any(c.time_bound == "lower" for c in reference.claims):
            # A limit that is being tried must not hide how long it needs.
            cap_s = max(cap_s, applied_limits(problem, program.language).time_s)
        # Juries' tools measure output after the run, so to them an endless printer is too slow.
        too_slow = problem.judging.foreign_toolchains and any(
            c.required == TIMED_OUT for c in reference.claims
        )
        capped = replace(limits, time_s=cap_s)
        timed = TimedRuns(engine, problem, program, capped, output_limit_as_timeout=too_slow)
    checked = Examination(engine, problem, reference, rules, timed, limits).run(program.language)
    if program.needed_jury_flags:
        return _noting(checked, "it lacks a header or flag that was added; `grade` calls that CE")
    return checked
