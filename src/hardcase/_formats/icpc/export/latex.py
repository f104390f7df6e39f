"""A Markdown statement as the LaTeX that every package tool can typeset."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pylatexenc.latexencode import unicode_to_latex  # type: ignore[import-untyped]

_WRAPPERS = {
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "paragraph": ("", "\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": ("\\item ", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\\\\n", ""),
}
# Code is matched too, so that a dollar sign in it opens nothing.
_MATH = re.compile(r"(?s)```.*?```|`[^`]*`|(?<!\\)(\$\$.+?\$\$|\$(?=\S)[^$`\n]*[^\s$`]\$(?!\d))")
# Private-use characters hide formulas from the Markdown parser.
_PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


def to_latex(title: str, markdown: str, add_image: Callable[[str], str | None]) -> str:
    """`add_image` gives the name in the package of the image at an address, if it can be had."""
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        formulas.append(found[1])
        return f"\ue000{len(formulas) - 1}\ue001"

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(_MATH.sub(set_aside, markdown.replace("\ue000", "")))
    tree = SyntaxTreeNode(tokens)
    for node in tree.walk():
        if node.type == "image":
            node.meta["file"] = add_image(unquote(str(node.attrs["src"])))
    body = _PLACEHOLDER.sub(lambda place: formulas[int(place[1])], _render(tree))
    title = " ".join(title.split())
    plain = f"%% plainproblemname: {title}\n" if _escape(title) != title else ""
    return f"{plain}\\problemname{{{_escape(title)}}}\n\n{body.strip()}\n"


def _escape(text: str) -> str:
    latex = re.sub(r"\W|_", lambda char: _command_for(char[0]), text)
    # These would be a ligature, or an argument of the command before them.
    return re.sub(r"-(?=-)|`|\[|\]", r"{\g<0>}", latex).replace("|", r"\textbar{}")


def _command_for(char: str) -> str:
    """Beyond ASCII only mathematics needs one, and plasTeX drops text commands like \\texttimes."""
    latex: str = unicode_to_latex(char, unknown_char_warning=False)
    return latex if char.isascii() or not latex.startswith("{") else char


def _joined(nodes: Iterable[SyntaxTreeNode], separator: str = "") -> str:
    return separator.join(map(_render, nodes))


def _render(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return _escape(node.content)
        case "code_inline":
            return f"\\texttt{{{_escape(node.content)}}}"
        case "fence" | "code_block":
            content = node.content.replace("\\end{verbatim}", "\\end {verbatim}")
            return f"\\begin{{verbatim}}\n{content}\\end{{verbatim}}\n\n"
        case "heading":
            command = "section" if node.tag in ("h1", "h2") else "subsection"
            return f"\\{command}*{{{_joined(node.children)}}}\n\n"
        case "link":
            return f"{_joined(node.children)} (\\texttt{{{_escape(str(node.attrs['href']))}}})"
        case "image" if node.meta["file"]:
            return f"\\includegraphics[width=0.6\\textwidth]{{{node.meta['file']}}}"
        # An enumerate would count from 1, and in letters within another list.
        case "ordered_list" if node.level or node.attrs:
            numbered = enumerate(node.children, int(node.attrs.get("start", 1)))
            items = "".join(f"\\item[{n}.] {_joined(item.children)}" for n, item in numbered)
            return f"\\begin{{description}}\n{items}\\end{{description}}\n\n"
        case "table":
            rows = [row for part in node.children for row in part.children]
            lines = "".join(f"{_joined(row.children, ' & ')} \\\\ \\hline\n" for row in rows)
            columns = "|l" * len(rows[0].children) + "|"
            return f"\\begin{{tabular}}{{{columns}}}\n\\hline\n{lines}\\end{{tabular}}\n\n"
    before, after = _WRAPPERS.get(node.type, ("", ""))
    return before + _joined(node.children) + after
