"""A batch's pass@k as the cells of a table, for the terminal and for the gradebook."""

from __future__ import annotations

from hardcase._text import counted
from hardcase._workflows.batch.rows import PassRate, PassRates


def pass_rate_table(rates: PassRates) -> list[list[str]]:
    """The first row is the heading. Several models are not shown together, only each by itself."""
    parts = [part for part in rates.parts if part.model is not None] or rates.parts
    ks = sorted({k for part in parts for k in part.pass_at_k}, key=int)
    has_models = parts[0].model is not None
    rows = [
        ["model", "rule", "tests", "tasks", "samples", *(f"pass@{k} (95% interval)" for k in ks)]
    ]
    for part in parts:
        counts = f"{part.tasks:,}", f"{part.samples:,}"
        rule = ("strict", "all") if part.tests == "strict" else ("official", part.tests)
        rows.append([part.model or "(none)", *rule, *counts, *(_cell(part, k) for k in ks)])
    return [row if has_models else row[1:] for row in rows]


def leniency_note(rates: PassRates) -> str:
    differences = (
        (rates.lenient, "wrong here and accepted by the official rule (`lenient`"),
        (rates.harness_faults, "right here and failed by the official harness (`harness_fault`"),
    )
    notes = (f"{counted(n, 'sample')}: {how} in results.jsonl)." for n, how in differences if n)
    return " ".join(notes)


def _cell(rate: PassRate, k: str) -> str:
    if k not in rate.pass_at_k:
        return "too few samples"
    low, high = rate.confidence_intervals[k]
    return f"{rate.pass_at_k[k]:.1%} ({low:.1%} to {high:.1%})"
