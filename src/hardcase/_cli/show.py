"""judge show"""

from __future__ import annotations

from pathlib import Path

import click
from msgspec.structs import asdict

from hardcase._cli import options, output
from hardcase._report.terminal.problem import overview_text
from hardcase._workflows.overview import overview


@click.command("show")
@options.problem_argument
@options.root_option
@options.json_option
def command(problem: str, root: Path | None, as_json: bool) -> None:
    """Show a problem's statement, limits, bounds and samples."""
    shown = overview(options.open_problem(problem, root, with_data=False))
    if as_json:
        output.emit_json({key: value for key, value in asdict(shown).items() if key != "error"})
    else:
        output.emit(overview_text(shown, output.style()))
