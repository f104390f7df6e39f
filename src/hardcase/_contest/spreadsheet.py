"""A CSV file as spreadsheets save it, in which cells can be changed and all else kept."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from hardcase._files.decoding import encoding_of

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 10


class SheetRow(Struct, frozen=True):
    line: int
    cells: tuple[str, ...]  # without the spaces around them
    start: int  # in the file's text
    end: int

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Spreadsheet(Struct, frozen=True):
    """The header, and the rows below it that are not empty."""

    text: str
    encoding: str
    separator: str
    header: SheetRow
    rows: Sequence[SheetRow]

    def column(self, *names: str) -> int | None:
        """Return the column of the first of these `heading_key`s that the header has."""
        keys = [*map(heading_key, self.header.cells)]
        return next((keys.index(name) for name in names if name in keys), None)

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """Return the file with new values in one column. They are given by line."""
        separator = re.escape(self.separator)
        cell = rf'(?>(?:"(?:[^"]|"")*+")?[^{separator}\r\n]*)'
        place = re.compile(rf"(?:{cell}{separator}){{{column}}}({cell})")
        parts, done = [], 0
        for row in (row for row in self.rows if row.line in values):
            value = values[row.line]
            if found := place.match(self.text, row.start, row.end):
                (start, end), padding = found.span(1), ""
            else:  # the row stops short of the column
                start = end = row.start + len(self.text[row.start : row.end].rstrip("\r\n"))
                padding = self.separator * (column + 1 - len(row.cells))
            needs_quotes = self.separator in value or self.text[start:end].startswith('"')
            parts += [self.text[done:start], padding, f'"{value}"' if needs_quotes else value]
            done = end
        return "".join([*parts, self.text[done:]]).encode(self.encoding, "surrogateescape")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def read_spreadsheet(content: bytes, is_header: Callable[[list[str]], bool]) -> Spreadsheet | None:
    """`is_header` gets a row's `heading_key`s. A title may stand above that row.

    Returns None if there is no such row. Raises ValueError if the file is not CSV.
    """
    encoding = encoding_of(content).removesuffix(
        "-sig"
    )  # a byte-order mark stays in the text, if there is one
    text = content.decode(encoding, "surrogateescape")
    headers = [
        (row, separator)
        for separator in _SEPARATORS
        for row in _rows(text, separator, _LINES_ABOVE_HEADER)
        if is_header([*map(heading_key, row.cells)])
    ]
    if not headers:
        return None
    header, separator = max(headers, key=lambda found: (len(found[0].cells), -found[0].line))
    if len(header.cells) == 1:
        separator = "\t"  # in a list of names, "Lind, Ada" is one cell
    rows = [row for row in _rows(text, separator) if row.line > header.line and any(row.cells)]
    return Spreadsheet(text, encoding, separator, header, rows)


def _rows(text: str, separator: str, most: int | None = None) -> list[SheetRow]:
    file = io.StringIO(text, newline="")
    start, line = file.seek(int(text.startswith("\ufeff"))), 1
    reader = csv.reader(iter(file.readline, ""), delimiter=separator)
    rows = []
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole program
    try:
        for cells in islice(reader, most):
            rows.append(SheetRow(line, tuple(map(str.strip, cells)), start, file.tell()))
            start, line = file.tell(), reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}") from error
    return rows
