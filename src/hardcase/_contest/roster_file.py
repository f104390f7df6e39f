"""Who is in the class: a plain list, Moodle's grading worksheet or Canvas's gradebook export."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.deadlines import time_in
from hardcase._contest.spreadsheet import (
    LAST_NAME,
    NAME,
    SheetRow,
    Spreadsheet,
    heading_key,
    read_spreadsheet,
)
from hardcase._errors import UsageError

_MOST_BYTES = 32 << 20
_OTHER_NAMES = (
    *("username", "login", "email", "emailaddress", "id", "idnumber", "studentid"),
    *("sisuserid", "sisloginid", "orgdefinedid", "studentnumber"),
)
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_MOODLE_EXTENSION = re.compile(r"(?i)extension granted until:? *(.*?)(?: - |\n| *-? *$)")
_MOODLE_PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 4711", in the site's language


class RosterEntry(Struct, frozen=True, kw_only=True):
    line: int
    name: str
    other_names: tuple[str, ...] = ()  # user name, address, student number
    number: str = ""  # the course system's, which its download has too
    group: str = ""
    handed_in_at: datetime | None = None
    extension: datetime | None = None  # the deadline that Moodle gives them
    has_submitted: bool = False  # by Moodle's word
    full_marks: float | None = None
    mark: str = ""  # what the cell holds already
    feedback: str = ""  # likewise
    locked: str = ""  # why the cell must stay as it is


class Roster(Struct, frozen=True, kw_only=True):
    file_name: str
    sheet: Spreadsheet
    entries: Sequence[RosterEntry]
    system: Literal["Moodle", "Canvas", ""] = ""
    mark_column: int = 0
    feedback_column: int | None = None
    other_columns: frozenset[int] = frozenset()  # those that must not be uploaded again
    decimal_comma: bool = False
    warnings: tuple[str, ...] = ()


def read_roster(path: Path, column: str | None, *, needs_times: bool) -> Roster:
    """`column` is the heading of the marks, where the file has several or is not in English."""
    known = {*NAME, *LAST_NAME, *_OTHER_NAMES, "identifier", heading_key(column or "name")}
    try:
        with open(path, "rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ValueError(f"it is larger than {_MOST_BYTES >> 20} MiB")
        sheet = read_spreadsheet(content, lambda keys: not known.isdisjoint(keys))
        if sheet is None:
            raise ValueError(
                "no header row has a column called name, username, email or id. For a Moodle"
                " worksheet that is not in English, give the heading of its marks as --column"
            )
        file_name = f"{path.stem}.csv" if sheet.is_workbook else path.name
        roster = _roster(file_name, sheet, column, needs_times)
        if not roster.system:  # there the numbers decide, and the download has the names
            _refuse_doubtful_names(roster)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from error
    if not roster.entries:
        raise UsageError(f"{path} lists no student")
    if sheet.guess:
        example = next((f", as in {e.name}" for e in roster.entries if not e.name.isascii()), "")
        warning = f"{path} is not UTF-8, and was read as {sheet.guess}{example}"
        return replace(roster, warnings=(f"{warning}; if that is wrong, save it as CSV UTF-8",))
    return roster


def _refuse_doubtful_names(roster: Roster) -> None:
    for entry in roster.entries:
        if "\n" in entry.name or "\r" in entry.name:
            raise ValueError(
                f"line {entry.line}: a name goes on to the next line; is a quote open?"
            )
        # A wrong code page puts signs, or capitals, in the middle of a word.
        is_garbled = any(
            not char.isascii()
            and (unicodedata.category(char)[0] in "SCN" or (char.isupper() and before.islower()))
            for before, char in pairwise(" " + entry.name)
        )
        if roster.sheet.guess and is_garbled:
            raise ValueError(
                f"line {entry.line}: the file is not UTF-8, and as {roster.sheet.guess} this name"
                f" reads {entry.name!r}; save it as CSV UTF-8, or as a workbook"
            )


def _roster(file_name: str, sheet: Spreadsheet, column: str | None, needs_times: bool) -> Roster:
    # An export has the SIS columns only for a teacher who may see them.
    has_assignment = any(map(_CANVAS_ASSIGNMENT.fullmatch, sheet.header.cells))
    if "id" in sheet.columns and (
        "sisloginid" in sheet.columns or (has_assignment and "section" in sheet.columns)
    ):
        return _canvas(file_name, sheet, column)
    is_moodle = sheet.column("identifier") is not None and sheet.column("grade") is not None
    if is_moodle or column:
        return _moodle(file_name, sheet, column or "Grade", needs_times)
    entries = [
        RosterEntry(
            line=row.line,
            name=_name(sheet, row),
            other_names=_other_names(sheet, row),
            handed_in_at=_time(row, row.cell(sheet.column("submitted"))) if needs_times else None,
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
    status, feedback = sheet.column("status"), sheet.column("feedbackcomments")
    # Moodle adds this column when someone has a due date of their own.
    due = Counter(row.cell(sheet.column("duedate")) for row in sheet.rows)
    usual_due = max(due, key=due.__getitem__, default="")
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
                name=row.cell(names) or participant[0],
                other_names=(participant[0], participant[1], *_other_names(sheet, row)),
                number=participant[1],
                group=row.cell(group),
                handed_in_at=_time(row, row.cell(times)) if needs_times else None,
                extension=_extension(sheet, row, usual_due) if needs_times else None,
                has_submitted=row.cell(status).lower().startswith("submitted"),
                feedback=row.cell(feedback),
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
        feedback_column=feedback,
        mark_column=marks,
        decimal_comma=_has_decimal_comma(sheet, [row.cell(maximum) for row in sheet.rows]),
    )


def _extension(sheet: Spreadsheet, row: SheetRow, usual_due: str) -> datetime | None:
    granted = _MOODLE_EXTENSION.search(row.cell(sheet.column("status")))
    own_due = row.cell(sheet.column("duedate"))
    texts = (granted[1] if granted else "", own_due * (own_due != usual_due))
    return max(filter(None, (_time(row, text) for text in texts)), default=None)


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
    # Canvas finds a student by the columns up to Section.
    about_student = sheet.column("section") or min(assignments) - 1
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
        other_columns=frozenset(range(about_student + 1, len(sheet.header.cells))) - {marks},
        mark_column=marks,
        decimal_comma=_has_decimal_comma(sheet, possible.cells),
    )


def _name(sheet: Spreadsheet, row: SheetRow) -> str:
    return sheet.full_name(row) or next(iter(_other_names(sheet, row)), "")


def _other_names(sheet: Spreadsheet, row: SheetRow) -> tuple[str, ...]:
    return tuple(
        filter(None, (row.cell(sheet.column(key)).removesuffix(".0") for key in _OTHER_NAMES))
    )


def _time(row: SheetRow, text: str) -> datetime | None:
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
