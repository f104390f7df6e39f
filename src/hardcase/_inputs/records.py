"""Walking and copying records: the values of an input, as `read` returns them."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hardcase._inputs.syntax.nodes import Either, Field, Line, Repeat, Spec

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Record


def blocks(
    block: Block, record: Record, within: Container[int] | None = None
) -> Iterator[tuple[Block, Record]]:
    """This block with its record, then every round and option inside it, outermost first.

    `within` names the ids of the only repeats and eithers to go into.
    """
    waiting = [(block, record)]
    for block, record in waiting:
        yield block, record
        for node in block:
            if isinstance(node, Repeat):
                if within is None or node.id in within:
                    waiting += [(node.body, inner) for inner in record.get(node.id, ())]
            elif (
                isinstance(node, Either)
                and node.id in record
                and (within is None or node.id in within)
            ):
                option, inner = record[node.id]
                waiting.append((node.options[option], inner))


def copy_record(record: Record) -> Record:
    result = record.copy()
    for node_id, value in record.items():
        if isinstance(value, tuple):
            result[node_id] = value[0], copy_record(value[1])
        elif isinstance(value, list):
            result[node_id] = [copy_record(x) if isinstance(x, dict) else x.copy() for x in value]
    return result


class Cells(NamedTuple):
    """Every value that an input's file holds, in one flat list, with the field of each."""

    fields: list[Field]
    codes: list[int]


def _fields(spec: Spec, record: Record) -> Iterator[tuple[Field, Record]]:
    for block, inner in blocks(spec.body, record):
        for node in block:
            if isinstance(node, Line):
                for field in node.fields:
                    yield field, inner


def cells_of(spec: Spec, record: Record) -> Cells:
    fields, codes = cells = Cells([], [])
    for field, inner in _fields(spec, record):
        if not field.lengths:
            fields.append(field)
            codes.append(inner[field.id])
            continue
        for row in inner[field.id]:
            fields += [field] * len(row)
            codes += row
    return cells


def greatest_values(spec: Spec, record: Record) -> dict[str, int]:
    """The greatest value of each integer field in an input, and of each `NAME.length`."""
    greatest: dict[str, int] = {}
    for field, inner in _fields(spec, record):
        value, found = inner[field.id], {}
        if len(field.lengths) == 1:
            found[f"{field.name}.length"] = len(value[0])
        if field.kind == "int":
            cells = [max(row) for row in value if len(row)] if field.lengths else [value]
            found |= {field.name: max(cells)} if cells else {}
        for name, each in found.items():
            greatest[name] = max(each, greatest.get(name, each))
    return greatest


def with_codes(spec: Spec, record: Record, codes: list[int]) -> Record:
    """A copy of a record with other values, given in the order of `cells_of`."""
    result, at = copy_record(record), 0
    for field, inner in _fields(spec, result):
        if not field.lengths:
            inner[field.id] = codes[at]
            at += 1
            continue
        for row in inner[field.id]:
            row[:] = codes[at : at + len(row)]
            at += len(row)
    return result
