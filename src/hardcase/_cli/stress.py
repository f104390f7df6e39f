"""judge stress"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from msgspec.structs import replace

from hardcase._cli import options, output
from hardcase._cli.rule_options import rule_options
from hardcase._cli.source_options import source_options
from hardcase._cli.statement_options import StatementOptions, statement_options
from hardcase._errors import HardcaseError, NoTestsError, UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._problem.model import Problem
from hardcase._problem.rules import RuleOverrides
from hardcase._programs.imports import SourceOptions, read_submission
from hardcase._report.terminal.stress import stress_document, stress_text
from hardcase._workflows.generate import check_can_save, grouping_warning, save_case
from hardcase._workflows.stress.generator_command import parse_generator_command
from hardcase._workflows.stress.results import ORIGINS, Measure, OnInput, Origin, StressResult
from hardcase._workflows.stress.run import DEFAULT_BUDGET_S, StressOptions, stress


@click.command("stress", short_help="Find a failing input and shrink it.")
@options.optional_problem_argument
@options.file_argument
@click.option(
    "--budget",
    type=click.FloatRange(0, 10**7, min_open=True),
    callback=options.refuse_nan,
    default=DEFAULT_BUDGET_S,
    show_default=True,
    metavar="SECONDS",
    help="How long to search. Shrinking may take as long again.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    metavar="S",
    help="Another seed tries other inputs. Default: 0.",
)
@click.option(
    "--against",
    type=click.Path(),
    metavar="FILE",
    help="Trust this solution instead of the problem's reference.",
)
@click.option(
    "--generator",
    metavar="COMMAND",
    help="A program that prints an input, with its arguments; {seed} stands for a seed.",
)
@click.option(
    "--from",
    "origins",
    type=click.Choice(ORIGINS),
    multiple=True,
    help="Take inputs only from here. May be repeated.",
)
@click.option("--slowest", is_flag=True, help="Look for the input that costs FILE most.")
@click.option(
    "--measure",
    type=click.Choice(["cpu", "memory"]),
    help="The cost that --slowest goes by. Default: cpu.",
)
@click.option("--save", is_flag=True, help="Add the input that is found to the problem's tests.")
@statement_options
@options.debug_option
@rule_options
@source_options
@options.language_option
@options.limit_options
@options.engine_options
@options.root_option
@options.json_option
def command(
    problem: str,
    file: str | None,
    budget: float,
    seed: int,
    against: str | None,
    generator: str | None,
    origins: tuple[Origin, ...],
    slowest: bool,
    measure: Measure | None,
    save: bool,
    statement: StatementOptions,
    debug: bool,
    rules: RuleOverrides,
    source_options: SourceOptions,
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: str,
    root: Path | None,
    as_json: bool,
) -> None:
    """Compare FILE with PROBLEM's reference on many inputs, and shrink the first that it fails.

    Without PROBLEM, the statement and the tests beside FILE are used. The exit status is 1 if an
    input is found on which FILE fails, and 0 if none is.
    """
    if measure and not slowest:
        raise UsageError("--measure says what --slowest goes by; give both")
    if generator and origins and "generators" not in origins:
        raise UsageError("--generator is not used unless --from includes generators")
    spec, file = options.problem_and_file(problem, file)
    loaded = _open(spec, file, root, rules, statement, has_generator=generator is not None)
    if save:
        check_can_save(loaded)
    source = read_submission(file, loaded, language=language, options=source_options)
    settings = StressOptions(
        seed=seed,
        budget_s=budget,
        against=None
        if against is None
        else read_submission(against, loaded, options=source_options),
        origins=tuple(dict.fromkeys(origins))
        or (("generators", "tests") if generator and loaded.authoring.input_format else ORIGINS),
        generator=parse_generator_command(generator) if generator else None,
        debug=debug,
        keep_answer=save and loaded.authoring.plan is None,
        slowest=(measure or "cpu") if slowest else None,
        time_limit_s=time_limit,
        memory_limit_mib=memory_limit,
    )
    with options.open_engine(jobs, sandbox) as engine:
        with _progress() as on_input:
            result = stress(engine, loaded, source, settings, on_input)
        for warning in result.warnings:
            output.warn(warning)
        try:
            result = _saved(engine, loaded, result) if save else result
        except HardcaseError:
            _report(result, as_json)  # what was found is not lost with the saving
            raise
    _report(result, as_json)
    all_well = result.verdict is None or (slowest and result.verdict is Verdict.AC)
    raise SystemExit(0 if all_well else 1)


def _open(
    spec: str | None,
    file: str,
    root: Path | None,
    rules: RuleOverrides,
    statement: StatementOptions,
    *,
    has_generator: bool,
) -> Problem:
    """With no tests, a statement's samples or a generator will do. The user's rules come last."""
    try:
        problem = statement.applied_to(
            options.open_problem_of(spec, file, root, RuleOverrides()), file
        )
    except NoTestsError:
        stated = statement.applied_to_folder(Path(spec or Path(file).parent), file)
        if not stated or not (has_generator or stated.judging.cases):
            raise
        problem = stated
    return options.announced(replace(problem, warnings=()), rules)


@contextmanager
def _progress() -> Iterator[OnInput]:
    with output.progress(None, " inputs") as bar:
        describe = getattr(bar, "set_description_str", None)  # only a real bar has one

        def on_input(doing: str) -> None:
            if describe:
                describe(doing, refresh=False)
            bar.update()

        yield on_input


def _saved(engine: Engine, problem: Problem, result: StressResult) -> StressResult:
    if result.search.finding is None:
        return result
    finding = result.search.finding
    if problem.authoring.plan and finding.inferred and not finding.validated:
        raise UsageError(
            "the input is not saved, since nothing vouches for it; declare the format under"
            " `input:` (`judge infer` drafts it), or add a validator"
        )
    kind = {None: "stress", "cpu": "slowest", "memory": "hungriest"}[result.measure]
    name = f"{kind}-{Path(result.submission).stem}"
    saved_as = save_case(engine, problem, name, finding.input, result.answer)
    if warning := grouping_warning(problem):
        output.warn(warning)
    return replace(result, saved_as=saved_as)


def _report(result: StressResult, as_json: bool) -> None:
    if as_json:
        output.emit_json(stress_document(result))
    else:
        output.emit(stress_text(result, output.style()))
