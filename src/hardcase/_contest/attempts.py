"""Which of a student's attempts at one problem counts."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.students import Submitter


class MarkedAttempt(Struct, frozen=True, kw_only=True):
    """What marking needs of a graded submission."""

    submitter: Submitter
    position: int  # among the batch's rows
    id: str
    problem: str
    origin: str
    file_name: str = ""
    score: float | None  # None: the judge failed
    fault: str = ""  # how it failed
    was_run: bool = True
    handed_in_at: datetime | None = None
    late: bool = False  # by the course system's word, with no time
    upload: tuple[str, int] | None = None  # Canvas: the name before renaming, and the file's number


class ProblemMark(Struct, frozen=True, kw_only=True):
    points: float | None  # None: the judge failed
    attempt: MarkedAttempt | None = None
    remarks: tuple[str, ...] = ()  # for the student too
    is_final: bool = False  # it has the full score, or the teacher has set it
    is_reduced: bool = False  # by a late penalty


def counting_mark(marks: Sequence[ProblemMark], rule: str) -> ProblemMark:
    """Choose by the rule `best`, `first` or `last`. Of equals, the one listed first counts."""
    marks = [mark for mark in marks if mark.attempt and mark.attempt.was_run] or marks
    rivals = marks if rule == "best" else _at_one_end(marks, last=rule == "last")
    chosen = max(rivals, key=lambda mark: mark.points or 0)
    unjudged = [mark for mark in rivals if mark.points is None]
    could_be_beaten = not chosen.is_final or chosen.is_reduced
    chosen = unjudged[0] if unjudged and could_be_beaten else chosen
    if len(marks) == 1:
        return chosen
    name = f": {chosen.attempt.file_name}" if chosen.attempt and chosen.attempt.file_name else ""
    remark = f"the {rule} of {len(marks)} attempts counts{name}"
    if rule != "best" and len(rivals) > 1:
        remark = f"the best of {len(rivals)} attempts counts, as their order is not known{name}"
    return replace(chosen, remarks=(*chosen.remarks, remark))


def _at_one_end(marks: Sequence[ProblemMark], *, last: bool) -> list[ProblemMark]:
    """The attempts that nothing is known to come after, or before."""
    attempts = [(mark, mark.attempt) for mark in marks if mark.attempt]
    return [
        mark
        for mark, one in attempts
        if not any(_precedes(one, b) if last else _precedes(b, one) for _, b in attempts)
    ]


def _precedes(one: MarkedAttempt, other: MarkedAttempt) -> bool:
    if one.handed_in_at and other.handed_in_at:
        return one.handed_in_at < other.handed_in_at
    if one.late != other.late:
        return other.late
    # Canvas numbers all files as they come, but only one name used again shows a second attempt.
    return bool(
        one.upload
        and other.upload
        and one.upload[0] == other.upload[0]
        and one.upload < other.upload
    )
