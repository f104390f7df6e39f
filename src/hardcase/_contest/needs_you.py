"""The short list of what a teacher must decide before some marks can be given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import yaml
from msgspec import Struct

from hardcase._contest.course_file import NO_PROBLEM
from hardcase._contest.fates import Fate
from hardcase._contest.marks import Doubt, Marks, StudentMarks
from hardcase._text import counted

_REASON = {"reason": "Read by the teacher"}


class CourseLine(Struct, frozen=True):
    """A line for the course file that settles a question."""

    effect: str
    under: str  # the key that it goes under
    line: str


class Question(Struct, frozen=True, kw_only=True):
    """One entry of the list. The field names are the keys of its JSON."""

    student: str  # empty if it concerns the whole class
    file: str = ""
    origin: str = ""  # where that is in the download
    reason: str
    problems: tuple[str, ...] = ()  # whose marks wait for it
    samples: Mapping[str, str] = {}  # by problem, what happened on them
    compiler_output: str = ""
    source: str = ""
    settled_by: tuple[CourseLine, ...] = ()  # any one of these


def needs_you(marks: Marks, *, guessed_sections: bool = False) -> list[Question]:
    waiting = counted(sum(student.total is None for student in marks.students), "mark")
    found = [
        Question(
            student="",
            problems=(name,),
            reason=f"{name} did not load, which holds back {waiting}: {why}. Mend it, or list the"
            " other problems under `problems:` in the course file",
        )
        for name, why in marks.broken.items()
    ]
    if guessed_sections:
        reason = (
            "each folder was taken for a section, and each file in it for a student. Give"
            " `--folders groups` if that is right, or `--folders students`"
        )
        found.append(Question(student="", reason=reason))
    for student in marks.students:
        found += _questions_on(student, marks)
    return found


def _questions_on(student: StudentMarks, marks: Marks) -> Iterator[Question]:
    if student.unmatched:
        line = _flow({student.reference: "NAME ON THE ROSTER"})[1:-1]
        yield Question(
            student=student.name,
            reason=f"matched to nobody: {student.unmatched}",
            settled_by=(CourseLine("say whose it is", "students", line),),
        )
    for name, mark in student.problems.items() if student.total is None else ():
        if mark.points is None and mark.attempt and name not in marks.broken:
            yield Question(
                student=student.name,
                file=mark.attempt.file_name,
                origin=mark.attempt.origin,
                reason=f"could not be judged, and the next run tries again: {mark.attempt.fault}",
                problems=(name,),
                settled_by=(_points_line(student, name),),
            )
    for doubt in student.doubts:
        yield _question_on_file(student, doubt)


def _question_on_file(student: StudentMarks, doubt: Doubt) -> Question:
    file = doubt.file

    def assignment(problem: str) -> str:
        return "- " + _flow({"student": student.reference, "file": file.path, "problem": problem})

    lines = [
        CourseLine(f"grade it as {name}", "files", assignment(name))
        for name in doubt.problems[:3]
        if file.can_be_graded
    ]
    reason = ": ".join(filter(None, (file.detail, file.judge_error)))
    if file.fate is not Fate.NOT_GRADED:
        reason = "it was graded, but reads input for something else too"
    elif not file.is_record:
        lines.append(CourseLine("leave it out", "files", assignment(NO_PROBLEM)))
    lines += [_points_line(student, doubt.problems[0] if len(doubt.problems) == 1 else None)]
    return Question(
        student=student.name,
        file=file.path,
        origin=file.origin,
        reason=reason,
        problems=doubt.problems,
        samples=file.samples,
        compiler_output=file.compiler_output,
        source=file.source,
        settled_by=tuple(lines),
    )


def _points_line(student: StudentMarks, problem: str | None) -> CourseLine:
    """For one problem, or for the total. It starts from the points that the student has now."""
    mark = student.problems.get(problem or "")
    points = round((mark.points if mark else 0 if problem else student.total) or 0, 2)
    keys = {"student": student.reference, "problem": problem, "points": points}
    line = _flow({key: value for key, value in keys.items() if value is not None} | _REASON)
    return CourseLine(
        f"set the {'points' if problem else 'total'} yourself", "overrides", f"- {line}"
    )


def _flow(keys: Mapping[str, object]) -> str:
    options = {"default_flow_style": True, "sort_keys": False, "allow_unicode": True}
    return str(yaml.safe_dump(keys, width=1 << 30, **options)).strip()  # type: ignore[call-overload]
