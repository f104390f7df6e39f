"""judge grade"""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

import click
from msgspec import structs

from hardcase._api import Judge, SandboxMode, load_problem
from hardcase._cli import options, output
from hardcase._cli.report_files import html_option, junit_option, save_report
from hardcase._judging.engine import Engine
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem, Source
from hardcase._problem.source import read_source
from hardcase._report.grade_text import grade_text

_EXIT_STATUS = {Verdict.AC: 0, Verdict.JE: 3}
_REPLAYED_OPTIONS = ("root", "language", "time_limit", "memory_limit")


@click.command("grade", short_help="Grade one submission.")
@options.problem_argument
@click.argument("file", type=click.Path())
@click.option("--all", "run_all", is_flag=True, help="Go on after a test fails, and list each.")
@click.option("--case", "cases", multiple=True, metavar="NAME", help="Run only this test.")
@click.option("--shrink", is_flag=True, help="Shrink the failing test to a small valid input.")
@click.option("--debug", is_flag=True, help="Build C and C++ with sanitizers.")
@click.option("--transcript", is_flag=True, help="Show an interactive or multi-pass exchange.")
@options.language_option
@options.limit_options
@options.engine_options
@options.root_option
@options.json_option
@html_option
@junit_option
def command(
    problem: str,
    file: str,
    run_all: bool,
    cases: tuple[str, ...],
    shrink: bool,
    debug: bool,
    transcript: bool,
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: SandboxMode,
    root: Path | None,
    as_json: bool,
    html: Path | None,
    junit: Path | None,
) -> None:
    """Grade FILE, a source file or a folder, against PROBLEM.

    PROBLEM is an id in the problem set, a problem's YAML file, a folder of input and answer
    files, or an ICPC package. The exit status is 0 if FILE is accepted and 1 if it is not.
    """
    loaded = load_problem(problem, root=root)
    with Judge(jobs=jobs, sandbox=sandbox) as judge:
        with output.progress(len(cases or loaded.cases), "test") as bar:
            result = judge.grade(
                loaded,
                Path(file),
                language=language,
                time_limit_s=time_limit,
                memory_limit_mib=memory_limit,
                run_all=run_all,
                cases=cases,
                debug=debug,
                transcript=transcript,
                on_case=lambda _: bar.update(),
            )
        for warning in result.warnings:
            output.warn(warning)
        if not as_json:
            text = grade_text(
                result,
                output.style(),
                replay=_replay_command,
                list_cases=run_all,
                detail=bool(cases) or (transcript and result.verdict is Verdict.AC),
            )
            output.emit(text)
        if shrink or html:
            source = read_source(file, language=language, limit_kib=loaded.limits.source_kib)
        shrunk = _shrink(judge._engine, loaded, source, result, as_json) if shrink else None
    if as_json:
        output.emit_json(structs.asdict(result) | ({"shrunk": shrunk} if shrink else {}))
    if html:
        from hardcase._report.grade_html import grade_page

        save_report(html, grade_page(result, source))
    if junit:
        from hardcase._report.junit import grade_junit

        save_report(junit, grade_junit(result))
    raise SystemExit(_EXIT_STATUS.get(result.verdict, 1))


def _shrink(
    engine: Engine, problem: Problem, source: Source, result: Result, as_json: bool
) -> object:
    from hardcase._report.stress_text import finding_document, finding_text
    from hardcase._workflows.stress.run import shrink_case

    shrinkable = (Verdict.WA, Verdict.RTE)
    failed = next((case for case in result.cases if case.verdict in shrinkable), None)
    if failed is None:
        if result.verdict is not Verdict.AC:
            output.warn("nothing to shrink: that takes a test that ends in WA or RTE")
        return None
    finding = shrink_case(
        engine,
        problem,
        source,
        next(case for case in problem.cases if case.name == failed.name),
        time_limit_s=result.limits.time_s,
        memory_limit_mib=result.limits.memory_mib,
    )
    if finding is None:
        output.warn(f"nothing to shrink: test {failed.name} did not fail again")
        return None
    if not as_json:
        output.emit("\n" + finding_text(finding, output.style()))
    return finding_document(finding)


def _replay_command(case: str) -> str:
    given = click.get_current_context().params
    words = ["grade", *(_not_an_option(given[name]) for name in ("problem", "file"))]
    words += [f"--case={case}"] if case.startswith("-") else ["--case", case]
    for name in _REPLAYED_OPTIONS:
        if given[name] is not None:
            words += [f"--{name.replace('_', '-')}", str(given[name])]
    words += [f"--{flag}" for flag in ("debug", "transcript") if given[flag]]
    words += [] if given["sandbox"] == "auto" else ["--sandbox", given["sandbox"]]
    launched = os.path.basename(sys.argv[0]) == "judge.py"
    return shlex.join((["python3", sys.argv[0]] if launched else ["judge"]) + words)


def _not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
