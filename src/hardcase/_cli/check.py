"""`judge check`."""

from __future__ import annotations

from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._cli.report_files import html_option, junit_option, markdown_option, save_report
from hardcase._cli.rule_options import rule_options
from hardcase._errors import ProblemError, UsageError
from hardcase._formats.load import load_problem
from hardcase._problem.model import Problem
from hardcase._problem.rules import RuleOverrides
from hardcase._report.tables.check_markdown import check_markdown
from hardcase._report.terminal.check import check_text, summary_text
from hardcase._text import counted
from hardcase._workflows.check.changes import has_changed
from hardcase._workflows.check.results import CheckReport
from hardcase._workflows.check.run import CheckOptions, check, steps


@click.command("check")
@options.problems_argument
@options.root_option
@click.option(
    "--runs",
    type=click.IntRange(1, 99),
    default=3,
    show_default=True,
    help="How often to run a reference's slowest test.",
)
@click.option("--all", "run_all", is_flag=True, help="Run every reference on every test.")
@click.option(
    "--accepted-margin",
    type=click.FloatRange(1, 1000),
    callback=options.refuse_nan,
    metavar="FACTOR",
    help="An accepted reference must stay within the limit divided by this (usually 2).",
)
@click.option(
    "--too-slow-margin",
    type=click.FloatRange(1, 1000),
    callback=options.refuse_nan,
    metavar="FACTOR",
    help="A too-slow reference must exceed the limit times this (usually 1.5).",
)
@click.option(
    "--changed-since", metavar="REVISION", help="Check only what has changed since a git revision."
)
@click.option("--fail-on-skip", is_flag=True, help="Fail if a reference cannot be run here.")
@rule_options
@options.limit_options
@options.engine_options
@html_option
@junit_option
@markdown_option
@options.json_option
def command(
    problems: tuple[str, ...],
    root: Path | None,
    runs: int,
    run_all: bool,
    accepted_margin: float | None,
    too_slow_margin: float | None,
    changed_since: str | None,
    fail_on_skip: bool,
    rules: RuleOverrides,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: str,
    html: Path | None,
    junit: Path | None,
    markdown: Path | None,
    as_json: bool,
) -> None:
    """Hold every reference to its expected verdict and the time limit.

    Also validates the tests. With no PROBLEM, checks the whole problem set.
    """
    settings = CheckOptions(
        time_limit_s=time_limit,
        memory_limit_mib=memory_limit,
        accepted_margin=accepted_margin,
        too_slow_margin=too_slow_margin,
        runs=runs,
        run_all=run_all,
        fail_on_skip=fail_on_skip,
    )
    if changed_since is not None and options.falls_back_to_the_bundled_set(problems, root):
        raise UsageError("--changed-since: there is no problem set here or above; give --root")
    specs = options.named_or_all(problems, root)
    if changed_since is not None:
        total, specs = len(specs), tuple(s for s in specs if _has_changed(s, root, changed_since))
        output.tell(f"changed since {changed_since}: {len(specs)} of {counted(total, 'problem')}")
    opened, unread = _open_all(specs, root, rules)
    several = len(opened) + len(unread) > 1
    reports = []
    with options.open_engine(jobs, sandbox) as engine:
        for problem in opened:
            with output.progress(steps(problem), "reference", problem.id) as bar:
                report = check(engine, problem, settings, bar.update)
            reports.append(report)
            for warning in report.warnings:
                output.warn(f"{problem.id}: {warning}")
            if not as_json:
                output.emit(check_text(report, output.style()) + ("\n" if several else ""))
    status = output.exit_status(report.status for report in reports)
    if as_json:
        output.emit_json({"ok": status == 0 and not unread, "problems": reports, "errors": unread})
    elif several:
        output.emit(summary_text(reports, len(unread), output.style()))
    _save(reports, html, junit)
    if markdown:
        save_report(markdown, check_markdown(reports, unread))
    if unread:
        raise ProblemError("\n".join(unread))
    raise SystemExit(status)


def _has_changed(spec: str, root: Path | None, revision: str) -> bool:
    try:
        return has_changed(load_problem(spec, root=root, with_data=False), revision)
    except ProblemError:  # which is then reported
        return True


def _open_all(
    specs: tuple[str, ...], root: Path | None, rules: RuleOverrides
) -> tuple[list[Problem], list[str]]:
    """One broken problem of an archive does not keep the others from being checked."""
    opened, errors = [], []
    for spec in specs:
        try:
            opened.append(options.open_problem(spec, root, rules=rules))
        except ProblemError as error:
            errors.append(str(error))
    return opened, errors


def _save(reports: list[CheckReport], html: Path | None, junit: Path | None) -> None:
    if html:
        from hardcase._report.html.check import check_page

        save_report(html, check_page(reports))
    if junit:
        from hardcase._report.tables.junit import check_junit

        save_report(junit, check_junit(reports))
