"""judge gen"""

from __future__ import annotations

from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._errors import UsageError
from hardcase._problem.plan import MAX_SEED
from hardcase._report.terminal.generate import generated_text
from hardcase._workflows.generate import Generated, generate, generate_extra


@click.command("gen")
@options.problems_argument
@click.option("--check", is_flag=True, help="Make everything afresh and compare; write nothing.")
@click.option("--force", is_flag=True, help="Redo every test, stale or not.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write extra random tests here, and leave the pinned ones alone.",
)
@click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="S", help="With --out; default 0."
)
@click.option("--count", type=click.IntRange(1, 10**6), metavar="N", help="With --out; default 10.")
@options.engine_options
@options.root_option
@options.json_option
def command(
    problems: tuple[str, ...],
    check: bool,
    force: bool,
    out: Path | None,
    seed: int | None,
    count: int | None,
    jobs: int | None,
    sandbox: str,
    root: Path | None,
    as_json: bool,
) -> None:
    """Generate test data from each problem's plan (default: every problem in the set)."""
    if out is None and (seed is not None or count is not None):
        raise UsageError("--seed and --count make extra tests; say where with --out DIR")
    if check + force + (out is not None) > 1:
        raise UsageError("give only one of --check, --force and --out")
    specs = dict.fromkeys(options.named_or_all(problems, root))
    loaded = [options.open_problem(spec, root, with_data=False) for spec in specs]
    count = count or 10
    results: list[Generated] = []
    with options.open_engine(jobs, sandbox) as engine:
        for problem in loaded:
            total = (
                count
                if out
                else len(problem.authoring.plan.recipes if problem.authoring.plan else ())
            )
            with output.progress(total, "test", problem.id) as bar:
                if out:
                    folder = out / problem.id if len(loaded) > 1 else out
                    result = generate_extra(
                        engine, problem, seed=seed or 0, count=count, out=folder, on_test=bar.update
                    )
                else:
                    result = generate(engine, problem, check=check, force=force, on_test=bar.update)
            for warning in result.warnings:
                output.warn(f"{problem.id}: {warning}")
            if not as_json:
                output.emit(generated_text(result, output.style(), check=check))
            results.append(result)
    ok = not (check and any(result.changes for result in results))
    if as_json:
        output.emit_json({"ok": ok, "check": check, "problems": results})
    raise SystemExit(0 if ok else 1)
