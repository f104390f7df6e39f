"""What is handed in: the languages that may be, and its files as they are stored and graded."""

from __future__ import annotations

import io
import threading
import zipfile
from collections.abc import Mapping
from contextlib import suppress

from cachetools import TTLCache, cached

from hardcase._errors import ToolchainError, UsageError
from hardcase._files.zips import is_zip
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._problem.source import source_from_text
from hardcase._programs import locate
from hardcase._programs.driver import can_answer
from hardcase._programs.language import Language
from hardcase._programs.languages import language_named, languages, unknown_language
from hardcase._programs.outputs import OUTPUTS, outputs_in_zip
from hardcase._server.db import Database
from hardcase._server.db.tables import SiteSubmission
from hardcase._server.execution import checked_names
from hardcase._server.refusals import RefusedError

LONE_FILE = "main"  # the name of a submission's only file; its language gives it an ending
_OUTPUTS_MIB = 32


@cached(TTLCache(1, 5), lock=threading.Lock())
def installed_languages() -> list[Language]:
    """Those whose tool is on the path, as of the last few seconds."""
    found = []
    for language in languages().values():
        with suppress(ToolchainError):
            locate.tool_on_path(language)
            found.append(language)
    return found


def languages_for(problem: Problem) -> list[Language]:
    """Those that can answer the problem."""
    allowed, task = problem.judging.languages, problem.judging.task
    return [
        each
        for each in installed_languages()
        if allowed is None or not allowed.isdisjoint((each.id, *each.aliases))
        if can_answer(each, task) and (each.id != OUTPUTS or task.takes_outputs)
    ]


def language_name(language_id: str) -> str:
    return languages()[language_id].name if language_id in languages() else language_id


def source_for(problem: Problem, code: bytes, language_name: str) -> Source:
    """One file, as it is stored. A zip holds outputs, whichever language was chosen."""
    takes_outputs = problem.judging.task.takes_outputs
    if takes_outputs and is_zip(code):
        _outputs_in(code)  # to refuse it now, if it cannot be read
        return Source("submission", {LONE_FILE: code}, OUTPUTS)
    if (language := language_named(language_name)) is None:
        raise RefusedError(422, unknown_language(language_name[:100]))
    if takes_outputs and language.id == OUTPUTS and len(problem.judging.cases) > 1:
        raise RefusedError(422, "hand in a zip, with each output named after its test")
    limit_kib = problem.judging.limits.source_kib
    try:
        return source_from_text(code, language=language.id, name="the code", limit_kib=limit_kib)
    except UsageError as cause:
        raise RefusedError(422, str(cause)) from cause


def source_of_files(
    problem: Problem, files: Mapping[str, bytes], language_name: str, entry: str | None
) -> Source:
    """Several files are held to the limits of one."""
    whole = b"".join(files.values())
    if language_name == OUTPUTS:
        return source_for(problem, whole if is_zip(whole) else zip_of(files), OUTPUTS)
    source = source_for(problem, whole, language_name)
    if len(files) == 1:
        return source
    try:
        return Source("submission", checked_names(files), source.language, entry)
    except UsageError as cause:
        raise RefusedError(422, str(cause)) from cause


def stored_source(db: Database, submission: SiteSubmission) -> Source:
    files = db.submissions.files(submission.id)
    if is_zip(files.get(LONE_FILE, b"")):
        files = _outputs_in(files[LONE_FILE])
    return Source("submission", files, submission.language, submission.entry)


def named_files(source: Source) -> Mapping[str, bytes]:
    """With a name that other tools understand for a lone file."""
    language = languages().get(source.language or "")
    if language and list(source.files) == [LONE_FILE]:
        return {LONE_FILE + language.extensions[0]: source.files[LONE_FILE]}
    return source.files


def zip_of(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def _outputs_in(content: bytes) -> dict[str, bytes]:
    try:
        files = outputs_in_zip(io.BytesIO(content), "the zip", _OUTPUTS_MIB)
    except UsageError as cause:
        raise RefusedError(422, str(cause)) from cause
    if not files:
        raise RefusedError(422, "the zip holds no outputs")
    return files
