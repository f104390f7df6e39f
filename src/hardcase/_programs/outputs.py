"""A submission that holds outputs and no program."""

from __future__ import annotations

import os
from typing import IO

from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._problem.source import is_litter, read_source
from hardcase._programs.languages import language_for_file

OUTPUTS = "output"  # its entry in the languages file
_LIMIT_MIB = 256


def as_submitted(problem: Problem, source: Source) -> Source:
    """Where the problem takes outputs, files that are in no language are those."""
    if not problem.judging.task.takes_outputs or source.language is not None:
        return source
    is_program = any(language_for_file(name) for name in source.files)
    return source if is_program else replace(source, language=OUTPUTS)


def read_outputs(path: str | os.PathLike[str], problem: Problem) -> Source | None:
    """Read a file, a folder or a zip of outputs. None if it is a program, or has to be."""
    if not problem.judging.task.takes_outputs:
        return None
    name = os.fspath(path)
    if name.lower().endswith(".zip"):
        source = Source(name, outputs_in_zip(name, name, _LIMIT_MIB))
    else:
        source = read_source(name, limit_kib=_LIMIT_MIB << 10)
    source = as_submitted(problem, source)
    return source if source.language == OUTPUTS else None


def outputs_in_zip(zipped: str | IO[bytes], name: str, limit_mib: int) -> dict[str, bytes]:
    from hardcase._files.zips import files_in_zip

    try:
        files = files_in_zip(zipped, limit_mib << 10)
    except UsageError as cause:
        raise UsageError(f"{name} {cause}") from cause
    return {path: files[path] for path in files if not any(map(is_litter, path.split("/")))}
