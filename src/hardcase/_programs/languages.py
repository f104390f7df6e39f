"""The languages: languages.yaml, changed or added to by the user's own file."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from hardcase import _cache
from hardcase._errors import JudgeError, UsageError
from hardcase._problem.model import Source
from hardcase._text import did_you_mean
from hardcase._version import __version__

_BUILT_IN = os.path.join(os.path.dirname(__file__), "languages.yaml")


class Locate(Struct, frozen=True):
    """How to ask a version manager's shim for the real tool."""

    ask: tuple[str, ...]
    find: str = "(.+)"
    path: str = "{answer}"


class Precompile(Struct, frozen=True):
    header: str
    build: tuple[str, ...]
    prelude: str = ""  # comes before the header, to leave parts of it out
    unless: str = ""  # matches the sources that may need those parts


class Dialect(Struct, frozen=True):
    flags: tuple[str, ...]
    unless: str = ""  # matches the sources for which it is a poor first guess


class Retry(Struct, frozen=True):
    when: str  # matches the compiler's message
    changes: Mapping[str, tuple[str, ...]]  # by placeholder


class LibraryCache(Struct, frozen=True):
    folder: str
    source: str


class Language(Struct, frozen=True, kw_only=True):
    """One entry of languages.yaml, with its commands split into words."""

    id: str
    name: str
    extensions: tuple[str, ...]
    tool: tuple[str, ...]
    run: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    install: str = ""
    version: tuple[str, ...] = ("--version",)
    locate: Locate | None = None
    choices: Mapping[str, tuple[tuple[str, ...], ...]] = {}
    dialects: tuple[Dialect, ...] = ()
    retries: tuple[Retry, ...] = ()
    jury_flags: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    debug_build: tuple[str, ...] = ()
    check: tuple[str, ...] = ()
    products: tuple[str, ...] = ("main",)
    precompile: Precompile | None = None
    library_cache: LibraryCache | None = None
    environment: Mapping[str, str] = {}
    support: Mapping[str, str] = {}
    paths: tuple[str, ...] = ()
    mains: tuple[str, ...] = ()
    utf8: bool = False
    jvm: bool = False
    child_signals: bool = False
    time_factor: float = 1.0
    extra_memory: int = 0
    runtime_memory: int = 0
    out_of_memory: str = ""
    thread_crash: str = ""
    self_test: str = ""

    def owns(self, filename: str) -> bool:
        extension = os.path.splitext(filename)[1]
        # By custom, .C is C++ and .c is C.
        return (extension if extension == ".C" else extension.lower()) in self.extensions


def user_file() -> str:
    if chosen := os.environ.get("HARDCASE_LANGUAGES"):
        return chosen
    return str(_cache.user_folder("config") / "languages.yaml")


@functools.cache
def languages() -> Mapping[str, Language]:
    chosen = "HARDCASE_LANGUAGES" in os.environ
    paths = [path for path in (_BUILT_IN, user_file()) if chosen or os.path.exists(path)]
    contents = []
    for path in paths:
        try:
            with open(path, "rb") as file:
                contents.append(file.read(2 << 20))
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from error

    def parsed() -> bytes:
        from hardcase._programs.language_file import parse_languages

        return msgspec.json.encode(parse_languages(zip(paths, contents, strict=True)))

    # Importing a YAML parser would be a fifth of the time of a small grade.
    key = _cache.content_key(__version__, *Language.__struct_fields__, *contents)
    try:
        stored = _cache.remembered("languages", key, parsed)
    except JudgeError:  # listing and showing need no cache
        stored = parsed()
    return msgspec.json.decode(stored, type=dict[str, Language])


def language_named(name: str) -> Language | None:
    name = name.strip().lower()
    return languages().get(name) or next(
        (each for each in languages().values() if name in (*each.aliases, each.name.lower())), None
    )


def language_for_file(filename: str) -> Language | None:
    return next((each for each in languages().values() if each.owns(filename)), None)


def unknown_language(name: str) -> str:
    known = list(languages())
    hint = did_you_mean(name.lower(), known) or f" (known: {', '.join(known)})"
    return f"unknown language {name!r}{hint}"


def language_of(source: Source) -> Language:
    if source.language is not None:
        if language := language_named(source.language):
            return language
        raise UsageError(f"{source.name}: {unknown_language(source.language)}")
    if source.entry and (language := language_for_file(source.entry)):
        return language
    found = {each.id: each for each in map(language_for_file, source.files) if each}
    if "cpp" in found:
        found.pop("c", None)
    if len(found) == 1:
        return found.popitem()[1]
    cause = f"it mixes {' and '.join(found)}" if found else "its extension is not one that we know"
    raise UsageError(
        f"cannot tell the language of {source.name}: {cause};"
        f" choose one with --language ({', '.join(languages())})"
    )
