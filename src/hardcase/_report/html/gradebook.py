"""The teacher's page. Its rows are data that a script shows a few hundred at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING

import msgspec
from markupsafe import Markup

from hardcase._contest.marks import Marks
from hardcase._intake.hand_in import Skipped
from hardcase._report.html.pages import VERDICT_WORDS, one_line, several_lines, template
from hardcase._report.tables.class_files import page_names, remarks_on
from hardcase._report.tables.pass_rates import leniency_note, pass_rate_table
from hardcase._workflows.batch.class_review import ClassReview
from hardcase._workflows.batch.rows import BatchRow, BatchSummary, ProblemInfo

if TYPE_CHECKING:
    from hardcase._workflows.batch.similarity.pairs import SimilarPair, SimilarSide

_MESSAGE_CHARACTERS = 300
_SKIPPED_SHOWN = 2000
_FILES_SHOWN = 100  # of one student
_NOT_RUN = "-"
_LENIENT = "the benchmark's official rule accepts it"


def gradebook_page(
    summary: BatchSummary,
    rows: Iterable[BatchRow],
    skipped: Iterable[Skipped],
    review: ClassReview,
    *,
    with_feedback: bool,
) -> Iterator[str]:
    problems, rates = summary.problems, summary.pass_rates
    about = {
        "words": VERDICT_WORDS,
        "feedback": with_feedback,
        "byStudent": review.by_student,
        "marks": _marks(review.marks) if review.marks else None,
        "similar": None if review.similar is None else [*map(_pair, review.similar)],
        "problems": [
            {
                "name": one_line(problem.name),
                "maxScore": problem.max_score,
                "tests": [one_line(test.name) for test in problem.tests],
            }
            for problem in problems.values()
        ],
    }
    titles = [problem.title for problem in problems.values()]
    return template("gradebook.html").generate(
        title=one_line(review.title or PurePath(summary.source_title).name)
        or (", ".join(titles) if 0 < len(titles) <= 3 else f"{len(titles):,} problems"),
        pass_rates=[[*map(one_line, row)] for row in pass_rate_table(rates)] if rates else [],
        leniency=leniency_note(rates) if rates else "",
        summary=summary,
        questions=review.questions,
        about=_json(about),
        rows=(_json(_cells(row, problems)) for row in rows),
        skipped=list(islice(skipped, _SKIPPED_SHOWN)),
    )


def _marks(marks: Marks) -> dict[str, object]:
    """A submission is given by its position among the rows."""
    students = [
        {
            "name": one_line(student.name),
            "detail": one_line(student.detail),
            "page": page,
            "total": student.total,
            "marks": [
                mark and [mark.points, mark.attempt.position if mark.attempt else None]
                for mark in map(student.problems.get, marks.weights)
            ],
            "rows": [attempt.position for attempt in student.attempts],
            "waits": bool(student.unmatched or not student.is_settled),
            "files": [
                [one_line(file.path), file.fate, one_line(file.detail)]
                for file in student.files[:_FILES_SHOWN]
            ],
            "remarks": one_line(remarks_on(student)),
        }
        for student, page in zip(marks.students, page_names(marks), strict=True)
    ]
    weights = [[one_line(name), weight] for name, weight in marks.weights.items()]
    return {"weights": weights, "fullMarks": marks.full_marks, "students": students}


def _pair(pair: SimilarPair) -> dict[str, object]:
    texts = {work.text for side in (pair.left, pair.right) for work in side.works}
    return {
        "problem": one_line(pair.problem),
        "similarity": pair.similarity,
        "areCopies": pair.are_copies,
        "areIdentical": len(texts) == 1,
        "sides": [
            {"names": [one_line(work.id) for work in side.works], "parts": _parts(side)}
            for side in (pair.left, pair.right)
        ],
    }


def _parts(side: SimilarSide) -> Sequence[str]:
    """Cut the program's text so that every second part is a shared one."""
    text = side.works[0].text
    cuts = [0, *(edge for span in side.shared for edge in span), len(text)]
    return [several_lines(text[start:end]) for start, end in pairwise(cuts)]


def _cells(row: BatchRow, problems: Mapping[str, ProblemInfo]) -> list[object]:
    """The order is that of FIELDS in gradebook.js."""
    submission = row.submission
    message = row.message
    return [
        one_line(submission.id),
        one_line(submission.student),
        one_line(submission.problem),
        row.verdict,
        row.score,
        row.passed,
        submission.language,
        round(max(case.cpu_s for case in row.cases), 3) if row.cases else None,
        max(case.memory_kib for case in row.cases) if row.cases else None,
        _outcomes(row, problems.get(submission.problem)),
        one_line(message[:_MESSAGE_CHARACTERS]) + "…" * (len(message) > _MESSAGE_CHARACTERS),
        one_line("; ".join(row.notes + (_LENIENT,) * row.is_lenient)),
        one_line(submission.origin),
        row.page,
        row.is_unreadable,
    ]


def _outcomes(row: BatchRow, problem: ProblemInfo | None) -> str:
    """Spell the tests' verdicts as runs of their initials: 12A1W3A."""
    if problem is None or not row.cases:
        return ""
    initials = {case.name: case.verdict[0] for case in row.cases}
    runs = groupby(initials.get(test.name, _NOT_RUN) for test in problem.tests)
    return "".join(f"{len(list(run))}{initial}" for initial, run in runs)


def _json(value: object) -> Markup:
    """JSON that cannot end the script element around it."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))
