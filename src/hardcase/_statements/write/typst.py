"""Statements as a PDF, typeset by Typst. The author's text goes in only as string literals."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from hardcase._errors import ProblemError, ToolchainError
from hardcase._problem.contest import Contest
from hardcase._statements.formulas import parse_formula, typst_math, typst_string
from hardcase._statements.handout import Handout
from hardcase._statements.tree import DocNode, is_right_to_left, plain_text, text_node

_FUNCTIONS = {"strong": "strong", "emphasis": "emph", "underline": "underline", "strike": "strike"}
_FUNCTIONS |= {"superscript": "super", "subscript": "sub", "quote": "quote.with(block: true)"}


def booklet_pdf(contest: Contest, handouts: Sequence[Handout]) -> bytes:
    try:
        import typst
    except ImportError as cause:
        raise ToolchainError(
            "a PDF needs the typst package: install hardcase's `pdf` extra"
        ) from cause
    style = Path(__file__).with_name("booklet.typ").read_text(encoding="utf-8")
    parts = [style, f"#show: booklet.with({typst_string(contest.credits.source)})"]
    if len(handouts) > 1:
        start = datetime.fromisoformat(contest.start) if contest.start else None
        date = f"{start.day} {start:%B %Y}" if start else ""
        lines = (contest.credits.source or "Problems", date, contest.credits.line)
        parts.append(f"#cover({', '.join(map(typst_string, lines))})")
    with tempfile.TemporaryDirectory() as folder:  # the only one that Typst may read
        for number, handout in enumerate(handouts):
            names = {}
            for index, (address, file) in enumerate(handout.images.items()):
                names[address] = f"{number}-{index}{file.suffix.lower()}"
                Path(folder, names[address]).write_bytes(file.read_bytes())
            parts.append(_problem(handout, names))
        main = Path(folder, "main.typ")
        main.write_text("\n".join(parts), encoding="utf-8", errors="replace")
        try:
            return typst.compile(str(main), root=folder)
        except RuntimeError as cause:  # such as an image that is damaged
            raise ProblemError(f"the statement cannot be typeset: {cause}") from cause


def _problem(handout: Handout, images: Mapping[str, str]) -> str:
    parts = [_content(handout.body, images)]
    for number, (given, answer, note) in enumerate(handout.samples, 1):
        parts += [f"sample({number}, {typst_string(given)}, {typst_string(answer)})"]
        parts += [_content(note, images)]
    title = _directed(text_node(handout.title), typst_string(handout.title))
    facts = typst_string("\u2003·\u2003".join(handout.facts))
    return f"#problem({title}, {facts}, {_sequence(parts)})"


def _content(node: DocNode, images: Mapping[str, str]) -> str:
    parts = [_content(child, images) for child in node.children]
    inside = _sequence(parts)
    match node.kind:
        case "text":
            return typst_string(node.text)
        case "break":
            return "linebreak()"
        case "rule":
            return "line(length: 100%, stroke: rule)"
        case "paragraph":
            return _directed(node, _sequence([inside, "parbreak()"]))
        case "heading":
            return _directed(node, f"heading(level: {max(node.number, 2)}, {inside})")
        case "bullet_list":
            return _directed(node, f"list({', '.join(parts)})")
        case "numbered_list":
            return _directed(node, f"enum(start: {node.number}, {', '.join(parts)})")
        case "table":
            widths = [sum(cell.number for cell in row.children) for row in node.children]
            rows = (row + ", []" * (max(widths) - n) for row, n in zip(parts, widths, strict=True))
            return _directed(node, f"table(columns: {max(widths)}, {', '.join(rows)})")
        case "row":
            return ", ".join(parts)
        case "cell" | "header_cell":
            content = inside if node.kind == "cell" else f"strong({inside})"
            side = node.align.replace("left", "start")
            return f"table.cell(colspan: {node.number}, align: {side}, {content})"
        case "math" | "display_math" if (formula := parse_formula(node.text)) is not None:
            block = str(node.kind != "math").lower()
            return f"math.equation(block: {block}, ${typst_math(formula) or 'zws'}$.body)"
        case "code" | "math" | "display_math":
            return f"raw({typst_string(node.text)})"
        case "preformatted" if all(child.kind == "text" for child in node.children):
            return f"raw(block: true, {typst_string(plain_text(node).rstrip())})"
        case "preformatted":
            return f"block({inside})"
        case "link" if re.match("https?:", node.text):
            return f"link({typst_string(node.text)}, {inside})"
        case "image" if node.text in images:
            return f'picture("{images[node.text]}")'
    return f"{_FUNCTIONS[node.kind]}({inside})" if node.kind in _FUNCTIONS else inside


def _directed(node: DocNode, expression: str) -> str:
    return f"{{set text(dir: rtl); [#{expression}]}}" if is_right_to_left(node) else expression


def _sequence(expressions: Iterable[str]) -> str:
    return "{[]; " + "; ".join(expressions) + "}"
