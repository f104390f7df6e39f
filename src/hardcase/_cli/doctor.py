"""judge doctor"""

from __future__ import annotations

import click

from hardcase._cli import options, output
from hardcase._report.terminal.doctor import doctor_text
from hardcase._workflows.doctor import diagnose


@click.command("doctor", short_help="Check the sandbox and each language on this machine.")
@options.engine_options
@options.json_option
def command(jobs: int | None, sandbox: str, as_json: bool) -> None:
    """Say which sandbox is in use and what it leaves open, and try each language.

    The exit status is 1 if a language is installed but does not work.
    """
    with options.open_engine(jobs, sandbox) as engine:
        found = diagnose(engine)
    if as_json:
        output.emit_json(found)
    else:
        output.emit(doctor_text(found, output.style()))
    raise SystemExit(int(any(language.status == "broken" for language in found.languages)))
