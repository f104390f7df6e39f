"""The names that course systems give to hand-ins in their exports."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

import yaml
from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.deadlines import time_in

GRADESCOPE_METADATA = "submission_metadata.yml"
_LONGEST_NAME = 400  # an archive can hold far longer ones, on which the patterns are slow

# A student's or group's name and number; the default group has no number.
_MOODLE = re.compile(
    r"(?P<id>(?P<student>.+?)(?:_(?P<user>\d+))?)_assignsubmission_[a-z]+_?(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<title>.+?)_(?P<id>(?P<student>[^_]+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>(?P<account>\d+)-\d+ - (?P<student>.+?) ?-"
    r" (?P<time>[^-]*\d{4}[^-]*?\d{3,4}(?: [AP]M)?))(?: - (?P<file>.+))?"
)
_CANVAS_FILE = r"(?:(?P<upload>\d{%d,})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<student>anon_[A-Za-z0-9]{5})_" + _CANVAS_FILE % 1),
    re.compile(r"(?P<student>[-a-z_]*)(?P<quiz>\d+_question_\d+)_" + _CANVAS_FILE % 1),
    re.compile(r"(?P<student>[^A-Z]*?)_(?P<late>LATE_|late_)(?P<user>\d+)_" + _CANVAS_FILE % 1),
    # With no word to show that it is Canvas's, ada_1_2_sum.py is taken for a student's own name.
    re.compile(r"(?P<student>(?:[^\WA-Z][^A-Z]*?)?)_(?P<user>\d+)_" + _CANVAS_FILE % 4),
)
# Canvas renames a file whose name the student has used before: Main.java becomes Main-1.java, and
# after Main-7.java the number is a UUID. Older releases count on.
_CANVAS_REPEAT = re.compile(
    r"-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[1-9]\d?)(?=(?:\.[A-Za-z][\w+]*)*$)"
)


class ExportedName(Struct, frozen=True, kw_only=True):
    """What a course system's name for a file or folder says."""

    id: str
    student: str
    file: str  # the name that the student gave it; empty for a folder or a receipt
    former_file: str = ""  # before Canvas added a number, if it may have
    title: str = ""  # Blackboard's for the assignment
    is_receipt: bool = False
    submitter: str  # the same in each of a student's attempts
    number: str = ""  # the student's, as Moodle's worksheet or Canvas's gradebook has it
    time: datetime | None = None
    late: bool = False
    upload: int = 0  # Canvas's number for the file, which is higher for a later one


def read_label(name: str) -> ExportedName | None:
    if len(name) > _LONGEST_NAME:
        return None
    for pattern in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE):
        if found := pattern.fullmatch(name):
            parts = found.groupdict("")
            attempts_of = parts.get("account", parts["student"])
            return ExportedName(
                id=parts["id"],
                student=parts["student"],
                file=parts["file"],
                title=parts.get("title", ""),
                is_receipt=bool(parts.get("receipt")),
                submitter=attempts_of if "time" in parts else parts["id"],
                number=parts.get("user", ""),
                time=time_in(parts["time"]) if "time" in parts else None,
            )
    for pattern in _CANVAS:
        if found := pattern.fullmatch(name):
            parts = found.groupdict("")
            former = _CANVAS_REPEAT.sub("", parts["file"])
            user = f"_{parts['user']}" if "user" in parts else parts.get("quiz", "")
            return ExportedName(
                id=parts["student"] + user,
                student=parts["student"],
                file=parts["file"] or parts["page"],
                submitter=parts["student"] + user,
                number=parts.get("user", ""),
                former_file=former if former != parts["file"] else "",
                late=bool(parts.get("late")),
                upload=int(parts["upload"] or 0),
            )
    return None


def read_labels(
    names: Sequence[str], is_on_roster: Callable[[str], bool]
) -> list[ExportedName | None]:
    """As `read_label` on all of one folder's names, which settles what one alone leaves open.

    Blackboard joins the assignment's title and the username with an underscore, and either may hold
    more. The title is what all the names share, unless the roster has a longer username.
    """
    labels = [*map(read_label, names)]
    titles = [label.title.split("_") for label in labels if label and label.title]
    shared = max(1, len(os.path.commonprefix(titles)))  # noqa: RUF071 (of words)
    for at, label in enumerate(labels):
        if label and label.title:
            words = [*label.title.split("_"), label.student]
            endings = ("_".join(words[start:]) for start in range(1, len(words)))
            student = next(filter(is_on_roster, endings), "_".join(words[shared:]))
            own_id = student + label.id.removeprefix(label.student)
            labels[at] = replace(label, id=own_id, student=student, submitter=student)
    return labels


def gradescope_students(metadata: bytes) -> dict[str, str]:
    """Return the submitters' names by folder. Raises yaml.YAMLError."""
    students: dict[str, list[str]] = {}
    for keys, value in _scalars(metadata):
        if len(keys) == 3 and keys[1:] == (":submitters", ":name"):
            students.setdefault(keys[0], []).append(value)
    return {folder: ", ".join(names) for folder, names in students.items()}


def _scalars(document: bytes) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each scalar with the keys above it.

    Read as events, since the file has Ruby's tags and every past autograder result.
    """
    open_nodes: list[list[str] | None] = []  # for a mapping, its key while a value is awaited
    for event in yaml.parse(document, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([] if isinstance(event, yaml.MappingStartEvent) else None)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            open_nodes.pop()
        elif not isinstance(event, yaml.NodeEvent):
            continue
        value = getattr(event, "value", "")
        key = open_nodes[-1] if open_nodes else None
        if key:
            if value and len(open_nodes) < 8:
                yield tuple(node[0] for node in open_nodes if node), value
            key.clear()
        elif key is not None:
            key.append(value)
