"""Each student's points: what the counting attempts are worth, lateness and overrides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from hardcase._contest.attempts import MarkedAttempt, ProblemMark, counting_mark
from hardcase._contest.course_file import Course, Override
from hardcase._contest.deadlines import days_late
from hardcase._contest.fates import Fate, HandedInFile, with_counting_attempts
from hardcase._contest.roster_file import Roster, RosterEntry
from hardcase._contest.students import Student, StudentIndex, Submitter, students_of
from hardcase._errors import UsageError
from hardcase._problem.model import same_score
from hardcase._text import counted, did_you_mean, natural_key


class Doubt(Struct, frozen=True):
    """A file that was not graded, and the problems whose marks it could raise."""

    file: HandedInFile
    problems: tuple[str, ...]


class StudentMarks(Struct, frozen=True, kw_only=True):
    name: str
    detail: str  # what tells namesakes apart
    reference: str  # what the course file can call them, and nobody else
    entry: RosterEntry | None
    unmatched: str
    problems: Mapping[str, ProblemMark]
    attempts: Sequence[MarkedAttempt]
    files: Sequence[HandedInFile]
    total: float | None  # None: it rests on something that could not be judged
    doubts: Sequence[Doubt] = ()
    remarks: tuple[str, ...] = ()
    has_override: bool = False

    @property
    def handed_in(self) -> bool:
        return bool(self.attempts or self.files)

    @property
    def not_graded(self) -> list[HandedInFile]:
        return [f for f in self.files if f.fate is Fate.NOT_GRADED and not f.is_litter]

    @property
    def general_remarks(self) -> list[str]:
        """Those that every answered problem has, as one on lateness does, and so are made once."""
        own = [mark.remarks for mark in self.problems.values()]
        return [each for each in own[0] if all(each in other for other in own)] if own[1:] else []

    @property
    def is_settled(self) -> bool:
        """Whether the total can be given as the mark."""
        return self.total is not None and not self.doubts


class Marks(Struct, frozen=True, kw_only=True):
    weights: Mapping[str, float | None]  # by problem; None where there is no most that it can give
    students: Sequence[StudentMarks]
    broken: Mapping[str, str] = {}  # the problems that did not load, each with the reason

    @property
    def full_marks(self) -> float | None:
        known = [weight for weight in self.weights.values() if weight is not None]
        return sum(known) if len(known) == len(self.weights) else None


def class_marks(
    attempts: Iterable[MarkedAttempt],
    files: Iterable[HandedInFile],
    full_scores: Mapping[str, float | None],
    broken: Mapping[str, str],
    course: Course,
    roster: Roster | None,
    warn: Callable[[str], None],
) -> Marks:
    """`full_scores` is by problem, and `broken` has those that did not load, with the reason."""
    work: dict[Submitter, tuple[list[MarkedAttempt], list[HandedInFile]]] = {}
    for attempt in attempts:
        work.setdefault(attempt.submitter, ([], []))[0].append(attempt)
    for file in files:
        work.setdefault(file.submitter, ([], []))[1].append(file)
    students = students_of(list(work), roster, course.students)
    index, marker = StudentIndex(students), _Marker(course, full_scores, broken)
    overrides = marker.overrides_by_student(index)
    marked = [
        marker.marks_of(
            student,
            index.reference_to(student),
            [attempt for who in student.submitters for attempt in work[who][0]],
            [file for who in student.submitters for file in work[who][1]],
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
    return Marks(weights=marker.weights, students=marked, broken=broken)


def _stray_record(attempt: MarkedAttempt) -> HandedInFile:
    """A record has no file of its own, but one that answers none of the problems must show too."""
    return HandedInFile(
        origin=attempt.origin,
        path=attempt.origin.rpartition("/")[2],
        submitter=attempt.submitter,
        fate=Fate.NOT_GRADED,
        detail="it names no problem of the course",
        is_record=True,
        could_raise="none" if attempt.was_run and attempt.score is not None else "unanswered",
    )


class _Marker:
    """Applies the course's rules to one student at a time."""

    def __init__(
        self, course: Course, full_scores: Mapping[str, float | None], broken: Mapping[str, str]
    ) -> None:
        self._course, self._full_scores, self._broken = course, full_scores, broken
        self.without_time = 0
        self.weights: dict[str, float | None] = {}
        for name in course.problems or [*full_scores, *broken]:
            weight = course.problems[name].weight if course.problems else None
            self.weights[name] = full_scores.get(name) if weight is None else weight
        self._most = Marks(weights=self.weights, students=()).full_marks

    def overrides_by_student(self, index: StudentIndex) -> dict[int, list[Override]]:
        found: dict[int, list[Override]] = {}
        for new in self._course.overrides:
            if new.problem is not None and new.problem not in self.weights:
                hint = did_you_mean(new.problem, list(self.weights))
                raise UsageError(f"{new.place}: the course has no problem {new.problem!r}{hint}")
            most = self.weights[new.problem] if new.problem else self._most
            if most is not None and (new.points or 0) > most + 1e-9:
                raise UsageError(
                    f"{new.place}: {new.points:g} points are more than the {most:g} that"
                    f" {new.problem or 'the whole'} is worth"
                )
            own = found.setdefault(id(index.only(new.student, new.place)), [])
            for old in (old for old in own if old.problem == new.problem):
                if None not in (old.points, new.points) or (old.deadline and new.deadline):
                    raise UsageError(f"{new.place}: {old.place} overrides the same; keep one")
            own.append(new)
        return found

    def marks_of(
        self,
        student: Student,
        reference: str,
        attempts: list[MarkedAttempt],
        files: list[HandedInFile],
        overrides: list[Override],
    ) -> StudentMarks:
        problems = {}
        for name in self.weights:
            own = [attempt for attempt in attempts if attempt.problem == name]
            if mark := self._mark(name, own, student.entry, overrides):
                problems[name] = mark
            elif name in self._broken and (attempts or files):  # no file could be tried on it
                problems[name] = ProblemMark(points=None, remarks=("the problem did not load",))
        points = [mark.points for mark in problems.values()]
        total = None if None in points else sum(filter(None, points))
        counting = {
            name: ((mark.attempt.id, name), mark.attempt.file_name)
            for name, mark in problems.items()
            if mark.attempt
        }
        files = [with_counting_attempts(file, counting) for file in files]
        files = files or [_stray_record(a) for a in attempts if a.problem not in self.weights]
        doubts = [Doubt(f, names) for f in files if (names := self._open_to(f, problems))]
        remarks = []
        for override in (o for o in overrides if o.problem is None and o.points is not None):
            total, doubts = override.points, []
            remarks.append(f"total set by the teacher: {override.reason}")
        details = student.entry.other_names if student.entry else ()
        return StudentMarks(
            name=student.name,
            detail=details[0] if details else "".join(who.key for who in student.submitters[:1]),
            reference=reference,
            entry=student.entry,
            unmatched=student.unmatched,
            problems=problems,
            attempts=attempts,
            files=files,
            total=total,
            doubts=doubts,
            remarks=tuple(remarks),
            has_override=any(override.points is not None for override in overrides),
        )

    def _open_to(self, file: HandedInFile, marks: Mapping[str, ProblemMark]) -> tuple[str, ...]:
        """The problems whose marks a file that was not graded could raise, the likeliest first."""

        def is_open(name: str) -> bool:
            mark = marks.get(name)
            if self.weights[name] == 0 or name in self._broken or (mark and mark.is_final):
                return False
            return file.could_raise == "any" or not (mark and mark.attempt and mark.attempt.was_run)

        names = filter(is_open, self.weights) if file.could_raise != "none" else ()
        return tuple(sorted(names, key=lambda name: (name != file.likely_problem, name in marks)))

    def _mark(
        self,
        problem: str,
        attempts: list[MarkedAttempt],
        entry: RosterEntry | None,
        overrides: list[Override],
    ) -> ProblemMark | None:
        own = [override for override in overrides if override.problem == problem]
        general = [override for override in overrides if override.problem is None]
        extension = next(((o.deadline, o.reason) for o in own + general if o.deadline), None)
        deadline = self._course.deadline
        if not extension and entry and entry.extension and deadline and entry.extension > deadline:
            extension = entry.extension, "extension in Moodle"
        marks = [self._attempt_mark(each, entry, extension) for each in attempts]
        mark = counting_mark(marks, self._course.attempt) if marks else None
        for override in (each for each in own if each.points is not None):
            return ProblemMark(
                points=override.points,
                attempt=mark.attempt if mark else None,
                remarks=(f"set by the teacher: {override.reason}",),
                is_final=True,
            )
        return mark

    def _attempt_mark(
        self,
        attempt: MarkedAttempt,
        entry: RosterEntry | None,
        extension: tuple[datetime, str] | None,
    ) -> ProblemMark:
        if attempt.score is None or attempt.problem in self._broken:
            why = "the problem did not load" if attempt.problem in self._broken else ""
            return ProblemMark(
                points=None, attempt=attempt, remarks=(why or "could not be judged",)
            )
        weight, most = self.weights[attempt.problem], self._full_scores.get(attempt.problem)
        points = attempt.score * weight / most if most and weight is not None else attempt.score
        deadline = extension[0] if extension else self._course.deadline
        when = attempt.handed_in_at or (entry.handed_in_at if entry else None)
        remarks = [f"deadline {deadline:%Y-%m-%d %H:%M}: {extension[1]}"] if extension else []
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
        return ProblemMark(
            points=points,
            attempt=attempt,
            remarks=tuple(remarks),
            is_final=most is not None and same_score(attempt.score, most),
            is_reduced=bool(percent),
        )
