"""An edit to a program's text, and the edits that are the same in every language."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from tree_sitter import Node

Kind = Literal[
    "comparison",
    "off-by-one",
    "constant",
    "min-max",
    "swapped-indices",
    "narrower-type",
    "arithmetic",
    "logic",
    "omission",
]

# Whichever of these is just below the largest answer is the "infinity" that tests must catch.
_SMALLER_INFINITIES = (10**2, 10**3, 10**4, 10**5, 10**6, 10**9)
LARGE_NUMBER = 10**6  # from here on it is a sentinel or a modulus, and off by one is no slip

_OPERATORS: Mapping[str, tuple[Kind, str]] = {
    "<": ("comparison", "<="),
    "<=": ("comparison", "<"),
    ">": ("comparison", ">="),
    ">=": ("comparison", ">"),
    "==": ("comparison", "!="),
    "!=": ("comparison", "=="),
    "+": ("arithmetic", "-"),
    "-": ("arithmetic", "+"),
    "*": ("arithmetic", "+"),
    "+=": ("arithmetic", "="),
    "-=": ("arithmetic", "+="),
    "|=": ("arithmetic", "="),
    "&&": ("logic", "||"),
    "||": ("logic", "&&"),
    "and": ("logic", "or"),
    "or": ("logic", "and"),
}
_OPPOSITES = {"min": "max", "min_element": "max_element", "fmin": "fmax", "any": "all"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


class Edit(Struct, frozen=True):
    kind: Kind
    start: int  # in bytes, as is the end
    end: int
    replacement: bytes

    def apply_to(self, code: bytes) -> bytes:
        return code[: self.start] + self.replacement + code[self.end :]


def text(node: Node | None) -> str:
    """A node's source, as Latin-1, which keeps every byte whatever the real encoding."""
    return (node.text or b"").decode("latin-1") if node else ""


def replace_node(kind: Kind, node: Node, replacement: str) -> Edit:
    return Edit(kind, node.start_byte, node.end_byte, replacement.encode("latin-1"))


def parts(node: Node | None) -> list[Node]:
    """A node's children, less punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def walk(root: Node, ignored: Callable[[Node], bool] = lambda node: False) -> Iterator[Node]:
    """Yield the nodes in the order of the text, but for ignored ones and all that is in them."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if not ignored(node):
            yield node
            waiting += reversed(node.children)


def other_operator(operator: Node) -> Iterator[Edit]:
    if found := _OPERATORS.get(text(operator)):
        # The blanks keep `a*+b` from turning into an increment.
        following = operator.next_sibling
        touches = following and following.start_byte == operator.end_byte
        blank = " " if touches and text(following)[:1] in "+-" else ""
        yield replace_node(found[0], operator, found[1] + blank)


def binary_edits(node: Node) -> Iterator[Edit]:
    """Another operator, a condition with one half forgotten, and a remainder not taken."""
    left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
    if not (left and operator and right):
        return
    yield from other_operator(operator)
    if text(operator) in ("&&", "||", "and", "or"):
        yield replace_node("omission", node, text(left))
        yield replace_node("omission", node, text(right))
    elif text(operator) == "%" and left.type != "string":
        yield replace_node("omission", node, text(left))


def opposite_function(name: Node) -> Iterator[Edit]:
    if opposite := _OPPOSITES.get(text(name)):
        yield replace_node("logic" if opposite in ("any", "all") else "min-max", name, opposite)


def swap_nodes(first: Node, second: Node, within: Node) -> Iterator[Edit]:
    if text(first) != text(second):
        whole, base = text(within), within.start_byte
        before = whole[: first.start_byte - base]
        between = whole[first.end_byte - base : second.start_byte - base]
        after = whole[second.end_byte - base :]
        yield replace_node(
            "swapped-indices", within, before + text(second) + between + text(first) + after
        )


def swap_arguments(call: Node, arguments: list[Node]) -> Iterator[Edit]:
    """Swap the first two neighbouring arguments that are plain names, as in f(u, v)."""
    for first, second in pairwise(arguments):
        if first.type == second.type == "identifier":
            yield from swap_nodes(first, second, call)
            return


def integer_edits(node: Node, value: int, suffix: str = "", *, grow: bool = True) -> Iterator[Edit]:
    if value < LARGE_NUMBER:
        if grow:
            yield replace_node("off-by-one", node, f"{value + 1}{suffix}")
        yield replace_node("off-by-one", node, f"{value - 1}{suffix}" if value else f"(-1{suffix})")
    if value >= 10**4:
        yield from smaller_constants(node, value, suffix)


def smaller_constants(node: Node, value: float, suffix: str = "") -> Iterator[Edit]:
    for smaller in _SMALLER_INFINITIES:
        if smaller < value:
            yield replace_node("constant", node, f"{smaller}{suffix}")


def float_edits(node: Node, value: float, suffix: str = "") -> Iterator[Edit]:
    if value >= 10**4:
        yield from smaller_constants(node, value, ".0" + suffix)
    elif 0 < value < 1e-3:  # a tolerance
        yield replace_node("constant", node, "0.0" + suffix)
        yield replace_node("constant", node, f"{value * 1000:.3e}{suffix}")
    else:
        yield replace_node("constant", node, f"{value + 1!r}{suffix}")


def off_by_one(node: Node, change: str) -> Edit:
    """An expression with one added or taken away, bracketed unless that is plainly needless."""
    simple = node.type == "identifier" or node.type.startswith(("call", "subscript"))
    operand = text(node) if simple else f"({text(node)})"
    return replace_node("off-by-one", node, f"{operand} {change} 1")
