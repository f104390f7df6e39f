"""A plain folder of input and answer files."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hardcase._blob import EMPTY, FileBlob
from hardcase._errors import ProblemError
from hardcase._formats.folder.file_naming import AmbiguousNamesError, pair_up, role_of
from hardcase._problem.model import Case, Comparison, Problem
from hardcase._problem.source import is_litter
from hardcase._text import counted, visible

_MAX_DEPTH = 6
_MAX_FILES = 1_000_000


def load_plain_folder(folder: str) -> Problem:
    cases, warnings = folder_cases(folder, Comparison())
    location = Path(os.path.abspath(folder))
    return Problem(
        id=location.name,
        title=location.name,
        cases=cases,
        location=location,
        secret_paths=(location,),
        warnings=tuple(warnings),
    )


def folder_cases(
    folder: str, comparison: Comparison, *, needs_answers: bool = True
) -> tuple[tuple[Case, ...], list[str]]:
    """Return the folder's tests in natural order, and warnings."""
    try:
        inputs, answers = pair_up(_files_under(folder))
    except AmbiguousNamesError as cause:
        raise ProblemError(f"{folder}: {visible(str(cause), keep='')}; keep one") from cause
    if needs_answers and (lonely := [f for name, f in inputs.items() if name not in answers]):
        stem = os.path.splitext(os.path.basename(min(lonely, key=natural_key)))[0]
        example = f" (such as {visible(stem)}.ans)" if lonely[0].endswith(".in") else ""
        raise ProblemError(
            f"{folder}: no answer file for {_some(lonely)};"
            f" add the answer{example} or move the input away"
        )
    if not inputs:
        raise ProblemError(
            f"{folder} has no tests: expected pairs of files such as 1.in and 1.ans,"
            " or input1.txt and output1.txt"
        )
    warnings = []
    if unused := [file for name, file in answers.items() if name not in inputs]:
        warnings.append(f"{folder}: no input file for {_some(unused)}")
    prefix = os.path.join(os.path.abspath(folder), "")
    cases = tuple(
        [
            Case(
                name,
                FileBlob(prefix + inputs[name], tidy=True),
                FileBlob(prefix + answers[name], tidy=True) if name in answers else EMPTY,
                name.startswith(("sample", "example")),
                comparison,
            )
            for name in sorted(inputs, key=natural_key)
        ]
    )
    return cases, warnings


_split_numbers = re.compile(r"([0-9]+)").split


def natural_key(name: str) -> list[str | int]:
    """Sorts 9 before 10."""
    parts: list[str | int] = _split_numbers(name)
    parts[1::2] = map(int, parts[1::2])
    parts += (-1, name)  # settles 01 against 1
    return parts


def _files_under(folder: str) -> list[str]:
    files: list[str] = []
    waiting: list[tuple[str, tuple[str, ...]]] = [("", (os.path.realpath(folder),))]
    while waiting:
        prefix, above = waiting.pop()
        try:
            with os.scandir(os.path.join(folder, prefix)) as entries:
                for entry in entries:
                    name = entry.name
                    if entry.is_file():
                        if name[0] not in ".#" and name != "a.out":
                            files.append(prefix + name)
                    elif is_litter(name):
                        continue
                    elif entry.is_dir():
                        real = os.path.realpath(entry.path)
                        if real not in above and not _is_a_tools(real):
                            waiting.append((f"{prefix}{name}/", (*above, real)))
                    elif role_of(prefix + name):
                        raise ProblemError(f"{entry.path} is a broken link, or not a regular file")
        except OSError as cause:
            raise ProblemError(f"cannot read {cause.filename}: {cause.strerror}") from cause
        if len(files) > _MAX_FILES or len(above) > _MAX_DEPTH:
            raise ProblemError(
                f"{folder} has more than {_MAX_FILES:,} files or {_MAX_DEPTH} levels of folders;"
                " name the folder that holds just the tests"
            )
    return files


def _is_a_tools(folder: str) -> bool:
    """Whether a build tool or package manager made the folder, as it may beside a solution."""
    marks = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")
    return folder.endswith("/node_modules") or any(os.path.exists(f"{folder}/{m}") for m in marks)


def _some(files: list[str]) -> str:
    files = sorted(files, key=natural_key)
    more = f" and {counted(len(files) - 5, 'other')}" if len(files) > 5 else ""
    return visible(", ".join(files[:5]), keep="") + more
