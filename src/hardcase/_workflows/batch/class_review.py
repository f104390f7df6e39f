"""What follows grading for a class: marks, the file to upload, similar work, failing inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from hardcase._cache import content_key
from hardcase._contest.attempts import MarkedAttempt
from hardcase._contest.course_file import Course
from hardcase._contest.fates import HandedInFile
from hardcase._contest.marks import Marks, StudentMarks, class_marks
from hardcase._contest.needs_you import Question, needs_you
from hardcase._contest.roster_file import Roster
from hardcase._contest.upload import FilledWorksheet, filled_worksheet
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._workflows.batch.assignments import Assignment
from hardcase._workflows.batch.request import Progress
from hardcase._workflows.batch.rows import BatchRow, BatchSummary, submitter_of
from hardcase._workflows.batch.store import BatchStore

if TYPE_CHECKING:
    from hardcase._workflows.batch.similarity.pairs import SimilarPair
    from hardcase._workflows.stress import Counterexample

LARGEST_CLASS = 5_000  # submissions; more are taken for a corpus, whose rows stay out of memory
_MOST_COLUMNS = 40  # problems in a table of totals
_PAIRS_FOR_EACH_PROBLEM = 30
_LEAST_SIMILARITY = 0.3
_SEARCH_S = 10.0


class ClassReview(Struct, frozen=True, kw_only=True):
    title: str = ""
    marks: Marks | None = None
    by_student: bool = False  # whether each student gets a page, and the gradebook opens on them
    worksheet: FilledWorksheet | None = None
    questions: Sequence[Question] = ()  # "Needs you"
    similar: Sequence[SimilarPair] | None = None  # None: not looked for
    counterexamples: Mapping[tuple[str, str], Counterexample] = {}  # by submission and problem

    def uploaded(self, student: StudentMarks) -> float | None:
        """The mark that the file to upload has for the student, if it has one."""
        if self.worksheet and student.entry:
            return self.worksheet.written.get(student.entry.line)
        return None


def review_class(
    store: BatchStore,
    summary: BatchSummary,
    course: Course | None,
    roster: Roster | None,
    similar: bool | None,
    warn: Callable[[str], None],
) -> ClassReview:
    is_stated = course is not None or roster is not None
    is_small = summary.submissions <= LARGEST_CLASS
    is_class = is_stated or (is_small and summary.pass_rates is None)
    course = course or Course()
    marks = worksheet = None
    if is_stated or (is_small and len(summary.problems) <= _MOST_COLUMNS):
        marks = marks_of_rows(
            store.rows(summary.problems), store.files(), summary, course, roster, warn
        )
        store.replace_files({f.origin: f for s in marks.students for f in s.files}.values())
        worksheet = filled_worksheet(roster, marks, course) if roster and roster.system else None
    compares = is_class and is_small if similar is None else similar
    by_student = is_stated or (is_class and marks is not None and len(summary.problems) > 1)
    # A roster checks the guess: a wrong one matches nobody.
    guessed = summary.guessed_sections and by_student and roster is None
    return ClassReview(
        title=course.title,
        marks=marks,
        by_student=by_student,
        worksheet=worksheet,
        questions=needs_you(marks, guessed_sections=guessed) if marks and is_class else (),
        similar=_similar_work(store, course) if compares else None,
    )


def marks_of_rows(
    rows: Iterable[BatchRow],
    files: Iterable[HandedInFile],
    summary: BatchSummary,
    course: Course,
    roster: Roster | None,
    warn: Callable[[str], None],
) -> Marks:
    attempts = (
        MarkedAttempt(
            submitter=submitter_of(given),
            position=position,
            id=given.id,
            problem=given.problem,
            origin=given.origin,
            file_name=given.file_name,
            score=row.score,
            fault=row.message if row.score is None else "",
            was_run=not row.is_unreadable,
            upload=given.upload,
            handed_in_at=given.handed_in_at,
            late=given.late,
        )
        for position, row in enumerate(rows)
        for given in [row.submission]
    )
    full_scores = {name: problem.max_score for name, problem in summary.problems.items()}
    return class_marks(attempts, files, full_scores, summary.broken, course, roster, warn)


def _similar_work(store: BatchStore, course: Course) -> list[SimilarPair]:
    from hardcase._workflows.batch.similarity.pairs import Work, similar_pairs, text_of

    works: dict[str, list[Work]] = {}
    for each in (each for each in store.submissions() if each.files and not each.fault):
        submitter = each.submitter or each.student or each.id
        name = each.id.removesuffix(f"/{each.problem}")
        work = Work(name, submitter, each.language, text_of(each.files.values()))
        works.setdefault(each.problem, []).append(work)
    pairs = []
    for problem, own in works.items():
        given = course.problems[problem].starter_code if problem in course.problems else ()
        starter_code = [text_of([content]) for content in given]
        pairs += similar_pairs(
            problem, own, starter_code, _PAIRS_FOR_EACH_PROBLEM, _LEAST_SIMILARITY
        )
    return sorted(pairs, key=lambda pair: (-pair.similarity, -len(pair.right.works)))


def failing_inputs(
    store: BatchStore,
    summary: BatchSummary,
    assignments: Mapping[str, Assignment],
    engine: Engine,
    progress: Progress,
) -> dict[tuple[str, str], Counterexample]:
    rows = [*filter(_needs_counterexample, store.rows(summary.problems))]
    found = {}
    with progress("searching for failing inputs", len(rows)) as advance:
        for row in rows:
            name, problem = row.submission.id, row.submission.problem
            found[name, problem] = _counterexample_for(row, assignments[problem], engine, store)
            advance(1)
    return found


def _needs_counterexample(row: BatchRow) -> bool:
    """Whether it goes wrong on secret tests alone, so that its author has no input to try."""
    failures = [case for case in row.cases if case.verdict is not Verdict.AC]
    is_wrong = any(case.verdict in (Verdict.WA, Verdict.RTE) for case in failures)
    return is_wrong and not any(case.public for case in failures)


def _counterexample_for(
    row: BatchRow, assignment: Assignment, engine: Engine, store: BatchStore
) -> Counterexample:
    """A search is made once for each program and set of tests."""
    from hardcase._workflows.stress import Counterexample, public_counterexample

    source = assignment.source_of(row.submission)
    problem = assignment.problem
    # A search that found nothing is worth making again once the problem has more to search with.
    means = (
        problem.authoring.input_format,
        problem.authoring.validators,
        [r.name for r in problem.authoring.references],
    )
    key = content_key(
        assignment.program_key(source), assignment.suite_key, assignment.digester.key(means)
    )
    if kept := store.counterexample(key):
        return msgspec.json.decode(kept, type=Counterexample)
    found = public_counterexample(engine, problem, source, _SEARCH_S)
    store.save_counterexample(key, msgspec.json.encode(found))
    return found
