"""Writing marks and results as CSV that a spreadsheet opens safely."""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator

from hardcase._text import PART_OF_NAMES, visible

Cell = str | float | tuple[str, ...] | None

_CELL_CHARACTERS = 2000
# Where the list separator is a semicolon, Excel starts a new cell at each one, quoted or not.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[-=+@\uff0b\uff0d\uff1d\uff20])")


def gradebook_csv(header: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    """Yield the file a row at a time. Users' text never becomes a formula."""
    yield codecs.BOM_UTF8  # without it, Excel assumes a code page
    for row in itertools.chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_spelt, row))
        yield line.getvalue().encode()


def _spelt(value: Cell) -> str:
    if value is None or isinstance(value, int | float):
        return "" if value is None else f"{value:.10g}"
    text = value if isinstance(value, str) else "; ".join(value)
    text = visible(text[:_CELL_CHARACTERS], keep=PART_OF_NAMES)
    return _FORMULA_START.sub(r"\1'", text) if _FORMULA_START.search(text) else text
