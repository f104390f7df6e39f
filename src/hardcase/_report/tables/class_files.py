"""A class's reports by student: the table of totals, a page each, and the files to upload."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from hardcase._contest.fates import HandedInFile
from hardcase._contest.gradebook import gradebook_csv
from hardcase._contest.marks import Marks, StudentMarks
from hardcase._contest.roster_file import RosterEntry
from hardcase._files.atomic import write_atomically
from hardcase._report.html.feedback import student_page
from hardcase._workflows.batch.class_review import ClassReview
from hardcase._workflows.batch.results_folder import UPLOAD_FOLDER
from hardcase._workflows.batch.rows import BatchSummary
from hardcase._workflows.batch.store import BatchStore, free_page_name

STUDENTS_FOLDER = "students"
STUDENTS_TABLE = "students.csv"
FEEDBACK_ZIP = "feedback.zip"
FILES_TABLE = "files.csv"
_FILES_NAMED = 8
_WRITTEN = ".class-files.json"  # lists what the next run may remove


def write_class_files(
    folder: Path,
    store: BatchStore,
    summary: BatchSummary,
    review: ClassReview,
    *,
    with_pages: bool,
    reveal: bool,
) -> None:
    marks, worksheet, problems = review.marks, review.worksheet, summary.problems
    assert marks
    files = {STUDENTS_TABLE: _table(review, marks, with_pages)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, name in zip(marks.students, page_names(marks), strict=True):
            if not with_pages:
                break
            counting = [mark.attempt for mark in student.problems.values() if mark.attempt]
            rows = [store.row(problems, a.id, a.problem) for a in counting]
            page = student_page(student, rows, problems, review, reveal=reveal).encode()
            (folder / STUDENTS_FOLDER).mkdir(exist_ok=True)
            (folder / STUDENTS_FOLDER / os.fsdecode(name.encode())).write_bytes(page)
            # A page that has no mark yet waits, as the mark does.
            if student.entry and worksheet and student.entry.line in worksheet.written:
                archive.writestr(_name_for_moodle(student.entry), page)
    if worksheet:
        (folder / UPLOAD_FOLDER).mkdir(exist_ok=True)
        files[f"{UPLOAD_FOLDER}/{worksheet.file_name}"] = worksheet.content
        if with_pages and worksheet.system == "Moodle":
            files[f"{UPLOAD_FOLDER}/{FEEDBACK_ZIP}"] = packed.getvalue()
    write_atomically(folder / _WRITTEN, [json.dumps(list(files)).encode()])
    for name, content in files.items():
        write_atomically(folder / name, [content])


def remove_class_files(folder: Path) -> None:
    """Marks from an earlier run must not be uploaded by mistake."""
    with contextlib.suppress(FileNotFoundError, ValueError):
        for name in json.loads((folder / _WRITTEN).read_bytes()):
            if name == STUDENTS_TABLE or Path(name).parent == Path(UPLOAD_FOLDER):
                (folder / name).unlink(missing_ok=True)
        (folder / _WRITTEN).unlink()


def page_names(marks: Marks) -> list[str]:
    names: list[str] = []
    taken: set[str] = set()
    for student in marks.students:
        names.append(free_page_name(student.name, student.detail, lambda n: n.casefold() in taken))
        taken.add(names[-1].casefold())
    return names


def remarks_on(student: StudentMarks) -> str:
    """What the teacher should know of a total. A remark that several problems have is made once."""
    problems: dict[str, list[str]] = {}
    for name, mark in student.problems.items():
        for remark in mark.remarks:
            problems.setdefault(remark, []).append(name)
    remarks = [f"unmatched: {student.unmatched}"] * bool(student.unmatched)
    remarks += ["handed in nothing"] * (not student.handed_in)
    for remark, names in problems.items():
        is_general = remark in student.general_remarks
        remarks.append(remark if is_general else f"{', '.join(names)}: {remark}")
    remarks += [f"not graded: {not_graded_in(student)}"] * bool(student.not_graded)
    return "; ".join([*remarks, *student.remarks])


def not_graded_in(student: StudentMarks) -> str:
    files = student.not_graded
    named = [f"{file.path} ({file.detail})" for file in files[:_FILES_NAMED]]
    return ", ".join(named + [f"and {len(files) - len(named):,} more"] * (len(files) > len(named)))


def files_table(files: Iterable[HandedInFile]) -> Iterator[bytes]:
    rows = ((f.submitter.name, f.path, f.fate.value, f.detail, f.origin) for f in files)
    return gradebook_csv(("student", "file", "fate", "detail", "origin"), rows)


def _table(review: ClassReview, marks: Marks, with_pages: bool) -> bytes:
    header = ["student", "id", "total", "max_total", *marks.weights, "remarks", "feedback"]
    rows = []
    for student, page in zip(marks.students, page_names(marks), strict=True):
        points = [
            mark.points if mark else None for mark in map(student.problems.get, marks.weights)
        ]
        link = f"{STUDENTS_FOLDER}/{page}" * with_pages
        cells = (student.name, student.detail, student.total, marks.full_marks, *points)
        waits = "yes" * bool(student.unmatched or not student.is_settled)
        ungraded = tuple(file.path for file in student.not_graded)
        rows.append((*cells, remarks_on(student), link, ungraded, waits, review.uploaded(student)))
    return b"".join(gradebook_csv([*header, "not_graded", "needs_you", "uploaded"], rows))


def _name_for_moodle(entry: RosterEntry) -> str:
    """Moodle splits at underscores: a name that it ignores, the number, a plugin, the file."""
    name = re.sub(r"[\W_]+", " ", entry.name).strip()[:60] or "Participant"
    return f"{name}_{entry.number}_assignsubmission_file_feedback.html"
