"""`judge audit`."""

from __future__ import annotations

from pathlib import Path

import click
from msgspec.structs import replace

from hardcase._cli import options, output
from hardcase._cli.cluster_options import cluster_options
from hardcase._cli.rule_options import rule_options
from hardcase._cli.statement_options import StatementOptions, statement_options
from hardcase._errors import UsageError
from hardcase._formats.sources import Tasks, many_problems_at
from hardcase._jobs.cluster import ClusterAddress
from hardcase._jobs.executors import open_executor
from hardcase._jobs.job import Executor
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem
from hardcase._problem.rules import RuleOverrides
from hardcase._report.terminal.audit import audit_text
from hardcase._report.terminal.benchmark_audit import benchmark_audit_text
from hardcase._workflows.audit.benchmark.run import BenchmarkAuditOptions, audit_benchmark
from hardcase._workflows.audit.results import AuditReport
from hardcase._workflows.audit.run import AuditOptions, audit, check_options

_PATIENCE_S = 60.0  # for a cluster's first worker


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
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="With --fix, write the stronger benchmark to this JSON Lines file.",
)
@click.option(
    "--solutions",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="SAMPLES",
    help="Samples of a benchmark's tasks, as `judge batch` reads them. May be repeated.",
)
@click.option("--from-markdown", is_flag=True, help="Take each sample's code out of a chat answer.")
@click.option(
    "--budget",
    type=click.FloatRange(1, 10**6),
    callback=options.refuse_nan,
    metavar="SECONDS",
    help="About the most time for one problem (150), or for one task of a benchmark (10).",
)
@click.option("--seed", type=int, default=0, help="For the order of mutants and for new inputs.")
@click.option("--all", "in_full", is_flag=True, help="Do not cut lists short.")
@statement_options
@rule_options
@options.limit_options
@options.engine_options
@cluster_options
@options.json_option
def command(
    problems: tuple[str, ...],
    root: Path | None,
    references: tuple[str, ...],
    fix: bool,
    out: Path | None,
    solutions: tuple[Path, ...],
    from_markdown: bool,
    budget: float | None,
    seed: int,
    in_full: bool,
    statement: StatementOptions,
    rules: RuleOverrides,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: str,
    cluster: ClusterAddress | None,
    as_json: bool,
) -> None:
    """Measure how strong the tests are.

    Reports bounds that no test reaches, duplicate tests, which tests catch which wrong references,
    and how many small mistakes in the accepted references the tests catch. With no PROBLEM, audits
    the whole problem set.

    With a whole benchmark, finds a few tests that each task lacks, from where its reference, its
    mutants and the passing --solutions disagree.
    """
    if benchmark := many_problems_at(problems[0]) if len(problems) == 1 else None:
        if references or time_limit or memory_limit or rules != RuleOverrides() or any(statement):
            raise UsageError(
                "a benchmark is audited under its own references, statements, limits and rules"
            )
        if fix != bool(out):
            raise UsageError("--fix and --out FILE go together, as a benchmark is written anew")
        if out and any(
            out.resolve() == Path(each).resolve() for each in (problems[0], *map(str, solutions))
        ):
            raise UsageError(f"--out would replace {out}, which is being read")
        wanted = BenchmarkAuditOptions(
            solutions=solutions, from_markdown=from_markdown, out=out, seed=seed
        )
        wanted = replace(wanted, budget_s=budget or wanted.budget_s)
        with open_executor(
            cluster, jobs=jobs, sandbox=sandbox, patience_s=_PATIENCE_S, warn=output.warn
        ) as executor:
            raise SystemExit(_audit_benchmark(executor, benchmark.tasks, wanted, in_full, as_json))
    if out or solutions or from_markdown or cluster:
        raise UsageError(
            "--out, --solutions, --from-markdown and --scheduler are for a whole benchmark"
        )
    settings = AuditOptions(
        references=references,
        budget_s=budget or AuditOptions().budget_s,
        seed=seed,
        fix=fix,
        time_limit_s=time_limit,
        memory_limit_mib=memory_limit,
    )
    specs = options.named_or_all(problems, root)
    if any(statement) and len(specs) > 1:
        raise UsageError("--statement and --where describe one problem; name it")
    opened = [statement.applied_to(options.open_problem(spec, root, rules=rules)) for spec in specs]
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


def _audit_benchmark(
    executor: Executor, tasks: Tasks, wanted: BenchmarkAuditOptions, in_full: bool, as_json: bool
) -> int:
    with output.progress(len(tasks), " tasks") as bar:
        reports = audit_benchmark(executor, tasks, wanted, bar.update, output.warn)
    is_open = not wanted.out and any(each.added for each in reports)
    status = 3 if any(each.status == "error" for each in reports) else int(is_open)
    out = str(wanted.out or "")
    if as_json:
        output.emit_json({"ok": status == 0, "out": out or None, "tasks": reports})
    else:
        output.emit(benchmark_audit_text(reports, out, output.style(), in_full=in_full))
    return status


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
