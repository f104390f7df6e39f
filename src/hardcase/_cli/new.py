"""judge new"""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._cli.statement_options import where_option
from hardcase._errors import HardcaseError, UsageError
from hardcase._formats.load import load_problem
from hardcase._programs.languages import language_named, language_of
from hardcase._report.terminal.generate import generated_text
from hardcase._text import shown_path, visible
from hardcase._workflows.generate import generate
from hardcase._workflows.scaffold import KINDS, SOLUTIONS, scaffold


def _language_id(_context: click.Context, _: click.Parameter, name: str) -> str:
    language = language_named(name)
    if language is None or language.id not in SOLUTIONS:
        raise click.BadParameter(f"{name!r} is not one of {', '.join(SOLUTIONS)}")
    return language.id


@click.command("new")
@click.argument("problem_id", metavar="ID")
@click.option(
    "--language",
    metavar=f"[{'|'.join(SOLUTIONS)}]",
    callback=_language_id,
    default="python",
    show_default=True,
    help="The language of the solution.",
)
@click.option(
    "--kind",
    type=click.Choice(KINDS),
    default="plain",
    show_default=True,
    help="Start with a checker, an interactor, subtasks or a function.",
)
@click.option(
    "--from",
    "statement",
    type=click.Path(dir_okay=False, allow_dash=True),
    metavar="STATEMENT",
    help="Write the problem that this statement describes; - is standard input.",
)
@click.option(
    "--solution",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="With --from: a right solution, which answers the tests.",
)
@where_option
@click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: click.get_current_context().find_root().params.get("root"),
    metavar="DIR",
    help="The problem set to add to or start; default: the nearest one, else this folder.",
)
@options.engine_options
@options.json_option
def command(
    problem_id: str,
    language: str,
    kind: str,
    statement: str | None,
    solution: Path | None,
    where: tuple[str, ...],
    root: Path | None,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Start a problem, from a statement or as a small working one to edit, and generate its tests.

    The exit status is 1 if the statement leaves gaps to fill.
    """
    gaps: tuple[str, ...] = ()
    if statement:
        if kind != "plain":
            raise UsageError("--from takes the kind of problem from the statement; drop --kind")
        roles, gaps = _from_statement(problem_id, root, statement, where, solution)
    elif solution or where:
        raise UsageError("--solution and --where go with --from STATEMENT")
    else:
        roles = scaffold(problem_id, root, language, kind)
    paths = list(roles)
    files = [shown_path(path) for path in paths]
    gen = shlex.join(["judge", "gen", problem_id, *(["--root", str(root)] if root else [])])
    result = None
    if not gaps and (solution or not statement):
        try:
            with options.open_engine(jobs, sandbox) as engine:
                result = generate(engine, load_problem(paths[0], with_data=False))
        except HardcaseError:
            output.warn(f"{files[0]} is written, but has no tests until `{gen}` succeeds")
            raise
    if as_json:
        output.emit_json({"problem": problem_id, "files": files, "gaps": gaps, "generated": result})
        raise SystemExit(1 if gaps else 0)
    style = output.style()
    width = max(map(len, files))
    for file, role in zip(files, roles.values(), strict=True):
        output.emit(f"{visible(file):{width}}  {style.dim(role)}")
    for gap in gaps:
        output.emit(f"{style.yellow('gap')}: {visible(gap)}")
    if result:
        output.emit(generated_text(result, style))
    steps = ["Fill each ? in the problem file"] * bool(gaps)
    steps += [f"{'put' if gaps else 'Put'} a solution in reference/{problem_id}/accepted/"] * bool(
        statement and not solution
    )
    otherwise = "To change the tests, edit the problem file" if result else "Edit these files"
    output.emit(f"{' and '.join(steps) or otherwise}, then run `{visible(gen)}`.")
    raise SystemExit(1 if gaps else 0)


def _from_statement(
    problem_id: str,
    root: Path | None,
    statement: str,
    where: tuple[str, ...],
    solution: Path | None,
) -> tuple[dict[Path, str], tuple[str, ...]]:
    from hardcase._formats.statement_file import read_statement_file
    from hardcase._programs.imports import read_program
    from hardcase._workflows.scaffold.from_statement import draft_problem

    source = read_program(solution) if solution else None
    if source:
        language_of(source)  # so that nothing is written for a file in no known language
    draft = draft_problem(problem_id, root, read_statement_file(statement), where, source)
    for note in draft.notes:
        output.warn(note)
    return draft.files, draft.gaps
