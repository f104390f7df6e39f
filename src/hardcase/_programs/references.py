"""Reading the source of a reference solution."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._errors import ProblemError, UsageError
from hardcase._problem.model import Reference
from hardcase._problem.programs import Source
from hardcase._problem.source import read_source
from hardcase._programs.imports import read_program


def reference_source(reference: Reference) -> Source:
    if reference.source:
        return reference.source
    if reference.borrows_within:
        return read_program(
            reference.path, language=reference.language, within=reference.borrows_within
        )
    try:
        source = read_source(
            reference.path,
            language=reference.language,
            entry=reference.entry,
            links_within=reference.links_within,
        )
    except UsageError as cause:
        raise ProblemError(str(cause)) from cause
    files = dict(source.files)
    for name, value in reference.constants.items():
        marker = b"{{%s}}" % name.encode()
        files = {file: content.replace(marker, value.encode()) for file, content in files.items()}
    return replace(source, files=files)
