"""LaTeX formulas as MathML for browsers, and from that as Typst for print."""

from __future__ import annotations

import functools
import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_MOST_CHARS = 5000
_MOST_LEVELS = 48
# A formula is the author's text, so only presentation passes: no links, classes or styles.
_TAGS = re.compile(
    "m(ath|row|i|n|o|text|space|style|padded|phantom|frac|sqrt|root|sub|sup|subsup|under|over"
    "|underover|table|tr|td|enclose)"
)
_ATTRIBUTES = (
    *("mathvariant", "stretchy", "fence", "form", "linethickness", "columnalign", "accent"),
    *("width", "minsize", "maxsize", "displaystyle"),
)
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt"}
_SCRIPTS |= {"munder": "b", "mover": "t", "munderover": "bt"}
_STYLES = {"normal": "upright", "bold": "bold", "monospace": "mono"}
_STYLES |= {"double-struck": "bb", "script": "cal"}
_ACCENTS = {"^": "hat", "~": "tilde", "→": "arrow", "˙": "dot"} | dict.fromkeys("¯―‾", "overline")


@functools.lru_cache(maxsize=1024)
def parse_formula(latex: str) -> Element | None:
    """None if it is not understood."""
    try:
        tree = convert_to_element(latex) if len(latex) <= _MOST_CHARS else None
    except Exception:  # the converter has an unrelated class for each mistake
        return None
    if tree is None or tree.find("/".join("*" * _MOST_LEVELS)) is not None:
        return None
    for element in tree.iter():
        element.text = re.sub(r"\\([{}#$%&_])", r"\1", html.unescape(element.text or ""))
        if not _TAGS.fullmatch(element.tag) or re.match(r"\\[a-zA-Z]", element.text):  # not known
            return None
    return tree


def mathml(element: Element, *, block: bool = False) -> str:
    kept = {key: value for key, value in element.attrib.items() if key in _ATTRIBUTES}
    kept |= {"display": "block"} if block else {}
    attributes = "".join(f' {key}="{html.escape(value)}"' for key, value in kept.items())
    inside = html.escape(element.text or "") + "".join(map(mathml, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"


def typst_string(text: str) -> str:
    return '"' + re.sub(r'[\\"\x00-\x1f]', lambda char: f"\\u{{{ord(char[0]):x}}}", text) + '"'


def typst_math(element: Element) -> str:
    """The inside of a Typst formula."""
    text, parts = element.text or "", [typst_math(child) or "zws" for child in element]
    joined = " ".join(parts)
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            if size := re.fullmatch(r"\d*\.?\d+em", element.get("minsize", "")):
                return f"stretch({_token(element.tag, text) or 'zws'}, size: #{size[0]})"
            style = _STYLES.get(element.get("mathvariant", ""))
            return (
                f"{style}({_token(element.tag, text)})"
                if style and text
                else _token(element.tag, text)
            )
        case "mspace":
            width = re.fullmatch(r"-?\d*\.?\d+em", element.get("width", ""))
            return f"#h({width[0]})" if width else ""
        case "mfrac" if len(parts) == 2:
            stacked = element.get("linethickness") == "0"
            return (
                f"vec(delim: #none, {parts[0]}, {parts[1]})"
                if stacked
                else f"frac({parts[0]}, {parts[1]})"
            )
        case "msqrt":
            return f"sqrt({joined or 'zws'})"
        case "mroot" if len(parts) == 2:
            return f"root({parts[1]}, {parts[0]})"
        case "mover" if len(parts) == 2 and element[1].text in _ACCENTS:
            return f"{_ACCENTS[element[1].text or '']}({parts[0]})"
        case tag if len(_SCRIPTS.get(tag, "")) == len(parts) - 1 > 0:
            base = f"limits({parts[0]})" if tag.startswith(("mu", "mo")) else parts[0]
            scripts = (f"{at}: {part}" for at, part in zip(_SCRIPTS[tag], parts[1:], strict=True))
            return f"attach({base}, {', '.join(scripts)})"
        case "mtable":
            align = (
                "left"
                if any(cell.get("columnalign") == "left" for cell in element.iter())
                else "center"
            )
            return (
                f"mat(delim: #none, align: #{align}, column-gap: #1em, {'; '.join(parts) or 'zws'})"
            )
        case "mtr":
            return ", ".join(parts)
        case "mphantom":
            return f"#hide(${joined}$)"
    fenced = (
        len(element) > 1
        and element[0].tag == "mo"
        and any(
            child.tag in ("mtable", "mfrac") or element[0].get("stretchy") == "true"
            for child in element
        )
    )
    return f"lr({joined})" if fenced and (element[0].text or "") in "([{|‖⌊⌈⟨" else joined


def _token(tag: str, text: str) -> str:
    if re.fullmatch(r"[A-Za-z]|\d+(\.\d+)?", text) and tag != "mtext" and text.isascii():
        return text
    if tag == "mtext" or len(text) > 1:
        return typst_string(text) if tag in ("mtext", "mn") else f"op({typst_string(text)})"
    if text == "|":  # Typst would space it as a relation
        return 'class("normal", |)'
    # As an escape, a character keeps its spacing and loses its meaning to Typst.
    return f"\\u{{{ord(text):x}}}" if text else ""
