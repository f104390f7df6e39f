"""The pages that a student gets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.marks import StudentMarks
from hardcase._contest.upload import in_hundredths, scale_for
from hardcase._files.decoding import decode_text
from hardcase._judging.results import CaseResult, GroupResult, Result, Verdict
from hardcase._report.html.pages import template
from hardcase._workflows.batch.class_review import ClassReview
from hardcase._workflows.batch.rows import BatchRow, ProblemInfo

_NO_REVIEW = ClassReview()
_JUDGE_FAILED = "The judge could not grade this submission. That says nothing about the program."
_TESTS_SHOWN = 30
PLAIN_WORDS = {
    Verdict.AC: "right",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "too slow",
    Verdict.MLE: "used too much memory",
    Verdict.OLE: "printed too much",
    Verdict.RTE: "stopped with an error",
    Verdict.CE: "does not compile",
    Verdict.JE: "could not be judged",
}


class _Section(Struct, frozen=True, kw_only=True):
    """One problem on a student's page. It holds nothing that the student may not see."""

    title: str
    points: float | None = None
    most: float | None = None
    remarks: Sequence[str] = ()
    verdict: Verdict | None = None  # None: no file answers it
    file_name: str = ""
    fault: str = ""
    compiler_output: str = ""
    passed: int = 0
    total: int = 0
    cases: Sequence[CaseResult] = ()
    hidden: Mapping[Verdict | None, int] = {}  # how many of the other tests had each verdict
    groups: Sequence[GroupResult] = ()
    failing_input: object = None
    listings: Mapping[str, str] = {}


def feedback_page(
    row: BatchRow, problem: ProblemInfo | None, review: ClassReview = _NO_REVIEW, *, reveal: bool
) -> str:
    """One submission's page. Where the student has a page of marks, the points are left to that."""
    section = _section(row, problem, review, reveal)
    if not review.by_student and problem and problem.max_score != 1:
        section = replace(section, points=row.score, most=problem.max_score)
    return template("student.html").render(
        name=row.submission.student or row.submission.id,
        title=review.title,
        words=PLAIN_WORDS,
        student=None,
        sections=[section],
        not_graded=row.submission.not_graded,
    )


def student_page(
    student: StudentMarks,
    rows: Sequence[BatchRow],
    problems: Mapping[str, ProblemInfo],
    review: ClassReview,
    *,
    reveal: bool,
) -> str:
    """The mark as it is uploaded, then each problem. `rows` are the attempts that count."""
    marks = review.marks
    assert marks
    scale, counting = scale_for(student, marks), {row.submission.problem: row for row in rows}

    def scaled(points: float | None) -> float | None:
        return None if points is None else in_hundredths(points * scale)

    sections = []
    for name, weight in marks.weights.items():
        problem, mark = problems.get(name), student.problems.get(name)
        section = _Section(title=problem.title if problem else name)
        section = _section(counting[name], problem, review, reveal) if name in counting else section
        # A remark on lateness says more than the row's note does.
        remarks = [*(mark.remarks if mark else ()), *(n for n in section.remarks if n != "late")]
        points = scaled(mark.points if mark else 0)
        sections.append(replace(section, points=points, most=scaled(weight), remarks=remarks))
    return template("student.html").render(
        name=student.name,
        title=review.title,
        words=PLAIN_WORDS,
        student=student,
        mark=scaled(student.total) if student.is_settled else None,
        full_marks=scaled(marks.full_marks),
        sections=sections,
    )


def _section(
    row: BatchRow, problem: ProblemInfo | None, review: ClassReview, reveal: bool
) -> _Section:
    submission, result, fault = row.submission, row.result, row.submission.fault
    if not reveal and row.verdict is Verdict.JE:
        result, fault = None, _JUDGE_FAILED
    elif not reveal and result:
        result = _public_part(result)
    cases = result.cases if result else ()
    # Failures come before passes where there is not room for all.
    room = sorted(cases, key=lambda case: case.verdict is Verdict.AC)[:_TESTS_SHOWN]
    shown = {case.name for case in room if case.evidence or case.verdict is not Verdict.AC}
    verdicts = {case.name: case.verdict for case in row.cases}
    tests = problem.tests if problem and result and verdicts else ()
    return _Section(
        title=problem.title if problem else submission.problem or "No known problem",
        remarks=(*submission.notes, *(row.result.warnings if row.result else ())),
        verdict=row.verdict,
        file_name=submission.file_name,
        fault=fault or (result.message if result and not result.compiler_output else ""),
        compiler_output=row.compiler_output if row.verdict is Verdict.CE else "",
        passed=row.passed,
        total=len(tests),
        cases=[case for case in cases if case.name in shown],
        hidden=Counter(verdicts.get(test.name) for test in tests if test.name not in shown),
        groups=result.groups if result else (),
        failing_input=review.counterexamples.get((submission.id, submission.problem)),
        listings={
            path: decode_text(text).text.rstrip("\n") for path, text in submission.files.items()
        },
    )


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
