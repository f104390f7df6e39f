"""HTML: a fragment, or a web page saved before or after its formulas were typeset."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from hardcase._errors import ProblemError
from hardcase._statements.read import MOST_CHARACTERS
from hardcase._statements.read.text import with_formulas
from hardcase._statements.tree import DocNode, apply_style, blocks, inlines, merge_text, text_node

Element = etree._Element

# By tag, or by Codeforces' class.
_STYLES = {
    name: style
    for style, names in {
        "strong": "b strong dt tex-font-style-bf",
        "emphasis": "i em cite dfn tex-font-style-it tex-font-style-sl",
        "underline": "u ins tex-font-style-underline",
        "strike": "s del strike tex-font-style-striked",
        "code": "code tt kbd samp tex-font-style-tt",
        "superscript": "sup",
        "subscript": "sub",
    }.items()
    for name in names.split()
}
_CONTAINERS = {"blockquote": "quote", "li": "item", "td": "cell", "th": "header_cell"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"section-title": 2}
BLOCK_TAGS = frozenset(
    {"p", "div", "section", "article", "center", "figure", "figcaption", "details", "summary"}
    | {"ul", "ol", "dl", "dd", "table", "tr", "caption", "pre", "hr", *_CONTAINERS, *_HEADINGS}
)
KNOWN_TAGS = BLOCK_TAGS | {*_STYLES, "a", "span", "font", "small", "var", "thead", "tbody"}
# The site's furniture, and the drawn copies of formulas whose source stands beside them.
_SKIPPED = re.compile(
    r"head|script|style|noscript|template|nav|footer|button|select|textarea|iframe|object|svg"
    r"|btn|btn-copy|input-output-copier|MathJax(_(Preview|Display|SVG|SVG_Display|CHTML))?"
)
# Where judges' pages have the statement.
_STATEMENTS = ('@id="task-statement"', '@class="problem-statement"', "self::main", "self::body")
_FORMULAS = {"var", "tex-span", "katex", "katex-display", "mjx-container", "math"}
_MATHML = {
    "msub": "{}_{{{}}}",
    "munder": "{}_{{{}}}",
    "msup": "{}^{{{}}}",
    "mover": "{}^{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}


def read(text: str, whole: bool = False) -> DocNode:
    """Unless the `whole` is wanted, leave out what a site puts around a statement."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(f"{text}<p>".encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise RecursionError  # the parser has dropped the rest
    nodes = [node for part in ([page] if whole else _statement(page)) for node in _nodes(part)]
    document = DocNode("document", blocks(nodes))
    if sum(len(node.text) for node in document.walk() if node.kind != "image") > MOST_CHARACTERS:
        raise ProblemError(f"the statement has over {MOST_CHARACTERS:,} characters of text")
    return document


def _find(element: Element, condition: str) -> list[Element]:
    found: list[Element] = element.xpath(f".//*[{condition}]")  # type: ignore[assignment]
    return found


def _statement(page: Element) -> list[Element]:
    body = next((found[0] for place in _STATEMENTS if (found := _find(page, place))), page)
    # AtCoder has the title and the limits before the statement, and that in two languages.
    before = [
        each
        for each in body.itersiblings(preceding=True)
        if each.get("class") == "h2" or (each.tag == "p" and body.get("id") == "task-statement")
    ]
    return [*reversed(before), *(_find(body, '@class="lang-en"') or [body])]


def _content(element: Element, literal: bool = False) -> list[DocNode]:
    """In `literal` text, which is code, a dollar sign is only that."""
    found: list[DocNode] = []
    for part in _parts(element):
        if isinstance(part, str):
            found += [text_node(part)] if literal else with_formulas(part)
        else:
            found += _nodes(part, literal)
    return found


def _parts(element: Element) -> Iterator[Element | str]:
    yield element.text or ""
    for child in element:
        yield child
        yield child.tail or ""


def _nodes(element: Element, literal: bool = False) -> list[DocNode]:
    tag, names = element.tag, _names(element)
    if (formula := _formula(element)) is not None:
        is_display = "display" in element.get("type", "") or element.get("display") in (
            "block",
            "true",
        )
        kind = "display_math" if is_display or "katex-display" in names else "math"
        return [DocNode(kind, text=formula.strip())] if formula.strip() else []
    if _is_skipped(element):
        return []
    if tag == "pre":
        return [_preformatted(element)]
    style = next((_STYLES[name] for name in names if name in _STYLES), "")
    inside = _content(element, literal or style == "code")
    if names in (["div", "title"], ["span", "h2"]):  # Codeforces' and AtCoder's
        names = ["h3" if element.xpath("../pre") else "h1"]
    if level := next((_HEADINGS[name] for name in names if name in _HEADINGS), 0):
        return [DocNode("heading", inlines(inside), number=level)]
    match tag:
        case "br" | "hr":
            return [DocNode("break" if tag == "br" else "rule")]
        case "img":
            description = (text_node(element.get("alt", "")),)
            return [DocNode("image", description, unquote(element.get("src", "")))]
        case "a" if element.get("href"):
            return apply_style("link", inside, element.get("href", ""))
        case "ul" | "ol":
            items = (
                each if each.kind == "item" else DocNode("item", (each,)) for each in blocks(inside)
            )
            kind = "bullet_list" if tag == "ul" else "numbered_list"
            return [DocNode(kind, tuple(items), number=_number(element, "start"))]
        case "table":
            rows = tuple(each for each in inside if each.kind == "row" and each.children)
            return [DocNode("table", rows), *(each for each in inside if each.kind != "row")]
        case "tr" if element.xpath("ancestor::table"):
            cells = tuple(each for each in inside if each.kind.endswith("cell"))
            return [
                DocNode("row", cells),
                *(each for each in inside if not each.kind.endswith("cell")),
            ]
        case "td" | "th" if element.xpath("parent::tr/ancestor::table"):
            side = re.search("right|center", element.get("align") or element.get("style", ""))
            span = min(max(_number(element, "colspan"), 1), 100)
            return [
                DocNode(_CONTAINERS[tag], blocks(inside), "", span, side[0] if side else "left")
            ]
        case "blockquote" | "li" if tag != "li" or element.xpath("parent::ul|parent::ol"):
            return [DocNode(_CONTAINERS[tag], blocks(inside))]
    inside = apply_style(style, inside) if style else inside
    if "property-title" in names:  # Codeforces' style sheet puts a colon after it
        return [*inside, text_node(": ")]
    return [DocNode("paragraph"), *inside, DocNode("paragraph")] if tag in BLOCK_TAGS else inside


def _number(element: Element, attribute: str) -> int:
    return int(value) if re.fullmatch("[0-9]{1,9}", value := element.get(attribute, "")) else 1


def _preformatted(element: Element) -> DocNode:
    found = merge_text(_lines(element))
    if (element.text or "").startswith("\n"):  # a browser drops it too
        found[0] = text_node(found[0].text[1:])
    label = str(element.xpath("string(code/@class)")).removeprefix("language-")
    return DocNode("preformatted", tuple(node for node in found if node.text), label)


def _lines(element: Element) -> Iterator[DocNode]:
    for part in _parts(element):
        if isinstance(part, str):
            yield text_node(part)
        elif (formula := _formula(part)) is not None:
            yield DocNode("math", text=formula)
        elif not _is_skipped(part):
            yield from _lines(part)
            # Codeforces has a <div> for each line of a sample.
            yield text_node("\n" * (part.tag in ("br", "div", "li")))


def _names(element: Element) -> list[str]:
    return [element.tag, *element.get("class", "").split()]


def _is_skipped(element: Element) -> bool:
    return any(map(_SKIPPED.fullmatch, _names(element))) or element.get("hidden") is not None


def _formula(element: Element) -> str | None:
    """The LaTeX of an element that is a formula."""
    if element.tag == "script":  # MathJax 2
        return element.text if element.get("type", "").startswith("math/tex") else None
    if _FORMULAS.isdisjoint(_names(element)):
        return None
    if source := _find(element, 'self::annotation[@encoding="application/x-tex"]'):
        return source[0].text or ""
    latex = _latex_of(next(element.iter("math"), element)).strip()
    delimited = with_formulas(latex)
    return delimited[0].text if len(delimited) == 1 else latex


def _latex_of(element: Element) -> str:
    """LaTeX for MathML, or for a formula that is set with <sub> and <sup>."""
    parts = [part if isinstance(part, str) else _latex_of(part) for part in _parts(element)]
    if (form := _MATHML.get(element.tag, "")) and len(element) == form.count("{") - 2 * form.count(
        "{{"
    ):
        return form.format(*parts[1::2])
    text = "".join(parts)
    if element.tag == "mo" or element.get("class") == "tex-span":  # here a brace is only itself
        parts[::2] = (re.sub(r"[{}%#&]", r"\\\g<0>", part) for part in parts[::2])
        text = "".join(parts).replace("\u2009", " ")
    command = {"sub": "_", "sup": "^", "msqrt": "\\sqrt", "mtext": "\\text"}.get(element.tag)
    return f"{command}{{{text}}}" if command else "" if element.tag == "annotation" else text
