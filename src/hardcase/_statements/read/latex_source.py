"""LaTeX as TeX takes it in: piece by piece, with arguments, and with the author's macros expanded.

pylatexenc finds the commands, groups, formulas and comments. It is told of no command's arguments,
since an author's own macros have some too: whoever reads a command takes them from the `Source`.
"""

from __future__ import annotations

import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from pylatexenc import latexwalker as tex
from pylatexenc.macrospec import LatexContextDb

from hardcase._errors import ProblemError
from hardcase._statements.read import MOST_CHARACTERS, MOST_LEVELS

VERBATIM = re.compile(
    r"(?s)\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted(?=\}\{)|comment)\}"
    r"(?:[\[{][^\n]*[\]}])?[ \t]*\n?(?P<block>.*?)(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[])(?P<code>[^\n]*?)(?P=mark)"
    r"|\\(?P<command>url|href)\{(?P<address>[^{}\s]*)\}"
)
_DEFINES = re.compile(r"\\(?:(?:re)?new(?:command|environment)|providecommand|[gex]?def)")
_KINDS = {"": "group", "inline": "math", "display": "display_math"}
_DEPTH_CHANGES = {"\\begin": 1, "\\end": -1}
_LONGEST_OPTION = 500


class Construct(Struct, frozen=True):
    """A command, a group or a formula."""

    kind: str  # "group", "math", "display_math", or a command's name after its backslash
    latex: str
    inside: tuple[Piece, ...] = ()


Piece = Construct | str  # a str is one character


class _Walker(tex.LatexWalker):  # type: ignore[misc]
    def get_token(self, pos: int, **options: Any) -> Any:
        # A definition may hold half an environment, so \begin and \end are ordinary commands.
        token = super().get_token(pos, **options | {"environments": False})
        if token.tok == "macro" and (verbatim := VERBATIM.match(self.s, token.pos)):
            token.arg, token.len, token.post_space = "verbatim", len(verbatim[0]), ""
        return token


def kind_of(piece: Piece) -> str:
    return piece if isinstance(piece, str) else piece.kind


def latex_of(pieces: Iterable[Piece]) -> str:
    return "".join(each if isinstance(each, str) else each.latex for each in pieces)


def _pieces(nodes: Iterable[Any]) -> Iterator[Piece]:
    for node in nodes:
        if isinstance(node, tex.LatexCharsNode):
            yield from node.chars
        elif isinstance(node, tex.LatexMacroNode):
            yield Construct(f"\\{node.macroname}", node.latex_verbatim())
        elif isinstance(node, tex.LatexGroupNode | tex.LatexMathNode):
            kind = _KINDS[getattr(node, "displaytype", "")]
            yield Construct(kind, node.latex_verbatim(), tuple(_pieces(node.nodelist)))


class Macros:
    """What a statement has defined so far, and what was wrong with it."""

    def __init__(self) -> None:
        self.definitions: dict[str, tuple[str, str | None, str]] = {}  # arguments, default, body
        self.warnings: list[str] = []
        self._characters_left = 2 * MOST_CHARACTERS

    def parse(self, latex: str, tolerant: bool = False) -> list[Piece]:
        self._characters_left -= len(latex) + 20
        if self._characters_left < 0:
            raise ProblemError("the statement's macros expand without end, or to too much text")
        walker = _Walker(latex, latex_context=LatexContextDb(), tolerant_parsing=tolerant)
        try:
            return list(_pieces(walker.get_latex_nodes()[0]))
        except tex.LatexWalkerError as error:
            if tolerant:
                raise ProblemError(f"the statement's LaTeX cannot be read: {error}") from error
            self.warnings.append(f"its LaTeX is not well formed: {getattr(error, 'msg', error)}")
            return self.parse(latex, tolerant=True)


class LatexSource:
    """The pieces that are yet to be read."""

    def __init__(self, pieces: Iterable[Piece], macros: Macros) -> None:
        self.rest = deque(pieces)
        self._macros = macros

    def __iter__(self) -> Iterator[Piece]:
        """Yield the pieces, after definitions are noted and their uses are replaced."""
        while self.rest:
            piece = self.rest.popleft()
            name = kind_of(piece)
            if name in _DEPTH_CHANGES and self.rest:
                name += latex_of([self.rest[0]])
            if _DEFINES.fullmatch(name):
                self._define(name)
            elif name in self._macros.definitions:
                self.arguments("{" * name.endswith("}"))
                self._expand(*self._macros.definitions[name])
            else:
                yield piece

    def arguments(self, kinds: str) -> list[list[Piece]]:
        """Take one for each of `kinds`: * a star, [ an optional one, and { a required one."""
        return [self._required() if kind == "{" else self._optional(kind) for kind in kinds]

    def _required(self) -> list[Piece]:
        while self.rest and self.rest[0] in (" ", "\t", "\n"):
            self.rest.popleft()
        piece = self.rest.popleft() if self.rest else ""
        return (
            list(piece.inside)
            if isinstance(piece, Construct) and piece.kind == "group"
            else [piece]
        )

    def _optional(self, opening: str) -> list[Piece]:
        ahead = itertools.islice(self.rest, _LONGEST_OPTION)
        if next(ahead, "") != opening or (opening == "[" and "]" not in ahead):
            return []
        self.rest.popleft()
        return list(iter(self.rest.popleft, "]")) if opening == "[" else [opening]

    def next_is(self, kind: str) -> bool:
        return bool(self.rest) and kind_of(self.rest[0]) == kind

    def until(self, *kinds: str) -> list[Piece]:
        """Take what stands before the next of these that is in no inner environment."""
        taken: list[Piece] = []
        depth = 0
        while self.rest and not (depth <= 0 and kind_of(self.rest[0]) in kinds):
            taken.append(self.rest.popleft())
            depth += _DEPTH_CHANGES.get(kind_of(taken[-1]), 0)
            if depth > MOST_LEVELS:
                raise RecursionError
        return taken

    def split(self, *kinds: str) -> list[LatexSource]:
        parts = [LatexSource(self.until(*kinds), self._macros)]
        while self.rest:
            self.rest.popleft()
            parts.append(LatexSource(self.until(*kinds), self._macros))
        return parts

    def _define(self, command: str) -> None:
        name = latex_of(self.arguments("*{")[1]).strip()
        count, default = "", None
        if command.endswith("def"):
            count = latex_of(self.until("group"))[-1:]  # of #1#2
        else:
            count = latex_of(self._optional("["))
            default = latex_of(self._optional("[")) if self.next_is("[") else None
        kinds = "{" * (int(count) if count in tuple("123456789") else 0)
        if command.endswith("environment"):
            body, end = map(latex_of, self.arguments("{{"))
            self._macros.definitions[f"\\end{{{name}}}"] = ("", None, end)
            self._macros.definitions[f"\\begin{{{name}}}"] = (kinds, default, body)
        else:
            self._macros.definitions[name] = (kinds, default, latex_of(self._required()))

    def _expand(self, kinds: str, default: str | None, body: str) -> None:
        values = [] if default is None else [latex_of(self._optional("[")) or default]
        values += map(latex_of, self.arguments(kinds[len(values) :]))
        by_mark = {"##": "#"} | {f"#{number}": value for number, value in enumerate(values, 1)}
        latex = re.sub(r"(?<!\\)#[#1-9]", lambda mark: by_mark.get(mark[0], ""), body)
        self.rest.extendleft(reversed(self._macros.parse(latex)))
