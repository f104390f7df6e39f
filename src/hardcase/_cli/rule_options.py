"""--files, --tolerance and the other rules of judging, which reach a command as one `rules`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import click

from hardcase._cli.options import refuse_nan
from hardcase._errors import UsageError
from hardcase._problem.rules import RuleOverrides, helper_of
from hardcase._problem.tasks import NamedFiles


def _named_files(
    _context: click.Context, _: click.Parameter, names: tuple[str, str] | None
) -> NamedFiles | None:
    try:
        return NamedFiles(*(None if name == "-" else name for name in names)) if names else None
    except ValueError as cause:
        raise click.BadParameter(str(cause)) from cause


files_option = click.option(
    "--files",
    nargs=2,
    metavar="IN OUT",
    callback=_named_files,
    help="The program reads and writes these files; - keeps the standard stream.",
)


def rule_options(command: Callable[..., None]) -> Callable[..., None]:
    @files_option
    @click.option(
        "--tolerance",
        type=click.FloatRange(0, 1e100),
        callback=refuse_nan,
        metavar="E",
        help="Numbers may be off by this much, absolutely or relatively.",
    )
    @click.option("--ignore-case", is_flag=True, help="Letter case does not matter.")
    @click.option(
        "--allow-prompts", is_flag=True, help='A prompt such as "How many? " is not output.'
    )
    @click.option(
        "--allow-sentences", is_flag=True, help='An answer may be told, as in "The sum is 6".'
    )
    @click.option(
        "--checker",
        type=click.Path(exists=True, path_type=Path),
        metavar="FILE",
        help="This program judges the output.",
    )
    @click.option(
        "--checker-protocol",
        type=click.Choice(["icpc", "testlib"]),
        help="Default: testlib if the checker includes testlib.h, else icpc.",
    )
    @functools.wraps(command)
    def with_rules(
        files: NamedFiles | None,
        tolerance: float | None,
        ignore_case: bool,
        allow_prompts: bool,
        allow_sentences: bool,
        checker: Path | None,
        checker_protocol: Literal["icpc", "testlib"] | None,
        **others: Any,
    ) -> None:
        helper = None
        if checker and (tolerance is not None or ignore_case):
            raise UsageError("--tolerance and --ignore-case have no effect beside a --checker")
        if checker:
            from hardcase._programs.imports import read_program

            helper = helper_of(read_program(checker), checker_protocol)
        elif checker_protocol:
            raise UsageError("--checker-protocol says how to call a --checker; give both")
        rules = RuleOverrides(
            files=files,
            tolerance=tolerance,
            ignore_case=ignore_case,
            checker=helper,
            allow_prompts=allow_prompts,
            allow_sentences=allow_sentences,
        )
        command(rules=rules, **others)

    return with_rules
