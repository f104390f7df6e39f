"""What intake finds of one student: every file, and every program that they could mean."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from hardcase._intake.hand_in import HandIn

# "litter" was made by a tool. "data" is plainly no answer, as a README is. A "document" may hold
# code that only a person can read. "unusable" is, or may be, a program that cannot be run here.
FileKind = Literal["source", "empty", "litter", "data", "document", "unusable"]


class ListedFile(Struct, frozen=True, kw_only=True):
    """A file that was handed in, or a whole folder that is not opened."""

    origin: str  # from the top of the download; no two files share one
    path: str  # as its student knows it
    kind: FileKind
    reason: str = ""  # why it starts no program
    is_our_fault: bool = False
    named: str | None = None  # the problem that its name or its folder's holds


class ListedProgram(Struct, frozen=True, kw_only=True):
    """A source file with the files that it uses. One file may be read as several such programs."""

    origin: str  # of the file that starts it
    path: str
    language: str
    files: Mapping[str, bytes]
    entry: str
    parts: tuple[str, ...] = ()  # the origins of its other files
    named: str | None = None
    note: str = ""  # how its code was taken from a notebook, a page or a longer script
    # Another file uses it, it only defines things, or its ending mostly means something else.
    is_auxiliary: bool = False
    late: bool = False
    upload: tuple[str, int] | None = None  # Canvas: the name before renaming, and the file's number


class StudentListing(Struct, frozen=True, kw_only=True):
    """All that one student handed in at one time."""

    hand_in: HandIn  # whose it is, and when it came; with no program
    files: Sequence[ListedFile]
    programs: Sequence[ListedProgram]
    is_labelled: bool = False  # by a course system, which put the student's name in its id
