"""Markdown with tables, formulas and HTML. It is rendered as HTML, which html.py then reads."""

from __future__ import annotations

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from hardcase._statements.read import MOST_LEVELS, html
from hardcase._statements.tree import DocNode

_TAG = r"""<(/?)([a-zA-Z][\w-]*)((?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*\s*/?>)?"""


def read(text: str) -> DocNode:
    closed = {name.lower() for name in re.findall(r"</(\w+)>", text)}
    tags = html.KNOWN_TAGS & closed | {"br", "hr", "img"}

    def known_html(content: str) -> str:
        """Only known tags that are closed count, so `vector<int>` and `<a> <b>` are text."""
        return re.sub(
            _TAG, lambda t: t[0] if t[3] and t[2].lower() in tags else escape(t[0]), content
        )

    parser = MarkdownIt("commonmark", {"maxNesting": 3 * MOST_LEVELS})
    parser.enable(["table", "strikethrough"]).use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
    if not re.search(rf"(?im)^\s*<(?:{'|'.join(sorted(tags & html.BLOCK_TAGS))})\b", text):
        parser.disable("html_block")
    display = '<script type="math/tex; mode=display">{}</script>'
    renderers: dict[str, Callable[[str], str]] = {
        # The parser has found the formulas, so these dollars must not be paired again.
        "text": lambda content: escape(content).replace("$", "<span>$</span>"),
        "html_inline": known_html,
        "html_block": known_html,
        "math_inline": lambda content: f"<var>{escape(content)}</var>",
        "math_inline_double": lambda content: display.format(content.replace("</", "< /")),
        "math_block": lambda content: "<p>" + display.format(content.replace("</", "< /")) + "</p>",
    }
    for name, render in renderers.items():
        parser.add_render_rule(name, lambda _, tokens, at, *rest, to=render: to(tokens[at].content))
    tokens = parser.parse(text)
    if any(token.level > 2 * MOST_LEVELS for token in tokens):
        raise RecursionError  # at maxNesting the parser drops the rest
    return html.read(parser.renderer.render(tokens, parser.options, {}), whole=True)
