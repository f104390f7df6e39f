"""The course system's own file, with the marks filled in."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from msgspec import Struct

from hardcase._contest.course_file import Course
from hardcase._contest.marks import Marks, StudentMarks
from hardcase._contest.roster_file import Roster, RosterEntry


class FilledWorksheet(Struct, frozen=True, kw_only=True):
    system: str
    file_name: str
    content: bytes
    filled: int
    left_alone: Sequence[tuple[str, str]]  # students, each with the reason
    replaced: Sequence[tuple[str, str]]  # students, each with the other mark that the file had


def filled_worksheet(roster: Roster, marks: Marks, course: Course) -> FilledWorksheet:
    """A total is scaled so that full marks here are full marks there."""
    cells, left_alone, replaced = {}, [], []
    has_strangers = any(student.unmatched for student in marks.students)
    for student in marks.students:
        if (entry := student.entry) is None:
            continue
        if why := _reason_to_leave(student, entry, course, has_strangers):
            left_alone.append((student.name, why))
            continue
        mark = student.total or 0.0
        if marks.full_marks and entry.full_marks:
            mark *= entry.full_marks / marks.full_marks
        if roster.system == "Moodle" and not 0 <= round(mark, 2) <= (entry.full_marks or 0):
            left_alone.append((student.name, f"Moodle would refuse {mark:g}: it is out of range"))
            continue
        text = str(Decimal(f"{mark:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
        cells[entry.line] = text.replace(".", ",") if roster.decimal_comma else text
        if entry.mark and entry.mark.replace(",", ".") not in (text, f"{float(text):g}"):
            replaced.append((student.name, f"the file had {entry.mark}"))
    return FilledWorksheet(
        system=roster.system,
        file_name=roster.file_name,
        content=roster.sheet.with_cells(roster.mark_column, cells),
        filled=len(cells),
        left_alone=left_alone,
        replaced=replaced,
    )


def _reason_to_leave(
    student: StudentMarks, entry: RosterEntry, course: Course, has_strangers: bool
) -> str:
    if entry.locked:
        return entry.locked
    if student.total is None:
        return "could not be judged"
    if student.attempts or student.has_override:
        return ""
    if has_strangers:
        return "handed in nothing, unless an unmatched hand-in is theirs"
    return "handed in nothing" if course.nothing_handed_in == "blank" else ""
