"""The options of `judge batch` that are about a class."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec.structs import replace

from hardcase._cli.batch_progress import stage_progress
from hardcase._cli.output import warn
from hardcase._errors import UsageError
from hardcase._files.atomic import write_atomically
from hardcase._judging.engine import Engine
from hardcase._report.tables.class_files import UPLOAD_FOLDER
from hardcase._workflows.batch.class_review import (
    ClassReview,
    counterexample_for,
    needs_counterexample,
)
from hardcase._workflows.batch.course.course_file import Course, read_course
from hardcase._workflows.batch.course.roster_file import Roster, read_roster
from hardcase._workflows.batch.rows import BatchSummary
from hardcase._workflows.batch.run import Batch
from hardcase._workflows.batch.store import BatchStore

_LAST_COURSE = ".course"  # holds the path of the last run's course file, from the results folder


def course_and_roster(
    course_file: Path | None,
    no_course: bool,
    roster_file: Path | None,
    column: str | None,
    out: Path,
) -> tuple[Path | None, Course | None, Roster | None]:
    """Read both before anything is graded. Forgetting --course must not undo the overrides."""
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


def with_failing_inputs(
    review: ClassReview, batch: Batch, summary: BatchSummary, store: BatchStore, engine: Engine
) -> ClassReview:
    rows = [*filter(needs_counterexample, store.rows(summary.problems))]
    found = {}
    with stage_progress("searching for failing inputs", len(rows)) as advance:
        for row in rows:
            name, problem = row.submission.id, row.submission.problem
            found[name, problem] = counterexample_for(
                row, batch.assignments[problem], engine, store
            )
            advance(1)
    return replace(review, counterexamples=found)
