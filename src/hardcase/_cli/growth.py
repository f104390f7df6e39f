"""judge growth"""

from __future__ import annotations

from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._cli.report_files import html_option, save_report
from hardcase._cli.rule_options import rule_options
from hardcase._cli.source_options import source_options
from hardcase._cli.statement_options import StatementOptions, statement_options
from hardcase._problem.rules import RuleOverrides
from hardcase._programs.imports import SourceOptions, read_submission
from hardcase._programs.program import BuildError
from hardcase._report.terminal.growth import growth_text
from hardcase._workflows.growth import GrowthOptions, measure_growth


@click.command("growth", short_help="Measure how a program's time grows with its input.")
@options.optional_problem_argument
@options.file_argument
@click.option(
    "--budget",
    type=click.FloatRange(1, 3600),
    callback=options.refuse_nan,
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long to measure for.",
)
@click.option("--seed", type=int, default=0, help="Draw other inputs.")
@statement_options
@options.root_option
@options.language_option
@source_options
@options.limit_options
@rule_options
@options.engine_options
@options.json_option
@html_option
def command(
    problem: str,
    file: str | None,
    budget: float,
    seed: int,
    statement: StatementOptions,
    root: Path | None,
    language: str | None,
    source_options: SourceOptions,
    time_limit: float | None,
    memory_limit: int | None,
    rules: RuleOverrides,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
    html: Path | None,
) -> None:
    """Run FILE at rising sizes, and predict its time at the bounds of PROBLEM.

    Without PROBLEM, the tests and the statement beside FILE are used. The exit status is 1 if
    FILE is too slow or fails at some size. Its output is not checked.
    """
    spec, path = options.problem_and_file(problem, file)
    loaded = statement.applied_to(options.open_problem_of(spec, path, root, rules), path)
    source = read_submission(path, loaded, language=language, options=source_options)
    settings = GrowthOptions(
        budget_s=budget, time_limit_s=time_limit, memory_limit_mib=memory_limit, seed=seed
    )
    with options.open_engine(jobs, sandbox) as engine, output.progress(None, "run") as bar:
        try:
            growth = measure_growth(engine, loaded, source, settings, bar.update)
        except BuildError as error:
            output.complain(f"{source.name} does not compile:\n{error.output}")
            raise SystemExit(1) from None
    for warning in growth.warnings:
        output.warn(warning)
    if as_json:
        output.emit_json(growth)
    else:
        output.emit(growth_text(growth, output.style()))
    if html:
        from hardcase._report.html.growth import growth_page

        save_report(html, growth_page(growth))
    raise SystemExit(int(growth.within_limit is False))
