"""An input format whose fields are a function's arguments.

A parameter is the field of its name, or the edges of the graph of its name. A field within a
repeated block is a list with an item for each round. Other fields must be lengths of these.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.nodes import Either, Expr, Field, Line, Repeat, Spec
from hardcase._inputs.validate.read import read

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Record


def names_of(spec: Spec) -> set[str]:
    """The names that can be parameters."""
    return set(_names(spec.body))


def values_of(spec: Spec, data: bytes) -> dict[str, Any]:
    """Read an input's values by name. Raises InvalidInputError."""
    return _values(spec.body, read(spec, data))


def text_of(spec: Spec, values: Mapping[str, Any]) -> bytes:
    """The input that has these values, not yet validated. Raises ValueError."""
    try:
        return "".join(f"{line}\n" for line in _lines(spec.body, dict(values))).encode()
    except (TypeError, IndexError) as cause:
        raise ValueError(
            "the arguments do not have the shapes of the input format's fields"
        ) from cause


def _names(block: Block) -> list[str]:
    names = []
    for node in block:
        if isinstance(node, Line):
            names += [field.name for field in node.fields]
        elif isinstance(node, Repeat):
            names += [*([node.graph.name] if node.graph else []), *_names(node.body)]
    return names


def _values(block: Block, record: Record) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for node in block:
        if isinstance(node, Line):
            values |= {field.name: _value(field, record[field.id]) for field in node.fields}
        elif isinstance(node, Repeat):
            rounds = [_values(node.body, each) for each in record[node.id]]
            values |= {name: [each[name] for each in rounds] for name in _names(node.body)}
            if node.graph:
                values[node.graph.name] = [list(each.values()) for each in rounds]
    return values


def _value(field: Field, codes: Any) -> Any:
    def one(code: int) -> Any:
        return float(field.value(code)) if field.kind == "real" else field.value(code)

    if not field.lengths:
        return one(codes)
    rows = ["".join(map(one, row)) if field.joined else list(map(one, row)) for row in codes]
    return rows if len(field.lengths) == 2 else rows[0]


def _lines(block: Block, values: dict[str, Any]) -> list[str]:
    _add_lengths(block, values)
    lines = []
    for node in block:
        if isinstance(node, Line):
            tables = [each for each in node.fields if len(each.lengths) == 2]
            if tables:
                lines += [_tokens(row) for row in _argument(values, tables[0].name)]
                continue
            parts = (
                x if isinstance(x, str) else _tokens(_argument(values, x.name)) for x in node.items
            )
            lines.append(" ".join(filter(None, parts)))
        elif isinstance(node, Repeat):
            for inner in _rounds(node, values):
                lines += _lines(node.body, inner)
            lines += [node.until] if node.until else []
        elif isinstance(node, Either):
            raise ValueError("a format with `either` cannot hold `args`; give the test's `input`")
    return lines


def _rounds(node: Repeat, values: Mapping[str, Any]) -> list[dict[str, Any]]:
    names: Collection[str] = _names(node.body)
    if node.graph and node.graph.name in values:
        return [dict(zip(names, edge, strict=True)) for edge in values[node.graph.name]]
    names = [name for name in names if name in values]
    rounds = zip(*(values[name] for name in names), strict=True)
    return [dict(zip(names, each, strict=True)) for each in rounds]


def _add_lengths(block: Block, values: dict[str, Any]) -> None:
    """Give each field that is no parameter the length of what it measures."""

    def measure(length: Expr, size: int) -> None:
        if length.op == "-" and length.args[1].op == "constant":  # as a tree has n - 1 edges
            length, size = length.args[0], size + length.args[1].value
        if length.op == "name":
            values.setdefault(length.text, size)

    for node in block:
        if isinstance(node, Repeat):
            measure(node.count, len(_rounds(node, values)))
        for field in node.fields if isinstance(node, Line) else ():
            value = values.get(field.name)
            for length in field.lengths if value is not None else ():
                measure(length, len(value or ()))
                value = value[0] if value else ()


def _argument(values: Mapping[str, Any], name: str) -> Any:
    if name not in values:
        raise ValueError(f"the input format's {name} is neither a parameter nor the length of one")
    return values[name]


def _tokens(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_tokens, value))
    if isinstance(value, float):
        from decimal import Decimal

        return format(Decimal(repr(value)).normalize(), "f")
    return str(int(value) if isinstance(value, bool) else value)
