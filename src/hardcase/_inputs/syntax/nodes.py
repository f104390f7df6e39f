"""A parsed format.

Every value of an input is held as an integer, its *code*: an int is itself, a real is counted in
units of its last digit, a symbol or word is its place in the alphabet, and a token is its place
among all tokens, shortest first. So only reading, writing and expressions tell the kinds apart.

This module is copied into exported validators (see standalone.py), which may run on Python 3.8.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Dict, List  # noqa: UP035

# The values of one round of a block, by id. A single value is a code. A table is a list of rows
# of codes, and an array or string is a table of one row. A repeat is a list of records, and an
# either is the pair of the chosen option's number and its record.
Record = Dict[int, Any]  # noqa: UP006
Values = List[Any]  # noqa: UP006 (the latest value in each id, or None)

LONGEST_TOKEN = 200


@dataclass(frozen=True)
class Expr:
    op: str  # "constant", "name", an operator or a function
    args: tuple[Expr, ...] = ()
    value: Any = None  # of a constant; for a name, its id
    text: str = ""  # as it was written

    def walk(self) -> Iterator[Expr]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def field_ids(self) -> frozenset[int]:
        return frozenset(part.value for part in self.walk() if part.op == "name")


@dataclass(frozen=True)
class Field:
    id: int
    name: str
    low: Expr  # a code, as is `high`
    high: Expr
    kind: str = "int"  # or "real", "char", "word", "token"
    digits: int = 0
    padded: bool = False  # a real is written with all its digits
    minus_zero: bool = False  # a real may be written as -0.0, as printf writes a tiny one
    alphabets: tuple[str, ...] = ()  # of a token, by position; the last serves for the rest
    symbols: tuple[str, ...] = ()  # those past `high` come only from `once` and `diagonal`
    shape: str = "single"  # or "array", "string", "permutation", "matrix", "grid"
    lengths: tuple[Expr, ...] = ()  # none, or one, or rows and columns
    # "counter", "length" (one that the file does not state), "vertex" (an end of an edge) or
    # "term" (what a condition calls `a[i]`, its `i`, or `previous(x)`).
    implied: str = ""
    free_length: int | None = None  # the id of an implied length
    counter: int | None = None
    order: str = ""  # or "sorted", "descending"
    distinct: bool = False
    once: tuple[int, ...] = ()
    diagonal: int | None = None
    symmetric: bool = False
    border: int | None = None
    pattern: str = ""  # of a string: "number", "positive" or "balanced"
    polygon: str = ""  # of a matrix whose rows are vertices: "simple" or "convex"
    turning: int = 0  # of a polygon: 1 if it must go counterclockwise, -1 if clockwise

    @property
    def is_derived(self) -> bool:
        """Whether it follows from other values, so that it is never drawn and has no bounds."""
        return self.implied in ("counter", "term")

    @property
    def joined(self) -> bool:
        return self.shape in ("string", "grid")

    def value(self, code: int) -> Any:
        """What a code stands for in an expression."""
        if self.symbols:
            return self.symbols[code]
        return Fraction(code, 10**self.digits) if self.kind == "real" else code

    def token(self, code: int) -> str:
        """How a code is written in the file."""
        if self.symbols:
            return self.symbols[code]
        if self.alphabets:
            return self._spell_token(code)
        if not self.digits:
            return str(code)
        whole, part = divmod(abs(code), 10**self.digits)
        decimals = f".{part:0{self.digits}}"
        if not self.padded:
            decimals = decimals.rstrip("0") if part else ""
        return f"{'-' if code < 0 else ''}{whole}{decimals}"

    def alphabet_at(self, position: int) -> str:
        return self.alphabets[min(position, len(self.alphabets) - 1)]

    def code_of_token(self, token: str) -> int:
        """Raises ValueError if a symbol is not in its position's alphabet."""
        code = 0
        for position, symbol in enumerate(token):
            alphabet = self.alphabet_at(position)
            code = code * len(alphabet) + alphabet.index(symbol)
        return self.tokens_shorter_than(len(token)) + code

    def tokens_shorter_than(self, length: int) -> int:
        """How many there are, with the empty one; so also the first code of this length."""
        total, count = 0, 1
        for position in range(length):
            total, count = total + count, count * len(self.alphabet_at(position))
        return total

    def _spell_token(self, code: int) -> str:
        length, count = 0, 1
        while code >= count:
            code, count = code - count, count * len(self.alphabet_at(length))
            length += 1
        symbols = []
        for position in reversed(range(length)):
            code, index = divmod(code, len(self.alphabet_at(position)))
            symbols.append(self.alphabet_at(position)[index])
        return "".join(reversed(symbols))


@dataclass(frozen=True)
class Line:
    """One line of the file, or all the lines of a matrix or grid."""

    items: tuple[Field | str, ...]  # a str is one token of fixed text

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return tuple(item for item in self.items if isinstance(item, Field))


@dataclass(frozen=True)
class Graph:
    name: str
    source: Field
    target: Field
    tree: bool = False
    directed: bool = False
    simple: bool = False
    connected: bool = False
    acyclic: bool = False
    loopless: bool = False
    ordered: bool = False  # each edge has its lesser end first
    bipartite: bool = False
    shape: str = ""  # of a tree: "path", "star" or "binary"


@dataclass(frozen=True)
class Repeat:
    """A block that is repeated; each repetition is a *round*. A graph has a round for each edge."""

    id: int
    count: Expr
    body: tuple[Node, ...]
    counter: int | None = None
    free_length: int | None = None
    until: str | None = None  # the line that ends a free number of rounds, if not the file's end
    graph: Graph | None = None
    previous: tuple[tuple[int, int], ...] = ()  # the id of each `previous(x)`, and that of x


@dataclass(frozen=True)
class Either:
    id: int
    options: tuple[tuple[Node, ...], ...]  # each is a line, then its conditions
    openings: tuple[tuple[str, ...], ...]  # the fixed tokens that each option starts with


@dataclass(frozen=True)
class Where:
    condition: Expr


@dataclass(frozen=True)
class Element:
    """A term such as `a[i+1]`."""

    id: int
    table: int
    # For each axis, the id of an index that runs (or None) and what is added to it.
    subscripts: tuple[tuple[int | None, Expr], ...]


@dataclass(frozen=True)
class Each:
    """A condition that holds at all values of its indices for which its elements exist."""

    id: int  # the last of its terms' ids
    condition: Expr
    elements: tuple[Element, ...]
    indices: tuple[int, ...]


@dataclass(frozen=True)
class Total:
    id: int  # holds the sum so far; while drawing, how much the round may add
    amount: Expr
    cap: Expr


@dataclass(frozen=True)
class Distinct:
    id: int  # holds the values seen so far
    fields: tuple[int, ...]


@dataclass(frozen=True)
class Order:
    """The values of some fields, read round after round, are in order."""

    id: int  # holds the latest value
    fields: tuple[int, ...]
    descending: bool
    strict: bool

    @property
    def text(self) -> str:
        return ("strictly " if self.strict else "") + (
            "descending" if self.descending else "sorted"
        )

    def allows(self, earlier: int, later: int) -> bool:
        return (earlier - later if self.descending else later - earlier) >= self.strict


if TYPE_CHECKING:
    Node = Line | Repeat | Either | Where | Each | Total | Distinct | Order
    Block = tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Spec:
    """A whole format. Each field and block has an *id*: a number, in the order of the text."""

    body: tuple[Node, ...]
    fields: dict[int, Field]
    id_count: int
    origin: str = ""

    @cached_property
    def named_ids(self) -> frozenset[int]:
        """Those that some expression or condition uses."""
        node_ids: set[int] = set()
        for part in (*self.fields.values(), *all_nodes(self.body)):
            exprs = (*vars(part).values(), *(part.lengths if isinstance(part, Field) else ()))
            node_ids.update(*(expr.field_ids() for expr in exprs if isinstance(expr, Expr)))
            if isinstance(part, Distinct):
                node_ids.update(part.fields)
            for element in part.elements if isinstance(part, Each) else ():
                node_ids.update(
                    {element.table}, *(offset.field_ids() for _, offset in element.subscripts)
                )
        return frozenset(node_ids)


def constant(value: Any) -> Expr:
    return Expr("constant", value=value, text=str(value))


def name_of(field: Field) -> Expr:
    return Expr("name", value=field.id, text=field.name)


def own_ids(block: Block) -> list[int]:
    """The keys of a record of this block."""
    node_ids = []
    for node in block:
        for part in node.fields if isinstance(node, Line) else (node,):
            if isinstance(part, (Field, Repeat)) and part.free_length is not None:
                node_ids.append(part.free_length)
            if isinstance(part, (Field, Repeat, Either)):
                node_ids.append(part.id)
    return node_ids


def all_nodes(block: Block) -> Iterator[Node]:
    """Every node of a block and of the blocks inside it, in the order of the text."""
    for node in block:
        yield node
        if isinstance(node, Repeat):
            yield from all_nodes(node.body)
        elif isinstance(node, Either):
            for option in node.options:
                yield from all_nodes(option)
