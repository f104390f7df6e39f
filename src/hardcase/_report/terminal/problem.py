"""Problems as terminal text, for `list` and `show`."""

from __future__ import annotations

import textwrap

from hardcase._problem.model import Comparison
from hardcase._report.terminal.style import Style, table
from hardcase._text import counted, visible
from hardcase._workflows.overview import Listing, Overview

_RULES = {
    "tokens": "token by token; spacing does not matter",
    "line_tokens": "token by token within each line; line breaks matter",
    "lines": "line by line; blanks at the end of a line do not matter",
    "exact": "exactly, spacing included",
}


def listing_text(listing: Listing, style: Style) -> str:
    if not listing.problems:
        return f"{visible(listing.root)} has no problems yet; `judge new ID` starts one"
    rows = [["id", "title", "time", "memory", "tests", ""]]
    for each in listing.problems:
        if each.error:
            rows.append([each.id, "(cannot be loaded)", "", "", "", ""])
        else:
            limits = [f"{each.time_limit_s:g} s", f"{each.memory_limit_mib} MiB"]
            rows.append([each.id, each.title, *limits, str(each.tests), ", ".join(each.kinds)])
    header, *lines = _table(rows, right=(2, 3, 4))
    return "\n".join([style.dim(header), *lines])


def overview_text(problem: Overview, style: Style) -> str:
    title = style.bold(visible(problem.title, keep=""))
    if problem.title != problem.id:
        title += style.dim(f" ({visible(problem.id, keep='')})")
    blocks = ["\n".join([title, *_facts(problem)]), visible(problem.statement).strip("\n")]

    def section(heading: str, text: str) -> str:
        return f"{style.bold(heading)}\n{textwrap.indent(visible(text).rstrip(), '  ')}"

    if problem.constraints:
        blocks.append(section("Bounds", "\n".join(problem.constraints)))
    if problem.groups:
        rows = [
            [
                group.name,
                "" if group.points is None else f"{group.points:g} points",
                counted(group.tests, "test"),
                f"needs {', '.join(group.requires)}" if group.requires else "",
            ]
            for group in problem.groups
        ]
        blocks.append(section("Groups", "\n".join(_table(rows, right=(1, 2)))))
    for number, sample in enumerate(problem.samples, 1):
        parts = [section(f"Sample {number} input", sample.input)] if sample.input else []
        parts += [section(f"Sample {number} output", sample.output)] if sample.output else []
        blocks.append("\n".join([*parts, visible(sample.note)]).rstrip())
    return "\n\n".join(block for block in blocks if block)


def _facts(problem: Overview) -> list[str]:
    time = problem.time_limit_s
    limits = "time limit inferred at the first grade" if time is None else f"{time:g} s"
    lines = [f"{limits}, {problem.memory_limit_mib} MiB, {counted(problem.tests, 'test')}"]
    allowances: dict[str, list[str]] = {}
    for each in problem.languages:
        key = f"{each.time_limit_s:g} s, {each.memory_limit_mib} MiB"
        allowances.setdefault(key, []).append(each.language)
    lines += [f"  {visible(', '.join(names))}: {key}" for key, names in allowances.items()]
    if "interactive" in problem.kinds:
        lines.append("Interactive: flush your output after each message.")
    elif problem.comparison:
        lines.append(_comparison(problem.comparison, of_values=bool(problem.declarations)))
    else:
        lines.append("Output is judged by the problem's own checker.")
    lines += [visible(problem.task)] if problem.task else []
    lines += [f"  {language}: {visible(text)}" for language, text in problem.declarations.items()]
    if problem.max_passes > 1:
        lines.append(f"Your program runs up to {problem.max_passes} times for each test.")
    return lines


def _comparison(rule: Comparison, *, of_values: bool) -> str:
    parts = [
        "The returned value is judged" if of_values else f"Output is compared {_RULES[rule.rule]}"
    ]
    if rule.ignore_case:
        parts.append("letter case does not matter")
    tolerances = {"absolute": rule.absolute_tolerance, "relative": rule.relative_tolerance}
    if allowed := [f"{limit:g} {kind}" for kind, limit in tolerances.items() if limit is not None]:
        numbers = "numbers other than integers" if rule.exact_integers else "numbers"
        parts.append(f"{numbers} may be off by {' or '.join(allowed)}")
    return "; ".join(parts) + "."


def _table(rows: list[list[str]], right: tuple[int, ...]) -> list[str]:
    return table([[visible(cell, keep="") for cell in row] for row in rows], right)
