"""Which fields are sizes, and which are indices into what they size."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from hardcase._inputs.syntax.nodes import (
    Either,
    Expr,
    Field,
    Line,
    Repeat,
    Spec,
    all_nodes,
    own_ids,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block


class Linear(NamedTuple):
    """`factor * name + offset`."""

    id: int | None
    factor: int
    offset: int


class Index(NamedTuple):
    size: int  # the id of n
    base: int  # the value that stands for the first of the n


def linear(expr: Expr, spec: Spec) -> Linear | None:
    if expr.op == "constant":
        return Linear(None, 0, expr.value)
    if expr.op == "name":
        return Linear(expr.value, 1, 0)
    if expr.op == "len" and len(lengths := spec.fields[expr.args[0].value].lengths) == 1:
        return linear(lengths[0], spec)
    if expr.op not in ("+", "-", "*"):
        return None
    left, right = (linear(arg, spec) for arg in expr.args)
    if left is None or right is None or (left.id is not None and right.id is not None):
        return None
    node_id = right.id if left.id is None else left.id
    if expr.op == "*":
        factor = left.factor * right.offset + right.factor * left.offset
        return Linear(node_id, factor, left.offset * right.offset)
    sign = 1 if expr.op == "+" else -1
    return Linear(node_id, left.factor + sign * right.factor, left.offset + sign * right.offset)


class Roles:
    """Sorts the fields of a format into sizes, indices and values."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.sizes: set[int] = set()
        for node in all_nodes(spec.body):
            if isinstance(node, Repeat):
                self._note_sizes(node.count)
        for field in spec.fields.values():
            self._note_sizes(*field.lengths)
            if field.implied in ("length", "vertex"):
                self._note_sizes(field.low, field.high)
        self.indices: dict[int, Index] = {}
        self._depths: dict[int, int] = {}
        self._note_depths(spec.body, 0)
        for node_id in sorted(spec.fields):
            if node_id not in self.sizes and (index := self._index(spec.fields[node_id])):
                self.indices[node_id] = index
                if not spec.fields[node_id].implied:
                    self.sizes.add(index.size)
        # The repeats and eithers with a size inside: the only ones to search for sizes.
        self.sized_blocks = {
            node.id
            for node in all_nodes(spec.body)
            if isinstance(node, (Repeat, Either))
            if self.sizes.intersection(own_ids(tuple(all_nodes((node,)))[1:]))
        }

    def of(self, field: Field) -> str:
        """The class of a field, as a draw request names it."""
        if field.id in self.sizes:
            return "sizes"
        return "indices" if field.id in self.indices else "values"

    def _note_sizes(self, *exprs: Expr) -> None:
        for node_id in (node_id for expr in exprs for node_id in expr.field_ids()):
            field = self._spec.fields[node_id]
            if not field.lengths and not field.is_derived:
                self.sizes.add(node_id)

    def _note_depths(self, block: Block, depth: int) -> None:
        for node in block:
            if isinstance(node, Line):
                self._depths |= {field.id: depth + len(field.lengths) for field in node.fields}
            elif isinstance(node, Repeat):
                self._note_depths(node.body, depth + 1)
            elif isinstance(node, Either):
                for option in node.options:
                    self._note_depths(option, depth)

    def _index(self, field: Field) -> Index | None:
        end = linear(field.high, self._spec)
        if field.kind != "int" or end is None or end.id is None:
            return None
        if end.factor != 1 or end.offset not in (0, -1):
            return None
        base = 1 + end.offset
        if end.id in self.indices:  # as in `l: int 1..r`, or `parent: int 1..i`
            size, base = self.indices[end.id]
        elif end.id in self.sizes or (
            # Many values up to one n: it is the size of something that the file does not list.
            self._depths.get(field.id, 0) > self._depths.get(end.id, 99)
        ):
            size = end.id
        else:
            return None
        if field.low.op == "constant" and field.low.value in (0, 1):
            base = field.low.value
        return Index(size, base)


@lru_cache(maxsize=32)
def roles_of(spec: Spec) -> Roles:
    return Roles(spec)
