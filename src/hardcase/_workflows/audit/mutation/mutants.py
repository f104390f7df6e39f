"""The mutants of a program."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from hardcase._files.decoding import decode_text
from hardcase._problem.programs import Source
from hardcase._text import decode
from hardcase._workflows.audit.mutation.edits import Edit

_SUFFIXES = {
    **dict.fromkeys(("c", "cpp"), (".c", ".cc", ".cpp", ".cxx", ".c++")),
    **dict.fromkeys(("python", "pypy"), (".py", ".py3")),
}
MUTABLE_LANGUAGES = frozenset(_SUFFIXES)
_CONTEXT_BYTES = 60


class Mutant(Struct, frozen=True):
    """One edit to one file. The changed program is made on demand: there can be thousands."""

    original: Source
    file: str
    edit: Edit

    def source(self) -> Source:
        changed = self.edit.apply_to(self.original.files[self.file])
        return replace(self.original, files={**self.original.files, self.file: changed})

    def line(self) -> int:
        return self.original.files[self.file].count(b"\n", 0, self.edit.start) + 1

    def before_and_after(self) -> tuple[str, str]:
        """The code around the edit, each on one line."""
        code, edit = self.original.files[self.file], self.edit
        head = code[max(0, edit.start - _CONTEXT_BYTES) : edit.start].rpartition(b"\n")[2]
        tail = code[edit.end : edit.end + _CONTEXT_BYTES].partition(b"\n")[0]
        before, after = (
            " ".join(decode(head + middle + tail).split())
            for middle in (code[edit.start : edit.end], edit.replacement)
        )
        return before, after


def mutants_of(source: Source, language: str) -> list[Mutant]:
    """Every distinct mutant, in the order of the text. Headers and imported modules stay whole."""
    source = replace(
        source, files={name: _text_for_parser(code) for name, code in source.files.items()}
    )
    mutants = []
    for file in _own_files(source, language):
        code = source.files[file]
        seen = {hashlib.sha256(code).digest()}
        for edit in sorted(_find_edits(code, language), key=lambda edit: edit.start):
            digest = hashlib.sha256(edit.apply_to(code)).digest()
            if digest not in seen:
                seen.add(digest)
                mutants.append(Mutant(source, file, edit))
    return mutants


def _text_for_parser(code: bytes) -> bytes:
    """Recode a file if need be: the parser takes what is ASCII where it matters, with LF."""
    if b"\0" in code:
        code = decode_text(code).text.encode()
    return code if b"\n" in code else code.replace(b"\r", b"\n")


def _own_files(source: Source, language: str) -> list[str]:
    if len(source.files) == 1:
        return list(source.files)
    if source.entry and source.entry in source.files:
        return [source.entry]
    suffixes = _SUFFIXES[language]
    return [name for name in source.files if PurePosixPath(name).suffix.lower() in suffixes]


def _find_edits(code: bytes, language: str) -> Iterator[Edit]:
    from hardcase._workflows.audit.mutation import cpp, python

    return cpp.find_edits(code) if language in ("c", "cpp") else python.find_edits(code)
