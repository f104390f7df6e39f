"""The course system's own file, with the marks filled in."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal

from msgspec import Struct

from hardcase._contest.course_file import Course
from hardcase._contest.marks import Marks, StudentMarks
from hardcase._contest.roster_file import Roster, RosterEntry
from hardcase._text import visible

_SUMMARY_START = "Automatic marking: "
_EARLIER_SUMMARY = re.compile(rf"\s*{_SUMMARY_START}[^<\n]*")
_FILES_NAMED = 5


class FilledWorksheet(Struct, frozen=True, kw_only=True):
    system: str
    file_name: str
    content: bytes
    written: Mapping[int, float]  # the marks, by the roster's line
    left_alone: Sequence[tuple[str, str]]  # students, each with the reason
    replaced: Sequence[tuple[str, str]]  # students, each with the other mark that the file had


def filled_worksheet(roster: Roster, marks: Marks, course: Course) -> FilledWorksheet:
    cells: dict[int, dict[int, str]] = {}
    written, left_alone, replaced = {}, [], []
    has_strangers = any(student.unmatched for student in marks.students)
    for student in marks.students:
        if (entry := student.entry) is None:
            continue
        mark = in_hundredths((student.total or 0.0) * scale_for(student, marks))
        why = _reason_to_leave(student, entry, marks, course, has_strangers)
        if not why and roster.system == "Moodle" and not 0 <= mark <= (entry.full_marks or 0):
            why = f"Moodle would refuse {mark:g}: it is out of range"
        if why:
            left_alone.append((student.name, why))
            continue
        written[entry.line], text = mark, f"{mark:.2f}"
        cells[entry.line] = {
            roster.mark_column: text.replace(".", "," if roster.decimal_comma else ".")
        }
        if roster.feedback_column is not None:
            theirs = _EARLIER_SUMMARY.sub("", entry.feedback)
            ours = html.escape(_SUMMARY_START + _summary(student, marks), quote=False)
            cells[entry.line][roster.feedback_column] = f"{theirs} {ours}".strip()
        if entry.mark and entry.mark.replace(",", ".") not in (text, f"{mark:g}"):
            replaced.append((student.name, f"the file had {entry.mark}"))
    # Canvas takes every cell of the file for the mark to set, even an empty one, so whatever came
    # along unchanged could undo a mark that was given since the export.
    unmarked = {entry.line for entry in roster.entries if entry.line not in cells}
    is_canvas = roster.system == "Canvas"
    content = roster.sheet.rewritten(cells, roster.other_columns, unmarked if is_canvas else ())
    return FilledWorksheet(
        system=roster.system,
        file_name=roster.file_name,
        content=content,
        written=written,
        left_alone=left_alone,
        replaced=replaced,
    )


def scale_for(student: StudentMarks, marks: Marks) -> float:
    """The factor by which full marks here become full marks in the course system."""
    there = student.entry.full_marks if student.entry else None
    return there / marks.full_marks if there and marks.full_marks else 1.0


def in_hundredths(points: float) -> float:
    return float(Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def _summary(student: StudentMarks, marks: Marks) -> str:
    """One line for the student, in the course system's points."""
    if not student.handed_in and not student.has_override:
        return "nothing was handed in."
    scale, parts = scale_for(student, marks), []
    for name, weight in marks.weights.items():
        mark = student.problems.get(name)
        most = "" if weight is None else f" of {in_hundredths(weight * scale):g}"
        points = in_hundredths((mark.points or 0) * scale) if mark else 0
        own = mark.remarks if mark else ["no answer was found"]
        remarks = ", ".join(each for each in own if each not in student.general_remarks)
        parts.append(f"{name} {points:g}{most}" + f" ({remarks})" * bool(remarks))
    parts += [*student.general_remarks, *student.remarks]
    if names := [file.path for file in student.not_graded]:
        more = ", and more" * (len(names) > _FILES_NAMED)
        parts.append(f"not graded: {', '.join(names[:_FILES_NAMED])}{more}")
    # A spreadsheet may start a new cell, and so a formula, at a semicolon.
    return visible(" / ".join(parts).replace(";", ","), keep="") + "."


def _reason_to_leave(
    student: StudentMarks, entry: RosterEntry, marks: Marks, course: Course, has_strangers: bool
) -> str:
    if entry.locked:
        return entry.locked
    if student.doubts:
        return f"needs you: {', '.join(doubt.file.path for doubt in student.doubts)}"
    if student.handed_in or student.has_override:
        if marks.broken and (student.total is None or marks.full_marks is None):
            return f"needs you: {', '.join(marks.broken)} did not load"
        return "needs you: could not be judged" if student.total is None else ""
    if has_strangers:
        return "handed in nothing, unless an unmatched hand-in is theirs"
    if entry.has_submitted:
        return "Moodle has a submission of theirs, which is not in this download"
    return "handed in nothing" if course.nothing_handed_in == "blank" else ""
