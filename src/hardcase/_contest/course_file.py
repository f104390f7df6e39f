"""The course file: the problems and their worth, the rules, and the teacher's decisions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hardcase._contest.deadlines import time_in
from hardcase._errors import UsageError
from hardcase._problem.yaml_file import Node, read_yaml

FORMAT_VERSION = 1
_KEYS = (
    *("format", "title", "problems", "deadline", "late_penalty", "attempt"),
    *("nothing_handed_in", "students", "overrides", "rules", "files"),
)
_MOST_STARTER_BYTES = 1 << 20
NO_PROBLEM = "none"


class CourseRules(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How programs are judged, under the names of the command's options. None: not stated."""

    allow_prompts: bool | None = None
    allow_sentences: bool | None = None
    tolerance: float | None = None
    ignore_case: bool | None = None

    def over(self, others: CourseRules) -> CourseRules:
        return replace(others, **msgspec.to_builtins(self))


class FileAssignment(Struct, frozen=True, kw_only=True):
    """The teacher's word on which problem one student's file answers."""

    place: str
    student: str
    file: str
    problem: str | None  # None: it is to be left out


class CourseProblem(Struct, frozen=True, kw_only=True):
    place: str = ""  # its file and line, for messages
    aliases: tuple[str, ...] = ()
    weight: float | None = None  # what full marks are worth; None: the problem's own points
    starter_code: tuple[bytes, ...] = ()
    rules: CourseRules = CourseRules()


class LatePenalty(Struct, frozen=True, kw_only=True):
    percent: float = 0.0
    percent_per_day: float = 0.0
    at_most: float = 100.0

    def percent_after(self, days: int) -> float:
        return min(self.percent + days * self.percent_per_day, self.at_most) if days else 0.0


class Override(Struct, frozen=True, kw_only=True):
    """The teacher's decision on one student: points, a deadline of their own, or both."""

    place: str
    student: str
    reason: str
    problem: str | None = None  # None: the total, or every problem's deadline
    points: float | None = None
    deadline: datetime | None = None


class Course(Struct, frozen=True, kw_only=True):
    title: str = ""
    problems: Mapping[str, CourseProblem] = {}
    deadline: datetime | None = None
    late_penalty: LatePenalty = LatePenalty()
    attempt: Literal["best", "last", "first"] = "best"
    nothing_handed_in: Literal["blank", "zero"] = "blank"
    students: Mapping[str, str] = {}  # from a hand-in's name to the student's on the roster
    overrides: tuple[Override, ...] = ()
    rules: CourseRules = CourseRules()
    files: tuple[FileAssignment, ...] = ()
    warnings: tuple[str, ...] = ()


def read_course(path: Path) -> Course:
    root = read_yaml(path, error=UsageError)
    version = root.required("format")
    if version.integer(low=1) > FORMAT_VERSION:
        raise version.error(
            f"this course file has format {version.text()}, and this hardcase reads format"
            f" {FORMAT_VERSION}: upgrade hardcase"
        )
    keys = {key: node for key, node in root.fields(_KEYS).items() if not node.is_null}
    missing = keys.get("nothing_handed_in")
    students = keys["students"].entries() if "students" in keys else {}
    return Course(
        title=keys["title"].text() if "title" in keys else "",
        problems=_problems(keys["problems"], path.parent) if "problems" in keys else {},
        deadline=_deadline(keys["deadline"]) if "deadline" in keys else None,
        late_penalty=_penalty(keys["late_penalty"]) if "late_penalty" in keys else LatePenalty(),
        attempt=keys["attempt"].choice("best", "last", "first") if "attempt" in keys else "best",
        nothing_handed_in=missing.choice("blank", "zero") if missing else "blank",
        students={name: node.text() for name, node in students.items()},
        overrides=tuple(map(_override, keys["overrides"].items())) if "overrides" in keys else (),
        rules=_rules(keys.get("rules")),
        files=tuple(map(_file, keys["files"].items())) if "files" in keys else (),
        warnings=tuple(root.document.warnings),
    )


def _problems(node: Node, folder: Path) -> dict[str, CourseProblem]:
    if node.is_list:
        return {item.text(): CourseProblem(place=_place(item)) for item in node.items()}
    problems = {}
    meanings = {_spelling(name): name for name in node.entries()}
    for name, entry in node.entries().items():
        keys = entry.fields(("aliases", "weight", "starter_code", "rules"))
        aliases = keys["aliases"].one_or_many() if "aliases" in keys else []
        for alias in aliases:
            if (other := meanings.setdefault(_spelling(alias.text()), name)) != name:
                raise alias.error(f"{alias.text()!r} already stands for {other}")
        starters = keys["starter_code"].one_or_many() if "starter_code" in keys else []
        problems[name] = CourseProblem(
            place=_place(entry),
            aliases=tuple(alias.text() for alias in aliases),
            weight=keys["weight"].number(low=0) if "weight" in keys else None,
            starter_code=tuple(_starter(each, folder) for each in starters),
            rules=_rules(keys.get("rules")),
        )
    return problems


def _rules(node: Node | None) -> CourseRules:
    keys = node.fields(CourseRules.__struct_fields__) if node else {}
    tolerance = keys.pop("tolerance").number(0, 1e100) if "tolerance" in keys else None
    return CourseRules(tolerance=tolerance, **{key: value.flag() for key, value in keys.items()})


def _file(node: Node) -> FileAssignment:
    node.fields(("student", "file", "problem"))
    problem = node.required("problem").text()
    return FileAssignment(
        place=_place(node),
        student=node.required("student").text(),
        file=node.required("file").text(),
        problem=None if problem == NO_PROBLEM else problem,
    )


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _starter(node: Node, folder: Path) -> bytes:
    try:
        with open(folder / node.text(), "rb") as file:
            return file.read(_MOST_STARTER_BYTES)
    except OSError as error:
        raise node.error(f"cannot read {folder / node.text()}: {error.strerror}") from error


def _deadline(node: Node) -> datetime:
    text = node.text().strip()
    moment = time_in(text if ":" in text else f"{text} 23:59")
    if moment is None:
        raise node.must_be("a date and time such as 2026-03-01 23:59, with no zone")
    return moment


def _penalty(node: Node) -> LatePenalty:
    keys = node.fields(LatePenalty.__struct_fields__)
    return LatePenalty(**{key: value.number(0, 100, "percent") for key, value in keys.items()})


def _override(node: Node) -> Override:
    keys = node.fields(("student", "problem", "points", "deadline", "reason"))
    if "points" not in keys and "deadline" not in keys:
        raise node.error("an override needs `points:` or `deadline:`")
    if node.required("reason").is_null:
        raise node.error("an override needs a reason, which the student will see")
    return Override(
        place=_place(node),
        student=node.required("student").text(),
        reason=keys["reason"].text().strip(),
        problem=keys["problem"].text() if "problem" in keys else None,
        points=keys["points"].number(low=0) if "points" in keys else None,
        deadline=_deadline(keys["deadline"]) if "deadline" in keys else None,
    )


def _place(node: Node) -> str:
    return f"{node.document.name}:{node.key_line}"
