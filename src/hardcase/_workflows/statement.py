"""The `statement` workflow: a problem's text with its limits, bounds, subtasks and samples."""

from __future__ import annotations

import re

from hardcase._problem.model import Problem
from hardcase._statements.formulas import parse_formula
from hardcase._statements.handout import IMAGE_TYPES, Handout, find_images
from hardcase._statements.read import parse, statement_tree
from hardcase._statements.tree import DocNode, plain_text
from hardcase._workflows.overview import Overview, overview

_PLACEHOLDER = r"\{[^\W\d]\w*(?:\.length)?\.(?:min|max|total|digits)\}"
_CODE_OR_FORMULA = r"(?s)(```.*?```|`[^`]*`|(?<!\\)\$\$.+?\$\$|(?<!\\)\$(?=\S)[^$]*?[^\s$\\]\$)"
_NUMBER = r"(?<![\w.])(?:(\d+) *\* *)?10 *(?:\^|\*\*) *(-?\d+)(?![\w.])|(?<![\w.])(\d+)(?![\w.^])"


def handout_of(problem: Problem, letter: str = "", *, for_pdf: bool = False) -> Handout:
    about = overview(problem)
    text = statement_tree(problem, _filled(problem, problem.statement))
    added = [_task(about), _constraints(problem, about), _subtasks(problem, text)]
    body = DocNode("document", text.children + parse(_filled(problem, "\n\n".join(added))).children)
    samples = tuple((s.input, s.output, parse(_filled(problem, s.note))) for s in about.samples)
    everything = DocNode("document", (body, *(note for _, _, note in samples)))
    images, warnings = find_images(problem, everything, [*IMAGE_TYPES, *[".pdf"] * for_pdf])
    warnings += [*text.warnings, *filter(None, map(_why_not_typeset, everything.walk()))]
    warnings += ["it has no statement"] * (not problem.statement.strip())
    time_limit = [f"Time limit: {about.time_limit_s:g} s"] if about.time_limit_s else []
    return Handout(
        id=problem.id,
        title=f"{letter}. {about.title}" if letter else about.title,
        facts=(*time_limit, f"Memory limit: {about.memory_limit_mib} MiB"),
        body=body,
        samples=samples,
        images=images,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _why_not_typeset(node: DocNode) -> str:
    if node.kind.endswith("math") and parse_formula(node.text) is None:
        return f"the formula {node.text[:60]} is not understood, and is shown as typed"
    command = node.kind == "text" and re.search(r"\\[a-zA-Z]{2,}", node.text)
    return f"{command[0]} is not typeset, and is shown as typed" if command else ""


def _filled(problem: Problem, markdown: str) -> str:
    """Placeholders become powers of ten where that is shorter, except in code."""
    form = problem.authoring.input_format
    if form is None:
        return markdown
    parts = re.split(_CODE_OR_FORMULA, markdown)
    for index, part in enumerate(parts):

        def value(found: re.Match[str], in_formula: bool = index % 2 == 1) -> str:
            plain = form.fill(found[0])
            power = _power(plain)
            return "{" + power + "}" if in_formula else f"${power}$" if power != plain else plain

        parts[index] = (
            form.fill(part) if part[:1] == "`" and index % 2 else re.sub(_PLACEHOLDER, value, part)
        )
    return "".join(parts)


def _power(number: str) -> str:
    """1000000000 is 10^9 and 200000 is 2·10^5, in LaTeX. Short or uneven numbers stay."""
    found = re.fullmatch(r"(-?)([1-9])([1-9]?)(0{4,})", number)
    if not found or len(found[3] + found[4]) < 5:
        return number
    factor = f"{found[2]}.{found[3]}" if found[3] else found[2]
    return (
        found[1]
        + (f"{factor} \\cdot " if factor != "1" else "")
        + f"10^{{{len(found[3] + found[4])}}}"
    )


def _escaped(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def condition_text(text: str) -> str:
    """A bound as the input format states it, in Markdown."""
    parts, end = [], 0
    text = re.sub(r"(?<![\[\w^])-(?=\d)", "\u2212", text)
    for found in re.finditer(_NUMBER, text):
        factor = f"{found[1]} \\cdot " if found[1] else ""
        power = _power(found[3]) if found[3] else f"{factor}10^{{{found[2]}}}"
        if power != found[3]:
            parts += [_escaped(text[end : found.start()]), f"${power}$"]
            end = found.end()
    return "".join([*parts, _escaped(text[end:])])


def _task(about: Overview) -> str:
    lines = [_escaped(about.task), ""]
    lines += [f"- {language}: `{text}`" for language, text in about.declarations.items()]
    rule = about.comparison
    tolerances = (
        {"absolute": rule.absolute_tolerance, "relative": rule.relative_tolerance} if rule else {}
    )
    allowed = [
        f"{kind} error is at most " + re.sub(r"^1e-0?(\d+)$", r"$10^{-\1}$", f"{limit:g}")
        for kind, limit in tolerances.items()
        if limit is not None
    ]
    if allowed and not re.search(r"(?i)absolute|relative|toleran", about.statement):
        lines += ["", f"A number is accepted if its {' or its '.join(allowed)}."]
    return "\n".join(lines)


def _constraints(problem: Problem, about: Overview) -> str:
    """A statement with placeholders states its own bounds."""
    if not about.constraints or re.search(_PLACEHOLDER, problem.statement):
        return ""
    return "\n".join(["## Constraints", "", *(f"- {condition_text(c)}" for c in about.constraints)])


def _subtasks(problem: Problem, text: DocNode) -> str:
    from hardcase._inputs.analysis.describe import typeset

    scoring = problem.judging.scoring
    groups = (
        [g for g in scoring.groups() if g.max_score] if scoring and scoring.gives_points else []
    )
    innermost = [g for g in groups if not any(each.max_score for each in list(g.groups())[1:])]
    headings = "\n".join(plain_text(node) for node in text.children if node.kind == "heading")
    if len(innermost) < 2 or re.search(r"(?im)^(subtasks|scoring)\b", headings):
        return ""
    rows = ["## Subtasks", "", "| Subtask | Points | Constraints |", "| --- | ---: | --- |"]
    for group in innermost:
        parts = [" ".join(group.description.replace("|", "\\|").split())]
        stated = "; ".join(condition_text(typeset(each.text)) for each in group.conditions)
        parts = [parts[0] or stated]
        if not parts[0] and any(each.conditions for each in innermost):
            parts = ["No further constraints"]
        parts = [f"{part.rstrip('.')}." for part in parts if part]
        parts += [f"Requires {_escaped(', '.join(group.requires))}."] if group.requires else []
        rows.append(f"| {_escaped(group.name)} | {group.max_score:.10g} | {' '.join(parts)} |")
    return "\n".join(rows)
