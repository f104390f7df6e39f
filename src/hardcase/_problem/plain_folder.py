"""A plain folder of input and answer files, under any of the usual ways to name them."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError
from hardcase._problem.model import Case, Comparison, Problem
from hardcase._problem.source import is_litter
from hardcase._text import counted, visible

_INPUT = 0
# Of two answers to one input the lower rank wins: 1.out beside 1.ans is likely someone's own run.
_RANKS = {
    **dict.fromkeys(("in", "input", "inputs", "inp", "stdin"), _INPUT),
    **dict.fromkeys(("ans", "answer", "answers", "expected", "exp", "expect", "correct"), 1),
    **dict.fromkeys(("sol", "ok"), 2),
    **dict.fromkeys(("out", "output", "outputs", "stdout", "res", "result"), 3),
}
_SUFFIX_RANKS = {**_RANKS, "a": 1}
_NEUTRAL_SUFFIXES = ("", "txt", "dat", "data", "tst", "test", "text")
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


def folder_cases(folder: str, comparison: Comparison) -> tuple[tuple[Case, ...], list[str]]:
    """Return the folder's tests in natural order, and warnings."""
    inputs, answers = _sort_out(folder, _files_under(folder))
    if lonely := [file for name, file in inputs.items() if name not in answers]:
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
                FileBlob(prefix + answers[name], tidy=True),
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
                        if real not in above:
                            waiting.append((f"{prefix}{name}/", (*above, real)))
                    elif _role(prefix + name):
                        raise ProblemError(f"{entry.path} is a broken link, or not a regular file")
        except OSError as cause:
            raise ProblemError(f"cannot read {cause.filename}: {cause.strerror}") from cause
        if len(files) > _MAX_FILES or len(above) > _MAX_DEPTH:
            raise ProblemError(
                f"{folder} has more than {_MAX_FILES:,} files or {_MAX_DEPTH} levels of folders;"
                " name the folder that holds just the tests"
            )
    return files


def _sort_out(folder: str, files: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Return the input files and the answer files, each by the name of its test."""
    by_rank: list[dict[str, str]] = [{} for _ in range(max(_RANKS.values()) + 1)]
    others = []
    for file in files:
        name, _, suffix = file.rpartition(".")
        rank = _SUFFIX_RANKS.get(suffix) if name and "/" not in name else None
        if rank is None:
            if (role := _role(file)) is None:
                others.append(file)
                continue
            name, rank = role
        if (twin := by_rank[rank].setdefault(name, file)) != file:
            raise ProblemError(
                f"{folder}: {_some([twin, file])} could both be the"
                f" {'input' if rank == _INPUT else 'answer'} of test {visible(name)}; keep one"
            )
    inputs = by_rank[_INPUT]
    answers = {name: file for ranked in by_rank[:0:-1] for name, file in ranked.items()}
    # An input needs no mark of its own when its answer has one: 01 and 01.a, 1.txt and 1.ans.
    for file in sorted(others):
        stem, suffix = os.path.splitext(file)
        name = file if file in answers or suffix[1:].lower() not in _NEUTRAL_SUFFIXES else stem
        if name in answers:
            inputs.setdefault(name, file)
    if unmarked := {_pattern(file) for file in set(others).intersection(inputs.values())}:
        taken = set(inputs.values())
        inputs |= {
            file: file for file in others if _pattern(file) in unmarked and file not in taken
        }
    # The same goes for 1.in and 1.txt.
    for file in others:
        stem, suffix = os.path.splitext(file)
        if suffix.lower() == ".txt" and inputs.get(stem, file) != file:
            answers.setdefault(stem, file)
    return inputs, answers


def _pattern(file: str) -> str:
    return re.sub("[0-9]+", "0", file)


def _role(file: str) -> tuple[str, int] | None:
    """Return the test's name and the file's rank, if a word in its path marks it."""
    *folders, base = file.split("/")
    ranks = [_RANKS[folder.lower()] for folder in folders if folder.lower() in _RANKS]
    folders = [folder for folder in folders if folder.lower() not in _RANKS]
    stem, suffix = os.path.splitext(base)
    suffix = suffix[1:].lower()
    if suffix in _SUFFIX_RANKS:
        # Among input1.in and output1.out, or in/1.in and out/1.out, the suffix says it all.
        return "/".join([*folders, stem]), _SUFFIX_RANKS[suffix]
    if suffix not in _NEUTRAL_SUFFIXES:
        if not suffix[0].isdigit():
            return None
        stem = base  # task.in.1a
    stem, rank = _without_mark(stem)
    if rank is None and not ranks:
        return None
    return "/".join([*folders, stem] if stem else folders) or "1", ranks[
        -1
    ] if rank is None else rank


def _without_mark(stem: str) -> tuple[str, int | None]:
    """Take the last marking word, or words as in expected_output, out of a file's name."""
    words = list(re.finditer(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", stem))
    marks = [word for word in words if word[0].lower() in _RANKS]
    if not marks:
        return stem, None
    start, end, rank = *marks[-1].span(), _RANKS[marks[-1][0].lower()]
    if len(marks) > 1 and marks[-2][0].lower() == "expected" and start - marks[-2].end() <= 1:
        start, rank = marks[-2].start(), _RANKS["expected"]
    before, after = stem[:start].rstrip("-_. "), stem[end:].lstrip("-_. ")
    return (f"{before}-{after}" if before and after else before or after), rank


def _some(files: list[str]) -> str:
    files = sorted(files, key=natural_key)
    more = f" and {counted(len(files) - 5, 'other')}" if len(files) > 5 else ""
    return visible(", ".join(files[:5]), keep="") + more
