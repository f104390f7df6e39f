"""Who is in the class: a plain list, Moodle's grading worksheet or Canvas's gradebook export."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hardcase._contest.deadlines import time_in
from hardcase._contest.spreadsheet import (
    SheetRow,
    Spreadsheet,
    heading_key,
    read_spreadsheet,
)
from hardcase._errors import UsageError
from hardcase._text import storable

_MOST_BYTES = 32 << 20
_NAME = ("fullname", "name", "student", "studentname")
_FIRST_NAME = ("firstname", "givenname")
_LAST_NAME = ("lastname", "surname", "familyname")
_OTHER_NAMES = (
    *("username", "login", "email", "emailaddress", "id", "idnumber", "studentid"),
    *("sisuserid", "sisloginid", "orgdefinedid"),
)
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_MOODLE_PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 4711", in the site's language


class RosterEntry(Struct, frozen=True, kw_only=True):
    line: int
    name: str
    other_names: tuple[str, ...] = ()  # user name, address, student number
    number: str = ""  # the course system's, which its download has too
    group: str = ""
    handed_in_at: datetime | None = None
    full_marks: float | None = None
    mark: str = ""  # what the cell holds already
    locked: str = ""  # why the cell must stay as it is


class Roster(Struct, frozen=True, kw_only=True):
    file_name: str
    sheet: Spreadsheet
    entries: Sequence[RosterEntry]
    system: Literal["Moodle", "Canvas", ""] = ""
    mark_column: int = 0
    decimal_comma: bool = False


def read_roster(path: Path, column: str | None, *, needs_times: bool) -> Roster:
    """`column` is the heading of the marks, where the file has several or is not in English."""
    known = {*_NAME, *_LAST_NAME, *_OTHER_NAMES, "identifier", heading_key(column or "name")}
    try:
        with open(path, "rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ValueError(f"it is larger than {_MOST_BYTES >> 20} MiB")
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook or an archive; save it as CSV")
        sheet = read_spreadsheet(content, lambda keys: not known.isdisjoint(keys))
        if sheet is None:
            raise ValueError(
                "no header row has a column called name, username, email or id. For a Moodle"
                " worksheet that is not in English, give the heading of its marks as --column"
            )
        roster = _roster(path.name, sheet, column, needs_times)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from error
    if not roster.entries:
        raise UsageError(f"{path} lists no student")
    return roster


def _roster(file_name: str, sheet: Spreadsheet, column: str | None, needs_times: bool) -> Roster:
    if sheet.column("sisloginid") is not None and sheet.column("id") is not None:
        return _canvas(file_name, sheet, column)
    is_moodle = sheet.column("identifier") is not None and sheet.column("grade") is not None
    if is_moodle or column:
        return _moodle(file_name, sheet, column or "Grade", needs_times)
    entries = [
        RosterEntry(
            line=row.line,
            name=_name(sheet, row),
            other_names=_other_names(sheet, row),
            handed_in_at=_time(row, sheet.column("submitted")) if needs_times else None,
        )
        for row in sheet.rows
        if _name(sheet, row)
    ]
    return Roster(file_name=file_name, sheet=sheet, entries=entries)


def _moodle(file_name: str, sheet: Spreadsheet, column: str, needs_times: bool) -> Roster:
    marks, identifier = sheet.column(heading_key(column)), sheet.column("identifier") or 0
    if marks is None:
        raise ValueError(f"no column is called {column!r}")
    if sheet.column("scale") is not None:
        raise ValueError("the assignment is graded on a scale; set it to points in Moodle")
    # In any language, the name follows the identifier and the maximum follows the mark.
    maximum = sheet.column("maximumgrade") or marks + 1
    is_english = sheet.column("identifier") is not None
    names = sheet.column("fullname") if is_english else identifier + 1
    times = sheet.column("lastmodifiedsubmission")
    if needs_times and not is_english:
        raise ValueError("a deadline needs the times of hand-in: download the worksheet in English")
    changeable, group = sheet.column("gradecanbechanged"), sheet.column("group")
    entries = []
    for row in sheet.rows:
        participant = _MOODLE_PARTICIPANT.fullmatch(row.cell(identifier))
        if participant is None:
            raise ValueError(
                f"line {row.line}: {row.cell(identifier)!r} is not one of Moodle's identifiers,"
                " such as 'Participant 4711'"
            )
        entries.append(
            RosterEntry(
                line=row.line,
                name=storable(row.cell(names) or participant[0]),
                other_names=(participant[0], participant[1], *_other_names(sheet, row)),
                number=participant[1],
                group=row.cell(group),
                handed_in_at=_time(row, times) if needs_times else None,
                full_marks=_number(row, maximum),
                mark=row.cell(marks),
                locked="Moodle has locked the grade" * (row.cell(changeable).lower() == "no"),
            )
        )
    return Roster(
        file_name=file_name,
        sheet=sheet,
        entries=entries,
        system="Moodle",
        mark_column=marks,
        decimal_comma=_has_decimal_comma(sheet, [row.cell(maximum) for row in sheet.rows]),
    )


def _canvas(file_name: str, sheet: Spreadsheet, column: str | None) -> Roster:
    assignments = {
        at: found
        for at, heading in enumerate(sheet.header.cells)
        if (found := _CANVAS_ASSIGNMENT.fullmatch(heading))
    }
    chosen = [
        at
        for at, found in assignments.items()
        if column is None or column.casefold() in map(str.casefold, (found[0], *found.groups()))
    ]
    if len(chosen) != 1:
        titles = ", ".join(found[0] for found in assignments.values()) or "it has none"
        raise ValueError(f"--column must name one of its assignments: {titles}")
    (marks,), ids = chosen, sheet.column("id")
    possible = next(
        (row for row in sheet.rows if "pointspossible" in map(heading_key, row.cells)), None
    )
    if possible is None:
        raise ValueError("the row 'Points Possible' is missing; export the gradebook again")
    locks = {"EX": "excused in Canvas", "N/A": "Canvas does not give them this assignment"}
    entries = [
        RosterEntry(
            line=row.line,
            name=_name(sheet, row),
            other_names=_other_names(sheet, row),
            number=row.cell(ids).removesuffix(".0"),
            full_marks=_number(possible, marks),
            mark=row.cell(marks),
            locked=locks.get(row.cell(marks).upper(), ""),
        )
        for row in sheet.rows
        if row.cell(ids)
    ]
    return Roster(
        file_name=file_name,
        sheet=sheet,
        entries=entries,
        system="Canvas",
        mark_column=marks,
        decimal_comma=_has_decimal_comma(sheet, possible.cells),
    )


def _name(sheet: Spreadsheet, row: SheetRow) -> str:
    parts = (row.cell(sheet.column(*names)) for names in (_FIRST_NAME, _LAST_NAME))
    name = " ".join(filter(None, parts))
    if sheet.column(*_FIRST_NAME) is None or sheet.column(*_LAST_NAME) is None:
        name = " ".join(filter(None, (row.cell(sheet.column(*_NAME)), name)))
    return storable(name or next(iter(_other_names(sheet, row)), ""))


def _other_names(sheet: Spreadsheet, row: SheetRow) -> tuple[str, ...]:
    return tuple(filter(None, (storable(row.cell(sheet.column(key))) for key in _OTHER_NAMES)))


def _time(row: SheetRow, column: int | None) -> datetime | None:
    text = row.cell(column)
    moment = time_in(text)
    if moment is None and text not in ("", "-"):
        raise ValueError(
            f"line {row.line}: cannot read the time {text!r}; it must be as Moodle writes it in"
            " English, or as in 2026-03-01 23:59"
        )
    return moment


def _number(row: SheetRow, column: int) -> float:
    """Three digits after the only comma or point could be thousands or decimals, so are refused."""
    text = re.sub(r"\s", "", row.cell(column))
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+(?=[.,]))(?:[.,](\d\d?|\d{4,}))?", text)
    if found is None:
        raise ValueError(
            f"line {row.line}: full marks must be a number such as 10 or 10.00, not {text!r}"
        )
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")


def _has_decimal_comma(sheet: Spreadsheet, numbers: Sequence[str]) -> bool:
    signs = [found[1] for text in numbers if (found := re.search(r"\d([.,])\d+$", text))]
    return signs[0] == "," if signs else sheet.separator == ";"
