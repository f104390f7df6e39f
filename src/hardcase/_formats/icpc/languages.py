"""The format's language codes and file endings, in our terms."""

from __future__ import annotations

import re
from collections.abc import Mapping

_OURS = {"python3": ("python", "pypy")}
# Wider than what we can run, so that a program is told from a stray file and skipped by name.
_ENDINGS = {
    "ada": "adb ads",
    "bash": "sh bash",
    "c": "c",
    "cobol": "cob",
    "cpp": "cc cpp cxx c++ C",
    "crystal": "cr",
    "csharp": "cs",
    "d": "d",
    "dart": "dart",
    "elixir": "ex",
    "erlang": "erl",
    "fortran": "f90 f95",
    "fsharp": "fs",
    "go": "go",
    "haskell": "hs lhs",
    "java": "java",
    "javascript": "js mjs",
    "julia": "jl",
    "kotlin": "kt",
    "lisp": "lisp cl",
    "lua": "lua",
    "nim": "nim",
    "objectivec": "m",
    "ocaml": "ml",
    "odin": "odin",
    "pascal": "pas pp",
    "perl": "pm",
    "php": "php",
    "prolog": "pl plg",
    "python": "py py3",
    "python2": "py2",
    "r": "R",
    "racket": "rkt",
    "ruby": "rb",
    "rust": "rs",
    "scala": "scala",
    "smalltalk": "st",
    "swift": "swift",
    "typescript": "ts",
    "visualbasic": "vb",
    "zig": "zig",
    "algol68": "a68",
    "apl": "apl",
    "forth": "fth 4th forth frt",
    "gerbil": "ss",
    "modula2": "mod",
    "simula": "sim",
    "snobol": "sno",
}
_BY_ENDING = {ending: name for name, endings in _ENDINGS.items() for ending in endings.split()}
# Spellings that Python 3 refuses: packages from before 2020 often hold Python 2 unannounced.
_PYTHON_2 = rb"(?m)^[ \t]*(?:(?:if|else|for)\b[^#\n\"']*:[ \t]*)?print[ \t]+[\w\"']"
_PYTHON_2_NAME = rb"(?m)^[^#\n\"']*\b(?:raw_input|xrange)\b"
_PYTHON_2_SHIM = rb"\b(?:raw_input|xrange)\s*=|def\s+(?:raw_input|xrange)\b|\bNameError\b"


def our_languages(code: str) -> tuple[str, ...]:
    return _OURS.get(code, (code,))


def language_by_ending(name: str) -> str | None:
    _, dot, ending = name.rpartition(".")
    return _BY_ENDING.get(ending) if dot else None


def language_of_files(files: Mapping[str, bytes], *, legacy: bool) -> str | None:
    """Return the one language that a program's files are in, or None if there is no telling."""
    found = {language for name in files if (language := language_by_ending(name))}
    if len(found) > 1:
        found.discard("bash")  # a script for the author's own use
    if found == {"c", "cpp"}:
        return "cpp"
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
