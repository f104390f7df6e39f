"""judge batch: grade a class or a corpus."""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hardcase._cli import options
from hardcase._cli.batch_progress import stage_progress
from hardcase._cli.cluster_options import cluster_options
from hardcase._cli.output import emit, emit_json, style, warn
from hardcase._cli.rule_options import rule_options
from hardcase._errors import UsageError

if TYPE_CHECKING:
    from hardcase._report.batch_files import Feedback

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _text_encoding(_: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        b"a".decode(name or "utf-8", "ignore")
    except LookupError:
        raise UsageError(f"{option.opts[0]}: {name!r} is not a text encoding") from None
    return name


def _numbers(_: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...]:
    words = [] if text is None else [word.strip() for word in text.split(",")]
    if not all(re.fullmatch(r"[1-9][0-9]{0,8}", word) for word in words):
        raise UsageError(f"{option.opts[0]} takes numbers from 1 up, such as 1,10; not {text!r}")
    return tuple(sorted(set(map(int, words))))


@click.command("batch")
@options.problem_argument
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results. A later run goes on from what is there.",
)
@click.option(
    "--feedback",
    type=click.Choice(["public", "full", "none"]),
    help="What the students' pages show: public tests only (the default), secret tests too, or no"
    " pages (the default for a benchmark).",
)
@click.option(
    "--all/--first-failure",
    "run_all",
    default=None,
    help="Run every test (the default, but for a benchmark), or stop at the first failure.",
)
@click.option(
    "--k",
    "ks",
    metavar="K,K…",
    callback=_numbers,
    help="Give pass@k for these. Default for a benchmark: 1,10,100.",
)
@click.option(
    "--from-markdown", is_flag=True, help="Take the code out of each record's chat answer."
)
@options.language_option
@options.limit_options
@functools.partial(options.engine_options, sandbox="required")
@rule_options
@click.option(
    "--source-encoding",
    metavar="NAME",
    callback=_text_encoding,
    help="Of source files that are not UTF-8.",
)
@click.option(
    "--name-encoding",
    metavar="NAME",
    callback=_text_encoding,
    help="Of file names that are not UTF-8.",
)
@click.option(
    "--folders",
    type=click.Choice(["auto", "students", "groups"]),
    default="auto",
    help="Whether each folder is one student's, or holds many submissions. Default: a guess.",
)
@click.option(
    "--course",
    "course_file",
    type=_EXISTING_FILE,
    help="Rules, weights, the deadline and overrides. Default: the last run's.",
)
@click.option("--no-course", is_flag=True, help="Do without the last run's course file.")
@click.option(
    "--roster",
    "roster_file",
    type=_EXISTING_FILE,
    help="The class, as CSV or a workbook. Moodle's or Canvas's comes back with the marks.",
)
@click.option("--column", metavar="HEADING", help="The roster's column for the marks.")
@click.option(
    "--failing-inputs",
    is_flag=True,
    help="Search for a small failing input, never a secret test, for the students' pages.",
)
@click.option(
    "--similar/--no-similar",
    default=None,
    help="Look for programs that are alike. Default: for a class, but not for a corpus.",
)
@cluster_options
@click.option(
    "--wait-for-workers",
    "patience_s",
    type=click.FloatRange(min=0),
    default=30.0,
    callback=options.refuse_nan,
    metavar="SECONDS",
    show_default=True,
    help="How long to wait when no worker can grade a language.",
)
@options.root_option
@options.json_option
def command(feedback: Feedback | None, as_json: bool, **arguments: Any) -> None:
    """Grade many submissions, and write a gradebook.

    SUBMISSIONS is a folder or zip with a file or folder for each student, or JSON Lines of id,
    language, source and perhaps problem. With `auto` as PROBLEM, each file is tried on the
    problems' samples; a record names its problem, or carries its own tests.

    PROBLEM may be a whole benchmark, such as HumanEval.jsonl.gz, and SUBMISSIONS its samples file.
    """
    from hardcase._judging.results import Verdict
    from hardcase._report.batch_files import write_reports
    from hardcase._report.terminal.batch import summary_document, summary_text, verdict_totals
    from hardcase._report.terminal.class_review import files_named, review_document, review_text
    from hardcase._workflows.batch.request import Request
    from hardcase._workflows.batch.run import run_batch

    request = Request(**arguments)
    if request.failing_inputs and feedback == "none":
        raise UsageError("--failing-inputs are for the pages that `--feedback none` leaves out")
    out = request.out
    with run_batch(request, stage_progress, warn) as (store, summary, review):
        feedback = feedback or (
            "none" if summary.pass_rates and not request.failing_inputs else "public"
        )
        with stage_progress("reporting", summary.submissions) as advance:
            write_reports(out, store, summary, review, feedback, advance)
        if as_json:
            for reason in summary.faults:
                warn(f"could not judge: {reason}")
            emit_json(
                summary_document(summary, store.skipped(), out) | review_document(review, out)
            )
        else:
            rows, told_later = store.rows(summary.problems), files_named(review)
            emit(summary_text(summary, rows, store.skipped(), out, style(), told_later))
            if text := review_text(review, out, feedback != "none", style()):
                emit(text)
    if verdict_totals(summary)[Verdict.JE] or summary.broken:
        raise SystemExit(3)
