"""A program that is ready to run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from hardcase._blob import Blob
from hardcase._cache import content_key
from hardcase._errors import HardcaseError
from hardcase._programs.arrange import Arranged
from hardcase._programs.languages import Language
from hardcase._programs.toolchain import Toolchain
from hardcase._sandbox.facts import Bundle, Command, Files, View
from hardcase._text import visible


class BuildError(HardcaseError):
    """The source is at fault."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output or message


class Program(Struct, frozen=True, kw_only=True):
    """A built program's files, and the command that starts it."""

    name: str
    toolchain: Toolchain
    bundle: Bundle
    argv: tuple[str, ...]
    view: View
    entry: str = ""
    renamed: tuple[str, str] | None = None  # our name for a lone file, and its own
    beside: Files = {}  # the files that it expects in its working folder
    compiler_output: str = ""
    needed_jury_flags: bool = False
    unchecked: Arranged | None = None  # an interpreted source, whose syntax is yet to be checked
    lease: object = None  # keeps its files in the cache
    commands: dict[int, Command] = {}

    @property
    def language(self) -> Language:
        return self.toolchain.language

    @property
    def key(self) -> str:
        return self.bundle.key

    def as_given(self, text: str) -> str:
        """Put the name that the user knows back into a compiler's or a runtime's message."""
        if not self.renamed or self.renamed[0] not in text:
            return text
        ours, theirs = self.renamed
        folder = r"(?:(?:/[^\s\"']{0,300})?/(?:program|scratch)/)?(?:\./)?"
        return re.sub(rf"(?<![\w/.]){folder}{re.escape(ours)}\b", lambda _: visible(theirs), text)

    def with_test_files(self, files: Mapping[str, Blob]) -> Program:
        """A test's own files replace a script's, so that it imports those."""
        language = self.language
        code = {name: files[name] for name in files if language.owns(name)}
        if language.build_steps or not code:
            return self
        folder = posixpath.dirname(self.entry)
        key = content_key(self.key, *(f"{name} {code[name].sha256()}" for name in code))
        placed = {posixpath.join(folder, name): code[name] for name in code}
        return structs.replace(
            self, bundle=Bundle(key, {**self.bundle.files, **placed}), commands={}
        )

    def command(self, memory_mib: int, args: Sequence[str] = ()) -> Command:
        if (command := self.commands.get(memory_mib)) is None:
            bare = self.toolchain.run_command(self.argv, self.view, memory_mib, self.entry)
            command = self.commands[memory_mib] = structs.replace(bare, bundle=self.bundle)
        return structs.replace(command, argv=(*command.argv, *args)) if args else command
