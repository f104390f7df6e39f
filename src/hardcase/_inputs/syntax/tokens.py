"""The tokens of one line of a format."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple, NoReturn

from hardcase._errors import ProblemError
from hardcase._text import visible

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
    | (?P<name>[^\W\d]\w*)
    | (?P<text>"[^"]*"|'[^']*')
    | (?P<alphabet>\[(?:\\.|[^\]\\])*\])
    | (?P<sign>\.\.|<=|>=|==|!=|[-+*/%^<>(),:])
    | (?P<end>\#.*|$)
    )""",
    re.VERBOSE,
)
_MEANT = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "&": "and", "|": "or", "!": "not", "…": ".."}
MOST_TOKENS = 300  # keeps every expression far from Python's recursion limit


class Token(NamedTuple):
    kind: str  # the name of its group in _TOKEN
    text: str
    start: int


class Tokens:
    """A cursor over one line, whose errors name that line."""

    def __init__(self, line: str, place: str) -> None:
        self.line = line
        self.place = place
        self.at = 0
        self._tokens: list[Token] = []
        position = 0
        while not self._tokens or self._tokens[-1].kind != "end":
            match = _TOKEN.match(line, position)
            if match is None or match.lastgroup is None:
                self._refuse(line[position:].lstrip()[0])
            if len(self._tokens) > MOST_TOKENS:
                self.fail(f"a line of the format may have at most {MOST_TOKENS} tokens")
            kind = match.lastgroup
            self._tokens.append(Token(kind, match[kind], match.start(kind)))
            position = match.end()

    def _refuse(self, char: str) -> NoReturn:
        if char in "\"'[":
            self.fail(f"this {char} is never closed")
        if char == "?":
            self.fail("a gap is left here: type what it stands for in place of the ?")
        hint = f"; write {_MEANT[char]}" if char in _MEANT else ""
        self.fail(f"unexpected '{char}'{hint}")

    def fail(self, reason: str) -> NoReturn:
        raise ProblemError(f"{self.place}: {visible(reason, keep='')}")

    def fail_expecting(self, what: str, hint: str = "") -> NoReturn:
        found = "the end of the line" if self.done else f"'{self.peek().text}'"
        self.fail(f"expected {what}, found {found}{hint}")

    @property
    def done(self) -> bool:
        return self.peek().kind == "end"

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self.at + ahead, len(self._tokens) - 1)]

    def take(self, kind: str, what: str) -> str:
        if self.peek().kind != kind:
            self.fail_expecting(what)
        self.at += 1
        return self._tokens[self.at - 1].text

    def accept(self, *texts: str) -> str | None:
        """Step over the next token and return it, if it is one of these."""
        token = self.peek()
        if token.text not in texts:
            return None
        self.at += 1
        return token.text

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.fail_expecting(f"'{text}'")

    def finish(self) -> None:
        if not self.done:
            self.fail_expecting("the end of the line")

    def names(self) -> set[str]:
        """The names on the line, but not those of functions or within subscripts."""
        pairs = pairwise(self._tokens)
        return {one.text for one, after in pairs if one.kind == "name" and after.text != "("}

    def since(self, at: int) -> str:
        """The text from an earlier position of the cursor up to here."""
        return self.line[self._tokens[at].start : self.peek().start].strip()
