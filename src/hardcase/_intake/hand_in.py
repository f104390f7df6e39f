"""What intake yields."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

MAX_SOURCE_BYTES = 4 << 20  # the most that is read; the problem's own limit applies after that


class HandIn(Struct, frozen=True, kw_only=True):
    """One submission as it arrived, whether or not it can be graded."""

    id: str
    origin: str  # its path, or its line of the JSON Lines file
    student: str = ""
    submitter: str = ""  # the same for all of one student's hand-ins, and for no namesake's
    submitter_number: str = ""  # Moodle's or Canvas's
    handed_in_at: datetime | None = None  # by the course system's clock
    late: bool = False  # by the course system's word
    upload: tuple[str, int] | None = None  # Canvas: the name before renaming, and the file's number
    problem: str | None = None  # as named by the record or the path
    language: str | None = None
    files: Mapping[str, bytes] = {}
    entry: str | None = None
    whole_program: bool = False  # it is no completion of the problem's prompt
    has_own_tests: bool = False  # `problem` is then among the tasks that records have carried
    model: str = ""
    other_keys: str = ""  # of its record, as a JSON object
    file_name: str = ""  # as its student knows it
    not_graded: tuple[str, ...] = ()  # the files that came with it, each with the reason
    compiler_output: str = ""  # of a program that fits no problem
    notes: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be graded
    fault_is_ours: bool = False  # the machine failed, not the submitter


class Skipped(Struct, frozen=True):
    """A file or folder that is no part of any submission."""

    path: str
    reason: str


class UnreadableError(Exception):
    """A file or archive that was handed in cannot be used. The message says why."""
