"""Each student's points: which attempt counts, what it is worth, lateness and overrides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from hardcase._contest.course_file import Course, Override
from hardcase._contest.deadlines import days_late
from hardcase._contest.roster_file import Roster, RosterEntry
from hardcase._contest.students import Student, StudentIndex, Submitter, students_of
from hardcase._errors import UsageError
from hardcase._text import counted, did_you_mean, natural_key


class MarkedAttempt(Struct, frozen=True, kw_only=True):
    """What marking needs of a graded submission."""

    submitter: Submitter
    position: int  # among the batch's rows
    id: str
    problem: str
    origin: str
    score: float | None
    handed_in_at: datetime | None
    late: bool  # by the course system's word, with no time


class ProblemMark(Struct, frozen=True, kw_only=True):
    points: float | None  # None: the judge failed
    attempt: MarkedAttempt | None = None
    remarks: tuple[str, ...] = ()  # for the student too


class StudentMarks(Struct, frozen=True, kw_only=True):
    name: str
    detail: str  # what tells namesakes apart
    entry: RosterEntry | None
    unmatched: str
    problems: Mapping[str, ProblemMark]
    attempts: Sequence[MarkedAttempt]
    unplaced: Sequence[MarkedAttempt]  # that answer no problem of the course
    total: float | None
    remarks: tuple[str, ...] = ()
    has_override: bool = False


class Marks(Struct, frozen=True, kw_only=True):
    weights: Mapping[str, float | None]  # by problem; None where there is no most that it can give
    students: Sequence[StudentMarks]

    @property
    def full_marks(self) -> float | None:
        known = [weight for weight in self.weights.values() if weight is not None]
        return sum(known) if len(known) == len(self.weights) else None


def class_marks(
    attempts: Iterable[MarkedAttempt],
    problems: Mapping[str, float | None],
    course: Course,
    roster: Roster | None,
    warn: Callable[[str], None],
) -> Marks:
    """`problems` has each problem's full score, or None where it has no most."""
    by_submitter: dict[Submitter, list[MarkedAttempt]] = {}
    for attempt in attempts:
        by_submitter.setdefault(attempt.submitter, []).append(attempt)
    students = students_of(list(by_submitter), roster, course.students)
    marker = _Marker(course, problems)
    overrides = _overrides_by_student(course, students, list(marker.weights))
    marked = [
        marker.marks_of(
            student,
            [attempt for who in student.submitters for attempt in by_submitter[who]],
            overrides.get(id(student), []),
        )
        for student in students
    ]
    if marker.without_time and roster and roster.system == "Canvas":
        warn("Canvas gives no times, so only what it marks as late is late, by one day")
    elif marker.without_time:
        warn(
            f"nothing says when {counted(marker.without_time, 'submission')} came in, so the"
            " deadline was not applied there; Moodle's worksheet as --roster has the times"
        )
    marked.sort(key=lambda student: natural_key(student.name.casefold()))
    return Marks(weights=marker.weights, students=marked)


def _overrides_by_student(
    course: Course, students: list[Student], problems: list[str]
) -> dict[int, list[Override]]:
    index = StudentIndex(students if course.overrides else ())
    found: dict[int, list[Override]] = {}
    for new in course.overrides:
        if new.problem is not None and new.problem not in problems:
            hint = did_you_mean(new.problem, problems)
            raise UsageError(f"{new.place}: the course has no problem {new.problem!r}{hint}")
        own = found.setdefault(id(index.only(new.student, new.place)), [])
        for old in (old for old in own if old.problem == new.problem):
            if None not in (old.points, new.points) or None not in (old.deadline, new.deadline):
                raise UsageError(f"{new.place}: {old.place} overrides the same; keep one of them")
        own.append(new)
    return found


class _Marker:
    """Applies the course's rules to one student at a time."""

    def __init__(self, course: Course, problems: Mapping[str, float | None]) -> None:
        self._course = course
        self._problems = problems
        self.without_time = 0
        self.weights: dict[str, float | None] = {}
        for name in course.problems or problems:
            weight = course.problems[name].weight if course.problems else None
            self.weights[name] = problems[name] if weight is None else weight

    def marks_of(
        self, student: Student, attempts: list[MarkedAttempt], overrides: list[Override]
    ) -> StudentMarks:
        problems = {}
        for name in self.weights:
            own = [attempt for attempt in attempts if attempt.problem == name]
            if mark := self._mark(name, own, student.entry, overrides):
                problems[name] = mark
        points = [mark.points for mark in problems.values()]
        total = None if None in points else sum(filter(None, points))
        if any(attempt.score is None and not attempt.problem for attempt in attempts):
            total = None  # the judge failed on a file that may answer any problem
        remarks = []
        for override in overrides:
            if override.problem is None and override.points is not None:
                total = override.points
                remarks.append(f"total set by the teacher: {override.reason}")
        details = student.entry.other_names if student.entry else ()
        return StudentMarks(
            name=student.name,
            detail=details[0] if details else "".join(who.key for who in student.submitters[:1]),
            entry=student.entry,
            unmatched=student.unmatched,
            problems=problems,
            attempts=attempts,
            unplaced=[attempt for attempt in attempts if attempt.problem not in self.weights],
            total=total,
            remarks=tuple(remarks),
            has_override=any(override.points is not None for override in overrides),
        )

    def _mark(
        self,
        problem: str,
        attempts: list[MarkedAttempt],
        entry: RosterEntry | None,
        overrides: list[Override],
    ) -> ProblemMark | None:
        own = [override for override in overrides if override.problem == problem]
        general = [override for override in overrides if override.problem is None]
        extension = next((each for each in own + general if each.deadline), None)
        marks = [self._attempt_mark(each, entry, extension) for each in attempts]
        mark = self._counting(marks) if marks else None
        for override in (each for each in own if each.points is not None):
            remark = f"set by the teacher: {override.reason}"
            attempt = mark.attempt if mark else None
            return ProblemMark(points=override.points, attempt=attempt, remarks=(remark,))
        return mark

    def _counting(self, marks: list[ProblemMark]) -> ProblemMark:
        if len(marks) == 1:
            return marks[0]
        rule = self._course.attempt
        times = [m.attempt.handed_in_at for m in marks if m.attempt and m.attempt.handed_in_at]
        remark = f"the {rule} of {len(marks)} attempts counts"
        if rule != "best" and len(times) == len(marks):
            chosen = marks[times.index(max(times) if rule == "last" else min(times))]
        else:
            # One that could not be judged may be the best.
            chosen = max(marks, key=lambda mark: (mark.points is None, mark.points or 0))
            if rule != "best":
                remark = f"the best of {len(marks)} attempts counts, as their order is not known"
        remarks = (*chosen.remarks, remark)
        return ProblemMark(points=chosen.points, attempt=chosen.attempt, remarks=remarks)

    def _attempt_mark(
        self, attempt: MarkedAttempt, entry: RosterEntry | None, extension: Override | None
    ) -> ProblemMark:
        if attempt.score is None:
            return ProblemMark(points=None, attempt=attempt, remarks=("could not be judged",))
        weight, most = self.weights[attempt.problem], self._problems[attempt.problem]
        points = attempt.score * weight / most if most and weight is not None else attempt.score
        deadline = extension.deadline if extension else self._course.deadline
        when = attempt.handed_in_at or (entry.handed_in_at if entry else None)
        remarks = []
        if extension:
            remarks.append(f"deadline {deadline:%Y-%m-%d %H:%M}: {extension.reason}")
        if when and deadline:
            days = days_late(when, deadline)
            lateness = f"{counted(days, 'day')} late"
        else:
            days, lateness = int(attempt.late and not extension), "late, counted as one day"
            self.without_time += bool(deadline and not attempt.late)
        if percent := self._course.late_penalty.percent_after(days):
            points -= abs(points) * percent / 100
            remarks.append(f"{lateness}: {percent:g}% off")
        elif days:
            remarks.append(lateness if when and deadline else "late")
        return ProblemMark(points=points, attempt=attempt, remarks=tuple(remarks))
