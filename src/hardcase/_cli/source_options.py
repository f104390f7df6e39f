"""The options by which users build and run their own programs as they do outside the judge."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hardcase._programs.imports import SourceOptions

_OPTIONS = (
    click.option(
        "-D", "defines", multiple=True, metavar="NAME[=VALUE]", help="Define a macro. Repeatable."
    ),
    click.option(
        "-I",
        "include_folders",
        multiple=True,
        type=click.Path(path_type=Path),
        envvar="HARDCASE_INCLUDE",
        metavar="FOLDER",
        help="Look here too for headers and modules, such as the AtCoder library. Repeatable.",
    ),
    click.option(
        "--python-env",
        "environment",
        type=click.Path(path_type=Path),
        envvar="HARDCASE_PYTHON_ENV",
        metavar="FOLDER",
        help="Run Python with the interpreter and packages of this virtual or conda environment.",
    ),
    click.option(
        "--source-encoding",
        "encoding",
        metavar="NAME",
        help="The encoding of source files that are not UTF-8, such as gbk or shift_jis.",
    ),
)


def source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options. The command gets them as `source_options`, to pass to `read_submission`."""

    @functools.wraps(command)
    def gathering(*args: Any, **given: Any) -> Any:
        chosen = {name: given.pop(name) for name in SourceOptions.__struct_fields__}
        return command(*args, source_options=SourceOptions(**chosen), **given)

    decorated: Callable[..., Any] = gathering
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
