"""The readers, one for each markup, and the limits that they share."""

from __future__ import annotations

import functools
import importlib
import os
import re

from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._problem.model import MarkupName, Problem
from hardcase._statements.tree import DocNode

MOST_CHARACTERS = 250_000
MOST_PAGE_CHARACTERS = 8_000_000  # a saved page also holds its site's scripts and styles
MOST_LEVELS = 32
_MOST_COMMANDS = 10_000  # brackets and backslashes, each of which a parser is slow to try
_ENDINGS: dict[MarkupName, tuple[str, ...]] = {
    "html": (".html", ".htm", ".xhtml"),
    "latex": (".tex",),
    "markdown": (".md", ".markdown"),
}
_SIGNS: dict[MarkupName, str] = {
    "markdown": r"(?m)^#{1,4} [^\W\d_]{2}",
    "html": r"(?i)<!doctype html|</(?:p|div|html|body|li|h[1-6])>",
    "latex": r"\\(?:(?:sub)?section\*?\{|problemname|InputFile"
    r"|begin\{(?:document|problem|Input|itemize)\})",
}


def markup_of(name: str, text: str) -> MarkupName:
    """Tell the markup from the file's ending, or else from the text."""
    ending = os.path.splitext(name)[1].lower()
    by_name = (markup for markup, endings in _ENDINGS.items() if ending in endings)
    by_text = (markup for markup, sign in _SIGNS.items() if re.search(sign, text))
    return next(by_name, None) or next(by_text, "text")


@functools.lru_cache(maxsize=16)
def parse(text: str, markup: MarkupName = "markdown") -> DocNode:
    """Read a statement into a document. Past the limits of size or nesting, it is refused."""
    most = MOST_PAGE_CHARACTERS if markup == "html" else MOST_CHARACTERS
    if len(text) > most:
        raise ProblemError(f"the statement has {len(text):,} characters, and may have {most:,}")
    if markup in ("markdown", "latex") and text.count("[") + text.count("\\") > _MOST_COMMANDS:
        raise ProblemError(f"the statement has over {_MOST_COMMANDS:,} brackets and backslashes")
    reader = importlib.import_module(f"{__name__}.{markup}")  # each loads its own library
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        document: DocNode = reader.read(re.sub("[\0\ud800-\udfff]", "\ufffd", text))
        if _levels(document) <= MOST_LEVELS:
            return document
    except RecursionError:
        pass
    raise ProblemError(f"the statement is nested more than {MOST_LEVELS} levels deep")


def _levels(node: DocNode) -> int:
    return max((1 + _levels(child) for child in node.children), default=0)


def statement_tree(problem: Problem, text: str | None = None) -> DocNode:
    """A problem's statement without its title. `text` is it with the placeholders filled in."""
    form, markup = problem.authoring.input_format, problem.presentation.markup
    try:
        document = parse(text or (form.fill if form else str)(problem.statement), markup)
    except ProblemError as cause:
        raise ProblemError(f"{problem.id}: {cause}") from cause
    if markup == "markdown":  # where a heading of the first level is one like any other
        return document
    body = (each for each in document.children if (each.kind, each.number) != ("heading", 1))
    return replace(document, children=tuple(body))
