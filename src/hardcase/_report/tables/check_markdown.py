"""A check as Markdown, for the summary page of a CI run."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence

from hardcase._report.limit_advice import limit_advice
from hardcase._text import seconds, visible
from hardcase._workflows.check.results import CheckReport, ReferenceReport

MARK = '<!-- generator="hardcase" -->'
_STATUSES = {"ok": "passed", "failed": "**failed**", "skipped": "skipped", "error": "**error**"}


def check_markdown(reports: Sequence[CheckReport], unread: Sequence[str]) -> str:
    blocks = [block for report in reports for block in _blocks(report)]
    blocks += ["## Problems that could not be read", *map(_code, unread)] if unread else []
    return "\n\n".join([MARK, *(blocks or ["No problem was checked."])]) + "\n"


def _blocks(report: CheckReport) -> Iterator[str]:
    yield f"## {_escaped(report.problem)}: {_STATUSES[report.status]}"
    rows = [("reference", "status", "verdict", "slowest", "limit"), ("---",) * 3 + ("--:",) * 2]
    yield "\n".join(f"| {' | '.join(row)} |" for row in (*rows, *map(_row, report.references)))
    yield from map(_code, report.faults)
    for reference in report.references:
        yield from (_code(f"{reference.name}: {t}") for t in (*reference.faults, *reference.notes))
    yield from (_escaped(f"Warning: {warning}") for warning in report.warnings)
    yield from map(_escaped, limit_advice(report))


def _row(reference: ReferenceReport) -> tuple[str, ...]:
    timing, slowest = reference.slowest, ""
    if timing:
        slowest = f"{'over ' * timing.cut_off}{timing.cpu_s:.3f} s"
    if reference.predicted_cpu_s:
        slowest += f"; predicted {seconds(reference.predicted_cpu_s)}"
    limit = f"{reference.time_limit_s:g} s" if reference.time_limit_s else ""
    status = _STATUSES[reference.status]
    return _escaped(reference.name), status, reference.verdict or "", slowest, limit


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$!]", r"\\\g<0>", visible(text, keep=""))


def _code(text: str) -> str:
    return textwrap.indent(visible(text), "    ")
