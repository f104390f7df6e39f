"""The pages that a student gets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from hardcase._contest.marks import StudentMarks
from hardcase._judging.results import GroupResult, Result, Verdict
from hardcase._report.html.grade import result_values
from hardcase._report.html.pages import template
from hardcase._workflows.batch.class_review import ClassReview
from hardcase._workflows.batch.rows import BatchRow, ProblemInfo

_NO_REVIEW = ClassReview()
_JUDGE_FAILED = "The judge could not grade this submission. That says nothing about the program."


def feedback_page(
    row: BatchRow, problem: ProblemInfo | None, review: ClassReview = _NO_REVIEW, *, reveal: bool
) -> str:
    return template("result.html").render(_values(row, problem, review, reveal))


def student_page(
    student: StudentMarks,
    rows: Sequence[BatchRow],
    problems: Mapping[str, ProblemInfo],
    review: ClassReview,
    *,
    reveal: bool,
) -> str:
    """One page with a student's points, and then each of `rows` as its own page has it."""
    sections = [
        _values(row, problems.get(row.submission.problem), review, reveal)
        | {"layout": "section.html", "origin": row.submission.origin}
        for row in rows
    ]
    return template("student.html").render(
        student=student,
        review=review,
        problems=problems,
        verdicts={row.submission.problem: row.verdict for row in rows},
        sections=[Markup(template("result.html").render(values)) for values in sections],
    )


def _values(
    row: BatchRow, problem: ProblemInfo | None, review: ClassReview, reveal: bool
) -> dict[str, object]:
    submission, result, fault = row.submission, row.result, row.submission.fault
    secret_verdicts = []
    if not reveal and row.verdict is Verdict.JE:
        result, fault = None, _JUDGE_FAILED
    elif not reveal and result:
        verdicts = {case.name: case.verdict for case in result.cases}
        if problem and verdicts:
            secret_verdicts = [verdicts.get(test.name) for test in problem.tests if not test.public]
        result = _public_part(result)
    values = result_values(
        name=submission.student or submission.id,
        problem=problem.title if problem else submission.problem,
        verdict=row.verdict,
        result=result,
        files=submission.files,
        fault=fault,
        notes=row.notes,
        secret_verdicts=secret_verdicts,
    )
    return values | {
        "failing_input": review.counterexamples.get((submission.id, submission.problem))
    }


def learners_view(result: Result) -> tuple[Result | None, str]:
    """What its author may see of a result, and what to say in its place if that is nothing."""
    return (None, _JUDGE_FAILED) if result.verdict is Verdict.JE else (_public_part(result), "")


def _public_part(result: Result) -> Result:
    """Copy only what is known to be safe.

    A program can copy a secret test into its output, its exit status, and even the time and
    memory that it uses; the test's name and hint say what it is for. Only its verdict is shown.
    """
    is_unbuilt = result.verdict is Verdict.CE and not result.cases
    return Result(
        problem=result.problem,
        submission=result.submission,
        verdict=result.verdict,
        isolation=result.isolation,
        language=result.language,
        limits=result.limits,
        cases=tuple(case for case in result.cases if case.public),
        total_cases=result.total_cases,
        score=result.score,
        max_score=result.max_score,
        groups=tuple(
            GroupResult(name=g.name, verdict=g.verdict, score=g.score, max_score=g.max_score)
            for g in result.groups
        ),
        message=result.message if is_unbuilt else "",
        compiler_output=result.compiler_output,
    )
