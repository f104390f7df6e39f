"""One spelling for the many ways in which statements write formulas and symbols.

The result is text that a person can read, with control characters around each formula and each
literal (a quoted or typewritten symbol or word).
"""

# ruff: noqa: RUF001
from __future__ import annotations

import html
import re
import unicodedata

from hardcase._statements.tree import DocNode

MATH, MATH_END, LITERAL, LITERAL_END = "\x01", "\x02", "\x03", "\x04"
PICTURE = "▣"  # older pages show a hard formula as one
_SIGNS = {
    "≤": "le leq leqslant leqq",
    "≥": "ge geq geqslant geqq",
    "≠": "ne neq",
    "<": "lt",
    ">": "gt",
    "∈": "in",
    "·": "cdot times ast",
    "…": "dots ldots cdots dotsc dotsb dotso hdots",
    "⋮": "vdots ddots",
    "|": "vert lvert rvert mid",
    "⦃": "lbrace",
    "⦄": "rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "∑": "sum Sigma",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "l": "ell",
    " ": "quad qquad space enspace forall",
    "": "left right displaystyle limits big Big bigl bigr Bigl Bigr rm it bf textstyle",
    f"{MATH_END} or {MATH}": "lor vee",
    f"{MATH_END} and {MATH}": "land wedge",
}
_COMMANDS = {name: sign for sign, names in _SIGNS.items() for name in names.split()}
_ESCAPES = {"{": "⦃", "}": "⦄", ",": "\u2009", "!": "", "|": "|", "_": "_", "#": "#", "%": "%"}
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_SAME_SIGNS = str.maketrans(
    "−–≦⩽≧⩾×⋅∗∙⋯∣′（），、\u00a0\u202f\u2005\u2006\u3000\t",
    "--≤≤≥≥····…|'(),, \u2009\u2009\u2009  ",
    "\u200b\u2061\u2062\u00ad",
)
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"<=|=<|[/\\] ?[Ll]eq?\b", "≤"),  # a machine translation makes `/ Le` of `\le`
        (r">=|[/\\] ?[Gg]eq?\b", "≥"),
        (r"!=|<>|[/\\] ?[Nn]eq?\b|̸=|≠", "≠"),
        (r"==", "="),
        (r"\. ?\. ?\.+|· ?· ?·", "…"),
        (r"(?<=\d) ?\*\* ?(?=\d)", "^"),
        (r"(?<=\d) ?x ?(?=10)|\*", "·"),
        (r"\bi\. ?e\.", "that is"),
        (r"\b(e\.g|resp)\.", ""),
        (r"\{,\}", ","),
        (r"(?<=\d)\s+\u2009\s*(?=\d)|(?<=\d)\u2009\s+(?=\d)", "\u2009"),
        (r"(?<=\d)\u2009(?=\d{3}(?!\d))", ""),
        # 200,000 is one number, and `n ≤ 100,100 ≤ m` has two.
        (r"(?<![\d.,_{])\d{1,3}(?:(?:[, ']000)+(?!\d)|(?:,\d{3})+(?!\d|,\d|\s*[<≤]))", None),
        (r"(?<![\d.,_{])\d{1,3}(?: \d{3}){2,}(?!\d)|(?<=[<≤] )\d{1,3} \d{3}(?!\d)", None),
        (r"\u2009", " "),
        (r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", "^"),
        (r"[₀-₉ᵢⱼₖₙₘ₊₋]+", "_"),
        (r"(?<=[\x02])\s*(?=[_^]\{)", ""),
    )
]
_QUOTED = re.compile(
    r"""(?<![\w\x02)}])(?:["“«]([^"“”«»\n]{1,60})["”»]|['‘’`]([^\s'‘’`]{1,20}| )['’](?!\w))"""
)


def spelled(node: DocNode) -> str:
    """The text of a paragraph, heading or preformatted block."""
    text = _marked(node)
    if node.kind == "preformatted":  # where no reader looks for formulas
        text = re.sub(r"\$([^$\n]+)\$", lambda m: f"{MATH}{from_latex(m[1])}{MATH_END}", text)
    return respelled(text)


def respelled(text: str) -> str:
    """Text whose formulas and literals are marked already, if it has any."""
    text = _QUOTED.sub(_unquoted, text)
    parts = re.split(f"({LITERAL}[^{LITERAL_END}]*{LITERAL_END})", text)
    parts[::2] = map(_with_one_spelling, parts[::2])
    return "".join(parts)


def shown(text: str) -> str:
    """As it is quoted to a person."""
    text = re.sub(f"{MATH_END}(?=[a-z]{{3}})", " ", text)
    text = re.sub(f"[{MATH}{MATH_END}]", "", re.sub(f"[{LITERAL}{LITERAL_END}]", "`", text))
    text = re.sub(r"\s*([_^])\s*(?:\{(\w+)\})?", r"\1\2", text).replace("⦃", "{").replace("⦄", "}")
    return " ".join(text.split())


def _marked(node: DocNode) -> str:
    if node.kind in ("math", "display_math"):
        return f"{MATH}{from_latex(html.unescape(node.text))}{MATH_END}"
    text = re.sub("[\x01-\x04]", "", node.text)
    if node.kind == "code":
        is_formula = re.search(r"[\w)\]|] ?(?:[<>=!]=|[≤≥≠]| [<>] ) ?[-\w(|]|\w\[\w+\]", text)
        return f"{MATH}{text}{MATH_END}" if is_formula else _literal(text)
    if node.kind in ("text", "break", "image"):
        return {"text": text, "break": "\n"}.get(node.kind, PICTURE)
    inside = "".join(map(_marked, node.children))
    if node.kind in ("superscript", "subscript"):
        return f"{'^' if node.kind == 'superscript' else '_'}{{{shown(inside)}}}"
    return inside


def _literal(text: str) -> str:
    quoted = _QUOTED.fullmatch(text)
    return f"{LITERAL}{(quoted[1] or quoted[2]) if quoted else text}{LITERAL_END}"


def _unquoted(match: re.Match[str]) -> str:
    inside = match[1] or match[2]
    if re.fullmatch(f"{MATH}[^{MATH}]{MATH_END}", inside):
        return _literal(inside[1])
    if match.string.count(LITERAL, 0, match.start()) > match.string.count(
        LITERAL_END, 0, match.start()
    ):
        return match[0]
    return f" {inside} " if MATH in inside or LITERAL in inside else _literal(inside)


def from_latex(formula: str) -> str:
    formula = re.sub(
        r"\\not ?=", "≠", re.sub(r"\\[hv](?:space|phantom)\*?\{[^{}]*\}", " ", formula)
    )
    formula = re.sub(r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr|]+\})?|&", " ", formula)
    formula = re.sub(
        rf"\\(?:texttt|mathtt|tt|t)\s*{_BRACED}|\{{\\tt\s([^{{}}]*)\}}", _code, formula
    )
    for _ in range(3):
        formula = re.sub(rf"\\[dt]?frac\s*{_BRACED}\s*{_BRACED}", r"((\1)/(\2))", formula)
        formula = re.sub(
            rf"\\(?:text|math|operatorname|mbox|bm|bold)[a-z]*\s*{_BRACED}", _words, formula
        )
    formula = re.sub(r"\\([A-Za-z]+|.)", _command, formula, flags=re.S).replace("~", " ")
    return re.sub(r"(?<![_^])\{\s*([A-Za-z]+)\s*\}", r"\1", formula)


def _code(match: re.Match[str]) -> str:
    return _literal(re.sub(r"\\(?=\W|_)", "", match[1] or match[2] or "").strip("`'"))


def _words(match: re.Match[str]) -> str:
    is_prose = re.search(r"[a-z] | [a-z]|^(?:if|or|and|for)$|^['\"`]", match[1])
    return f"{MATH_END} {match[1]} {MATH}" if is_prose else match[1]


def _command(match: re.Match[str]) -> str:
    name = match[1]
    if name in _COMMANDS:
        return _COMMANDS[name]
    return f" {name}" if name.isalpha() else "\n" if name == "\\" else _ESCAPES.get(name, " ")


def _with_one_spelling(text: str) -> str:
    text = re.sub(r" [-–] (?=[a-z]{3}|an? [a-z]{3})|(?<=\s)--+(?=\s)", " — ", text)
    text = text.translate(_SAME_SIGNS)
    for pattern, replacement in _SPELLINGS:
        if replacement is None:
            text = pattern.sub(lambda number: re.sub(r"\D", "", number[0]), text)
        elif replacement in ("^", "_") and "(" not in pattern.pattern:
            text = pattern.sub(_script, text)
        else:
            text = pattern.sub(replacement, text)
    return text


def _script(match: re.Match[str]) -> str:
    sign = "^" if match[0][0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻" else "_"
    return f"{sign}{{{unicodedata.normalize('NFKC', match[0]).translate(_SAME_SIGNS)}}}"
