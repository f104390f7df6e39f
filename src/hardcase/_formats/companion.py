"""A problem as the Competitive Companion browser extension sends it, and saving it as a folder."""

from __future__ import annotations

import itertools
import unicodedata
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import yaml
from msgspec import Meta, Struct

from hardcase._errors import ProblemError
from hardcase._files.atomic import folder_replacing
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import MAX_MEMORY_LIMIT_MIB
from hardcase._problem.tasks import NamedFiles

_MOST_TESTS = 1000
_MOST_TIME_MS = 600_000  # as in a problem file
_FOLDER_NAME_CHARS = 50


class SentTest(Struct, frozen=True):
    input: str
    output: str


class SentStream(Struct, frozen=True, rename="camel"):
    type: Literal["stdin", "stdout", "file", "regex"]
    file_name: str | None = None


class SentBatch(Struct, frozen=True):
    id: str = ""
    size: int = 1


class SentProblem(Struct, frozen=True, rename="camel"):
    name: Annotated[str, Meta(max_length=1000)]
    tests: Annotated[list[SentTest], Meta(max_length=_MOST_TESTS)]
    url: Annotated[str, Meta(max_length=4000)] = ""
    interactive: bool = False
    time_limit: Annotated[float, Meta(ge=0, le=_MOST_TIME_MS)] | None = None  # in ms
    memory_limit: Annotated[float, Meta(ge=0, le=MAX_MEMORY_LIMIT_MIB)] | None = None
    input: SentStream = SentStream("stdin")
    output: SentStream = SentStream("stdout")
    batch: SentBatch = SentBatch()


class Received(Struct, frozen=True, kw_only=True):
    """What became of one problem. The field names are the keys of the JSON output."""

    title: str
    folder: str
    tests: int
    new: bool  # False: the same problem was there already, and nothing was written
    warnings: tuple[str, ...] = ()


def parse_problem(payload: bytes) -> SentProblem:
    try:
        return msgspec.json.decode(payload, type=SentProblem)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as cause:
        raise ProblemError(f"not a problem from Competitive Companion: {cause}") from cause


def save_problem(sent: SentProblem, parent: Path) -> Received:
    """Write a new folder whole. No file that is there already is changed."""
    files, warnings = _files(sent)
    # Letters, their marks and digits alone, so that no name can lead out of `parent` or look like
    # an option.
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in sent.name.lower())
    stem = "-".join("".join(kept).split())[:_FOLDER_NAME_CHARS].strip("-")
    stem = stem or "problem"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    folder = next(
        path for path in (parent / name for name in names) if _is_free(path) or _holds(path, files)
    )
    if new := _is_free(folder):
        with folder_replacing(folder) as written:
            (written / "tests").mkdir()
            for name, content in files.items():
                (written / name).write_bytes(content)
    return Received(
        title=sent.name, folder=str(folder), tests=len(sent.tests), new=new, warnings=warnings
    )


def _is_free(path: Path) -> bool:
    return not (path.exists() or path.is_symlink())


def _holds(folder: Path, files: dict[str, bytes]) -> bool:
    paths = {folder / name: content for name, content in files.items()}
    return all(path.is_file() and path.read_bytes() == content for path, content in paths.items())


def _files(sent: SentProblem) -> tuple[dict[str, bytes], tuple[str, ...]]:
    limits = {"time": (sent.time_limit or 0) / 1000, "memory": round(sent.memory_limit or 0)}
    names = {"input": _file_name(sent.input), "output": _file_name(sent.output)}
    document = {
        "format": 1,
        "title": " ".join(sent.name.split()),
        "statement": sent.url,
        "limits": {key: value for key, value in limits.items() if value >= 0.001},
        "files": {key: name for key, name in names.items() if name is not None},
        "tests": "tests",
    }
    if document["files"]:
        try:
            NamedFiles(names["input"], names["output"])
        except ValueError as cause:
            raise ProblemError(f"{sent.name}: {cause}") from cause
    stated = {key: value for key, value in document.items() if value}
    files = {"problem.yaml": yaml.safe_dump(stated, sort_keys=False, allow_unicode=True).encode()}
    # An interactive sample is one conversation among many, and no answer to compare with.
    ending = "log" if sent.interactive else "ans"
    for number, test in enumerate(sent.tests, 1):
        files[f"tests/sample-{number}.in"] = clean_bytes(test.input.encode())
        files[f"tests/sample-{number}.{ending}"] = clean_bytes(test.output.encode())
    remarks = {
        "it is interactive and came with no interactor, so its samples can be run"
        " (`grade --unanswered`) but not judged": sent.interactive,
        "it came with no samples": not sent.tests,
        "it names its input file by a pattern; here the input is standard input": (
            sent.input.type == "regex"
        ),
        "it came with no time limit, so that is 1 s": limits["time"] < 0.001,
        "it came with no memory limit, so that is 256 MiB": not limits["memory"],
    }
    return files, tuple(remark for remark, applies in remarks.items() if applies)


def _file_name(stream: SentStream) -> str | None:
    return (stream.file_name or "") if stream.type == "file" else None
