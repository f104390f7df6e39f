"""judge statement"""

from __future__ import annotations

from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._errors import UsageError
from hardcase._files.atomic import write_atomically
from hardcase._problem.contest import problem_letter
from hardcase._report.html.statements import booklet_page
from hardcase._statements.write.typst import booklet_pdf
from hardcase._text import counted, visible
from hardcase._workflows.statement import handout_of

_WRITERS = {".pdf": booklet_pdf, ".html": booklet_page, ".htm": booklet_page}


@click.command("statement", short_help="Write a statement, or a booklet, as PDF or HTML.")
@options.problems_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file that ends in .pdf or .html.",
)
@options.root_option
@options.json_option
def command(problems: tuple[str, ...], out: Path, root: Path | None, as_json: bool) -> None:
    """Typeset PROBLEM's statement with its limits, samples and subtasks.

    With no PROBLEM, or several, write a booklet with letters and page numbers.
    """
    if out.suffix.lower() not in _WRITERS:
        raise UsageError(f"{out}: a statement is written as .pdf or .html")
    contest, opened = options.open_contest(problems, root, with_data=False)
    statements = [
        handout_of(
            problem,
            "" if len(problems) == 1 else problem_letter(index),
            for_pdf=out.suffix.lower() == ".pdf",
        )
        for index, problem in enumerate(opened)
    ]
    content = _WRITERS[out.suffix.lower()](contest, statements)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, [content])
    warnings = [f"{each.id}: {warning}" for each in statements for warning in each.warnings]
    for warning in warnings:
        output.warn(warning)
    if as_json:
        ids = [each.id for each in statements]
        output.emit_json({"path": str(out), "problems": ids, "warnings": warnings})
    else:
        output.emit(visible(f"Wrote {counted(len(statements), 'statement')} to {out}."))
