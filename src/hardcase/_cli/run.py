"""judge run"""

from __future__ import annotations

import os
import sys
from typing import IO

import click
from msgspec.structs import asdict

from hardcase._blob import Blob, MemoryBlob
from hardcase._cli import options, output
from hardcase._cli.rule_options import files_option
from hardcase._cli.source_options import source_options
from hardcase._errors import UsageError
from hardcase._judging.run import RunOptions, run_once
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.tasks import NamedFiles
from hardcase._programs.imports import SourceOptions, read_submission
from hardcase._report.terminal.grade import run_text
from hardcase._text import decode

_MOST_INPUT_MIB = 512


@click.command("run", short_help="Run a program on one input.")
@click.argument("file", type=click.Path())
@click.argument("args", nargs=-1)
@click.option(
    "--input", "given", type=click.File("rb"), default="-", help="Read this, not standard input."
)
@files_option
@options.debug_option
@options.language_option
@source_options
@options.limit_options
@options.engine_options
@options.json_option
def command(
    file: str,
    args: tuple[str, ...],
    given: IO[bytes],
    files: NamedFiles | None,
    debug: bool,
    language: str | None,
    source_options: SourceOptions,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Run FILE in the sandbox, with ARGS as its arguments, for 10 s and 1024 MiB at most.

    Its output goes to standard output, and its time and memory to standard error. The exit status
    is 0 if it ends well and 1 if it does not.
    """

    for name in filter(os.path.isfile, args):
        output.warn(
            f"the program gets {name} as a word and cannot see the file; try --input {name}"
        )

    def read_input() -> Blob:
        if given.isatty():
            output.tell("type the input, and end it with Ctrl-D")
        content = given.read((_MOST_INPUT_MIB << 20) + 1)
        if len(content) > _MOST_INPUT_MIB << 20:
            raise UsageError(f"the input is larger than {_MOST_INPUT_MIB} MiB")
        return MemoryBlob(clean_bytes(content))

    settings = RunOptions(
        args=args, time_limit_s=time_limit, memory_limit_mib=memory_limit, files=files, debug=debug
    )
    source = read_submission(file, language=language, options=source_options)
    with options.open_engine(jobs, sandbox) as engine:
        result = run_once(engine, source, read_input, settings)
    for warning in result.warnings:
        output.warn(warning)
    if as_json:
        texts = {"output": decode(result.output), "stderr": decode(result.stderr)}
        output.emit_json(asdict(result) | texts)
    else:
        output.relay(result.output, sys.stdout)
        output.relay(result.stderr, sys.stderr)
        print(run_text(result, output.style_of(sys.stderr)), file=sys.stderr)
    raise SystemExit(output.verdict_status(result.verdict))
