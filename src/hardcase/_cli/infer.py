"""judge infer"""

from __future__ import annotations

from pathlib import Path

import click
from msgspec.structs import asdict

from hardcase._cli import options, output
from hardcase._cli.source_options import source_options
from hardcase._cli.statement_options import StatementOptions, statement_options
from hardcase._errors import NoTestsError
from hardcase._programs.imports import SourceOptions, read_submission
from hardcase._text import visible
from hardcase._workflows.infer import infer_format
from hardcase._workflows.stress.generator_command import parse_generator_command


@click.command("infer", short_help="Print the input format of a statement or of tests.")
@options.problem_argument
@click.option(
    "--against",
    type=click.Path(),
    metavar="FILE",
    help="A right solution. An input that it crashes on is taken to be invalid.",
)
@click.option(
    "--generator",
    metavar="COMMAND",
    help="A program that prints an input, as a source of more examples.",
)
@click.option("--no-probe", is_flag=True, help="Run no validator or solution; use only the inputs.")
@statement_options
@source_options
@options.engine_options
@options.root_option
@options.json_option
def command(
    problem: str,
    against: str | None,
    generator: str | None,
    no_probe: bool,
    statement: StatementOptions,
    source_options: SourceOptions,
    jobs: int | None,
    sandbox: str,
    root: Path | None,
    as_json: bool,
) -> None:
    """Print the input format that PROBLEM's statement and inputs give, with doubts as comments.

    Paste it under `input: |` in a problem file, and correct what is in doubt. The exit status
    is 1 if no format explains the inputs.
    """
    try:
        loaded = statement.applied_to(options.open_problem(problem, root), against)
    except NoTestsError:
        stated = statement.applied_to_folder(Path(problem), against)
        if not stated or not stated.judging.cases:
            raise
        loaded = stated
    trusted = read_submission(against, loaded, options=source_options) if against else None
    command = parse_generator_command(generator) if generator else None
    with options.open_engine(jobs, sandbox) as engine:
        result = infer_format(
            engine, loaded, against=trusted, generator=command, probe=not no_probe
        )
    for warning in result.warnings:
        output.warn(warning)
    if as_json:
        output.emit_json(asdict(result))
    elif result.format:
        output.emit(visible(result.format.removesuffix("\n")))
    if result.format is None:
        output.warn(
            f"no format in the input language explains the inputs of {loaded.id}; `judge stress`"
            " can still use a validator or --generator"
        )
        raise SystemExit(1)
