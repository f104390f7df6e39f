"""Statements as HTML that needs no script, font or network."""

from __future__ import annotations

import base64
import re
from collections.abc import Sequence

from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from hardcase._problem.contest import Contest
from hardcase._report.html.pages import several_lines, template
from hardcase._report.statement.content import IMAGE_TYPES, Statement
from hardcase._report.statement.formulas import mathml


def statements_page(contest: Contest, statements: Sequence[Statement]) -> bytes:
    page = template("statement.html").render(contest=contest, statements=statements, html=html_of)
    return page.encode("utf-8", "replace")


def html_of(node: SyntaxTreeNode) -> Markup:
    inside = Markup().join(map(html_of, node.children))
    match node.type:
        case "root" | "inline":
            return inside
        case "text":
            return escape(several_lines(node.content))
        case "softbreak":
            return Markup("\n")
        case "hardbreak" | "hr":
            return Markup("<{}>").format(node.tag)
        case "math_inline" | "math_inline_double" | "math_block" if (
            node.meta["formula"] is not None
        ):
            return Markup(mathml(node.meta["formula"], block=node.type != "math_inline"))
        case "code_inline" | "math_inline" | "math_inline_double" | "math_block":
            return Markup("<code>{}</code>").format(several_lines(node.content))
        case "fence" | "code_block":
            return Markup("<pre>\n{}</pre>").format(several_lines(node.content))
        case "image" if file := node.meta["file"]:
            content = base64.b64encode(file.read_bytes()).decode()
            address = f"data:{IMAGE_TYPES[file.suffix.lower()]};base64,{content}"
            return Markup('<img src="{}" alt="{}">').format(address, node.content)
        case "link" if re.match("https?:|mailto:", address := str(node.attrs["href"])):
            return Markup('<a href="{}" rel="noreferrer">{}</a>').format(address, inside)
        case "image" | "link":
            return inside
        case "paragraph" if node.hidden:
            return inside
        case "ordered_list":
            return Markup('<ol start="{}">{}</ol>').format(node.attrs.get("start", 1), inside)
        case "th" | "td":
            side = str(node.attrs.get("style", "")).removeprefix("text-align:")
            return Markup('<{0} class="{1}">{2}</{0}>').format(node.tag, side, inside)
    # The problem's title is the only first-level heading.
    return Markup("<{0}>{1}</{0}>").format("h2" if node.tag == "h1" else node.tag, inside)
