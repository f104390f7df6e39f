"""Plain text, as it is copied from a browser or a PDF. Its line ends are kept."""

from __future__ import annotations

import itertools
import re
import unicodedata

from hardcase._statements.tree import DocNode, blocks, inlines, text_node

_FORMULA = re.compile(
    r"\${6}([^$]+)\${6}|\\\[((?:(?!\\\[)[^$])+?)\\\]|^\s*\$\$([^$]+)\$\$\s*$"  # displayed
    r"|\${3}([^$]+)\${3}|\$\$([^$]+)\$\$?|\\\(((?:(?!\\\()[^$])+?)\\\)"
    r"|\$(?=\S)([^$]*[^\s$])\$(?!\d)"  # not the dollars of "$5 or $6"
)
_SAMPLE = r"(?:sample|example)s?"
_TITLE = re.compile(
    rf"(?i)(?:{_SAMPLE} )?(?:in|out)put(?: (?:{_SAMPLE}|format|specification|data))?|{_SAMPLE}"
    r"|(?:problem )?(?:statement|description)|task|constraints?|limits|interaction|notes?"
    r"|explanation|scoring|subtasks"
)
_ITEM = re.compile(r"\s*[-*•·▪◦] +(?=.*[^\W\d_]{2}|.*[<≤=])")


def with_formulas(text: str) -> list[DocNode]:
    """Split text at the formulas that a page leaves for MathJax or KaTeX to typeset."""
    found, end = [], 0
    for formula in _FORMULA.finditer(text):
        group = formula.lastindex or 0
        kind = "display_math" if group <= 3 else "math"
        found += [
            text_node(text[end : formula.start()]),
            DocNode(kind, text=formula[group].strip()),
        ]
        end = formula.end()
    return [node for node in (*found, text_node(text[end:])) if node.text]


def read(text: str) -> DocNode:
    # A PDF has ligatures, and its formulas have an italic alphabet of their own.
    text = re.sub(
        "[\ufb00-\ufb06\u210e\U0001d400-\U0001d7ff]",
        lambda letter: unicodedata.normalize("NFKC", letter[0]),
        text.replace("\f", "\n"),
    )
    found: list[DocNode] = []
    parts = re.split(r"(?ms)^```(\w*)[ \t]*\n(.*?)(?:^```[ \t]*$|\Z)", text)
    for index in range(0, len(parts), 3):
        found += _prose(parts[index])
        if fenced := parts[index + 1 : index + 3]:
            found.append(DocNode("preformatted", (text_node(fenced[1]),), fenced[0]))
    return DocNode("document", blocks(found))


def _prose(text: str) -> list[DocNode]:
    found: list[DocNode] = []
    among_samples = is_data = False
    for role, run in itertools.groupby(text.split("\n"), _role):
        lines = list(run)
        if role == "heading":
            found += (DocNode("heading", (text_node(_title(line)),), number=2) for line in lines)
            titles = " ".join(lines).lower()
            among_samples = among_samples or bool(re.search(_SAMPLE, titles))
            is_data = among_samples and bool(re.search("(in|out)put", lines[-1].lower()))
        elif role != "blank" and is_data:
            # A browser copies the button that stands above a sample too.
            data = "\n".join(lines).removeprefix("Copy\n") + "\n"
            found += [DocNode("preformatted", (text_node(data),))] * (data != "Copy\n")
            is_data = data == "Copy\n"
        elif role == "item":
            items = (with_formulas(_ITEM.sub("", line, count=1)) for line in lines)
            found.append(
                DocNode("bullet_list", tuple(DocNode("item", blocks(each)) for each in items))
            )
        elif role == "line":
            parts = (part for line in lines for part in (*with_formulas(line), DocNode("break")))
            found.append(DocNode("paragraph", inlines(parts)))
    return found


def _title(line: str) -> str:
    return line.strip().removesuffix("Copy").strip("#*: \t\uff1a")


def _role(line: str) -> str:
    if not line.strip():
        return "blank"
    is_marked = re.match(r"##+ ?[A-Z][a-z]{2}", line)
    if is_marked or _TITLE.fullmatch(_title(line).rstrip("0123456789# ")):
        return "heading"
    return "item" if _ITEM.match(line) else "line"
