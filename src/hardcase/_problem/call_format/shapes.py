"""What stands at one place in a function's arguments, learnt from what the tests put there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from hardcase._problem.signature import INTEGER_BITS, ValueType

SEQUENCES = (list, tuple, set, frozenset)
_MOST_FIELDS = 6
_SEEDS: dict[str, list[Any]] = {
    **dict.fromkeys(INTEGER_BITS, [1, 2, 9]),  # noqa: RUF024 (they are only read)
    "float": [0.5, 2.0],
    "bool": [False, True],
    "str": ["a", "bac"],
    "char": ["a", "b"],
}


class Property(Struct, frozen=True):
    """Something that every test has at one place."""

    kind: str
    text: str  # follows the place's name: "is sorted"
    holds: Callable[[Any], object]
    is_firm: bool
    repair: Callable[[Any], Any] | None = None


class Shape(Struct):
    name: str  # as in "an item of xs"
    seen: list[Any]
    items: Shape | None = None  # of a sequence; a dict's values
    keys: Shape | None = None
    fields: tuple[Shape, ...] = ()  # instead of items, where each position has its own meaning
    declared: ValueType | None = None
    low: float = 0  # the range to draw from, for a number
    high: float = 0
    shortest: int = 0  # and for a length
    longest: int = 0
    letters: tuple[str, ...] = ()  # and for a text: each is a string to take its characters from
    properties: list[Property] = []

    @property
    def is_tree(self) -> bool:
        return bool(self.declared and self.declared.name == "TreeNode")

    def of_type(self, *kinds: type) -> list[Any]:
        return [each for each in self.seen if type(each) in kinds]

    def inner(self) -> list[Shape]:
        return list(filter(None, (self.keys, self.items, *self.fields)))

    def walk(self) -> Iterator[Shape]:
        yield self
        for each in self.inner():
            yield from each.walk()

    def parts(self, value: Any) -> Iterator[tuple[Shape, Any]]:
        """What a value holds, each with its shape."""
        if type(value) is dict and self.keys and self.items:
            yield from ((self.keys, each) for each in value)
            yield from ((self.items, each) for each in value.values())
        elif type(value) in SEQUENCES and self.fields:
            yield from zip(self.fields, value, strict=False)
        elif type(value) in SEQUENCES and self.items:
            yield from ((self.items, x) for x in value if not (x is None and self.is_tree))

    def broken_by(self, value: Any) -> Iterator[tuple[Shape, Property]]:
        yield from ((self, each) for each in self.properties if not each.holds(value))
        for shape, part in self.parts(value):
            yield from shape.broken_by(part)


def shape_of(name: str, values: Sequence[Any], declared: ValueType | None = None) -> Shape:
    """`declared` gives a shape to what no test shows, such as the items of an empty list."""
    kind = declared.inner[0] if declared and declared.name == "optional" else declared
    shape = Shape(name, list(values), declared=kind)
    if kind and all(each is None for each in values):
        shape.seen += _SEEDS.get(kind.name) or [_empty(kind)]
    if declared is not kind and None not in shape.seen:
        shape.seen.append(None)
    inner: Sequence[ValueType | None] = kind.inner if kind else ()
    if kind and kind.name.endswith("Node"):
        inner = [ValueType("int")]
    rows, mappings = shape.of_type(*SEQUENCES), shape.of_type(dict)
    if mappings and (inner or any(mappings)):
        keys, items = inner or (None, None)
        shape.keys = shape_of(f"a key of {name}", [x for each in mappings for x in each], keys)
        found = [x for each in mappings for x in each.values()]
        shape.items = shape_of(f"a value of {name}", found, items)
    elif rows and (kind.name == "tuple" if kind else _is_record(rows)):
        columns = enumerate(zip(*rows, strict=True))
        shape.fields = tuple(
            shape_of(f"field {at + 1} of {name}", column, inner[at] if inner else None)
            for at, column in columns
        )
    elif rows:
        found = [x for row in rows for x in in_order(row) if not (x is None and shape.is_tree)]
        if found or inner:
            shape.items = shape_of(f"an item of {name}", found, inner[0] if inner else None)
    return shape


def in_order(items: Any) -> list[Any]:
    """A sequence's items. A set's come in an order that does not depend on the process."""
    return sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)


def _empty(kind: ValueType) -> Any:
    if kind.name == "tuple":
        inner = (each.inner[0] if each.name == "optional" else each for each in kind.inner)
        return tuple(_SEEDS[x.name][0] if x.name in _SEEDS else _empty(x) for x in inner)
    return {"dict": {}, "set": set()}.get(kind.name, [])


def _is_record(rows: list[Any]) -> bool:
    """Whether all have one length, with types that differ by position."""
    if len({len(row) for row in rows}) > 1 or len(rows[0]) > _MOST_FIELDS:
        return False
    if any(isinstance(row, set | frozenset) for row in rows):
        return False
    kinds = [
        {float if type(x) is int else type(x) for x in each} for each in zip(*rows, strict=True)
    ]
    return len(rows) > 1 and all(len(x) == 1 for x in kinds) and len(set().union(*kinds)) > 1
