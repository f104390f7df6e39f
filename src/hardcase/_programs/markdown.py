"""The code in an answer that is written in Markdown."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from hardcase._programs.language_names import language_called
from hardcase._programs.languages import Language

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def code_in_markdown(text: str, language: Language | None) -> tuple[str, Language | None]:
    """Return the last block tagged as `language`, else the last with no tag; and its language.

    With no `language`, a tag of any language counts. Text with no such block is returned as it is.
    """
    fences = [token for token in _parser().parse(text) if token.type == "fence"]
    tags = [(fence.info.split() or [""])[0] for fence in fences]
    named = [language_called(tag) if tag else None for tag in tags]
    chosen = [at for at, each in enumerate(named) if each and _is_wanted(each, language)]
    chosen = chosen or [at for at, tag in enumerate(tags) if not tag]
    if not chosen:
        return text, None
    fence = fences[chosen[-1]]
    # A lone fence after code closes a block that the prompt had opened.
    if len(fences) == 1 and not tags[0] and text.count(fence.markup) == 1:
        before = text.partition(fence.markup)[0]
        if before.strip() and not before.rstrip().endswith(":"):
            return before, None
    return fence.content, named[chosen[-1]]


def _is_wanted(tagged: Language, wanted: Language | None) -> bool:
    if wanted is None:
        return tagged.id not in ("bash", "sh")  # such a block tells how to run the program
    return not set(tagged.extensions).isdisjoint(wanted.extensions)


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Without HTML blocks, a fence is found after a line such as <answer> too.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "code"])
