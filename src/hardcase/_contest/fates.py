"""What became of each file that a student handed in. Every file has exactly one fate."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.students import Submitter

RowName = tuple[str, str]  # a graded submission's id and problem
# The problems whose marks an ungraded file could raise. A document, or a program that ran and
# earned nothing, matters only where nothing else answers. One that could not run may beat any.
CouldRaise = Literal["none", "unanswered", "any"]


class Fate(StrEnum):
    ANSWER = "answer"  # it answers a problem, or several
    PART = "part"  # a program that was graded uses it
    OTHER_ATTEMPT = "other attempt"  # another attempt at the same problem counted instead
    NOT_GRADED = "not graded"


class HandedInFile(Struct, frozen=True, kw_only=True):
    origin: str  # from the top of the download
    path: str  # as its student knows it
    submitter: Submitter
    fate: Fate
    detail: str = ""  # the problems that it answers, what uses it, what counted instead, or why not
    rows: tuple[RowName, ...] = ()  # those that it starts
    used_by: tuple[str, ...] = ()  # the paths of the programs that it is part of
    # The rest is for a file that was not graded, or that may answer more than it was graded for.
    is_litter: bool = False  # a tool made it, so it is not worth a remark
    could_raise: CouldRaise = "none"
    judge_error: str = ""  # for the teacher alone, as it may quote a secret test
    is_record: bool = False  # a line of JSON Lines, which is mended there and not assigned
    can_be_graded: bool = False  # once the course file gives it a problem
    likely_problem: str | None = None
    samples: Mapping[str, str] = {}  # by problem, what happened on them
    compiler_output: str = ""
    source: str = ""


def with_counting_attempts(
    file: HandedInFile, counting: Mapping[str, tuple[RowName, str]]
) -> HandedInFile:
    """Settle a graded file's fate. `counting` has, by problem, the row that counts and its file."""
    own = [row for row in file.rows if row[1] in counting]
    if not own:
        return file
    if answered := [row[1] for row in own if counting[row[1]][0] == row]:
        return replace(file, fate=Fate.ANSWER, detail=", ".join(answered))
    if file.used_by:
        return replace(file, fate=Fate.PART, detail=", ".join(file.used_by))
    others = (f"{counting[problem][1]} counted for {problem}" for _, problem in own)
    return replace(file, fate=Fate.OTHER_ATTEMPT, detail=", ".join(others))
