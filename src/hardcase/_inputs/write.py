"""Writing an input's values as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hardcase._inputs.syntax.nodes import Either, Field, Line, Repeat, Spec

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Record


def write(spec: Spec, record: Record) -> bytes:
    lines = lines_of(spec.body, record)
    lines.append("")
    return "\n".join(lines).encode()


def lines_of(block: Block, record: Record) -> list[str]:
    lines: list[str] = []
    _add_lines(block, record, lines)
    return lines


def _add_lines(block: Block, record: Record, lines: list[str]) -> None:
    for node in block:
        if isinstance(node, Line):
            parts = []
            for item in node.items:
                if isinstance(item, str):
                    parts.append(item)
                elif not item.lengths:
                    parts.append(item.token(record[item.id]))
                elif len(item.lengths) == 2:
                    lines += [_row(item, row) for row in record[item.id]]
                    break
                elif record[item.id][0]:
                    parts.append(_row(item, record[item.id][0]))
            else:
                lines.append(" ".join(parts))
        elif isinstance(node, Repeat):
            for inner in record[node.id]:
                _add_lines(node.body, inner, lines)
        elif isinstance(node, Either):
            option, inner = record[node.id]
            _add_lines(node.options[option], inner, lines)


def _row(field: Field, codes: list[int]) -> str:
    if field.symbols:
        return ("" if field.joined else " ").join(map(field.symbols.__getitem__, codes))
    return " ".join(map(field.token, codes) if field.kind != "int" else map(str, codes))
