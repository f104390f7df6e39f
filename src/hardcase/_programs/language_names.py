"""Knowing a language by the names that other judges and people give it."""

from __future__ import annotations

import re

from hardcase._programs.languages import Language, language_for_file, language_named


def language_called(name: str) -> Language | None:
    """Such as "Python 3" or "GNU C++17 (64)"."""
    bare = name.lower().removeprefix("gnu ").partition("(")[0].rstrip("0123456789. _-")
    if re.match(r"(?:python|pypy|py)\s*2", name.lower()):
        return language_named(name)  # another language, unless the user has defined it
    return language_named(name) or language_named(bare) or language_for_file(f"a.{bare.strip('.')}")
