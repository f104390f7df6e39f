"""Reading the sheets of an .xlsx, .xls or .ods workbook as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_as_csv(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield each sheet's name and cells. Raises ValueError if it is no workbook after all."""
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            # With the empty rows above it, so that a line of the CSV is the sheet's row.
            rows = sheet.to_python(skip_empty_area=False)
            text = io.StringIO()
            csv.writer(text).writerows(map(_as_typed, row) for row in rows)
            yield name, text.getvalue().encode()
    except python_calamine.CalamineError as error:
        raise ValueError(f"it cannot be read as a workbook ({error})") from error


def _as_typed(cell: object) -> object:
    """A workbook holds the student number 12345 as 12345.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
