"""What to tell a user whose program may have failed because of how it was saved or set up."""

from __future__ import annotations

import re

from hardcase._problem.programs import Source
from hardcase._programs.arrange import legacy_files
from hardcase._programs.language import Language
from hardcase._text import visible


def setup_warnings(source: Source, language: Language, messages: str) -> tuple[str, ...]:
    """For a source that was not accepted. `messages` are its compiler's and its runtime's."""
    reading = "it was read as {}" if language.utf8 else "its bytes were compiled as they are"
    warnings = [
        f"{name if len(source.files) > 1 else source.name} is not UTF-8, so"
        f" {reading.format(guess)};"
        " save it as UTF-8, or name its encoding with --source-encoding"
        for name, guess in legacy_files(source, language)[:1]
    ]
    for hint in language.hints:
        if found := re.search(hint.when, messages):
            name = next(filter(None, found.groups()), "")[:200]
            return tuple(map(visible, [*warnings, hint.say.replace("{name}", name)]))
    return tuple(map(visible, warnings))
