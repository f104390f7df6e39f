"""judge new"""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem
from hardcase._programs.languages import language_named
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
    root: Path | None,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Start a problem: write a small working one to edit, and generate its tests."""
    roles = scaffold(problem_id, root, language, kind)
    paths = list(roles)
    files = [shown_path(path) for path in paths]
    gen = shlex.join(["judge", "gen", problem_id, *(["--root", str(root)] if root else [])])
    try:
        with options.open_engine(jobs, sandbox) as engine:
            result = generate(engine, load_problem(paths[0], with_data=False))
    except HardcaseError:
        output.warn(f"{files[0]} is written, but has no tests until `{gen}` succeeds")
        raise
    if as_json:
        output.emit_json({"problem": problem_id, "files": files, "generated": result})
        return
    style = output.style()
    width = max(map(len, files))
    for file, role in zip(files, roles.values(), strict=True):
        output.emit(f"{visible(file):{width}}  {style.dim(role)}")
    output.emit(generated_text(result, style))
    output.emit(f"Edit these files, then run `{visible(gen)}`.")
