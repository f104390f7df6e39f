"""judge list"""

from __future__ import annotations

from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._errors import ProblemError
from hardcase._report.terminal.problem import listing_text
from hardcase._workflows.overview import list_problems


@click.command("list")
@options.root_option
@options.json_option
def command(root: Path | None, as_json: bool) -> None:
    """List the problems of the problem set."""
    listing = list_problems(root)
    if as_json:
        output.emit_json({"root": listing.root, "problems": listing.problems})
    else:
        output.emit(listing_text(listing, output.style()))
    if errors := [each.error for each in listing.problems if each.error]:
        raise ProblemError("\n".join(errors))
