"""The files that a source file really uses: those that it imports, and those it is linked with."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from hardcase._programs.import_rules import imports_among
from hardcase._programs.language import Language
from hardcase._programs.languages import languages

_TYPE = re.compile(rb"\b(?:class|enum|interface|object|record|struct|type)\s+(\w+)")
_FUNCTION = re.compile(
    rb"\b(?!(?:if|for|while|switch|catch)\b)(\w+)\s*\([^(){};]{0,200}\)[^{};]{0,80}\{"
)
_VARIABLE = re.compile(rb"(?m)^(?:(?:var|const)\s+(\w+)|\w[^\n(=]{0,200}?\b(\w+)\s*[=\[;])")
_COMMENTS = re.compile(rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)")
_STRINGS = re.compile(rb'"(?:\\.|[^"\\\n])*"')


class SourceFile(Struct, frozen=True, eq=False):
    """One file of a hand-in that holds code."""

    path: str  # within the hand-in
    origin: str
    content: bytes
    language: str | None  # None for a header
    former_path: str = ""  # what its student may have called it, before Canvas added a number
    upload: int = 0  # Canvas's number for it, which is higher for a later one
    late: bool = False


def is_header(name: str) -> bool:
    return any(language.is_header(name) for language in languages().values())


def starts_nothing(file: SourceFile) -> bool:
    """Whether the file only defines things, so can be no program by itself."""
    language = languages()[file.language or ""]
    if language.main_function:
        return not re.search(language.main_function.encode(), _ascii(file))
    return language.only_defines(file.content)


def readings_of(entry: SourceFile, files: Sequence[SourceFile]) -> list[dict[str, SourceFile]]:
    """Return the programs that `entry` may start, each as its files by name, the entry first.

    A compiler links files by the names that they define, which only a build can confirm. So where
    some seem to be needed, the program is listed without them too.
    """
    language = languages()[entry.language or ""]
    has_headers = any(rule.textual for rule in language.imports)
    kin = [f for f in files if f.language == entry.language or (has_headers and not f.language)]
    kin = sorted((f for f in kin if f is not entry), key=lambda f: _distance(entry, f))
    visible: dict[str, SourceFile] = {}
    for file in kin:
        for name in filter(None, (file.path, file.former_path)):
            visible.setdefault(name, file)
    visible.pop(entry.path, None)
    program = {entry.path: entry}
    _add_imports(language, program, visible, textual=bool(language.main_function))
    if not language.main_function:
        return [program]
    alone, size = dict(program), 0
    while size < len(program):
        size = len(program)
        _add_imports(language, program, visible, textual=False)
        _add_definition(program, [file for file in kin if file.language and starts_nothing(file)])
    return [alone, program] if len(program) > len(alone) else [alone]


def as_built(program: Mapping[str, SourceFile], entry_name: str) -> tuple[dict[str, bytes], str]:
    """Return the files, and the entry's name, from the folder that holds them all."""
    names = [entry_name, *list(program)[1:]]
    top = posixpath.commonpath([posixpath.dirname(name) for name in names])
    cut = len(top) + 1 if top else 0
    files = {name[cut:]: file.content for name, file in zip(names, program.values(), strict=True)}
    return files, entry_name[cut:]


def _distance(entry: SourceFile, other: SourceFile) -> tuple[bool, int, int, int, int]:
    """Of two files that could serve, the one that was handed in beside the entry comes first."""
    here, there = entry.path.split("/")[:-1], other.path.split("/")[:-1]
    shared = len(posixpath.commonprefix([here, there]))
    apart = abs(entry.upload - other.upload)
    return entry.late != other.late, -shared, len(there), apart, len(other.path)


def _add_imports(
    language: Language,
    program: dict[str, SourceFile],
    visible: Mapping[str, SourceFile],
    *,
    textual: bool,
) -> None:
    unread = list(program) if visible else []
    while unread:
        user = unread.pop()
        code = _ascii(program[user])
        code = _COMMENTS.sub(b" ", code) if language.main_function else code
        listed = dict.fromkeys(visible, b"") | {user: code}
        found = set(imports_among(language, listed, textual=textual)[user])
        for name in (name for name in visible if name in found):  # the nearest first
            if visible[name] not in program.values() and _module(name) not in map(_module, program):
                program[name] = visible[name]
                unread.append(name)


def _module(name: str) -> tuple[str, ...]:
    """What an import calls a file."""
    path = PurePosixPath(name)
    return path.parts[-2:] if path.stem in ("__init__", "mod", "index") else path.parts[-1:]


def _add_definition(program: dict[str, SourceFile], libraries: Sequence[SourceFile]) -> None:
    """Add one file that defines a name which the program uses and does not define itself."""
    code = b"\n".join(map(_bare, program.values()))
    missing = set(re.findall(rb"\w+", code)) - set(_definitions(code))
    declared = set(re.findall(rb"\w+", b" ".join(re.findall(rb"\bextern\b[^;]*", code))))
    stems = {PurePosixPath(name).stem for name in program}
    # The twin of an included header comes before a draft of it.
    for file in sorted(libraries, key=lambda f: PurePosixPath(_own_name(f)).stem not in stems):
        if file in program.values() or _own_name(file) in program:
            continue
        text = _bare(file)
        variables = _VARIABLE.findall(text)
        offered = {*_definitions(text), *(name for name, _ in variables if name)}
        if offered & missing or declared & {name for _, name in variables}:
            program[_own_name(file)] = file
            return


def _own_name(file: SourceFile) -> str:
    return file.former_path or file.path


def _definitions(code: bytes) -> Iterable[bytes]:
    return (*_TYPE.findall(code), *_FUNCTION.findall(code))


def _bare(file: SourceFile) -> bytes:
    return _COMMENTS.sub(b" ", _STRINGS.sub(b'""', _ascii(file)))


def _ascii(file: SourceFile) -> bytes:
    return file.content.replace(b"\0", b"")  # so that UTF-16 can be searched too
