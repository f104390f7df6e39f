"""--statement and --where, which reach a command as one `statement`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from hardcase._cli import output
from hardcase._problem.model import Problem

where_option = click.option(
    "--where",
    metavar="CONDITION",
    multiple=True,
    help='Add or correct a rule of the input, such as "n <= 3·10^5". May be repeated.',
)


class StatementOptions(NamedTuple):
    file: str | None = None
    where: tuple[str, ...] = ()

    def applied_to(self, problem: Problem, source: str | None = None) -> Problem:
        """Give the problem its statement: the one named, or else one beside the source or tests."""
        from hardcase._formats import statement_file

        problem = problem.with_authoring(where=self.where)
        path = self.file or statement_file.find_statement(problem, source)
        if path is None:
            return problem
        file = statement_file.read_statement_file(path)
        if not self.file and statement_file.is_of_another_problem(file, problem):
            output.warn(
                f"{file.name} has other samples, so it is not used; --statement would use it"
            )
            return problem
        problem, taken = statement_file.with_statement(problem, file)
        output.tell(f"statement from {file.name}{': ' * bool(taken)}{', '.join(taken)}")
        for warning in file.warnings:
            output.warn(warning)
        return problem

    def applied_to_folder(self, folder: Path, source: str | None) -> Problem | None:
        """The problem of a folder with no tests: it has its statement's samples, if any."""
        folder = folder.resolve()
        if not folder.is_dir() or (folder / "problem.yaml").exists():
            return None
        return self.applied_to(Problem(id=folder.name).with_storage(tests_folder=folder), source)


def statement_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option(
        "--statement",
        type=click.Path(dir_okay=False, allow_dash=True),
        metavar="FILE",
        help="Read the bounds from this statement; - is standard input. Default: the problem's"
        " own, or statement.md and the like beside the source or the tests.",
    )
    @where_option
    @functools.wraps(command)
    def with_statement(statement: str | None, where: tuple[str, ...], **others: Any) -> None:
        command(statement=StatementOptions(statement, where), **others)

    return with_statement
