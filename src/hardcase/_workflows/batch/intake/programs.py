"""Telling which of a student's files make up the program."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from hardcase._programs.arrange import only_defines

HEADER_SUFFIXES = frozenset({".h", ".hh", ".hpp", ".hxx", ".inc", ".tpp"})
_USUAL_ENTRY_STEMS = ("main", "__main__", "solution", "sol", "index")
_HAS_MAIN_FUNCTION = frozenset({".c", ".cc", ".cpp", ".cxx", ".c++", ".java", ".rs", ".go"})
_MAIN_FUNCTION = re.compile(rb"\bmain\s*\(")
_IMPORT_LINE = re.compile(rb"^[ \t]*(?:import|from)\b[^#\n]*|\brequire\([^)\n]*", re.MULTILINE)
_DEFINITIONS = (
    re.compile(rb"\b(?:class|enum|interface|record|struct|type|var)\s+(\w+)"),
    re.compile(rb"^\w[^\n(=]{0,200}?\b(\w+)\s*[(=\[;]", re.MULTILINE),
    re.compile(rb"\b(?!if|for|while|switch|catch)(\w+)\([^(){};]{0,200}\)[^{};]{0,80}\{"),
)
_SCAFFOLDING = re.compile(
    r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*[_.]test|[^/]+Tests?|tests|conftest|setup)\.\w+$)"
)


class SourceFile(Struct, frozen=True):
    path: str  # within the hand-in
    origin: str
    content: bytes
    language: str | None  # None for a header
    fault: str = ""  # why it could not be read


class Candidate(Struct, frozen=True):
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


def find_programs(files: Sequence[SourceFile]) -> list[Candidate]:
    files = [file for file in files if not _SCAFFOLDING.search(file.path)] or files
    headers = [file for file in files if file.language is None]
    by_language: dict[str, list[SourceFile]] = {}
    for file in files:
        if file.language is not None:
            by_language.setdefault(file.language, []).append(file)
    programs = []
    for sources in by_language.values():
        entries = _entries(sources)
        parts = [file for file in sources if file.path not in entries]
        if PurePosixPath(sources[0].path).suffix.lower().startswith(".c"):
            parts += headers
        uses = _uses([*entries.values(), *parts], parts)
        programs += [Candidate(entry, _parts_for(entry, uses)) for entry in entries.values()]
    return programs


def _entries(sources: list[SourceFile]) -> Mapping[str, SourceFile]:
    if len(sources) == 1:
        entries = sources
    elif PurePosixPath(sources[0].path).suffix.lower() in _HAS_MAIN_FUNCTION:
        entries = [file for file in sources if _MAIN_FUNCTION.search(_ascii(file))]
    else:
        imported = {
            word.decode()
            for file in sources
            for line in _IMPORT_LINE.findall(_ascii(file))
            for word in re.findall(rb"[\w-]+", line)
            if word.decode() != PurePosixPath(file.path).stem
        }
        imported = (imported | {"__init__"}) - {"main"}
        entries = [file for file in sources if PurePosixPath(file.path).stem not in imported]
        entries = [file for file in entries if not only_defines(file.path, file.content)] or entries
    return {file.path: file for file in entries or sources}


def _uses(files: list[SourceFile], parts: list[SourceFile]) -> dict[SourceFile, list[SourceFile]]:
    """Return, for each file, the parts that it mentions."""
    names = {part: set(_names_of(part)) for part in parts}
    uses = {}
    for file in files:
        text = _ascii(file) if parts else b""
        words = {*re.findall(rb"[\w\x80-\xff]+", text), *re.findall(rb"[\w\x80-\xff-]+", text)}
        uses[file] = [part for part in parts if not words.isdisjoint(names[part])]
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


def _names_of(file: SourceFile) -> Iterable[bytes]:
    """The words by which another file may use this one: its own name and what it defines."""
    path = PurePosixPath(file.path)
    yield path.stem.encode()
    if path.stem in ("__init__", "mod", "index"):
        yield path.parent.name.encode()
    if path.suffix.lower() in _HAS_MAIN_FUNCTION:
        for definition in _DEFINITIONS:
            yield from set(definition.findall(_ascii(file))) - {b"std"}


def without_copies(programs: list[Candidate]) -> list[Candidate]:
    """Students often hand in a file and a zip of the same file."""
    distinct: dict[frozenset[bytes], Candidate] = {}
    for program in programs:
        contents = frozenset(file.content for file in program.members)
        distinct.setdefault(contents, program)
    return list(distinct.values())


def _ascii(file: SourceFile) -> bytes:
    return file.content.replace(b"\0", b"")  # so that UTF-16 can be searched too
