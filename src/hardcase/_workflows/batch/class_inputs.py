"""Reading the course file and the roster, and remembering the course for the next run."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from hardcase._contest.course_file import Course, read_course
from hardcase._contest.roster_file import Roster, read_roster
from hardcase._errors import UsageError
from hardcase._files.atomic import write_atomically
from hardcase._workflows.batch.request import Request
from hardcase._workflows.batch.store import UPLOAD_FOLDER

_LAST_COURSE = ".course"  # holds the path of the last run's course file, from the results folder


def course_and_roster(
    request: Request,
    warn: Callable[[str], None],
) -> tuple[Path | None, Course | None, Roster | None]:
    """Read both before anything is graded. Forgetting --course must not undo the overrides."""
    course_file, no_course, out = request.course_file, request.no_course, request.out
    roster_file, column = request.roster_file, request.column
    if course_file and no_course:
        raise UsageError("give --course or --no-course, not both")
    if column and not roster_file:
        raise UsageError("--column names a column of the --roster; give both")
    if roster_file and roster_file.resolve().parent == (out / UPLOAD_FOLDER).resolve():
        raise UsageError(f"each run writes {roster_file} anew; give the file that you downloaded")
    if not (course_file or no_course) and os.path.isfile(out / _LAST_COURSE):
        course_file = (out / os.fsdecode((out / _LAST_COURSE).read_bytes())).resolve()
        if not course_file.is_file():
            raise UsageError(
                f"the last run's course file, {course_file}, is gone; give --course or --no-course"
            )
        warn(f"using {course_file}, as the last run did (--no-course does without it)")
    course = read_course(course_file) if course_file else None
    for warning in course.warnings if course else ():
        warn(warning)
    needs_times = bool(course and course.deadline)
    roster = read_roster(roster_file, column, needs_times=needs_times) if roster_file else None
    return course_file, course, roster


def remember_course(course_file: Path | None, out: Path) -> None:
    if course_file:
        path = os.path.relpath(course_file.resolve(), out.resolve())
        write_atomically(out / _LAST_COURSE, [os.fsencode(path)])
    else:
        (out / _LAST_COURSE).unlink(missing_ok=True)
