"""One submission's grade as a page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from hardcase._files.decoding import decode_text
from hardcase._judging.results import CaseResult, Result, Verdict
from hardcase._problem.programs import Source
from hardcase._report.html.pages import template
from hardcase._report.html.side_by_side import paired_lines

_FAILURES_IN_FULL = 20


def grade_page(result: Result, source: Source) -> str:
    return result_page(
        name=result.submission,
        problem=result.problem,
        verdict=result.verdict,
        result=result,
        files=source.files,
        notes=result.warnings,
    )


def result_page(**parts: Any) -> str:
    return template("result.html").render(result_values(**parts))


def result_values(
    *,
    name: str,
    problem: str,
    verdict: Verdict,
    result: Result | None,
    files: Mapping[str, bytes],
    fault: str = "",
    notes: Sequence[str] = (),
    secret_verdicts: Sequence[Verdict | None] = (),
) -> dict[str, object]:
    """What the page shows of `result`. `secret_verdicts` stand for tests that it leaves out."""
    cases: Sequence[CaseResult] = result.cases if result else ()
    failures = [case for case in cases if case.verdict is not Verdict.AC]
    return dict(  # noqa: C408
        name=name,
        problem=problem,
        verdict=verdict,
        result=result,
        fault=fault,
        notes=notes,
        passed=len(cases) - len(failures) + secret_verdicts.count(Verdict.AC),
        failures=[case for case in failures if case.evidence][:_FAILURES_IN_FULL],
        secret_verdicts=secret_verdicts,
        listings={path: decode_text(content).text.rstrip("\n") for path, content in files.items()},
        paired_lines=paired_lines,
    )
