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

    `within` names the slots of the only repeats and eithers to go into.
    """
    waiting = [(block, record)]
    for block, record in waiting:
        yield block, record
        for node in block:
            if isinstance(node, Repeat):
                if within is None or node.slot in within:
                    waiting += [(node.body, inner) for inner in record.get(node.slot, ())]
            elif (
                isinstance(node, Either)
                and node.slot in record
                and (within is None or node.slot in within)
            ):
                option, inner = record[node.slot]
                waiting.append((node.options[option], inner))


def copied(record: Record) -> Record:
    result = record.copy()
    for slot, value in record.items():
        if isinstance(value, tuple):
            result[slot] = value[0], copied(value[1])
        elif isinstance(value, list):
            result[slot] = [copied(x) if isinstance(x, dict) else x.copy() for x in value]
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
            codes.append(inner[field.slot])
            continue
        for row in inner[field.slot]:
            fields += [field] * len(row)
            codes += row
    return cells


def with_codes(spec: Spec, record: Record, codes: list[int]) -> Record:
    """A copy of a record with other values, given in the order of `cells_of`."""
    result, at = copied(record), 0
    for field, inner in _fields(spec, result):
        if not field.lengths:
            inner[field.slot] = codes[at]
            at += 1
            continue
        for row in inner[field.slot]:
            row[:] = codes[at : at + len(row)]
            at += len(row)
    return result
