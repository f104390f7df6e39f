"""A plain folder of input and answer files."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hardcase._blob import EMPTY, FileBlob
from hardcase._errors import NoTestsError, ProblemError
from hardcase._formats.folder.file_naming import AmbiguousNamesError, pair_up, role_of
from hardcase._formats.interface import Location
from hardcase._problem.model import Case, Presentation, Problem, Storage
from hardcase._problem.source import is_litter
from hardcase._text import counted, natural_key, visible

_MAX_DEPTH = 6
_MAX_FILES = 1_000_000
_NUMBERED_OR_PACKED = r"(?i)[0-9][^/]*$|\.(zip|gz|tgz|xz|bz2|zst|7z|rar|tar)$"
# Programs, what is built from them, documents, pictures, and notes on a test.
_NEVER_A_TEST = (
    r"(?i)\.(c|cc|cpp|cxx|c\+\+|h|hpp|py|pyc|java|class|jar|kt|js|ts|go|rs|cs|rb|hs|pas|sh|bat|exe"
    r"|o|obj|md|tex|pdf|html?|docx?|png|jpe?g|gif|svg|desc|hint|log|err|bak)$|~$"
)
_CHECKER = (
    r"(?i)(^|/)(check|checker|chk|spj|interactor|grader|corrector|scorer)\.(c|cc|cpp|pas|py|java)$"
)


def load_plain_folder(folder: Path, shown: str) -> Problem:
    problem = Problem(
        id=folder.name,
        presentation=Presentation(title=folder.name),
        storage=Storage(location=folder),
    )
    return with_folder_tests(problem, folder, shown)


def with_folder_tests(problem: Problem, folder: Path, shown: str) -> Problem:
    """Return the problem with the folder's tests, in natural order, and warnings about the rest."""
    files = _files_under(str(folder))
    try:
        inputs, answers = pair_up(files)
    except AmbiguousNamesError as cause:
        raise ProblemError(f"{shown}: {visible(str(cause), keep='')}; keep one") from cause
    others = set(files).difference(inputs.values(), answers.values())
    unused = [
        f for f in others if re.search(_NUMBERED_OR_PACKED, f) and not re.search(_NEVER_A_TEST, f)
    ]
    if not inputs:
        raise NoTestsError(
            f"{shown}: it has no tests: expected pairs of files such as 1.in and 1.ans,"
            " or input1.txt and output1.txt" + (f", not {_some(unused)}" if unused else "")
        )
    prefix = os.path.join(folder, "")
    cases: list[Case] = []
    unanswered: list[Case] = []
    nothing: Mapping[str, Any] = {}  # or each test would get two empty mappings of its own
    for name in sorted(inputs, key=natural_key):
        given = FileBlob(prefix + inputs[name], tidy=True)
        answer = FileBlob(prefix + answers[name], tidy=True) if name in answers else EMPTY
        case = Case(
            name,
            given,
            answer,
            name.startswith(("sample", "example")),
            problem.authoring.comparison,
            files=nothing,
            validator_args=nothing,
        )
        (cases if name in answers or problem.judging.task.interactor else unanswered).append(case)
    has_judge = problem.judging.checkers or problem.judging.task.interactor
    findings = {
        "no answer file for {}; --unanswered runs them": [inputs[case.name] for case in unanswered],
        "no input file for {}": [file for name, file in answers.items() if name not in inputs],
        "not used: {}; if they are tests, name them as 1.in and 1.ans": unused,
        "not used: {}; --checker or a problem file names a checker": [
            file for file in others if not has_judge and re.search(_CHECKER, file)
        ],
    }
    warnings = [
        f"{shown}: {text.format(_some(found))}" for text, found in findings.items() if found
    ]
    return replace(
        problem.with_judging(cases=tuple(cases))
        .with_authoring(unanswered=tuple(unanswered))
        .with_storage(tests_folder=folder, secret_paths=(*problem.storage.secret_paths, folder)),
        warnings=(*problem.warnings, *warnings),
    )


def next_test_paths(folder: Path) -> tuple[Path, Path]:
    """Name another input and answer as the folder's last pair is named, with a higher number."""
    files = _files_under(str(folder))
    inputs, answers = pair_up(files)
    # A new test is no sample, so the samples' names are followed only where there are no others.
    names = sorted(
        inputs.keys() & answers.keys(),
        key=lambda name: (not name.startswith(("sample", "example")), natural_key(name)),
    )
    patterns = [(inputs[name], answers[name]) for name in names[-1:]] + [("0.in", "0.ans")]
    numbers = ([*re.finditer("[0-9]+", file)] for pair in patterns for file in pair)
    given, answer = next(pair for pair in zip(numbers, numbers, strict=True) if all(pair))
    last = int(given[-1][0])
    while True:
        last += 1
        first, second = (
            f"{old.string[: old.start()]}{last:0{len(old[0])}}{old.string[old.end() :]}"
            for old in (given[-1], answer[-1])
        )
        name, _ = role_of(first) or role_of(second) or ("", 0)
        if first not in files and second not in files and name not in inputs | answers:
            return folder / first, folder / second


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
                        if (
                            real not in above
                            and not Location(path=Path(real), shown=name).is_made_by_a_tool
                        ):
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


def _some(files: list[str]) -> str:
    files = sorted(files, key=natural_key)
    more = f" and {counted(len(files) - 5, 'other')}" if len(files) > 5 else ""
    return visible(", ".join(files[:5]), keep="") + more
