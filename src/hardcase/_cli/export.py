"""`judge export`."""

from __future__ import annotations

import os
from pathlib import Path

import click
from msgspec.structs import asdict

from hardcase._cli import options, output
from hardcase._formats.load import WRITERS
from hardcase._text import counted, visible
from hardcase._workflows.export import export


@click.command("export")
@options.problem_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(),
    help="The package's folder, or a file that ends in .zip or .kpp.",
)
@click.option(
    "--format",
    "version",
    type=click.Choice(list(WRITERS)),
    default="2025-09",
    show_default=True,
    help="The version of the package format.",
)
@click.option("--force", is_flag=True, help="Replace a package that is already there.")
@options.root_option
@options.engine_options
@options.json_option
def command(
    problem: str,
    out: str,
    version: str,
    force: bool,
    root: Path | None,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Write a problem as an ICPC package."""
    opened = options.open_problem(problem, root)
    with options.open_engine(jobs, sandbox) as engine:
        exported = export(engine, opened, Path(os.path.abspath(out)), version, overwrite=force)
    for warning in exported.warnings:
        output.warn(warning)
    if as_json:
        output.emit_json(asdict(exported))
    else:
        contents = (
            f"{counted(exported.tests, 'test')}, {counted(exported.submissions, 'submission')}"
        )
        output.emit(visible(f"Wrote {exported.problem} to {out} ({version}; {contents})."))
