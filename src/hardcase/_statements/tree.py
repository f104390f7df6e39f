"""The document tree that every reader builds and every writer takes."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

_Key = TypeVar("_Key")
BLOCKS = frozenset(
    {"document", "heading", "paragraph", "preformatted", "quote", "rule", "table", "row"}
    | {"cell", "header_cell", "bullet_list", "numbered_list", "item"}
)
_AS_TEXT = {
    "math": "${}$",
    "display_math": "${}$",
    "code": "`{}`",
    "superscript": "^{{{}}}",
    "subscript": "_{{{}}}",
    "break": "\n",
    "image": "",
}


class DocNode(Struct, frozen=True):
    """A part of a statement.

    Headings, paragraphs and preformatted blocks hold inline nodes, and the other BLOCKS hold
    blocks. Inline are text, code, math, display_math, break, link, image, and the styles: strong,
    emphasis, underline, strike, superscript and subscript.
    """

    kind: str
    children: tuple[DocNode, ...] = ()
    text: str = ""  # also a formula's LaTeX, an address, or a preformatted block's label
    number: int = 1  # a heading's level, a list's first number, or the columns that a cell spans
    align: str = "left"  # of a cell
    warnings: tuple[str, ...] = ()  # of a document: what its reader did not understand

    def walk(self) -> Iterator[DocNode]:
        yield self
        for child in self.children:
            yield from child.walk()


def text_node(text: str) -> DocNode:
    return DocNode("text", text=text)


def plain_text(node: DocNode) -> str:
    """The words without their styles. Formulas are in dollars, and code is in backticks."""
    separator = "\n" if node.children and node.children[0].kind in BLOCKS else ""
    inside = (" | " if node.kind == "row" else separator).join(map(plain_text, node.children))
    is_leaf = not node.children and node.kind not in ("link", "preformatted")
    return _AS_TEXT.get(node.kind, "{}").format(node.text if is_leaf else inside)


def is_right_to_left(node: DocNode) -> bool:
    """Whether most of its letters, outside code and formulas, are of a script such as Arabic."""
    text = "".join(each.text for each in node.walk() if each.kind == "text")
    classes = [] if text.isascii() else list(map(unicodedata.bidirectional, text))
    return classes.count("R") + classes.count("AL") > classes.count("L")


def _runs(
    nodes: Iterable[DocNode], key: Callable[[DocNode], _Key]
) -> Iterator[tuple[_Key, list[DocNode]]]:
    return ((value, list(run)) for value, run in itertools.groupby(nodes, key))


def _is_block(node: DocNode) -> bool:
    return node.kind in BLOCKS


def blocks(nodes: Iterable[DocNode]) -> tuple[DocNode, ...]:
    """Put each run of inline nodes in a paragraph. An empty paragraph only ends such a run."""
    found: list[DocNode] = []
    for is_block, run in _runs(nodes, _is_block):
        found += run if is_block else [DocNode("paragraph", inlines(run))]
    return tuple(node for node in found if node.children or node.kind in ("rule", "item"))


def inlines(nodes: Iterable[DocNode]) -> tuple[DocNode, ...]:
    """The content of a paragraph, heading or cell: spaces collapsed, and ends trimmed."""
    flat = (part for node in nodes for part in (_words(node) if node.kind in BLOCKS else [node]))
    found = merge_text(flat)
    for index, node in enumerate(found):
        if node.kind == "text":
            text = re.sub(r"[ \t\n]+", " ", node.text)
            if index == 0 or found[index - 1].kind == "break":
                text = text.lstrip()
            if index == len(found) - 1 or found[index + 1].kind == "break":
                text = text.rstrip()
            found[index] = text_node(text)
    found = [node for node in found if node.text or node.kind != "text"]
    content = [index for index, node in enumerate(found) if node.kind != "break"]
    return tuple(found[content[0] : content[-1] + 1] if content else ())


def _words(block: DocNode) -> tuple[DocNode, ...]:
    if block.kind == "preformatted":
        lines = plain_text(block).rstrip().split("\n")
        return tuple(
            part for line in lines for part in (DocNode("break"), DocNode("code", text=line))
        )
    return (text_node(" "), *inlines(block.children), text_node(" "))


def merge_text(nodes: Iterable[DocNode]) -> list[DocNode]:
    """Merge neighbouring pieces of text, and of code."""
    found: list[DocNode] = []
    for kind, run in _runs(nodes, lambda node: node.kind):
        merges = kind in ("text", "code")
        found += [DocNode(kind, text="".join(node.text for node in run))] if merges else run
    return found


def apply_style(kind: str, nodes: Iterable[DocNode], address: str = "") -> list[DocNode]:
    """Apply a style, a link or "code" to nodes. Blocks stay outside it, and so do formulas."""
    found: list[DocNode] = []
    for is_block, run in _runs(merge_text(nodes), _is_block):
        if is_block or kind == "code":
            found += (_style_within(kind, node, address) for node in run)
        else:
            is_blank = all(node.kind == "text" and not node.text.strip() for node in run)
            found += run if is_blank else [DocNode(kind, tuple(run), address)]
    return found


def _style_within(kind: str, node: DocNode, address: str) -> DocNode:
    if node.kind == "text":
        return DocNode("code", text=node.text.replace("\n", " ")) if node.text.strip() else node
    if node.kind in ("preformatted", "image"):
        return node
    return replace(node, children=tuple(apply_style(kind, node.children, address)))
