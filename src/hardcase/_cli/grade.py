"""judge grade"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from hardcase._cli import options, output
from hardcase._cli.report_files import html_option, junit_option, save_report
from hardcase._cli.rule_options import rule_options
from hardcase._cli.source_options import source_options
from hardcase._cli.statement_options import StatementOptions, statement_options
from hardcase._errors import HardcaseError
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._problem.rules import RuleOverrides
from hardcase._problem.tasks import NamedFiles
from hardcase._programs.imports import SourceOptions, read_submission
from hardcase._report.terminal.grade import grade_text
from hardcase._text import visible

# These choose tests or reports, and have no say in how the one test of a replay goes.
_NOT_REPLAYED = (
    "run_all",
    "cases",
    "unanswered",
    "shrink",
    "watch",
    "statement",
    "where",
    "jobs",
    "as_json",
    "html",
    "junit",
)


@click.command("grade", short_help="Grade one submission.")
@options.optional_problem_argument
@options.file_argument
@click.option("--all", "run_all", is_flag=True, help="Go on after a test fails, and list each.")
@click.option("--case", "cases", multiple=True, metavar="NAME", help="Run only this test.")
@click.option("--unanswered", is_flag=True, help="Also run and show the inputs with no answer.")
@click.option("--shrink", is_flag=True, help="Shrink the failing test to a small valid input.")
@click.option("--watch", is_flag=True, help="Grade again whenever FILE or a test is saved.")
@statement_options
@options.root_option
@options.language_option
@source_options
@options.limit_options
@options.debug_option
@click.option("--transcript", is_flag=True, help="Show an interactive or multi-pass exchange.")
@rule_options
@options.engine_options
@options.json_option
@html_option
@junit_option
def command(
    problem: str,
    file: str | None,
    run_all: bool,
    cases: tuple[str, ...],
    unanswered: bool,
    shrink: bool,
    watch: bool,
    statement: StatementOptions,
    debug: bool,
    transcript: bool,
    rules: RuleOverrides,
    language: str | None,
    source_options: SourceOptions,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: str,
    root: Path | None,
    as_json: bool,
    html: Path | None,
    junit: Path | None,
) -> None:
    """Grade FILE, a source file or a folder, against PROBLEM.

    PROBLEM is an id in the problem set, a problem's YAML file, a folder of input and answer
    files, or an ICPC package. Without it, the tests beside FILE are used. The exit status is 0
    if FILE is accepted and 1 if it is not.
    """
    if statement != StatementOptions() and not shrink:
        raise click.UsageError(
            "--statement and --where say which inputs --shrink may try; give that too"
        )
    spec, path = options.problem_and_file(problem, file)
    settings = GradeOptions(
        time_limit_s=time_limit,
        memory_limit_mib=memory_limit,
        run_all=run_all,
        cases=cases,
        unanswered=unanswered,
        debug=debug,
        transcript=transcript,
        evidence="all" if cases else "failures",
        diagnose=True,
    )

    def read() -> tuple[Problem, Source]:
        loaded = options.open_problem_of(spec, path, root, rules)
        return loaded, read_submission(path, loaded, language=language, options=source_options)

    def grade_and_report(loaded: Problem, source: Source) -> int:
        with output.progress(len(cases or loaded.judging.cases), "test") as bar:
            result = grade(engine, loaded, source, settings, lambda _: bar.update())
        for warning in result.warnings:
            output.warn(warning)
        result = replace(result, warnings=(*engine.warnings, *loaded.warnings, *result.warnings))
        if not as_json:
            detail = bool(cases) or (transcript and result.verdict is Verdict.AC)
            style, replay = output.style(), _replay_command
            output.emit(grade_text(result, style, replay=replay, list_cases=run_all, detail=detail))
            if result.verdict is Verdict.TLE and _has_bounds(loaded):
                output.emit(f"{style.dim('growth')}  {visible(_growth_command())}")
        if result.verdict is Verdict.TLE and time_limit is None:
            _warn_of_a_stated_limit(loaded, path)
        shrunk = {}
        if shrink:
            stated = statement.applied_to(loaded, path)
            shrunk["shrunk"] = _shrink(engine, stated, source, result, debug, as_json)
        if as_json:
            output.emit_json(asdict(result) | shrunk)
        _save_reports(result, source, html, junit)
        return output.verdict_status(result.verdict)

    first = read()
    with options.open_engine(jobs, sandbox) as engine:
        if watch:
            from hardcase._cli.watch import repeat_on_save

            repeat_on_save(Path(path), first, read, grade_and_report)
        raise SystemExit(grade_and_report(*first))


def _shrink(
    engine: Engine, problem: Problem, source: Source, result: Result, debug: bool, as_json: bool
) -> object:
    from hardcase._report.terminal.stress import finding_document, finding_text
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
        next(case for case in problem.judging.cases if case.name == failed.name),
        time_limit_s=result.limits.time_s,
        memory_limit_mib=result.limits.memory_mib,
        debug=debug,
    )
    if finding is None:
        output.warn(f"nothing to shrink: test {failed.name} did not fail again")
        return None
    if not as_json:
        output.emit("\n" + finding_text(finding, output.style()))
    return finding_document(finding)


def _save_reports(result: Result, source: Source, html: Path | None, junit: Path | None) -> None:
    if html:
        from hardcase._report.html.grade import grade_page

        save_report(html, grade_page(result, source))
    if junit:
        from hardcase._report.tables.junit import grade_junit

        save_report(junit, grade_junit(result))


def _warn_of_a_stated_limit(problem: Problem, source: str) -> None:
    """A plain folder is graded with the default limit, whatever a statement beside it says."""
    if problem.storage.tests_folder is None:
        return
    from hardcase._formats import statement_file

    with suppress(HardcaseError):
        if path := statement_file.find_statement(problem, source):
            file = statement_file.read_statement_file(path)
            stated_s = statement_file.with_statement(problem, file)[0].judging.limits.time_s
            if stated_s != problem.judging.limits.time_s:
                output.warn(
                    f"{file.name} states a time limit of {stated_s:g} s, which this grade did not"
                    f" use; give --time-limit {stated_s:g}"
                )


def _has_bounds(problem: Problem) -> bool:
    """Whether `growth` may have sizes to go by. A folder's statement is found only then."""
    return bool(problem.authoring.input_format or problem.statement or problem.storage.tests_folder)


def _growth_command() -> str:
    return _command_like_this("growth", [], (*_NOT_REPLAYED, "debug", "transcript"))


def _replay_command(case: str) -> str:
    chosen = [f"--case={case}"] if case.startswith("-") else ["--case", case]
    return _command_like_this("grade", chosen, _NOT_REPLAYED)


def _command_like_this(name: str, added: list[str], dropped: tuple[str, ...]) -> str:
    import shlex

    context = click.get_current_context()
    given = context.params
    words = [
        name,
        *(_not_an_option(given[key]) for key in ("problem", "file") if given[key]),
        *added,
    ]
    for option in context.command.params:
        value = given.get(option.name or "")
        if isinstance(option, click.Option) and option.name not in dropped:
            words += _as_typed(option, value) if value != option.default else []
    launched = os.path.basename(sys.argv[0]) == "judge.py"
    return shlex.join((["python3", sys.argv[0]] if launched else ["judge"]) + words)


def _as_typed(option: click.Option, value: object) -> list[str]:
    name = option.opts[0]
    if value is None or option.is_flag:
        return [name] if value else []
    if isinstance(value, NamedFiles):
        return [name, value.input_name or "-", value.output_name or "-"]
    values = value if isinstance(value, tuple) else (value,)
    return [word for each in values for word in (name, str(each))]


def _not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
