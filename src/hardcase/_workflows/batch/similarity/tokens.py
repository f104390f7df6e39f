"""A program as tokens that renaming, comments and layout do not change."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from msgspec import Struct
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Name, String
from pygments.util import ClassNotFound

from hardcase._programs.languages import languages

RUN_LENGTH = 10
_PIECE = re.compile(r"\w+|[^\s{};\\]")  # braces and semicolons are as free as layout


class TokenSequence(Struct, frozen=True):
    """A name is held as the distance back to its last use, or 0; all else as its text."""

    values: tuple[str | int, ...]
    spans: Sequence[tuple[int, int]]  # in the text

    def runs(self) -> list[int]:
        """Return the hash of the RUN_LENGTH tokens that start at each token.

        Within a run it matters which names are the same, and not what they are.
        """
        values = self.values
        return [
            hash(
                tuple(
                    0 if type(value) is int and value > at else value
                    for at, value in enumerate(values[start : start + RUN_LENGTH])
                )
            )
            for start in range(len(values) - RUN_LENGTH + 1)
        ]


@functools.lru_cache(maxsize=32)  # a program may be in many of the pairs that are shown
def tokens_of(text: str, language: str) -> TokenSequence:
    values: list[str | int] = []
    spans: list[tuple[int, int]] = []
    last_use: dict[str, int] = {}
    for start, kind, piece in _lexer(language).get_tokens_unprocessed(text + "\n"):
        if kind[:1] == Comment or kind == String.Doc or piece.isspace() or not piece:
            continue
        if kind[:2] == String and values[-1:] == ['"']:
            spans[-1] = (spans[-1][0], start + len(piece))
        elif kind[:2] == String:
            values.append('"')
            spans.append((start, start + len(piece)))
        else:
            is_name = kind[:1] == Name
            for word in _PIECE.finditer(piece):
                if is_name and word[0].isidentifier():
                    here = len(values)
                    values.append(here - last_use.get(word[0], here))
                    last_use[word[0]] = here
                else:
                    values.append(word[0])
                spans.append((start + word.start(), start + word.end()))
    return TokenSequence(tuple(values), spans)


def lexer_name(language: str) -> str:
    """Programs are compared where this is the same, as for Python and PyPy."""
    return str(_lexer(language).name)


@functools.cache
def _lexer(language: str) -> Lexer:
    try:
        extension = languages()[language].extensions[0]
        return get_lexer_for_filename("a.cpp" if extension == ".c" else f"a{extension}")
    except (ClassNotFound, LookupError):
        return get_lexer_by_name("cpp")  # it knows names, numbers and strings in most languages
