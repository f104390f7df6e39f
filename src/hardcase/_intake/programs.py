"""Telling which of a student's files make up the program."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from hardcase._programs.import_rules import imports_among, unimported
from hardcase._programs.language import Language
from hardcase._programs.languages import languages

_USUAL_ENTRY_STEMS = ("main", "__main__", "solution", "sol", "index")
_DEFINITIONS = (
    re.compile(rb"\b(?:class|enum|interface|record|struct|type|var)\s+(\w+)"),
    re.compile(rb"^\w[^\n(=]{0,200}?\b(\w+)\s*[(=\[;]", re.MULTILINE),
    re.compile(rb"\b(?!if|for|while|switch|catch)(\w+)\([^(){};]{0,200}\)[^{};]{0,80}\{"),
)
_COMMENTS = re.compile(rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)")
_SCAFFOLDING = re.compile(
    r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*[_.]test|[^/]+Tests?|tests|conftest|setup)\.\w+$)"
)


class SourceFile(Struct, frozen=True):
    """One file of a hand-in."""

    path: str  # within the hand-in
    origin: str
    content: bytes
    language: str | None  # None for a header
    fault: str = ""  # why it could not be read


class FoundProgram(Struct, frozen=True):
    """A file that starts a program, and the files that go with it."""

    entry: SourceFile
    parts: tuple[SourceFile, ...]

    @property
    def members(self) -> tuple[SourceFile, ...]:
        return (self.entry, *self.parts)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.entry.path).stem

    @property
    def has_usual_name(self) -> bool:
        return self.stem.lower() in _USUAL_ENTRY_STEMS

    def files(self) -> tuple[dict[str, bytes], str]:
        """Return the files, and the entry's name, from the folder that holds them all."""
        top = posixpath.commonpath([posixpath.dirname(file.path) for file in self.members])
        cut = len(top) + 1 if top else 0
        return {file.path[cut:]: file.content for file in self.members}, self.entry.path[cut:]


def is_header(name: str) -> bool:
    return any(language.is_header(name) for language in languages().values())


def find_programs(files: Sequence[SourceFile]) -> list[FoundProgram]:
    """A unit test, or a file in a secondary language, is the program only where nothing else is."""
    by_language: dict[str, list[SourceFile]] = {}
    for file in files:
        if file.language is not None:
            by_language.setdefault(file.language, []).append(file)
    headers = [file for file in files if file.language is None]
    ranked: list[tuple[tuple[bool, bool], FoundProgram]] = []
    for name, sources in by_language.items():
        language = languages()[name]
        entries = _entries(language, sources)
        parts = [file for file in sources if file not in entries]
        if any(rule.textual for rule in language.imports):
            parts += headers
        uses = _uses(language, [*entries, *parts], parts)
        for entry in entries:
            rank = (language.secondary or not entry.content.strip(), _is_scaffolding(entry))
            ranked.append((rank, FoundProgram(entry, _parts_for(entry, uses))))
    best = min((rank for rank, _ in ranked), default=None)
    return [program for rank, program in ranked if rank == best]


def _is_scaffolding(file: SourceFile) -> bool:
    return _SCAFFOLDING.search(file.path) is not None


def _entries(language: Language, sources: list[SourceFile]) -> list[SourceFile]:
    own = [file for file in sources if not _is_scaffolding(file)] or sources
    if language.main_function:
        starts = [f for f in sources if re.search(language.main_function.encode(), _ascii(f))]
        return [file for file in starts if file in own] or starts or own
    roots = unimported(language, {file.path: file.content for file in own})
    return [f for f in own if f.path in roots or PurePosixPath(f.path).stem == "main"] or own


def _uses(
    language: Language, files: list[SourceFile], parts: list[SourceFile]
) -> dict[SourceFile, list[SourceFile]]:
    """Return, for each file, the parts that it mentions. One named like a test must be imported."""
    names = {part: set(_names_of(language, part)) for part in parts if not _is_scaffolding(part)}
    tests = [part for part in parts if part not in names]
    code = {file.path: _COMMENTS.sub(b" ", _ascii(file)) for file in files if tests}
    imports = imports_among(language, code)
    uses = {}
    for file in files:
        text = _ascii(file) if parts else b""
        words = {*re.findall(rb"[\w\x80-\xff]+", text), *re.findall(rb"[\w\x80-\xff-]+", text)}
        # By stem, so that prime_test.h brings prime_test.c with it.
        imported = {PurePosixPath(path).stem for path in imports.get(file.path, ())}
        uses[file] = [part for part in names if not words.isdisjoint(names[part])]
        uses[file] += [part for part in tests if PurePosixPath(part.path).stem in imported]
    return uses


def _parts_for(
    entry: SourceFile, uses: Mapping[SourceFile, list[SourceFile]]
) -> tuple[SourceFile, ...]:
    """Keep what the entry refers to, at any remove: a draft left beside it must not break it."""
    used, seen = [entry], {entry}
    for file in used:
        used += [part for part in uses[file] if part not in seen]
        seen.update(uses[file])
    return tuple(used[1:])


def _names_of(language: Language, file: SourceFile) -> Iterable[bytes]:
    """The words by which another file may use this one: its own name and what it defines."""
    path = PurePosixPath(file.path)
    yield path.stem.encode()
    if path.stem in ("__init__", "mod", "index"):
        yield path.parent.name.encode()
    if language.main_function and file.language:
        for definition in _DEFINITIONS:
            yield from set(definition.findall(_ascii(file))) - {b"std"}


def without_copies(programs: list[FoundProgram]) -> list[FoundProgram]:
    """Students often hand in a file and a zip of the same file."""
    distinct: dict[frozenset[bytes], FoundProgram] = {}
    for program in programs:
        contents = frozenset(file.content for file in program.members)
        distinct.setdefault(contents, program)
    return list(distinct.values())


def _ascii(file: SourceFile) -> bytes:
    return file.content.replace(b"\0", b"")  # so that UTF-16 can be searched too
