"""From a source to a program, by way of the cache."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from hardcase import _cache
from hardcase._blob import FileBlob
from hardcase._errors import UsageError
from hardcase._problem.model import Limits
from hardcase._problem.programs import Source
from hardcase._programs.arrange import arrange
from hardcase._programs.compiler import (
    DOES_NOT_COMPILE,
    as_blobs,
    compile_in_sandbox,
    source_values,
)
from hardcase._programs.program import BuildError, Program
from hardcase._programs.toolchain import Toolchain
from hardcase._sandbox.facts import Bundle, Link
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox

__all__ = ["BuildError", "build", "build_for_a_jury", "check_syntax"]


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
    support = language.support_files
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

    def fill(folder: Path) -> None:
        from hardcase._programs.compilation import Compilation

        Compilation(sandbox, toolchain, arranged, limits, debug).fill(folder)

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
            toolchain.language.check,
            program.view,
            limits.build_memory_mib,
            source_values(source),
            may_be_warm=True,
        )
        try:
            compile_in_sandbox(sandbox, command, as_blobs(source.files), limits)
        except BuildError as error:
            raise BuildError(str(error), program.as_given(error.output)) from None
