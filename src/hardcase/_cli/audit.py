"""`judge audit`."""

from __future__ import annotations

from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._cli.rule_options import rule_options
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem
from hardcase._problem.rules import RuleOverrides
from hardcase._report.terminal.audit import audit_text
from hardcase._workflows.audit.results import AuditReport
from hardcase._workflows.audit.run import AuditOptions, audit, check_options


@click.command("audit")
@options.problems_argument
@options.root_option
@click.option(
    "--reference",
    "references",
    multiple=True,
    metavar="NAME",
    help="Mutate this accepted reference, pattern or file, not all of them. May be repeated.",
)
@click.option("--fix", is_flag=True, help="Close each proven hole with a new test.")
@click.option(
    "--budget",
    type=click.FloatRange(1, 10**6),
    callback=options.refuse_nan,
    default=AuditOptions().budget_s,
    show_default=True,
    metavar="SECONDS",
    help="About the most time to spend on one problem.",
)
@click.option("--seed", type=int, default=0, help="For the order of mutants and for new inputs.")
@click.option("--all", "in_full", is_flag=True, help="Do not cut lists short.")
@rule_options
@options.limit_options
@options.engine_options
@options.json_option
def command(
    problems: tuple[str, ...],
    root: Path | None,
    references: tuple[str, ...],
    fix: bool,
    budget: float,
    seed: int,
    in_full: bool,
    rules: RuleOverrides,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Measure how strong the tests are.

    Reports bounds that no test reaches, duplicate tests, which tests catch which wrong references,
    and how many small mistakes in the accepted references the tests catch. With no PROBLEM, audits
    the whole problem set.
    """
    settings = AuditOptions(
        references=references,
        budget_s=budget,
        seed=seed,
        fix=fix,
        time_limit_s=time_limit,
        memory_limit_mib=memory_limit,
    )
    opened = [
        options.open_problem(spec, root, rules=rules)
        for spec in options.named_or_all(problems, root)
    ]
    for problem in opened:  # now, not minutes later
        check_options(problem, settings)
    reports: list[AuditReport] = []
    with options.open_engine(jobs, sandbox) as engine:
        for problem in opened:
            reports.append(_audit_with_progress(engine, problem, settings))
            if not as_json:
                text = audit_text(reports[-1], output.style(), in_full=in_full)
                output.emit(text if len(reports) == 1 else "\n" + text)
    status = output.exit_status(report.status for report in reports)
    if as_json:
        output.emit_json({"ok": status == 0, "problems": reports})
    raise SystemExit(status)


def _audit_with_progress(engine: Engine, problem: Problem, settings: AuditOptions) -> AuditReport:
    """The amount of work is not known ahead, so the bar shows the budget being spent."""
    total = round(settings.budget_s)
    shown = 0
    with output.progress(total, "s", problem.id) as bar:

        def advance(spent_s: float) -> None:
            nonlocal shown
            step = min(int(spent_s), total) - shown
            bar.update(step)
            shown += step

        return audit(engine, problem, settings, advance)
