"""A problem's statement as one Markdown tree, with its formulas and images resolved."""

from __future__ import annotations

import re
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from msgspec import Struct

from hardcase._problem.model import Problem
from hardcase._problem.statement_text import image_file
from hardcase._report.statement.formulas import parse_formula
from hardcase._workflows.overview import Overview, overview

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
}
_MOST_IMAGE_MIB = 20
_PLACEHOLDER = r"\{[^\W\d]\w*(?:\.length)?\.(?:min|max|total|digits)\}"
_CODE_OR_FORMULA = r"(?s)(```.*?```|`[^`]*`|(?<!\\)\$\$.+?\$\$|(?<!\\)\$(?=\S)[^$]*?[^\s$\\]\$)"
_NUMBER = r"(?<![\w.])(?:(\d+) *\* *)?10 *(?:\^|\*\*) *(-?\d+)(?![\w.])|(?<![\w.])(\d+)(?![\w.^])"


class SampleContent(Struct, frozen=True):
    input: str
    output: str
    note: SyntaxTreeNode


class Statement(Struct, frozen=True, kw_only=True):
    """A formula's node has its MathML as `meta["formula"]`, and an image's has `meta["file"]`."""

    id: str
    letter: str
    title: str
    facts: tuple[str, ...]
    body: SyntaxTreeNode
    samples: tuple[SampleContent, ...]
    warnings: tuple[str, ...]


def statement_of(problem: Problem, letter: str = "", *, for_pdf: bool = False) -> Statement:
    endings = [*IMAGE_TYPES, ".pdf"] if for_pdf else [*IMAGE_TYPES]
    about = overview(problem)
    warnings: list[str] = []

    def parsed(markdown: str) -> SyntaxTreeNode:
        tree = SyntaxTreeNode(_parser().parse(_filled(problem, markdown)))
        warnings.extend(filter(None, (_resolve(node, problem, endings) for node in tree.walk())))
        return tree

    if not problem.statement.strip():
        warnings.append("it has no statement")
    time_s = about.time_limit_s
    facts = [
        f"Time limit: {time_s:g} s" if time_s else "",
        f"Memory limit: {about.memory_limit_mib} MiB",
    ]
    sections = [problem.statement, _task(about), _constraints(problem, about), _subtasks(problem)]
    return Statement(
        id=problem.id,
        letter=letter,
        title=about.title,
        facts=tuple(filter(None, facts)),
        body=parsed("\n\n".join(sections)),
        samples=tuple(SampleContent(s.input, s.output, parsed(s.note)) for s in about.samples),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )


def _resolve(node: SyntaxTreeNode, problem: Problem, endings: list[str]) -> str | None:
    """Return a warning if the node cannot be typeset as it was meant."""
    if node.type.startswith("math_"):
        node.meta["formula"] = parse_formula(node.content)
        if node.meta["formula"] is None:
            return (
                f"the formula {node.content.strip()[:60]} is not understood, and is shown as typed"
            )
    elif node.type == "image":
        address = unquote(str(node.attrs["src"]))
        file = image_file(problem, address, endings)
        node.meta["file"] = file if file and file.stat().st_size <= _MOST_IMAGE_MIB << 20 else None
        if node.meta["file"] is None:
            return (
                f"the image {address[:80]} is left out: it must be a {' or '.join(endings)} file"
                f" of at most {_MOST_IMAGE_MIB} MiB, in the problem's folder or set"
            )
    elif node.type == "text" and (
        raw := re.search(r"\\[a-zA-Z]{2,}|<(?:img|table|br|su[bp])\b", node.content)
    ):
        return f"{raw[0]} is not typeset, and is shown as typed"
    return None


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


def _subtasks(problem: Problem) -> str:
    from hardcase._inputs.analysis.describe import typeset

    scoring = problem.judging.scoring
    groups = (
        [g for g in scoring.groups() if g.max_score] if scoring and scoring.gives_points else []
    )
    innermost = [g for g in groups if not any(each.max_score for each in list(g.groups())[1:])]
    if len(innermost) < 2 or re.search(r"(?im)^#+ *(subtasks|scoring)\b", problem.statement):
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
