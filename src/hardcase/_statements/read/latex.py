"""LaTeX, as the text that TeX would set. A command that is not known stays as it was typed."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace
from pylatexenc import latex2text

from hardcase._statements.read import latex_commands as known
from hardcase._statements.read.latex_source import (
    VERBATIM,
    LatexSource,
    Macros,
    Piece,
    latex_of,
)
from hardcase._statements.tree import DocNode, apply_style, blocks, inlines, merge_text, text_node

_PARAGRAPH_END = DocNode("paragraph")
_LIGATURE = re.compile("|".join(known.LIGATURES))
_symbols = functools.cache(latex2text.LatexNodes2Text)


def read(text: str) -> DocNode:
    labels: dict[str, str] = {}
    for _ in range(2 if "\\ref" in text else 1):  # as in TeX, a reference may precede its label
        reader = _LatexReader(labels)
        nodes = reader.nodes(reader.macros.parse(text))
    notes = [DocNode("rule"), *reader.footnotes] if reader.footnotes else []
    warnings = tuple(dict.fromkeys(reader.macros.warnings))
    return DocNode("document", blocks([*nodes, *notes]), warnings=warnings)


def _in_formula(node: DocNode) -> str:
    """Words within a formula, in the few commands that every typesetter of formulas knows."""
    if node.kind not in ("text", "code"):
        return node.text if node.kind == "math" else "".join(map(_in_formula, node.children))
    escaped = re.sub(r"[{}#$%&_]", r"\\\g<0>", node.text)
    return f"\\{'text' if node.kind == 'text' else 'texttt'}{{{escaped}}}"


class _LatexReader:
    def __init__(self, labels: dict[str, str]) -> None:
        self.macros = Macros()
        self.footnotes: list[DocNode] = []
        self._labels = labels  # the number of each one's figure or table
        self._counts: Counter[str] = Counter()
        self._float = "Figure"
        self._in_code = False

    def nodes(self, pieces: Iterable[Piece]) -> list[DocNode]:
        found: list[DocNode] = []
        source = LatexSource(pieces, self.macros)
        for piece in source:
            if isinstance(piece, str):
                characters = [piece]
                while source.rest and isinstance(source.rest[0], str):
                    characters.append(str(source.rest.popleft()))
                found += self._text("".join(characters))
            elif piece.kind == "group":
                found += self.nodes(piece.inside)
            elif piece.kind in ("math", "display_math"):
                found += self._math(piece.kind, piece.inside)
            elif piece.kind == "\\verbatim":
                found += self._verbatim(piece.latex, source)
            else:
                found += self._command(piece.kind[1:], source)
        return found

    def _text(self, text: str) -> list[DocNode]:
        if not self._in_code:
            text = _LIGATURE.sub(lambda signs: known.LIGATURES[signs[0]], text)
        paragraphs = re.split(r"\n[ \t]*\n", text.replace("~", "\xa0"))
        return [node for each in paragraphs for node in (_PARAGRAPH_END, text_node(each))][1:]

    def _math(self, kind: str, pieces: Iterable[Piece], environment: str = "") -> list[DocNode]:
        latex = " ".join(self._formula(pieces).split())
        if environment:
            latex = f"\\begin{{{environment}}}{latex}\\end{{{environment}}}"
        return [DocNode(kind, text=latex)] if latex else []

    def _formula(self, pieces: Iterable[Piece]) -> str:
        parts = []
        source = LatexSource(pieces, self.macros)
        for piece in source:
            if isinstance(piece, str):
                parts.append(piece)
            elif piece.kind == "group":
                parts.append(f"{{{self._formula(piece.inside)}}}")
            elif piece.kind[1:] in ("label", "nonumber", "ensuremath", "xspace", "num", "numprint"):
                source.arguments("{" * (piece.kind == "\\label"))
            elif piece.kind in known.TEXT_IN_FORMULAS and source.next_is("group"):
                words = self._apply_style(
                    known.STYLES.get(piece.kind[1:], "text"), source.arguments("{")[0]
                )
                latex = "".join(map(_in_formula, words))
                parts.append(f"{{{latex}}}" if len(words) > 1 else latex)
            else:  # the last command of a macro must not run into the letter after it
                is_touching = (
                    piece.latex[1:].isalpha() and source.rest and str(source.rest[0]).isalpha()
                )
                parts.append(f"{piece.latex} " if is_touching else piece.latex)
        return "".join(parts)

    def _apply_style(self, style: str, pieces: Iterable[Piece]) -> list[DocNode]:
        was_in_code, self._in_code = self._in_code, self._in_code or style == "code"
        nodes = self.nodes(pieces)
        self._in_code = was_in_code
        return merge_text(nodes) if style == "text" else apply_style(style, nodes)

    def _verbatim(self, latex: str, source: LatexSource) -> list[DocNode]:
        found = VERBATIM.match(latex)
        if not found or found["name"] == "comment":
            return []
        if found["name"]:
            return [DocNode("preformatted", (text_node(found["block"].rstrip(" \t")),))]
        if found["mark"]:
            return [DocNode("code", text=found["code"])]
        address = found["address"].replace("\\", "")
        is_bare = found["command"] == "url"
        words = [text_node(address)] if is_bare else self.nodes(source.arguments("{")[0])
        return apply_style("link", words, address)

    def _command(self, name: str, source: LatexSource) -> list[DocNode]:
        def argument(kinds: str = "{") -> list[Piece]:
            return source.arguments(kinds)[-1]

        if name in known.LAYOUT:
            source.arguments(known.LAYOUT[name])
            return []
        if name in known.STYLES:
            return self._apply_style(known.STYLES[name], argument())
        if name in known.DECLARATIONS:
            if source.next_is("group"):  # Polygon's \bf{…}
                return self._apply_style(known.DECLARATIONS[name], argument())
            return self._apply_style(known.DECLARATIONS[name], source.until(*known.FONT_CHANGES))
        if name in known.HEADINGS:
            title = inlines(self.nodes(argument("*[{")))
            return [DocNode("heading", title, number=known.HEADINGS[name])]
        if name in known.SECTIONS:
            return [DocNode("heading", (text_node(known.SECTIONS[name]),), number=2)]
        if name in known.ACCENTS:
            letter = latex_of(argument())
            accented = _symbols().latex_to_text(f"\\{name}{{{letter}}}")
            return [text_node(accented if letter.strip() else name)]
        match name:
            case "begin":
                name = latex_of(argument())
                return self._environment(name, LatexSource(source.until("\\end"), self.macros))
            case "end":
                is_formula = latex_of(argument()).rstrip("*") in known.FORMULAS
                return [] if is_formula else [_PARAGRAPH_END]
            case "\\" | "newline" | "linebreak":
                source.arguments("*[")
                return [DocNode("break")]
            case "par" | "item":
                return [_PARAGRAPH_END]
            case "hspace":
                argument("*{")
                return [text_node(" ")]
            case "ensuremath":
                return self._math("math", argument())
            case "includegraphics":
                return [DocNode("image", text=self._formula(argument("*[{")).strip())]
            case "illustration":
                _, file, credit = source.arguments("{{{")
                image = DocNode("image", text=latex_of(file).strip())
                return [DocNode("paragraph", (image,)), *blocks(self.nodes(credit))]
            case "caption":
                self._counts[self._float] += 1
                number = text_node(f"{self._float} {self._counts[self._float]}: ")
                return [*blocks([number, *self.nodes(argument("*[{"))])]
            case "label":
                self._labels[latex_of(argument())] = str(self._counts[self._float])
                return []
            case "ref":
                return [text_node(self._labels.get(latex_of(argument()), "??"))]
            case "epigraph":
                words, author = map(self.nodes, source.arguments("{{"))
                return [
                    DocNode(
                        "quote",
                        blocks([*apply_style("emphasis", words), DocNode("break"), *author]),
                    )
                ]
            case "footnote" | "footnotetext":
                self._counts["Note"] += 1
                mark = DocNode("superscript", (text_node(str(self._counts["Note"])),))
                self.footnotes += blocks([mark, text_node(" "), *self.nodes(argument("[{"))])
                return [mark] * (name == "footnote")
            case "exmp" | "esempio":
                found = []
                for label in ("input", "output"):
                    text = re.sub(r"\n\s*\n", "\n", latex_of(argument())).strip() + "\n"
                    found.append(DocNode("heading", (text_node(f"Sample {label}"),), number=3))
                    found.append(DocNode("preformatted", (text_node(text),), label))
                return found
            case "createsection":
                command, heading = map(latex_of, source.arguments("{{"))
                self.macros.definitions[command] = ("", None, f"\\section{{{heading}}}")
                return []
        return [text_node(self._symbol(name, source))]

    def _symbol(self, name: str, source: LatexSource) -> str:
        spec = _symbols().latex_context.get_macro_spec(name)
        symbol = known.SYMBOLS.get(name, spec and spec.simplify_repl)
        if isinstance(symbol, str) and symbol and not re.search("%[s(]", symbol):
            return symbol
        self.macros.warnings.append(f"\\{name} is not typeset, and is shown as typed")
        typed = f"\\{name}"
        while source.next_is("group"):
            typed += latex_of([source.rest.popleft()])
        return typed if typed.endswith("}") else f"{typed} "

    def _environment(self, name: str, body: LatexSource) -> list[DocNode]:
        if name.rstrip("*") in known.FORMULAS:
            return self._math("display_math", body.rest, known.FORMULAS[name.rstrip("*")])
        if name in known.TABLES:
            columns = latex_of(body.arguments(known.TABLES[name])[-1])
            return [self._table(columns, body)]
        if name in ("itemize", "enumerate", "description"):
            return self._list(name, body)
        if name in ("quote", "quotation"):
            return [DocNode("quote", blocks(self.nodes(body.rest)))]
        if name in ("tikzpicture", "picture"):
            self.macros.warnings.append(f"a {name} is left out: only TeX can draw it")
            return []
        if kind := re.search("figure|table", name):
            self._float = kind[0].capitalize()
        start = [_PARAGRAPH_END]
        if name in known.SECTIONS:
            start = self._command(name, body)
        elif name == "problem":  # olymp.sty's: the title, two file names and the limits
            title, *facts = map(self.nodes, body.arguments("{{{{{"))
            labels = ("Input file: ", "Output file: ", "Time limit: ", "Memory limit: ")
            start = [DocNode("heading", inlines(title))]
            for label, fact in zip(labels, facts, strict=True):
                start += blocks([text_node(label), *fact])
        else:
            body.arguments(known.ENVIRONMENT_LAYOUT.get(name, "["))
        return [*start, *self.nodes(body.rest), _PARAGRAPH_END]

    def _list(self, name: str, body: LatexSource) -> list[DocNode]:
        start = re.search(r"start *= *([0-9]{1,9})", latex_of(body.arguments("[")[0]))
        before, *parts = body.split("\\item")
        found, first = self.nodes(before.rest), int(start[1]) if start else 1
        labels = [item.arguments("[")[0] for item in parts]
        if labels and (number := re.fullmatch(r"([0-9]{1,9})\.", latex_of(labels[0]))):
            counted = (f"{int(number[1]) + n}." for n in range(len(labels)))
            if list(map(latex_of, labels)) == list(counted):  # a list that is numbered by hand
                name, first, labels = "enumerate", int(number[1]), [[]] * len(labels)
        items = (
            DocNode(
                "item", blocks(self._apply_style("strong", label) + self.nodes([" ", *item.rest]))
            )
            for label, item in zip(labels, parts, strict=True)
        )
        kind = "numbered_list" if name == "enumerate" else "bullet_list"
        return [*found, DocNode(kind, tuple(items), number=first)]

    def _table(self, columns: str, body: LatexSource) -> DocNode:
        letters = re.findall("[a-zA-Z]", re.sub(r"\{[^{}]*\}", "", columns))
        sides = [{"r": "right", "c": "center"}.get(letter, "left") for letter in letters]
        rows: list[DocNode] = []
        for row in body.split("\\\\", "\\tabularnewline"):
            row.arguments("[" * bool(rows))  # the space below the row before
            cells: list[DocNode] = []
            for part in row.split("&"):
                column = sum(cell.number for cell in cells)
                cell = DocNode("cell", align=sides[column] if column < len(sides) else "left")
                *before, rest = part.split("\\multicolumn")
                span = latex_of(rest.arguments("{{")[0]) if before else ""
                if re.fullmatch("[1-9][0-9]?", span):
                    cell = DocNode("cell", number=int(span), align="center")
                cells.append(replace(cell, children=blocks(self.nodes(rest.rest))))
            if len(cells) > 1 or cells[0].children:
                rows.append(DocNode("row", tuple(cells)))
        return DocNode("table", tuple(rows))
