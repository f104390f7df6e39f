"""The audit of a benchmark, for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from hardcase._report.terminal.style import Style
from hardcase._text import counted, visible
from hardcase._workflows.audit.benchmark.results import TaskReport

_TASKS_SHOWN, _NAMES_SHOWN, _SHOWN_CHARS = 10, 3, 100


def benchmark_audit_text(
    reports: Sequence[TaskReport], out: str, style: Style, *, in_full: bool
) -> str:
    """`out` is where the stronger benchmark was written, if it was."""
    sections = {
        "Samples that pass the tests and fail a new one": [
            _exposed(x) for x in reports if x.exposed
        ],
        "For a person: the solutions disagree, so nothing was added": [
            _split(x) for x in reports if x.splits
        ],
        "Not audited": [iter([f"{x.task}: {_short(x.note)}"]) for x in reports if x.note],
    }
    if in_full:
        sections["New tests"] = [_added(each) for each in reports if each.added]
    lines = []
    for title, tasks in sections.items():
        lines += [style.bold(f"{title} ({counted(len(tasks), 'task')})")] * bool(tasks)
        shown = tasks if in_full else tasks[:_TASKS_SHOWN]
        lines += (f"  {visible(line)}" for task in shown for line in task)
        lines += ["  … (--all lists the rest)"] * (len(shown) < len(tasks)) + [""] * bool(tasks)
    count = Counter(each.status for each in reports)
    tests = counted(sum(len(each.added) for each in reports), "new test")
    exposed = counted(sum(len(each.exposed) for each in reports), "sample")
    lines.append(
        f"{tests} for {count['stronger']:,} of {counted(len(reports), 'task')}, exposing {exposed}."
    )
    lines.append(
        f"Wrote {visible(out)}." if out else "--fix --out FILE writes the benchmark with them."
    )
    return "\n".join(lines)


def _exposed(report: TaskReport) -> Iterator[str]:
    seen: set[str] = set()
    for each in report.added:
        if fresh := [name for name in each.exposes if name not in seen]:
            seen.update(fresh)
            yield f"{report.task}: {_test(each.test.assertion, each.test.input, each.test.answer)}"
            yield f"  exposes {_names(fresh)}"


def _split(report: TaskReport) -> Iterator[str]:
    yield f"{report.task}: {_short(report.splits[0].input)}"
    yield from (
        f"  {_short(answer)}  from {_names(names)}"
        for answer, names in report.splits[0].answers.items()
    )


def _added(report: TaskReport) -> Iterator[str]:
    yield f"{report.task}:"
    yield from (f"  {_test(x.test.assertion, x.test.input, x.test.answer)}" for x in report.added)


def _test(assertion: str, given: str, answer: str) -> str:
    return _short(assertion) or f"{_short(given)}  →  {_short(answer)}"


def _short(text: str) -> str:
    text = text.strip().replace("\n", " ⏎ ")
    return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}…"


def _names(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)
