"""`judge export`."""

from __future__ import annotations

import os
from pathlib import Path

import click
from msgspec.structs import asdict

from hardcase._cli import options, output
from hardcase._formats.load import WRITERS
from hardcase._text import counted, visible
from hardcase._workflows.export import export, export_contest


@click.command("export")
@options.problems_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(),
    help="A folder; for one problem also a file that ends in .zip or .kpp.",
)
@click.option(
    "--format",
    "version",
    type=click.Choice(list(WRITERS)),
    help="The version of the package format: by default 2025-09, and domjudge for a contest.",
)
@click.option("--force", is_flag=True, help="Replace a package that is already there.")
@options.root_option
@options.engine_options
@options.json_option
def command(
    problems: tuple[str, ...],
    out: str,
    version: str | None,
    force: bool,
    root: Path | None,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Write a problem as an ICPC package.

    With no PROBLEM, or several, write the whole contest as DOMjudge imports it.
    """
    contest, opened = options.open_contest(problems, root)
    path = Path(os.path.abspath(out))
    warnings: tuple[str, ...] = ()
    version = version or ("2025-09" if len(problems) == 1 else "domjudge")
    with options.open_engine(jobs, sandbox) as engine:
        if len(problems) == 1:
            problem = opened[0].with_presentation(credits=contest.credits)
            exported = [export(engine, problem, path, version, overwrite=force)]
        else:
            exported, warnings = export_contest(
                engine, contest, opened, path, version, overwrite=force
            )
    for each in exported:
        for warning in each.warnings:
            output.warn(warning if len(problems) == 1 else f"{each.problem}: {warning}")
    for warning in warnings:
        output.warn(warning)
    if as_json:
        whole = {"path": str(path), "problems": exported, "warnings": warnings}
        output.emit_json(asdict(exported[0]) if len(problems) == 1 else whole)
        return
    for each in exported:
        contents = f"{counted(each.tests, 'test')}, {counted(each.submissions, 'submission')}"
        place = out if len(problems) == 1 else os.path.join(out, os.path.basename(each.path))
        output.emit(visible(f"Wrote {each.problem} to {place} ({version}; {contents})."))
    output.emit(f"This version of the format is for {WRITERS[version].VERSIONS[version]}.")
