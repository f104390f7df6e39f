"""A statement that is a file of its own: finding it, and giving a problem what it says."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hardcase._blob import MemoryBlob
from hardcase._errors import ProblemError, UsageError
from hardcase._files.decoding import decode_text
from hardcase._problem.model import Case, MarkupName, Problem
from hardcase._problem.rules import with_each_case
from hardcase._problem.tasks import NamedFiles, StandardStreams
from hardcase._statements.constraints import has_time_limit
from hardcase._statements.constraints.facts import StatementFacts, facts_of
from hardcase._statements.constraints.samples import samples_of
from hardcase._statements.constraints.text.damage import rejoined
from hardcase._statements.read import MOST_PAGE_CHARACTERS, markup_of, parse
from hardcase._statements.tree import DocNode
from hardcase._text import shown_path

_ENDINGS = (".md", ".markdown", ".tex", ".html", ".htm", ".txt")
_NAMES = ("statement", "problem", "task", "problem.en", "statement.en")
_TEST_FOLDERS = ("tests", "test", "testcases", "samples", "sample", "examples", "data")
_STUB_CHARACTERS = 200  # a problem's own statement that is shorter only says where the real one is


class StatementFile(NamedTuple):
    name: str  # as it is shown
    text: str
    markup: MarkupName
    warnings: tuple[str, ...] = ()

    @property
    def document(self) -> DocNode:
        try:
            return parse(self.text, self.markup)
        except ProblemError as cause:
            raise ProblemError(f"{self.name}: {cause}") from cause


def read_statement_file(path: str | Path) -> StatementFile:
    """`-` is standard input."""
    name = "standard input" if path == "-" else shown_path(Path(path))
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = file.read(MOST_PAGE_CHARACTERS + 1)
    except OSError as cause:
        raise UsageError(f"{name}: {cause.strerror}") from cause
    if len(content) > MOST_PAGE_CHARACTERS:
        raise UsageError(
            f"{name} is too large for a statement: it may have {MOST_PAGE_CHARACTERS:,} bytes"
        )
    if content.startswith((b"%PDF", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8")):
        raise UsageError(f"{name} is not text: copy the statement out of it, into a text file")
    decoded = decode_text(content)
    if not decoded.text.strip():
        raise UsageError(f"{name} is empty")
    markup = markup_of(str(path), decoded.text)
    if markup == "markdown" and not re.search(r"(?m)^#+ |^> |</|^```", decoded.text):
        markup = "text"  # it was pasted into a file of that name, so its line ends count
    text = rejoined(decoded.text) if markup == "text" else decoded.text
    warnings = [f"{name} is not UTF-8, and was read as {decoded.guess}"] * bool(decoded.guess)
    return StatementFile(name, text, markup, tuple(warnings))


def find_statement(problem: Problem | None, source: str | None) -> Path | None:
    """A file beside the source or the tests, unless the problem has a statement of its own."""
    if problem and (len(problem.statement) > _STUB_CHARACTERS or problem.authoring.input_format):
        return None
    folders = [Path(source).absolute().parent] if source else []
    if problem and (tests := problem.storage.tests_folder or problem.storage.location):
        folders[:0] = [
            tests,
            *[tests.parent] * (tests.name.lower() in _TEST_FOLDERS or tests.is_file()),
        ]
    own = [(folders[-1], Path(source).stem.lower())] if source else []
    for folder, stem in (*own, *((folder, name) for folder in folders for name in _NAMES)):
        files = {
            name.lower(): folder / name for name in (os.listdir(folder) if folder.is_dir() else ())
        }
        # `a.txt` beside `a.cpp` is more often its input.
        for ending in _ENDINGS[: None if stem in _NAMES else -1]:
            if (path := files.get(stem + ending)) and path.is_file():
                return path
    return None


def is_of_another_problem(file: StatementFile, problem: Problem) -> bool:
    """Whether it has samples, and the problem's own samples are all different ones."""
    shown = {tuple(sample.input.split()) for sample in samples_of(file.document)[0]}
    own = {
        tuple(case.input.read(1 << 16).decode(errors="replace").split())
        for case in problem.judging.cases[:200]
        if case.public
    }
    return bool(shown and own) and shown.isdisjoint(own)


def with_statement(problem: Problem, file: StatementFile) -> tuple[Problem, list[str]]:
    """The problem under this statement, and what it took from there, in words.

    What a problem states itself stays: only a plain folder or a received problem lacks rules.
    """
    problem = problem.with_presentation(statement=file.text, markup=file.markup)
    problem, taken = problem.with_authoring(statement_origin=file.name), []
    if (
        not problem.judging.cases
        and not problem.authoring.unanswered
        and not problem.authoring.plan
    ):
        samples, repairs = samples_of(file.document)
        cases = (
            Case(
                f"sample-{number}",
                MemoryBlob(each.input.encode()),
                MemoryBlob(each.output.encode()),
                True,
            )
            for number, each in enumerate(samples, 1)
        )
        problem = problem.with_judging(cases=tuple(cases))
        taken += ["its samples", *repairs] if samples else []
    facts = facts_of(file.document)
    if not has_time_limit(problem):
        if facts.time_s:
            problem = problem.with_limits(time_s=facts.time_s).with_authoring(
                time_limit_origin=file.name
            )
            taken.append(f"{facts.time_s:g} s")
        if facts.memory_mib:
            problem = problem.with_limits(memory_mib=facts.memory_mib)
            taken.append(f"{facts.memory_mib} MiB")
    if problem.judging.task == StandardStreams() and not problem.authoring.references:
        problem = _with_rules(problem, facts, taken)
    return problem, taken


def _with_rules(problem: Problem, facts: StatementFacts, taken: list[str]) -> Problem:
    if facts.input_file or facts.output_file:
        problem = problem.with_judging(task=NamedFiles(facts.input_file, facts.output_file))
        taken.append(f"files {facts.input_file or '-'} and {facts.output_file or '-'}")
    rule = problem.authoring.comparison
    if problem.judging.checkers or rule.absolute_tolerance or rule.relative_tolerance:
        return problem
    rule = replace(
        rule,
        absolute_tolerance=facts.absolute_tolerance,
        relative_tolerance=facts.relative_tolerance,
        ignore_case=rule.ignore_case or facts.ignores_case,
    )
    if tolerance := facts.absolute_tolerance or facts.relative_tolerance:
        taken.append(f"tolerance {tolerance:g}")
    taken += ["any letter case"] * facts.ignores_case
    problem = with_each_case(problem, lambda case: replace(case, comparison=rule))
    return problem.with_authoring(comparison=rule)
