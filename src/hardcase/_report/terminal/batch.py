"""The summary that a batch ends with, for people and for programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path

from hardcase._intake.hand_in import Skipped
from hardcase._judging.results import Verdict
from hardcase._report.tables.pass_rates import leniency_note, pass_rate_table
from hardcase._report.terminal.style import Style, table
from hardcase._text import counted, visible
from hardcase._workflows.batch.results_folder import REPORT_NAMES
from hardcase._workflows.batch.rows import BatchRow, BatchSummary, PassRates

_LINES_SHOWN = 12


def summary_text(
    summary: BatchSummary,
    rows: Iterable[BatchRow],
    skipped: Iterable[Skipped],
    out: Path,
    style: Style,
    told_later: Collection[str] = (),
) -> str:
    """`told_later` are the origins of the files that the summary of a class goes on to name."""
    lines = []
    if count := summary.skipped - len(told_later):
        others = (f"{s.path}: {s.reason}" for s in skipped if s.path not in told_later)
        lines += [style.bold(f"Skipped {count:,}:"), *_listing(others, count, "index.html")]
    if summary.unreadable and not told_later:
        lines.append(style.bold(f"Could not read {summary.unreadable:,}, counted as CE:"))
        reasons = (f"{row.submission.id}: {row.message}" for row in rows if row.is_unreadable)
        lines += _listing(reasons, summary.unreadable, "results.csv")
    if failed := verdict_totals(summary)[Verdict.JE]:
        lines.append(style.red(f"Could not judge {failed:,}; the same command tries them again:"))
        lines += [f"  {count:,}: {_line(reason)}" for reason, count in summary.faults.items()]
    lines += [""] * bool(lines)
    tallies = {_line(name) or "(no problem)": summary.verdicts[name] for name in summary.verdicts}
    most = 0 if summary.source_title else _LINES_SHOWN
    shown = islice(tallies.items(), most)
    lines += table([(style.bold(name), _tally(counts, style)) for name, counts in shown])
    if summary.source_title:
        lines.append(
            f"{style.bold(_line(summary.source_title))}  {_tally(verdict_totals(summary), style)}"
        )
    elif len(tallies) > most:
        lines.append(f"all {len(tallies):,} problems  {_tally(verdict_totals(summary), style)}")
    if summary.pass_rates:
        heading, *rates = pass_rate_table(summary.pass_rates)
        lines += ["", *table([[*map(style.bold, heading)], *([*map(_line, r)] for r in rates)])]
        lines += [*filter(None, [leniency_note(summary.pass_rates)]), ""]
    lines.append(
        f"{counted(summary.submissions, 'submission')}: {summary.graded:,} graded now,"
        f" {summary.reused:,} unchanged"
    )
    lines.append(f"Gradebook: {_line(str(out / 'index.html'))}")
    return "\n".join(lines)


def summary_document(
    summary: BatchSummary, skipped: Iterable[Skipped], out: Path
) -> dict[str, object]:
    return {
        "submissions": summary.submissions,
        "graded": summary.graded,
        "reused": summary.reused,
        "unreadable": summary.unreadable,
        "verdicts": dict(verdict_totals(summary)),
        "problems": summary.verdicts,
        "skipped": list(skipped),
        "reports": [visible(str(out / name)) for name in REPORT_NAMES],
        **(_pass_rate_keys(summary.pass_rates) if summary.pass_rates else {}),
    }


def _pass_rate_keys(rates: PassRates) -> dict[str, object]:
    return {
        "pass_at_k": rates.overall.pass_at_k,
        "strict_pass_at_k": rates.strict.pass_at_k,
        "confidence_intervals": rates.overall.confidence_intervals,
        "pass_rates": rates.parts,
        "lenient": rates.lenient,
        "tasks": rates.overall.tasks,
        "tasks_without_samples": rates.tasks_without_samples,
    }


def verdict_totals(summary: BatchSummary) -> Counter[Verdict]:
    return sum(map(Counter, summary.verdicts.values()), Counter())


def _tally(counts: Mapping[Verdict, int], style: Style) -> str:
    return "  ".join(f"{counts[v]:,} {style.verdict(v)}" for v in Verdict if v in counts)


def _listing(items: Iterable[str], total: int, where: str) -> list[str]:
    lines = [f"  {_line(item)}" for item in islice(items, min(total, _LINES_SHOWN))]
    return lines + [f"  and {total - len(lines):,} more, in {where}"] * (total > len(lines))


def _line(text: str) -> str:
    return visible(text, keep="")
