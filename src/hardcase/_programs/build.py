"""From a source to a program, by way of the cache."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct, structs

from hardcase import _cache
from hardcase._blob import Blob, FileBlob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._problem.model import Limits, Source
from hardcase._programs.arrange import Arranged, arrange
from hardcase._programs.compiler import DOES_NOT_COMPILE, compile_in_sandbox
from hardcase._programs.precompiled import (
    NOTHING_PRECOMPILED,
    Precompiled,
    fastest_header,
    whole_library,
)
from hardcase._programs.program import BuildError, Program
from hardcase._programs.start import start_of
from hardcase._programs.toolchain import Toolchain, Values, entry_values
from hardcase._sandbox.facts import Bundle, Files, Link
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox

__all__ = ["BuildError", "build", "build_for_a_jury", "check_syntax"]

_NO_MAIN = "it has no main function to start from"
# A build that failed so may succeed later, when something is installed or the machine has room.
_MAY_PASS = (
    r"(?i)no such file|not found|(cannot|can't|could not) (find|open|allocate)|no space left"
    r"|killed|temporarily unavailable|out of memory|input/output error|too many open files"
)


def build(
    sandbox: Sandbox, toolchain: Toolchain, source: Source, limits: Limits, *, debug: bool = False
) -> Program:
    language = toolchain.language
    if debug and not language.debug_build:
        raise UsageError(f"{language.name} has no debug build; --debug is for C and C++")
    toolchain = toolchain.with_options(source.defines, source.flags)
    arranged = arrange(source, language)
    key = _cache.content_key(
        toolchain.fingerprint,
        f"{debug} {limits.build_time_s} {limits.build_memory_mib}{toolchain.build_salt}",
        arranged.entry,
        *(part for item in sorted(arranged.files.items()) for part in item),
    )
    support = _support_files(toolchain)
    program = Program(
        name=source.name,
        toolchain=toolchain,
        bundle=Bundle(key, as_blobs({**arranged.files, **support})),
        argv=language.run,
        # A sanitizer calls on the toolchain to name the lines of its report.
        view=structs.replace(toolchain.build_view, building=False) if debug else toolchain.run_view,
        entry=arranged.entry,
        renamed=(arranged.units[0], arranged.given_name) if arranged.given_name else None,
        beside={name: Link(f"{{program}}/{name}") for name in arranged.data},
    )
    if not language.build_steps:
        return structs.replace(program, unchecked=arranged if language.check else None)

    fill = _Build(sandbox, toolchain, arranged, limits, debug).fill
    try:
        folder = _cache.obtain("builds", key, fill)
    except BuildError as error:
        raise BuildError(str(error), program.as_given(error.output)) from None
    messages = program.as_given((folder.path / "messages").read_bytes().decode())
    if (folder.path / "failure").exists():
        raise BuildError((folder.path / "failure").read_text(), messages)
    files = as_blobs({name: arranged.files[name] for name in arranged.data} | support)
    files |= {name: FileBlob(path) for name, path in left_behind(f"{folder.path}/program")}
    return structs.replace(
        program,
        bundle=Bundle(key, files),
        entry=os.fsdecode((folder.path / "entry").read_bytes()),
        compiler_output=messages,
        lease=folder,
    )


def build_for_a_jury(
    sandbox: Sandbox, toolchain: Toolchain, source: Source, limits: Limits
) -> Program:
    """For a program that is known to have compiled somewhere, perhaps with another library."""
    try:
        return build(sandbox, toolchain, source, limits)
    except BuildError as error:
        if toolchain.language.jury_flags and str(error) == DOES_NOT_COMPILE:
            with suppress(BuildError):
                program = build(sandbox, toolchain.for_a_jury(), source, limits)
                return structs.replace(program, needed_jury_flags=True)
        raise


def check_syntax(sandbox: Sandbox, program: Program, limits: Limits) -> None:
    """Raise BuildError if an interpreted program cannot start. It is only worth a process once a
    run has failed."""
    if source := program.unchecked:
        toolchain = program.toolchain
        command = toolchain.command(
            toolchain.language.check, program.view, limits.build_memory_mib, _values(source)
        )
        try:
            compile_in_sandbox(sandbox, command, as_blobs(source.files), limits)
        except BuildError as error:
            raise BuildError(str(error), program.as_given(error.output)) from None


def as_blobs(files: Mapping[str, bytes]) -> dict[str, Blob]:
    return {name: MemoryBlob(content) for name, content in files.items()}


def _support_files(toolchain: Toolchain) -> dict[str, bytes]:
    return {f".support/{name}": text.encode() for name, text in toolchain.language.support.items()}


def _values(source: Arranged) -> Values:
    return {
        "files": [f"./{name}" for name in source.units],  # so that no name is taken for an option
        **entry_values(source.entry),
    }


class _Build(Struct, frozen=True):
    """The compiling of one source into a folder of the cache."""

    sandbox: Sandbox
    toolchain: Toolchain
    source: Arranged
    limits: Limits
    debug: bool

    def fill(self, folder: Path) -> None:
        """Store the program, or a failure that the same source would always meet."""
        try:
            self._in_any_dialect(folder)
        except BuildError as error:
            if str(error) not in (DOES_NOT_COMPILE, _NO_MAIN) or re.search(_MAY_PASS, error.output):
                raise
            (folder / "failure").write_text(str(error))
            (folder / "messages").write_bytes(error.output.encode())

    def _in_any_dialect(self, folder: Path) -> None:
        sandbox, source = self.sandbox, self.source
        dialects = self.toolchain.in_each_dialect(source.files.values())

        def refusal(dialect: Toolchain, ready: Precompiled) -> BuildError | None:
            try:
                self._compile(dialect, ready, folder)
            except BuildError as error:
                if str(error) != DOES_NOT_COMPILE:
                    raise
                return error
            return None

        fastest = None if self.debug else fastest_header(sandbox, dialects[0], source)
        if fastest and not refusal(dialects[0], fastest):
            return
        refused = []
        for dialect in dialects:
            ready = NOTHING_PRECOMPILED if self.debug else whole_library(sandbox, dialect, source)
            if not (error := refusal(dialect, ready)):
                return
            refused.append((dialect, error))
        # The dialect that it was not written in adds errors of its own.
        nearest, error = min(refused, key=lambda each: each[1].output.count("error"))
        for retry in self.toolchain.language.retries:
            if re.search(retry.when, error.output) and not refusal(
                nearest.choosing(retry.changes), NOTHING_PRECOMPILED
            ):
                return
        raise error

    def _compile(self, toolchain: Toolchain, ready: Precompiled, folder: Path) -> None:
        import shutil

        language, source = toolchain.language, self.source
        view = toolchain.showing(ready.folder.path) if ready.folder else toolchain.build_view
        values = {**_values(source), "header": ready.header_flags}
        steps = (language.debug_build,) if self.debug else language.build_steps
        given = {**source.files, **_support_files(toolchain)}
        files: Files = {**as_blobs(given), **ready.files}
        messages = []

        def is_product(name: str) -> bool:
            return name not in given and any(fnmatchcase(name, p) for p in language.products)

        for number, step in enumerate(steps, 1):
            make_command = toolchain.build_command if number == 1 else toolchain.command
            command = make_command(step, view, self.limits.build_memory_mib, values)
            last = number == len(steps)
            into = folder / ("program" if last else f"steps/{number}")
            shutil.rmtree(into, ignore_errors=True)
            into.mkdir(parents=True)
            wanted = is_product if last else lambda name: True
            messages.append(
                compile_in_sandbox(
                    self.sandbox, command, files, self.limits, wanted=wanted, into=into
                )
            )
            made = dict(left_behind(str(into)))
            files = {name: FileBlob(path) for name, path in made.items()}
        shutil.rmtree(folder / "steps", ignore_errors=True)
        if (entry := start_of(language).entry_after_build(source.entry, made)) is None:
            raise BuildError(_NO_MAIN)
        (folder / "entry").write_bytes(os.fsencode(entry))
        (folder / "messages").write_bytes("\n".join(filter(None, messages)).encode())
