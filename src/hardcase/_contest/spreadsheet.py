"""A CSV file or a workbook, in which cells can be changed and all else kept."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.workbook import is_workbook, sheets_as_csv
from hardcase._files.decoding import encoding_of

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 10
NAME = ("fullname", "name", "student", "studentname", "realname", "displayname")
FIRST_NAME = ("firstname", "givenname", "forename")
LAST_NAME = ("lastname", "surname", "familyname")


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
    columns: Mapping[str, int]  # by `heading_key`
    is_workbook: bool = False

    @property
    def guess(self) -> str:
        """The encoding, if it is not Unicode and so had to be guessed."""
        return "" if self.encoding.startswith("utf") else self.encoding

    def column(self, *names: str) -> int | None:
        """Return the column of the first of these `heading_key`s that the header has."""
        return next((self.columns[name] for name in names if name in self.columns), None)

    def full_name(self, row: SheetRow) -> str:
        """From one column or from two. Beside a surname, `Name` is the first name."""
        first, last = self.column(*FIRST_NAME), self.column(*LAST_NAME)
        if first is None or last is None:
            whole = row.cell(self.column(*NAME))
            if whole and row.cell(first if last is None else last) in re.split(r"[ ,]+", whole):
                return whole
            first, last = (
                (self.column(*NAME), last) if first is None else (first, self.column(*NAME))
            )
        return " ".join(filter(None, (row.cell(first), row.cell(last))))

    def rewritten(
        self,
        values: Mapping[int, Mapping[int, str]],
        without_columns: Collection[int] = (),
        without_lines: Collection[int] = (),
    ) -> bytes:
        """Return the file with new values, by line and column. All else keeps its spelling."""
        separator = re.escape(self.separator)
        cell = re.compile(rf'(?>(?:"(?:[^"]|"")*+")?[^{separator}\r\n]*)')
        parts, done = [], 0
        for row in (self.header, *self.rows):
            cells: list[str] = []
            end = row.start - 1
            while not cells or self.text[end : end + 1] == self.separator:
                found = cell.match(self.text, end + 1, row.end)
                assert found
                cells.append(found[0])
                end = found.end()
            for column, value in values.get(row.line, {}).items():
                cells += [""] * (column + 1 - len(cells))  # the row may stop short of it
                is_quoted = cells[column].startswith('"') or re.search(
                    rf'["\r\n{separator}]', value
                )
                cells[column] = '"' + value.replace('"', '""') + '"' if is_quoted else value
            kept = self.separator.join(c for at, c in enumerate(cells) if at not in without_columns)
            is_kept = row.line not in without_lines
            parts += [self.text[done : row.start], kept * is_kept]
            done = end if is_kept else row.end
        text = "".join([*parts, self.text[done:]])
        return text.encode(self.encoding, "xmlcharrefreplace")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def read_spreadsheet(content: bytes, is_header: Callable[[list[str]], bool]) -> Spreadsheet | None:
    """`is_header` gets a row's `heading_key`s. A title may stand above that row.

    Returns None if there is no such row. Raises ValueError for a file that is damaged or doubtful.
    """
    if is_workbook(content):
        sheets = {
            name: read_spreadsheet(cells, is_header) for name, cells in sheets_as_csv(content)
        }
        lists = {name: sheet for name, sheet in sheets.items() if sheet and sheet.rows}
        if len(lists) > 1:
            raise ValueError(f"the sheets {' and '.join(lists)} all list people; keep one of them")
        return next((replace(sheet, is_workbook=True) for sheet in lists.values()), None)
    # A byte-order mark stays in the text, if there is one.
    encoding = encoding_of(content).removesuffix("-sig")
    text = content.decode(encoding, "replace")
    headers = [
        (row, separator)
        for separator in _SEPARATORS
        for row in _rows(text, separator)
        if is_header([*map(heading_key, row.cells)])
    ]
    if not headers:
        return None
    header, separator = max(headers, key=lambda found: (len(found[0].cells), -found[0].line))
    if len(header.cells) == 1:
        separator = "\t"  # in a list of names, "Lind, Ada" is one cell
    rows = [row for row in _rows(text, separator, below=header) if any(row.cells)]
    for row in (row for row in rows if any(row.cells[len(header.cells) :])):
        raise ValueError(
            f"line {row.line} has more cells than the header: put quotes around a cell that holds"
            f" {separator!r}"
        )
    columns = {heading_key(name): at for at, name in reversed(list(enumerate(header.cells)))}
    return Spreadsheet(text, encoding, separator, header, rows, columns)


def _rows(text: str, separator: str, below: SheetRow | None = None) -> list[SheetRow]:
    """Return the rows below a header, or else the first few, among which to look for one."""
    file = io.StringIO(text, newline="")
    start = file.seek(below.end if below else int(text.startswith("\ufeff")))
    line = first_line = 1 + len(re.findall(r"\r\n?|\n", text[:start]))
    # Leniently read, a quote that is left open would swallow the rows after it.
    reader = csv.reader(iter(file.readline, ""), delimiter=separator, strict=bool(below))
    rows = []
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole program
    try:
        for cells in islice(reader, None if below else _LINES_ABOVE_HEADER):
            rows.append(SheetRow(line, tuple(map(str.strip, cells)), start, file.tell()))
            start, line = file.tell(), reader.line_num + first_line
    except csv.Error as error:
        raise ValueError(
            f"line {line}: a quote is left open, or text follows a closing one"
        ) from error
    return rows
