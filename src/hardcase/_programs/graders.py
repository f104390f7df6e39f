"""Graders: a problem's files that are built with each submission, and hold the main function."""

from __future__ import annotations

import os
from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._problem.programs import Source
from hardcase._programs.language import Language
from hardcase._programs.languages import languages


def by_language(files: Mapping[str, bytes]) -> dict[str, dict[str, bytes]]:
    """Each language that has a file here gets its own files, and those that are in no language."""
    known = languages().values()
    shared = {name: files[name] for name in files if not any(each.owns(name) for each in known)}
    own = {each.id: {name: files[name] for name in files if each.owns(name)} for each in known}
    return {language: shared | code for language, code in own.items() if code}


def named_for_a_grader(source: Source, language: Language, stem: str) -> Source:
    """A grader imports the submission by a fixed name, whatever its author called the file."""
    given = source.entry or (next(iter(source.files)) if len(source.files) == 1 else "")
    if given not in source.files:
        return source
    name = os.path.join(os.path.dirname(given), stem + language.extensions[0])
    files = {name if each == given else each: content for each, content in source.files.items()}
    return replace(source, files=files, language=language.id, entry=None)
