"""The arguments and options that several commands share."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hardcase._cli.output import progress, tell, warn
from hardcase._errors import HardcaseError, UsageError
from hardcase._formats.load import load_problem, problem_ids, problem_set, problems_in
from hardcase._formats.native.problem_set import nearest_root
from hardcase._problem.contest import Contest
from hardcase._problem.model import MAX_MEMORY_LIMIT_MIB, MAX_TIME_LIMIT_S, Problem
from hardcase._text import counted, shown_path

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from hardcase._judging.engine import Engine
    from hardcase._problem.rules import RuleOverrides

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


class _Seconds(click.FloatRange):
    name = "number of seconds (write no unit)"


class _Mebibytes(click.IntRange):
    name = "whole number of MiB (write no unit)"


def _complete_problem(
    context: click.Context, _: click.Parameter, start: str
) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    try:
        ids = [each for each in problem_ids(context.params.get("root")) if each.startswith(start)]
    except HardcaseError:
        ids = []
    return [*map(CompletionItem, ids)] or [CompletionItem(start, type="file")]


def _complete_language(_context: click.Context, _: click.Parameter, start: str) -> list[str]:
    from hardcase._programs.languages import languages

    return [each for each in languages() if each.startswith(start)]


def refuse_nan(_context: click.Context, _: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("it must be a number")
    return value


problem_argument = click.argument("problem", shell_complete=_complete_problem)
file_argument = click.argument("file", type=click.Path(), required=False, metavar="FILE")
debug_option = click.option("--debug", is_flag=True, help="Build C and C++ with sanitizers.")
optional_problem_argument = click.argument(
    "problem", metavar="[PROBLEM]", shell_complete=_complete_problem
)
problems_argument = click.argument("problems", nargs=-1, shell_complete=_complete_problem)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
language_option = click.option(
    "--language",
    metavar="ID",
    shell_complete=_complete_language,
    help="The source's language, where its extension does not tell.",
)


def _group_root() -> Path | None:
    root: Path | None = click.get_current_context().find_root().params.get("root")
    return root


root_option = click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    default=_group_root,
    help="The problem set. Default: the nearest at or above this folder, else the bundled one.",
)


def engine_options(command: Decorated, sandbox: str = "auto") -> Decorated:
    command = click.option(
        "--sandbox",
        type=click.Choice(["auto", "required", "off"]),
        default=sandbox,
        show_default=True,
        help="auto takes the best that the machine gives; required refuses to go without.",
    )(command)
    return click.option(
        "--jobs",
        "-j",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Programs to run at once. Default: one a core.",
    )(command)


def limit_options(command: Decorated) -> Decorated:
    command = click.option(
        "--memory-limit",
        type=_Mebibytes(1, MAX_MEMORY_LIMIT_MIB),
        metavar="MIB",
        help="An exact memory limit, with no allowance for the language.",
    )(command)
    return click.option(
        "--time-limit",
        type=_Seconds(0.001, MAX_TIME_LIMIT_S),
        callback=refuse_nan,
        metavar="SECONDS",
        help="An exact CPU time limit, with no factor for the language.",
    )(command)


def open_engine(jobs: int | None, sandbox: str) -> Engine:
    from hardcase._judging.engine import Engine

    engine = Engine(jobs, sandbox)
    for warning in engine.warnings:
        warn(warning)
    return engine


def falls_back_to_the_bundled_set(problems: tuple[str, ...], root: Path | None) -> bool:
    return not problems and root is None and nearest_root() is None


def named_or_all(problems: tuple[str, ...], root: Path | None) -> tuple[str, ...]:
    if falls_back_to_the_bundled_set(problems, root):
        warn("there is no problem set here or above, so these are the bundled problems; see --root")
    if chosen := tuple(each for spec in problems for each in problems_in(spec)) or tuple(
        problem_ids(root)
    ):
        return chosen
    raise UsageError("the problem set has no problems; `judge new ID` starts one")


def open_problem(
    spec: str, root: Path | None, with_data: bool = True, rules: RuleOverrides | None = None
) -> Problem:
    problem = load_problem(spec, root=root, with_data=with_data)
    return announced(_completed(problem) if with_data else problem, rules)


def _completed(problem: Problem) -> Problem:
    """Make the tests that a package lacks, as this command's own options say."""
    if not problem.judging.data_pending:
        return problem
    from hardcase._judging.pending_data import with_test_data

    given = click.get_current_context().params
    with (
        open_engine(given.get("jobs"), given.get("sandbox", "auto")) as engine,
        progress(len(problem.judging.cases), "test", f"making {problem.id}") as bar,
    ):
        return with_test_data(engine, problem, bar.update)


def open_contest(
    specs: tuple[str, ...], root: Path | None, with_data: bool = True
) -> tuple[Contest, list[Problem]]:
    """The problems that are named, or else the set's in its own order, and what the set says."""
    from hardcase._formats.sources import load_contest

    folder, files = problem_set(root)
    contest = load_contest(folder)
    for warning in () if specs else contest.warnings:
        warn(warning)
    opened = [
        open_problem(spec, root, with_data)
        for spec in named_or_all(specs or contest.problems, root)
    ]
    if not all(
        each.storage.location in files.values() for each in opened
    ):  # they are not this set's
        contest = Contest(id="contest")
    return contest, opened


def problem_and_file(problem: str, file: str | None) -> tuple[str | None, str]:
    """Of `[PROBLEM] FILE`, a lone argument is the file."""
    if file is not None:
        return problem, file
    from hardcase._programs.languages import language_for_file

    is_source = language_for_file(problem) or click.get_current_context().params["language"]
    if not is_source:
        raise click.UsageError("Missing argument 'FILE'.")
    return None, problem


def open_problem_of(
    spec: str | None, file: str, root: Path | None, rules: RuleOverrides
) -> Problem:
    """With no `spec`, take the tests that lie beside the source, and say which they are."""
    if spec is not None:
        return open_problem(spec, root, rules=rules)
    from hardcase._formats.beside import problem_beside

    if not os.path.exists(file):
        raise UsageError(f"{file}: no such file")
    problem = problem_beside(Path(file))
    names = [case.name for case in problem.judging.cases]
    listed = ", ".join(names[:3]) + ", …" * (len(names) > 3)
    place = shown_path(problem.storage.location or Path())
    tell(f"{counted(len(names), 'test')} from {place}: {listed}")
    return announced(_completed(problem), rules)


def announced(problem: Problem, rules: RuleOverrides | None) -> Problem:
    """The problem under the user's rules, once its warnings have been shown."""
    problem = rules.applied_to(problem) if rules else problem
    for warning in problem.warnings:
        warn(warning)
    return problem
