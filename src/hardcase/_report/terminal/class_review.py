"""What a batch's summary says of a class, for people and for programs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from hardcase._report.tables.class_files import FEEDBACK_ZIP, STUDENTS_TABLE, not_graded_in
from hardcase._report.terminal.style import Style
from hardcase._text import counted, visible
from hardcase._workflows.batch.class_review import ClassReview
from hardcase._workflows.batch.results_folder import UPLOAD_FOLDER

_STUDENTS_SHOWN = 40


def files_named(review: ClassReview) -> set[str]:
    """The origins of the students' files that `review_text` lists as not graded."""
    students = review.marks.students if review.marks and review.by_student else ()
    return {file.origin for each in students for file in each.not_graded if not file.is_record}


def review_text(review: ClassReview, out: Path, with_pages: bool, style: Style) -> str:
    lines = []

    def add(text: str) -> None:
        lines.append(visible(text, keep=""))

    def add_list(heading: str, students: Sequence[tuple[str, str]]) -> None:
        if students:
            lines.append(style.bold(f"{heading} ({len(students):,}):"))
        for name, reason in students[:_STUDENTS_SHOWN]:
            add(f"  {name}: {reason}")
        if len(students) > _STUDENTS_SHOWN:
            add(f"  and {len(students) - _STUDENTS_SHOWN:,} more; --json lists all")

    if review.similar:
        copies = [len(pair.right.works) + 1 for pair in review.similar if pair.are_copies]
        pairs = len(review.similar) - len(copies)
        found = [counted(pairs, "alike pair")] if pairs else []
        if copies:
            found.append(f"{sum(copies):,} copies of {counted(len(copies), 'program')}")
        add(f"Similar work: {' and '.join(found)}; the gradebook has a tab for them")
    if review.marks and review.by_student:
        add(f"Totals of {counted(len(review.marks.students), 'student')}: {out / STUDENTS_TABLE}")
        add(f"Problems in the total: {', '.join(review.marks.weights) or 'none'}")
        students = review.marks.students
        add_list("Not graded", [(s.name, not_graded_in(s)) for s in students if s.not_graded])
    if sheet := review.worksheet:
        add_list("No mark written", sheet.left_alone)
        add_list("Marks replaced", sheet.replaced)
        upload, marks = out / UPLOAD_FOLDER, counted(len(sheet.written), "mark")
        add(f"For {sheet.system}, with {marks}: {upload / sheet.file_name}")
        if with_pages and sheet.system == "Moodle":
            add(f"For Moodle, the feedback files: {upload / FEEDBACK_ZIP}")
    if review.questions:
        asked = [(q.student or "everyone", q.file or q.reason) for q in review.questions]
        add_list("Needs you", asked)
        add("The top of the gradebook has the evidence, and the course file's line for each.")
    return "\n".join(lines)


def review_document(review: ClassReview, out: Path) -> dict[str, object]:
    document: dict[str, object] = {"needs_you": review.questions} if review.marks else {}
    if review.marks and review.by_student:
        document |= {
            "students": len(review.marks.students),
            "unmatched": _listed(_unmatched(review)),
        }
    if sheet := review.worksheet:
        document["upload"] = {
            "file": visible(str(out / UPLOAD_FOLDER / sheet.file_name)),
            "filled": len(sheet.written),
            "left_alone": _listed(sheet.left_alone),
            "replaced": _listed(sheet.replaced),
            "not_graded": [
                {"student": student.name, "file": file.path, "reason": file.detail}
                for student in (review.marks.students if review.marks else ())
                for file in student.not_graded
            ],
        }
    return document


def _unmatched(review: ClassReview) -> list[tuple[str, str]]:
    students = review.marks.students if review.marks else ()
    return [(student.detail, student.unmatched) for student in students if student.unmatched]


def _listed(students: Sequence[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"student": name, "reason": reason} for name, reason in students]
