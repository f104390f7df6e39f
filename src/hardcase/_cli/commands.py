"""The `judge` command: finding a subcommand, and turning errors into exit statuses."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys
from pathlib import Path

import click

from hardcase._errors import HardcaseError, JudgeError
from hardcase._text import did_you_mean
from hardcase._version import __version__

BAD_USAGE, JUDGE_FAULT = 2, 3
_READER_GONE = 141  # as if ended by SIGPIPE

_COMMANDS = (
    *("grade", "run", "stress", "growth", "infer", "receive", "batch", "list", "show", "new"),
    *("gen", "check", "audit", "statement", "export", "serve", "doctor", "completion"),
)


class _Commands(click.Group):
    """Imports only the command that is asked for, as start-up is part of every grade."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {cmd_name!r}{did_you_mean(cmd_name, [*_COMMANDS])}.")
        module = "list_" if cmd_name == "list" else cmd_name
        command: click.Command = importlib.import_module(f"{__package__}.{module}").command
        gc.freeze()
        gc.enable()
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "--version", message="hardcase %(version)s")
@click.option("--root", type=click.Path(file_okay=False, path_type=Path), hidden=True)
def judge(root: Path | None) -> None:
    """Grade programs in a sandbox, find their bugs, and prove that the tests are strong."""


def run_command() -> int:
    """Return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if os.environ.get("_JUDGE_COMPLETE"):
            judge.main(prog_name="judge")
        with judge.make_context("judge", sys.argv[1:]) as context:
            judge.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except SystemExit as done:
        return int(done.code or 0)
    except click.ClickException as error:
        error.show()
        return BAD_USAGE
    except BrokenPipeError:
        _discard_stdout()
        return _READER_GONE
    except Exception as error:
        return _report(error)
    return 0


def _report(error: Exception) -> int:
    from hardcase._cli.output import complain

    _discard_stdout()
    if isinstance(error, HardcaseError):
        complain(str(error))
        return JUDGE_FAULT if isinstance(error, JudgeError) else BAD_USAGE
    if isinstance(error, OSError) and error.strerror:
        complain(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        return JUDGE_FAULT
    import traceback

    traceback.print_exception(error)
    complain("this is a fault in hardcase itself; the lines above say where")
    return JUDGE_FAULT


def _discard_stdout() -> None:
    """Or Python would try to flush it again on exit, and change the exit status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
