"""Naming, ordering and re-encoding a source's files as its compiler wants them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Mapping

from msgspec import Struct, structs

from hardcase._errors import UsageError
from hardcase._files.decoding import decode_text
from hardcase._problem.programs import Source
from hardcase._programs.import_rules import imports_among
from hardcase._programs.language import Language
from hardcase._programs.start import start_of

_DECLARES_ENCODING = rb"(.*\n)?[ \t]*#.*coding[:=]"  # as Python and Ruby let a file do


class Arranged(Struct, frozen=True):
    """A source's files, ready for the compiler."""

    files: Mapping[str, bytes]
    units: tuple[str, ...]  # the files to give the compiler
    entry: str
    data: tuple[str, ...] = ()  # files that are not code
    given_name: str = ""  # of a lone file, before we renamed it


def arrange(source: Source, language: Language) -> Arranged:
    start, given = start_of(language), source.files
    code = [name for name in given if language.owns(name) or name == source.entry]
    code = code or [name for name in given if name == "main" or len(given) == 1]
    if not code:
        raise UsageError(f"{source.name} has no {language.name} file")
    texts = {
        name: _readable(name, content, language, source.encoding)
        for name, content in given.items()
        if name in code or language.is_header(name)
    }
    includes = imports_among(language, {**given, **texts}, textual=True)
    included = {name for each in texts for name in includes[each]}
    lone = len(code) == 1 and "/" not in code[0] and code[0] not in included
    names = {name: name for name in given}
    for name in code:
        wanted = (start.lone_name if lone else start.name_among_others)(name, texts[name])
        if wanted not in names.values():
            names[name] = wanted
    files = {names[name]: texts.get(name, content) for name, content in given.items()}
    units = sorted(names[name] for name in [name for name in code if name not in included] or code)
    return Arranged(
        files,
        _imported_first(language, files, units) if len(units) > 1 else (*units,),
        start.named_entry(source, names)
        if source.entry
        else start.likely_entry(source, files, units),
        tuple(name for name in given if name not in texts),
        code[0] if lone and "." in code[0] else "",
    )


def _imported_first(
    language: Language, files: Mapping[str, bytes], units: list[str]
) -> tuple[str, ...]:
    """Some compilers, such as OCaml's, want a module before its users."""
    from graphlib import CycleError, TopologicalSorter

    imports = imports_among(language, {name: files[name] for name in units})
    try:
        return tuple(TopologicalSorter(imports).static_order())
    except CycleError:
        return tuple(units)


def with_included(source: Source, language: Language, included: Mapping[str, bytes]) -> Source:
    """Add the files that a package gives every submission. A driver among them is the start."""
    own, start = dict(source.files), start_of(language)
    if len(own) == 1 and not language.owns(name := next(iter(own))):
        own = {start.lone_name(name, decode_text(own[name]).text.encode()): own[name]}
    files, driver = own | dict(included), _driver(language, own, included)
    entry = driver or source.entry
    if driver and language.support:
        # A driver may search its folders for the submission, and must not find our own files.
        data = {name: content for name, content in files.items() if not language.owns(name)}
        files = data | {f"code/{name}": content for name, content in files.items()}
        entry = f"code/{driver}"
    elif not entry and len(own) == 1 and start.entry_is_a_file:
        entry = next(iter(own))
    return structs.replace(source, files=files, language=language.id, entry=entry)


def _driver(
    language: Language, own: Mapping[str, bytes], included: Mapping[str, bytes]
) -> str | None:
    code = sorted(filter(language.owns, included), key=lambda name: (name.count("/"), name))
    for main in language.mains:
        for name in code:
            if f"/{name.lower()}".endswith(f"/{main}"):
                return name
    if not (language.mains and start_of(language).needs_main_file):
        return None  # the compiler finds the start
    # Older packages call it grader.py. It is what nothing uses, and what uses the submission.
    imports = imports_among(language, {**own, **included})
    imported = {name for names in imports.values() for name in names}
    inert = all(map(language.only_defines, own.values()))
    for name in code:
        uses = not own.keys().isdisjoint(imports[name])
        if (uses or inert) and not (name in imported or language.only_defines(included[name])):
            return name
    return None


def legacy_files(source: Source, language: Language) -> list[tuple[str, str]]:
    """The source files whose encoding had to be guessed, each with the guess."""
    return [
        (name, guess)
        for name, content in source.files.items()
        if len(source.files) == 1 or language.owns(name) or language.is_header(name)
        if not source.encoding and (guess := decode_text(content).guess)
        if not re.match(_DECLARES_ENCODING, content)
    ]


def _readable(name: str, content: bytes, language: Language, encoding: str | None) -> bytes:
    is_wide = b"\0" in content  # UTF-16 or UTF-32, which no compiler reads
    declared = re.match(_DECLARES_ENCODING, content)
    if is_wide or (not declared and (language.utf8 or encoding)):
        try:
            return decode_text(content, encoding).text.encode()
        except (LookupError, UnicodeError) as error:
            raise UsageError(f"cannot read {name} as {encoding}: {error}") from error
    # To a C compiler, a string's bytes are whatever the file holds.
    return content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
