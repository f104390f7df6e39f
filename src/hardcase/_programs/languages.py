"""The languages: languages.yaml, changed or added to by the user's own file."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Mapping

import msgspec

from hardcase import _cache
from hardcase._errors import JudgeError, UsageError
from hardcase._problem.programs import Source
from hardcase._programs.language import Catalog, extension_of
from hardcase._programs.language import Language as Language
from hardcase._text import did_you_mean
from hardcase._version import __version__

_BUILT_IN = os.path.join(os.path.dirname(__file__), "languages.yaml")
_TEST_EXTENSIONS = (".in", ".ans", ".out", ".a")


def user_file() -> str:
    if chosen := os.environ.get("HARDCASE_LANGUAGES"):
        return chosen
    return str(_cache.user_folder("config") / "languages.yaml")


@functools.cache
def catalog() -> Catalog:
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
    return msgspec.json.decode(stored, type=Catalog)


def languages() -> Mapping[str, Language]:
    """By id, with the secondary ones last."""
    return catalog().languages


def fastest_first() -> list[Language]:
    """In the order in which to choose among solutions. A secondary one may well not be here."""
    return sorted(languages().values(), key=lambda each: (each.secondary, each.time_factor))


def language_named(name: str) -> Language | None:
    name = name.strip().lower()
    if (exact := languages().get(name)) and not exact.secondary:
        return exact
    found = [x for x in languages().values() if name in (x.id, *x.aliases, x.name.lower())]
    return min(found, key=lambda each: (each.secondary, each.id != name), default=None)


def language_for_file(filename: str, content: bytes | None = None) -> Language | None:
    return next((each for each in languages().values() if each.owns(filename, content)), None)


def other_language_for_file(filename: str, *, in_package: bool = False) -> str | None:
    """The id of a language that has this extension, and that we have no way to run."""
    others = {**catalog().other_languages}
    if in_package:
        others |= catalog().other_languages_in_packages
    return next((name for name in others if extension_of(filename) in others[name]), None)


def leading_languages(ids: Iterable[str]) -> list[str]:
    """Of the languages of one program's files, those that could be the program's."""
    found = {name: languages().get(name) for name in ids}
    minor = {name for each in found.values() if each for name in each.also_builds}
    if any(each and not each.secondary for each in found.values()):
        minor |= {name for name, each in found.items() if each and each.secondary}
    return [name for name in found if name not in minor]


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
    owners = (language_for_file(*file) for file in source.files.items())
    found = leading_languages(each.id for each in owners if each)
    if len(found) == 1:
        return languages()[found[0]]
    if found:
        cause = f"it mixes {' and '.join(found)}"
    elif all(extension_of(name) in _TEST_EXTENSIONS for name in source.files):
        raise UsageError(f"{source.name} holds tests and no program; the problem comes first")
    elif len(source.files) > 1:
        cause = f"none of its {len(source.files)} files is source code that we know"
    elif named := language_for_file(next(iter(source.files), "")):
        cause = f"it has an extension of {named.name}, and does not look like that"
    else:
        cause = "its extension is not one that we know"
    raise UsageError(
        f"cannot tell the language of {source.name}: {cause};"
        f" rename it, or choose one with --language ({', '.join(languages())})"
    )
