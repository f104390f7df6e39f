"""The format's language codes and file endings, in our terms."""

from __future__ import annotations

import re
from collections.abc import Mapping

from hardcase._programs.languages import (
    language_for_file,
    language_named,
    languages,
    leading_languages,
    other_language_for_file,
)

# Spellings that Python 3 refuses: packages from before 2020 often hold Python 2 unannounced.
_PYTHON_2 = rb"(?m)^[ \t]*(?:(?:if|else|for)\b[^#\n\"']*:[ \t]*)?print[ \t]+[\w\"']"
_PYTHON_2_NAME = rb"(?m)^[^#\n\"']*\b(?:raw_input|xrange)\b"
_PYTHON_2_SHIM = rb"\b(?:raw_input|xrange)\s*=|def\s+(?:raw_input|xrange)\b|\bNameError\b"


def our_languages(code: str) -> tuple[str, ...]:
    """The ids that a code stands for: `python3` is also PyPy, which takes the same files."""
    if (named := language_named(code)) is None:
        return (code,)
    alike = [each.id for each in languages().values() if each.extensions == named.extensions]
    return tuple(alike) if alike[0] == named.id else (named.id,)


def language_by_ending(name: str) -> str | None:
    """Wider than what we can run, so that such a program can be skipped by name."""
    ours, other = language_for_file(name), other_language_for_file(name, in_package=True)
    return ours.id if ours and not (ours.secondary and other) else other  # .pl is Prolog here


def language_of_files(files: Mapping[str, bytes], *, legacy: bool) -> str | None:
    """Return the one language that a program's files are in, or None if there is no telling."""
    found = {language for name in files if (language := language_by_ending(name))}
    if len(found) > 1:
        found.discard("bash")  # a script for the author's own use
    found = set(leading_languages(found))
    if found == {"python"}:
        scripts = [content for name, content in files.items() if name.endswith(".py")]
        return _python_dialect(scripts, legacy=legacy)
    return found.pop() if len(found) == 1 else None


def _python_dialect(scripts: list[bytes], *, legacy: bool) -> str:
    shebangs = b" ".join(script.split(b"\n", 1)[0] for script in scripts if script[:2] == b"#!")
    if b"python2" in shebangs or b"pypy2" in shebangs:
        return "python2"
    says_3 = b"python3" in shebangs or b"pypy3" in shebangs
    return "python2" if legacy and not says_3 and any(map(_is_python_2, scripts)) else "python"


def _is_python_2(script: bytes) -> bool:
    if b"print" not in script and b"raw_input" not in script and b"xrange" not in script:
        return False
    code = re.sub(rb"(?s)\"\"\".*?\"\"\"|'''.*?'''", b'""', script)
    if re.search(_PYTHON_2, code):
        return True
    return bool(re.search(_PYTHON_2_NAME, code)) and not re.search(_PYTHON_2_SHIM, code)
