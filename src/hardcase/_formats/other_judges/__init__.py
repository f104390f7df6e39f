"""Other judges' problems, which have no reader yet and are refused by name.

As plain folders they would be graded without their checker, limits and groups, and often on the
statement's examples alone.
"""

from __future__ import annotations

import re
from typing import NoReturn

from hardcase._errors import ProblemError
from hardcase._formats.interface import Location, head_of
from hardcase._text import visible

# What it is, a file that marks it, and a pattern in that file. The first row that fits counts.
_MARKS: tuple[tuple[str, str, bytes], ...] = (
    ("a Polygon contest without its problems", "contest.xml", rb"<contest\b"),
    ("a task-maker task with task.toml", "task.toml", rb"^(time|memory)_limit"),
    ("a Terry task", "task.yaml", rb"^max_score *:"),
    ("a DMOJ problem", "init.yml", rb"\b(test_cases|archive|checker|custom_judge)\b"),
    ("a Library Checker problem", "info.toml", rb"^timelimit|^\[\[tests"),
    ("a Hydro problem", "problem.yaml", rb"(?s)\A(?!.*^format *:).*^(pid|title|owner) *:"),
    ("a Hydro problem", "testdata/config.yaml", rb"^(time|memory|subtasks|cases|checker_type) *:"),
    (
        "a Hydro problem",
        "config.yaml",
        rb"^(subtasks|checker_type) *:|^time *: *[\d.]+m?s",
    ),
    ("a UOJ problem", "problem.conf", rb"^(n_tests|use_builtin_)"),
    ("a SYZOJ problem", "data.yml", rb"^(subtasks|inputFile|specialJudge|interactor) *:"),
    ("a QDUOJ problem", "problem.json", rb'"(test_case_score|input_description)"'),
    ("a QDUOJ problem", "info", rb'"test_cases"'),
    ("a TPS task", "problem.json", rb'"(has_\w+|score_precision|grader_name)"'),
    ("a TPS task", "subtasks.json", rb'"subtasks"'),
    ("an ejudge contest", "conf/serve.cfg", b""),
    ("an ejudge problem", "problem.cfg", rb"^\[problem\]"),
    ("an ejudge problem", "statement.xml", rb"<problem\b"),
    ("an ejudge or PCMS problem", "problem.xml", rb"<problem\b"),
    ("a Sinol (SIO2) package", "config.yml", rb"^(sinol_\w+|scores|(time|memory)_limits) *:"),
    ("a Sinol (SIO2) package", "makefile.in", rb"^ID *="),
    ("a Sinol (SIO2) package", "config.yml", rb"^title(_pl)? *:(?s:.*)^(time|memory)_limit *:"),
    ("a problem with rules in config.yml", "config.yml", rb"^(time_limit|subtasks) *:"),
    ("a pisek task", "config", rb"^\[task\]"),
    ("an omegaUp problem", "statements/es.markdown", b""),
    ("an omegaUp problem", "statements/en.markdown", b""),
    ("an omegaUp problem", "testplan", rb"^\S+ +\d"),
    ("a BOCA package", "description/problem.info", b""),
    ("a Jutge problem", "handler.yml", rb"^handler *:"),
    ("a Rime problem", "PROBLEM", rb"^problem\("),
    ("an rbx problem", "problem.rbx.yml", b""),
    ("a tcframe problem", "spec.cpp", rb"tcframe/"),
    ("a Themis problem", "Settings.cfg", rb"ExamInformation|\Ax[\x9c\xda]"),
    # These are told by their ending alone, so they say nothing of the folders below them.
    ("an FPS (HUSTOJ) export", "*.xml", rb"<fps\b"),
    ("a CATS package", "*.xml", rb"<CATS\b"),
    ("a HOJ export", "*.json", rb'"judgeMode"'),
    ("a Lemon contest", "*.cdf", rb'"tasks"'),
)


def recognise(location: Location) -> str | None:
    found = _mark(location)
    return found[0] if found else None


def read(location: Location, *, with_data: bool) -> NoReturn:
    kind, file = _mark(location) or ("", "")
    what = (
        f"{location.shown}/{location.part} is part of" if location.part else f"{location.shown} is"
    )
    raise ProblemError(
        visible(f"{what} {kind} (told by {file}), which hardcase cannot read yet.", keep="")
        + " Convert it to an ICPC package, or put a problem.yaml in its folder with `format: 1`,"
        " `tests: FOLDER`, its `limits` and any `checker`. If its rules do not matter, copy the"
        " inputs and answers to a folder outside it"
    )


def _mark(location: Location) -> tuple[str, str] | None:
    """Return what the location is, and the file that shows it."""
    is_file = location.names is None and location.path.is_file()
    names = (
        [location.path.name]
        if is_file
        else sorted(n for n in location.names or () if n.endswith((".xml", ".json", ".cdf")))
    )
    if is_file and location.part:
        return None
    for kind, mark, pattern in _MARKS:
        if mark[0] == "*":
            files = [name for name in names if name.endswith(mark[1:])][:3]
        else:
            files = [mark] if (mark in names if is_file else location.has(mark)) else []
        for file in files:
            path = location.path if is_file else location.path / file
            if re.search(pattern, head_of(path), re.MULTILINE):
                return kind, file
    return None
