"""A problem set's contest.yaml: its title, authors and licence, and the order of its problems."""

from __future__ import annotations

import re
from datetime import datetime
from pathlib import Path

from hardcase._formats.interface import head_of
from hardcase._formats.native.problem_set import problem_files
from hardcase._problem.contest import Contest, Credits
from hardcase._problem.yaml_file import Node, read_yaml
from hardcase._text import did_you_mean, shown_path

FILE_NAME = "contest.yaml"
FORMAT = 1
_KEYS = ("format", "title", "problems", "authors", "license", "start", "duration")
# Those that the package format knows.
_LICENSES = ("public domain", "cc0", "cc by", "cc by-sa", "educational", "permission", "unknown")


def read_contest(root: Path) -> Contest:
    """With no file, the contest is every problem of the set, in the order of their ids."""
    ids, path = list(problem_files(root)), root / FILE_NAME
    if not re.search(rb"(?m)^\W?format\W? *:", head_of(path)):
        foreign = [f"{shown_path(path)} is not used: it has no `format: {FORMAT}`"] * path.exists()
        return Contest(id=root.name, problems=tuple(ids), warnings=tuple(foreign))
    document = read_yaml(path, name=shown_path(path))
    if (version := document.required("format").integer(1)) > FORMAT:
        raise document.error(f"this is format {version}, but this hardcase knows only {FORMAT}")
    fields = {key: node for key, node in document.fields(_KEYS).items() if not node.is_null}
    listed = _listed(fields["problems"], ids) if "problems" in fields else ids
    authors = fields["authors"].one_or_many() if "authors" in fields else []
    credits = Credits(
        source=" ".join(fields["title"].text().split()) if "title" in fields else "",
        authors=tuple(" ".join(each.text().split()) for each in authors),
        license=fields["license"].choice(*_LICENSES) if "license" in fields else "",
    )
    if credits.license not in ("", "unknown", "public domain") and not (authors or credits.source):
        raise fields["license"].error("a licence needs `authors` or a `title` to name its owner")
    left_out = [
        f"{FILE_NAME} does not list {each}, so it is left out" for each in ids if each not in listed
    ]
    return Contest(
        id=root.name,
        credits=credits,
        problems=tuple(listed),
        lists_problems="problems" in fields,
        start=_start(fields["start"]) if "start" in fields else "",
        duration_minutes=_minutes(fields["duration"]) if "duration" in fields else None,
        warnings=(*document.document.warnings, *left_out),
    )


def _listed(node: Node, ids: list[str]) -> list[str]:
    listed: list[str] = []
    for item in node.one_or_many():
        name = item.text()
        if name not in ids:
            raise item.error(f"the set has no problem {name}{did_you_mean(name, ids)}")
        if name in listed:
            raise item.error(f"{name} is listed twice")
        listed.append(name)
    return listed


def _start(node: Node) -> str:
    try:
        if (start := datetime.fromisoformat(node.text().strip())).tzinfo:
            return start.isoformat(timespec="seconds")
    except ValueError:
        pass
    raise node.must_be("a date and time with its offset from UTC, such as 2027-03-06 10:00+01:00")


def _minutes(node: Node) -> int:
    found = re.fullmatch(r"(\d{1,5}):([0-5]\d)(?::00)?", node.text().strip())
    if not found or not (minutes := int(found[1]) * 60 + int(found[2])):
        raise node.must_be("hours and minutes, such as 5:00")
    return minutes
