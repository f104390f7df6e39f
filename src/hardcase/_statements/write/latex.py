"""A statement as the LaTeX that every package tool can typeset."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pylatexenc.latexencode import unicode_to_latex

from hardcase._statements.tree import DocNode, inlines, plain_text

_FORMS = {
    "strong": r"\textbf{%s}",
    "emphasis": r"\emph{%s}",
    "underline": r"\underline{%s}",
    "strike": r"\sout{%s}",
    "superscript": r"\textsuperscript{%s}",
    "subscript": r"\textsubscript{%s}",
    "break": "\\\\{}\n%s",
    "paragraph": "%s\n\n",
    "bullet_list": "\\begin{itemize}\n%s\\end{itemize}\n\n",
    "item": "\\item %s",
    "quote": "\\begin{quote}\n%s\\end{quote}\n\n",
}


def latex_statement(title: str, document: DocNode, images: Mapping[str, str]) -> str:
    """`images` gives each image's file name by its address."""
    plain = f"%% plainproblemname: {title}\n" if _escape(title) != title else ""
    return f"{plain}\\problemname{{{_escape(title)}}}\n\n{_latex(document, images).strip()}\n"


def _escape(text: str) -> str:
    latex = re.sub(r"\W|_", lambda char: _command_for(char[0]), text)
    # These would be a ligature, or an argument of the command before them.
    return re.sub(r"-(?=-)|`|\[|\]", r"{\g<0>}", latex).replace("|", r"\textbar{}")


def _command_for(char: str) -> str:
    """Beyond ASCII only mathematics needs one, and plasTeX drops text commands like \\texttimes."""
    latex: str = unicode_to_latex(char, unknown_char_warning=False)
    return latex if char.isascii() or not latex.startswith("{") else char


def _latex(node: DocNode, images: Mapping[str, str], in_list: bool = False) -> str:
    parts = [_latex(child, images, in_list or node.kind == "item") for child in node.children]
    inside = "".join(parts)
    match node.kind:
        case "text":
            return _escape(node.text)
        case "code":
            return f"\\texttt{{{_escape(node.text)}}}"
        case "math" | "display_math":
            formula = re.sub(r"(?<!\\)%", r"\\%", " ".join(node.text.split()))
            if re.match(r"\\begin\{align\*?\}", formula):  # it may not stand in dollars
                return formula
            return f"${formula}$" if node.kind == "math" else f"$${formula}$$"
        case "preformatted" if all(child.kind == "text" for child in node.children):
            content = plain_text(node).replace("\\end{verbatim}", "\\end {verbatim}")
            return f"\\begin{{verbatim}}\n{content.rstrip()}\n\\end{{verbatim}}\n\n"
        case "preformatted":
            return _FORMS["quote"] % inside.strip().replace("\n", "\\\\\n")
        case "heading":
            return f"\\{'sub' * (node.number > 2)}section*{{{inside}}}\n\n"
        case "link" if plain_text(node) != node.text:
            return f"{inside} (\\texttt{{{_escape(node.text)}}})"
        case "image" if node.text in images:
            return f"\\includegraphics[width=0.6\\textwidth]{{{images[node.text]}}}"
        # An enumerate would count from 1, and in letters within another list.
        case "numbered_list" if in_list or node.number != 1:
            numbered = enumerate(parts, node.number)
            items = "".join(item.replace("\\item", f"\\item[{n}.]", 1) for n, item in numbered)
            return f"\\begin{{description}}\n{items}\\end{{description}}\n\n"
        case "numbered_list":
            return f"\\begin{{enumerate}}\n{inside}\\end{{enumerate}}\n\n"
        case "table":
            width = max(sum(cell.number for cell in row.children) for row in node.children)
            return f"\\begin{{tabular}}{{{'|l' * width}|}}\n\\hline\n{inside}\\end{{tabular}}\n\n"
        case "row":
            return " & ".join(parts) + " \\\\ \\hline\n"
        case "cell" | "header_cell":
            line = "".join(_latex(child, images) for child in inlines(node.children))
            line = f"\\begin{{tabular}}{{l}}{line}\\end{{tabular}}" if "\\\\{}" in line else line
            return line if node.number == 1 else f"\\multicolumn{{{node.number}}}{{|c|}}{{{line}}}"
    return _FORMS.get(node.kind, "%s") % inside
