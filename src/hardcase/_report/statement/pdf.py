"""Statements as a PDF, typeset by Typst. The author's text goes in only as string literals."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from hardcase._errors import ProblemError, ToolchainError
from hardcase._problem.contest import Contest
from hardcase._report.statement.content import Statement
from hardcase._report.statement.formulas import typst_math, typst_string

_STYLE = Path(__file__).parents[1] / "html" / "templates" / "statement.typ"
_WRAPPERS = {"strong": "strong", "em": "emph", "th": "strong"}


def statements_pdf(contest: Contest, statements: Sequence[Statement]) -> bytes:
    try:
        import typst
    except ImportError as cause:
        raise ToolchainError(
            "a PDF needs the typst package: install hardcase's `pdf` extra"
        ) from cause
    title = typst_string(contest.credits.source)
    with tempfile.TemporaryDirectory() as folder:
        writer = _TypstWriter(Path(folder))
        parts = [_STYLE.read_text(encoding="utf-8"), f"#show: booklet.with({title})"]
        if len(statements) > 1:
            start = datetime.fromisoformat(contest.start) if contest.start else None
            date = f"{start.day} {start:%B %Y}" if start else ""
            lines = (contest.credits.source or "Problems", date, contest.credits.line)
            parts.append(f"#cover({', '.join(map(typst_string, lines))})")
        parts += map(writer.problem, statements)
        main = Path(folder, "main.typ")
        main.write_text("\n".join(parts), encoding="utf-8", errors="replace")
        try:
            return typst.compile(str(main), root=folder)
        except RuntimeError as cause:  # such as an image that is damaged
            raise ProblemError(f"the statement cannot be typeset: {cause}") from cause


class _TypstWriter:
    """Turns nodes into Typst expressions, and copies their images into the only folder it reads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._images = 0

    def problem(self, statement: Statement) -> str:
        title = f"{statement.letter}. {statement.title}" if statement.letter else statement.title
        parts = [self._content(statement.body)]
        for number, sample in enumerate(statement.samples, 1):
            texts = ", ".join(map(typst_string, (sample.input, sample.output)))
            parts += [f"sample({number}, {texts})", self._content(sample.note)]
        facts = typst_string("\u2003·\u2003".join(statement.facts))
        return f"#problem({typst_string(title)}, {facts}, {_sequence(parts)})"

    def _content(self, node: SyntaxTreeNode) -> str:
        if node.type == "table":
            rows = [row for part in node.children for row in part.children]
            sides = (
                str(cell.attrs.get("style", ":left")).partition(":")[2] for cell in rows[0].children
            )
            cells = ", ".join(self._content(cell) for row in rows for cell in row.children)
            return f"table(columns: {len(rows[0].children)}, align: ({', '.join(sides)},), {cells})"
        parts = [] if node.type == "image" else list(map(self._content, node.children))
        inside, text = _sequence(parts), "" if node.is_root or node.children else node.content
        match node.type:
            case "text":
                return typst_string(text)
            case "softbreak":
                return '" "'
            case "hardbreak":
                return "linebreak()"
            case "hr":
                return "line(length: 100%, stroke: rule)"
            case "paragraph":
                return inside if node.hidden else _sequence([inside, "parbreak()"])
            case "heading":
                return f"heading(level: {max(int(node.tag[1]), 2)}, {inside})"
            case "bullet_list":
                return f"list({', '.join(parts)})"
            case "ordered_list":
                return f"enum(start: {int(node.attrs.get('start', 1))}, {', '.join(parts)})"
            case "blockquote":
                return f"quote(block: true, {inside})"
            case "math_inline" | "math_inline_double" | "math_block" if (
                node.meta["formula"] is not None
            ):
                block = str(node.type != "math_inline").lower()
                formula = typst_math(node.meta["formula"]) or "zws"
                return f"math.equation(block: {block}, ${formula}$.body)"
            case "code_inline" | "math_inline" | "math_inline_double" | "math_block":
                return f"raw({typst_string(text)})"
            case "fence" | "code_block":
                return f"raw(block: true, {typst_string(text.rstrip())})"
            case "link" if re.match("https?:", address := str(node.attrs["href"])):
                return f"link({typst_string(address)}, {inside})"
            case "image":
                return self._picture(node.meta["file"]) if node.meta["file"] else "[]"
        return f"{_WRAPPERS[node.type]}({inside})" if node.type in _WRAPPERS else inside

    def _picture(self, file: Path) -> str:
        self._images += 1
        name = f"image{self._images}{file.suffix.lower()}"
        (self._folder / name).write_bytes(file.read_bytes())
        return f'picture("{name}")'


def _sequence(expressions: Iterable[str]) -> str:
    return "{[]; " + "; ".join(expressions) + "}"
