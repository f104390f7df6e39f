"""A submission that holds outputs and no program."""

from __future__ import annotations

import os

from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._problem.model import Problem, Source
from hardcase._problem.source import MAX_FILES, is_litter, read_source
from hardcase._problem.tasks import OutputOnly
from hardcase._programs.languages import language_for_file

OUTPUTS = "output"  # its entry in the languages file
_LIMIT_MIB = 256


def as_submitted(problem: Problem, source: Source) -> Source:
    """Where the problem takes outputs, files that are in no language are those."""
    if not isinstance(problem.task, OutputOnly) or source.language is not None:
        return source
    is_program = any(language_for_file(name) for name in source.files)
    return source if is_program else replace(source, language=OUTPUTS)


def read_outputs(path: str | os.PathLike[str], problem: Problem) -> Source | None:
    """Read a file, a folder or a zip of outputs. None if it is a program, or has to be."""
    if not isinstance(problem.task, OutputOnly):
        return None
    name = os.fspath(path)
    if name.lower().endswith(".zip"):
        source = Source(name, _unzipped(name))
    else:
        source = read_source(name, limit_kib=_LIMIT_MIB << 10)
    source = as_submitted(problem, source)
    return source if source.language == OUTPUTS else None


def _unzipped(path: str) -> dict[str, bytes]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                each
                for each in archive.infolist()
                if not each.is_dir() and not any(map(is_litter, each.filename.split("/")))
            ]
            if len(members) > MAX_FILES or sum(m.file_size for m in members) > _LIMIT_MIB << 20:
                raise UsageError(f"{path} holds more than {MAX_FILES:,} files or {_LIMIT_MIB} MiB")
            return {each.filename: archive.read(each) for each in members}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as cause:
        raise UsageError(f"cannot read {path}: {cause}") from cause
