"""A statement as HTML that needs no script, font or network."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup, escape

from hardcase._statements.formulas import mathml, parse_formula
from hardcase._statements.handout import IMAGE_TYPES
from hardcase._statements.tree import DocNode, is_right_to_left, plain_text
from hardcase._text import visible

_TAGS = {"paragraph": "p", "quote": "blockquote", "bullet_list": "ul", "item": "li", "row": "tr"}
_TAGS |= {"table": "table", "strong": "strong", "emphasis": "em", "underline": "u", "strike": "s"}
_TAGS |= {"superscript": "sup", "subscript": "sub", "numbered_list": "ol"}
# Invisible characters that typesetting needs: spaces, joiners and marks of direction.
_KEPT = "\n\t\xa0\xad\u202f\u3000" + "".join(map(chr, range(0x2000, 0x2010)))


def html_of(node: DocNode, images: Mapping[str, Path]) -> Markup:
    inside = Markup().join(html_of(child, images) for child in node.children)
    if node.kind in ("item", "cell", "header_cell") and len(node.children) == 1:
        inside = Markup(re.sub(r"(?s)^<p>(.*)</p>\n$", r"\1", str(inside)))
    tag, attributes = _TAGS.get(node.kind), Markup()
    match node.kind:
        case "text":
            return escape(visible(node.text, _KEPT))
        case "break" | "rule":
            return Markup("<br>" if node.kind == "break" else "<hr>")
        case "math" | "display_math" if (formula := parse_formula(node.text)) is not None:
            return Markup(mathml(formula, block=node.kind != "math"))
        case "code" | "math" | "display_math":
            return Markup("<code>{}</code>").format(visible(node.text, _KEPT))
        case "preformatted":
            return Markup("<pre>\n{}</pre>\n").format(inside)
        case "image" if file := images.get(node.text):
            content = base64.b64encode(file.read_bytes()).decode()
            address = f"data:image/{IMAGE_TYPES[file.suffix.lower()]};base64,{content}"
            description = "".join(map(plain_text, node.children))
            return Markup('<img src="{}" alt="{}">').format(address, description)
        case "link" if re.match("https?:|mailto:", node.text):
            return Markup('<a href="{}" rel="noreferrer">{}</a>').format(node.text, inside)
        case "heading":  # the problem's title is the only one of the first level
            tag = f"h{max(node.number, 2)}"
        case "numbered_list":
            attributes = Markup(' start="{}"').format(node.number)
        case "cell" | "header_cell":
            tag = "td" if node.kind == "cell" else "th"
            attributes = Markup(' class="{}" colspan="{}"').format(node.align, node.number)
    if tag is None:
        return inside
    attributes += Markup(' dir="rtl"') * is_right_to_left(node)
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, inside) + "\n" * (tag == "p")
