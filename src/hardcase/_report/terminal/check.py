"""A check, for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hardcase._judging.results import Timing
from hardcase._report.limit_advice import limit_advice
from hardcase._report.terminal.style import Style, table
from hardcase._text import counted, seconds, visible
from hardcase._workflows.check.results import CheckReport, ReferenceReport

_BAR_WIDTH = 12
_FAULTS_SHOWN = 10
_MARKS = {"ok": "ok", "failed": "FAIL", "skipped": "skip", "error": "ERROR"}


def check_text(report: CheckReport, style: Style) -> str:
    return "\n".join([*_heading(report, style), *_table(report, style), *_ending(report, style)])


def summary_text(reports: Sequence[CheckReport], unread: int, style: Style) -> str:
    failed = [visible(report.problem) for report in reports if report.status != "ok"]
    total = len(reports) + unread
    if not failed and not unread:
        return style.green(f"All {counted(total, 'problem')} pass.")
    parts = [f"{len(reports) - len(failed)} of {counted(total, 'problem')} pass"]
    parts += [f"failed: {', '.join(failed)}"] if failed else []
    parts += [f"{unread} could not be read"] if unread else []
    return style.red("; ".join(parts) + ".")


def _heading(report: CheckReport, style: Style) -> Iterator[str]:
    tests = counted(report.total_cases, "test")
    if report.validated and not report.faults:
        tests += ", all valid"
    limits = f"{report.time_limit_s:g} s · {report.memory_limit_mib} MiB"
    yield f"{style.bold(visible(report.problem))} · {tests} · {limits} · {report.isolation}"
    if report.time_limit_origin:
        yield style.dim(f"time limit: {visible(report.time_limit_origin)}")
    for fault in report.faults[:_FAULTS_SHOWN]:
        yield f"{style.red('FAIL')}  {_indented(fault, 6)}"
    if len(report.faults) > _FAULTS_SHOWN:
        yield f"      and {len(report.faults) - _FAULTS_SHOWN} more, which --json lists"


def _table(report: CheckReport, style: Style) -> Iterator[str]:
    if not report.references:
        return
    header = ("", "reference", "verdict", "slowest", "spread", "memory", "of its limit", "on test")
    rows = [_row(reference, style) for reference in report.references]
    titles, *lines = table([header, *rows], right=(3, 4, 5))
    mark_width = max(len(_MARKS[reference.status]) for reference in report.references)
    yield ""
    yield style.dim(titles)
    for reference, line in zip(report.references, lines, strict=True):
        remarks = list(reference.notes)
        if reference.predicted_cpu_s:
            remarks.append(f"predicted to need about {seconds(reference.predicted_cpu_s)}")
        if reference.status == "skipped":
            line += f"  {style.dim(_indented(remarks.pop(0), mark_width))}"
        yield line
        indent = mark_width + 4
        yield from (" " * indent + style.red(_indented(each, indent)) for each in reference.faults)
        yield from (" " * indent + style.dim(f"note: {_indented(n, indent)}") for n in remarks)


def _row(reference: ReferenceReport, style: Style) -> tuple[str, ...]:
    paint = {"ok": style.green, "skipped": style.yellow}.get(reference.status, style.red)
    return paint(_MARKS[reference.status]), *_cells(reference), *_headroom(reference, style)


def _cells(reference: ReferenceReport) -> tuple[str, ...]:
    verdict = reference.verdict or ""
    if reference.score is not None:
        best = "" if reference.max_score is None else f"/{reference.max_score:g}"
        verdict = f"{verdict} {reference.score:g}{best}"
    name, timing = visible(reference.name, keep=""), reference.slowest
    if timing is None:
        return name, verdict, "", "", ""
    time = f"{'>' if timing.cut_off else ''}{timing.cpu_s:.3f} s"
    return name, verdict, time, _spread(timing), f"{reference.memory_kib / 1024:.1f} MiB"


def _spread(timing: Timing) -> str:
    if timing.cut_off or len(timing.runs_s) < 2:
        return ""
    return f"±{(max(timing.runs_s) - min(timing.runs_s)) / 2:.3f}"


def _headroom(reference: ReferenceReport, style: Style) -> list[str]:
    timing = reference.slowest
    if timing is None or not reference.time_limit_s:
        return ["", ""]
    share = timing.cpu_s / reference.time_limit_s
    percent = f"{'>' if timing.cut_off else ''}{share:.0%}"
    if timing.cut_off and share < 1:
        share, percent = 1.0, "idle"
    bar = style.bar(min(share, 1.0), _BAR_WIDTH)
    return [f"{bar} {percent:>5}", style.dim(visible(timing.case, keep=""))]


def _ending(report: CheckReport, style: Style) -> Iterator[str]:
    yield ""
    yield from map(visible, limit_advice(report))
    statuses = [reference.status for reference in report.references]
    failed = statuses.count("failed") + statuses.count("error")
    parts = [f"{counted(statuses.count('ok'), 'reference')} as claimed"]
    parts += [f"{failed} not"] if failed else []
    parts += [f"{statuses.count('skipped')} skipped"] if "skipped" in statuses else []
    parts += [f"{counted(len(report.faults), 'other fault')}"] if report.faults else []
    word = {"ok": "PASS", "failed": "FAIL", "error": "ERROR"}[report.status]
    paint = style.green if report.status == "ok" else style.red
    yield f"{paint(word)}  {visible(report.problem)}: {', '.join(parts)}"


def _indented(text: str, columns: int) -> str:
    return visible(text).replace("\n", "\n" + " " * (columns + 2))
