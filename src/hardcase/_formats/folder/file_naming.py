"""Telling inputs from answers, and pairing them, under any of the usual ways to name them."""

from __future__ import annotations

import os
import re

_INPUT = 0
# Of two answers to one input the lower rank wins: 1.out beside 1.ans is likely someone's own run.
_RANKS = {
    **dict.fromkeys(("in", "input", "inputs", "inp", "stdin"), _INPUT),
    **dict.fromkeys(("ans", "answer", "answers", "expected", "exp", "expect", "correct"), 1),
    **dict.fromkeys(("sol", "ok"), 2),
    **dict.fromkeys(("out", "output", "outputs", "stdout", "res", "result"), 3),
}
# As a word within a name these would mean something else too often.
_SUFFIX_RANKS = {
    **_RANKS,
    "inf": _INPUT,
    **dict.fromkeys(("a", "cor", "std"), 1),
    **dict.fromkeys(("ou", "ouf", "oup"), 3),
}
_NEUTRAL_SUFFIXES = ("", "txt", "dat", "data", "tst", "test", "text")


class AmbiguousNamesError(Exception):
    """Two files claim the same place."""


def pair_up(files: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Return the input files and the answer files, each by the name of its test."""
    by_rank: list[dict[str, str]] = [{} for _ in range(max(_RANKS.values()) + 1)]
    unmarked = []
    for file in files:
        name, _, suffix = file.rpartition(".")
        rank = _SUFFIX_RANKS.get(suffix) if name and "/" not in name else None
        if rank is None:
            if (role := role_of(file)) is None:
                unmarked.append(file)
                continue
            name, rank = role
        if (twin := by_rank[rank].setdefault(name, file)) != file:
            raise AmbiguousNamesError(
                f"{' and '.join(sorted([twin, file]))} could both be the"
                f" {'input' if rank == _INPUT else 'answer'} of test {name}"
            )
    inputs = by_rank[_INPUT]
    answers = {name: file for ranked in by_rank[:0:-1] for name, file in ranked.items()}
    if unmarked:
        unmarked = _pair_lettered(inputs, answers, unmarked)
    if inputs.keys() != answers.keys():
        _pair_twice_marked(inputs, answers)
        _pair_unmarked(inputs, answers, sorted(unmarked))
    return inputs, answers


def _pair_lettered(inputs: dict[str, str], answers: dict[str, str], files: list[str]) -> list[str]:
    """I.1 and O.1, task.i1 and task.o1. Return the files that are left.

    One letter is too weak a mark alone, so some pair has to show that it is one.
    """
    left = set(files)
    found = []
    for file in sorted(files):
        letter = re.search(r"(?<![^\W\d_])[iI](?![^\W\d_])", file)
        if letter and re.search("[0-9]", file):
            before, after = file[: letter.start()], file[letter.end() :]
            found.append((file, before + {"i": "o", "I": "O"}[letter[0]] + after, before, after))
    if not any(answer in left for _, answer, _, _ in found):
        return files
    for file, answer, before, after in found:
        name = (
            _joined(before, after.removesuffix(".txt"))
            .replace("/-", "/")
            .replace("-/", "/")
            .strip("/")
        )
        name = file if name in inputs or name in answers else name
        inputs[name] = file
        if answer in left:
            answers[name] = answer
        left -= {file, answer}
    return list(left)


def _pair_twice_marked(inputs: dict[str, str], answers: dict[str, str]) -> None:
    """input1.in and output1.out."""

    def by_bare_name(names: set[str]) -> dict[str, str]:
        return {_bare(name.split("/"))[0]: name for name in sorted(names)}

    lone_answers = by_bare_name(answers.keys() - inputs.keys())
    for bare, name in by_bare_name(inputs.keys() - answers.keys()).items():
        if bare in lone_answers and bare not in inputs:
            inputs[bare], answers[bare] = inputs.pop(name), answers.pop(lone_answers[bare])


def _pair_unmarked(inputs: dict[str, str], answers: dict[str, str], files: list[str]) -> None:
    """One file of a pair needs no mark when the other has one: 01 and 01.a, 1.in and 1.txt."""
    patterns = set()
    left = {}
    for file in files:
        stem, suffix = os.path.splitext(file)
        name = stem if suffix[1:].lower() in _NEUTRAL_SUFFIXES and file not in answers else file
        if name not in answers and name not in inputs:
            name = re.sub(r"(?i)(^|/)(test|case)[-_ ]?(?=[0-9])", r"\1", name)  # test1 and ans1
        if name in answers and name not in inputs:
            inputs[name] = file
            patterns.add(re.sub("[0-9]+", "0", file))
        elif name == stem and name in inputs and name not in answers and suffix.lower() == ".txt":
            answers[name] = file
        else:
            left[name] = file
    # 02 is an input too, though it has no 02.a: the caller will say so.
    for name, file in left.items():
        if patterns and re.sub("[0-9]+", "0", file) in patterns:
            inputs.setdefault(name, file)


def role_of(file: str) -> tuple[str, int] | None:
    """Return the test's name and the file's rank, if a word in its path marks it."""
    *folders, base = file.split("/")
    stem, suffix = os.path.splitext(base)
    suffix = suffix[1:].lower()
    marks = [_RANKS[folder.lower()] for folder in folders if folder.lower() in _RANKS]
    kept = [folder for folder in folders if folder.lower() not in _RANKS]
    if (rank := _SUFFIX_RANKS.get(suffix)) is not None:
        # expected/1.out outranks out/1.out.
        return "/".join([*kept, stem]), min([rank, *(mark for mark in marks if mark != _INPUT)])
    if suffix not in _NEUTRAL_SUFFIXES:
        numbered = re.fullmatch(r"([a-z]+)[-_]?([0-9]+[a-z]?)", suffix)  # task.in1
        if numbered and numbered[1] in _SUFFIX_RANKS and numbered[1] != "a":
            return "/".join([*kept, _joined(stem, numbered[2])]), _SUFFIX_RANKS[numbered[1]]
        if not suffix[0].isdigit():
            return None
        stem = base  # task.in.1a
    name, rank = _bare([*folders, stem])
    return None if rank is None else (name, rank)


def _bare(parts: list[str]) -> tuple[str, int | None]:
    """Return a path without its marks, and the rank that the last of them gives."""
    stripped = [_without_mark(part) for part in parts]
    ranks = [rank for _, rank in stripped if rank is not None]
    return "/".join(part for part, _ in stripped if part) or "input", ranks[-1] if ranks else None


def _without_mark(stem: str) -> tuple[str, int | None]:
    """Take the last marking word, or words as in expected_output, out of a file's name."""
    words = list(re.finditer(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", stem))
    marks = [word for word in words if word[0].lower() in _RANKS]
    if not marks:
        return stem, None
    start, end, rank = *marks[-1].span(), _RANKS[marks[-1][0].lower()]
    if len(marks) > 1 and marks[-2][0].lower() == "expected" and start - marks[-2].end() <= 1:
        start, rank = marks[-2].start(), _RANKS["expected"]
    return _joined(stem[:start], stem[end:]), rank


def _joined(before: str, after: str) -> str:
    return "-".join(filter(None, (before.rstrip("-_. "), after.lstrip("-_. "))))
