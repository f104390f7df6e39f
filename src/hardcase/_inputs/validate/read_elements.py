"""Checking a condition on the elements of arrays and tables. Copied into exported validators."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING

from hardcase._inputs.syntax.evaluate import compile_expression
from hardcase._inputs.syntax.nodes import Each, Field

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values

    # For an element: its id, its table's, and the index and the offset of its row and column.
    Place = tuple[int, int, int | None, int, int | None, int]


class Instances:
    """The values of a condition's indices, and the elements that each of them picks."""

    def __init__(self, node: Each, fields: Mapping[int, Field]) -> None:
        self._node, self._fields = node, fields
        self._axes = [
            [
                (index, compile_expression(offset, fields), compile_expression(length, fields))
                for (index, offset), length in zip(each.subscripts, fields[each.table].lengths)
            ]
            for each in node.elements
        ]

    def each(self, values: Values) -> Iterator[None]:
        """Put each instance's indices and elements into `values` in turn."""
        places, ranges = self.layout(values)
        indices = self._node.indices
        for numbers in product(*ranges) if len(ranges) != 1 else zip(ranges[0]):
            for node_id, number in zip(indices, numbers):
                values[node_id] = number
            for node_id, table, row_index, row, column_index, column in places:
                cells = values[table][row if row_index is None else row + values[row_index]]
                values[node_id] = cells[
                    column if column_index is None else column + values[column_index]
                ]
            yield

    def layout(self, values: Values) -> tuple[list[Place], list[range]]:
        """Work out where each element lies, and the range of each index.

        Offsets count from 0. Raises ArithmeticError if a fixed subscript is out of range.
        """
        spans = dict.fromkeys(self._node.indices, (-(1 << 62), 1 << 62))
        places = []
        for element, axes in zip(self._node.elements, self._axes):
            found: list[tuple[int | None, int]] = [(None, 0)]
            for index, offset_of, length_of in axes:
                offset, length = offset_of(values), length_of(values)
                if index is not None:
                    low, high = spans[index]
                    spans[index] = max(low, 1 - offset), min(high, length - offset)
                elif not 1 <= offset <= length:
                    raise ArithmeticError(f"there is no {self._fields[element.id].name}")
                found.append((index, offset - 1))
            places.append((element.id, element.table, *found[-2], *found[-1]))
        return places, [range(low, high + 1) for low, high in spans.values()]
