"""A statement as Markdown, for the terminal and for a problem file."""

from __future__ import annotations

import re
import textwrap

from hardcase._statements.tree import BLOCKS, DocNode, inlines, plain_text

_FORMS = {"strong": "**%s**", "emphasis": "*%s*", "underline": "<u>%s</u>", "strike": "~~%s~~"}
_FORMS |= {"superscript": "<sup>%s</sup>", "subscript": "<sub>%s</sub>"}
_FORMS |= {"break": "\\\n%s", "rule": "---%s"}
_SIGNS = r"[\\`*$[]|\b_|_\b|~(?=~)|<(?=[a-zA-Z/!?])|&(?=#?\w+;)"
_LINE_START = r"(?m)^(\d*)((?<=\d)[.)](?= )|(?<!\d)(?:[>=]|[-+#](?![\w(])))"


def markdown_of(node: DocNode) -> str:
    parts = list(map(markdown_of, node.children))
    inside = ("\n\n" if node.children and node.children[0].kind in BLOCKS else "").join(parts)
    match node.kind:
        case "text":
            return re.sub(_SIGNS, r"\\\g<0>", node.text)
        case "code":
            return f"`` {node.text} ``" if "`" in node.text else f"`{node.text}`"
        case "math" | "display_math":
            return ("$%s$" if node.kind == "math" else "$$%s$$") % " ".join(node.text.split())
        case "paragraph":  # a digit beside a dollar would make it a price
            inside = re.sub(r"(?<=\d)(?=\$[a-zA-Z\\])|(?<=[a-zA-Z}]\$)(?=\d)", "\u200b", inside)
            return re.sub(_LINE_START, r"\1\\\2", inside)
        case "preformatted" if all(child.kind == "text" for child in node.children):
            text = plain_text(node).rstrip("\n")
            fence = "`" + max(re.findall("`{2,}", text), key=len, default="``")
            return f"{fence}{node.text}\n{text}\n{fence}"
        case "preformatted":
            return textwrap.indent(inside.strip().replace("\n", "\\\n"), "> ")
        case "quote":
            return textwrap.indent(inside, "> ", lambda line: True)
        case "heading":
            return f"{'#' * node.number} {inside}"
        case "link" | "image":
            return f"{'!' * (node.kind == 'image')}[{inside}](<{node.text}>)"
        case "bullet_list" | "numbered_list":
            items = []
            for number, part in enumerate(parts, node.number):
                mark = "- " if node.kind == "bullet_list" else f"{number}. "
                items.append(mark + textwrap.indent(part, " " * len(mark)).lstrip())
            return "\n".join(items)
        case "table":
            width = max(sum(cell.number for cell in row.children) for row in node.children)
            missing = width - sum(cell.number for cell in node.children[0].children)
            return "\n".join([parts[0] + " |" * missing, "|" + " --- |" * width, *parts[1:]])
        case "row":
            return "|" + "".join(parts)
        case "cell" | "header_cell":
            inside = "".join(map(markdown_of, inlines(node.children)))
            line = " ".join(inside.replace("\\\n", "<br>").replace("|", "\\|").split())
            return f" {line}" + " |" * node.number
        case "strong" | "emphasis" | "strike" if inside != inside.strip():
            return inside.replace(inside.strip(), _FORMS[node.kind] % inside.strip())
    return _FORMS.get(node.kind, "%s") % inside
