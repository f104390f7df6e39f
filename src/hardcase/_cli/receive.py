"""judge receive"""

from __future__ import annotations

import os
import threading
from collections import Counter
from pathlib import Path

import click

from hardcase._cli import options, output
from hardcase._errors import ProblemError
from hardcase._formats.companion import SentProblem, parse_problem, save_problem
from hardcase._server.companion import CompanionListener
from hardcase._text import counted, visible


@click.command("receive", short_help="Take problems from the Competitive Companion extension.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Make the problems' folders here. Default: this folder.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=10043,
    show_default=True,
    help="One of those that the extension sends to.",
)
@click.option("--once", is_flag=True, help="Stop after one problem, or one contest's problems.")
@options.json_option
def command(out: Path, port: int, once: bool, as_json: bool) -> None:
    """Write a folder, with samples and limits, for each problem that the browser extension sends.

    With --json, each problem is one line.
    """
    arrived: Counter[str] = Counter()
    with CompanionListener(port, parse_problem) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        output.tell(
            f"listening on port {listener.server_address[1]}; press the extension's + button"
        )
        try:
            while True:
                sent = listener.arrivals.get()
                if isinstance(sent, str):
                    output.warn(sent)
                    continue
                _save(sent, out, as_json)
                arrived[sent.batch.id] += 1
                if once and arrived[sent.batch.id] >= sent.batch.size:
                    break
        finally:
            listener.shutdown()


def _save(sent: SentProblem, out: Path, as_json: bool) -> None:
    try:
        received = save_problem(sent, out)
    except ProblemError as error:
        output.warn(f"not saved: {error}")
        return
    if as_json:
        output.emit_json(received)
    else:
        state = counted(received.tests, "sample") if received.new else "there already"
        output.emit(visible(f"{received.folder}: {received.title} ({state})", keep=""))
    if received.new:
        place = os.path.join(received.folder, "statement.md")
        output.tell(
            visible(
                f"paste the statement into {place}, for `judge stress` to read its bounds", keep=""
            )
        )
    for warning in received.warnings:
        output.warn(f"{received.folder}: {warning}")
