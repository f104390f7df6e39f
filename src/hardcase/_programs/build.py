"""From a source to a program, by way of the cache."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import structs

from hardcase import _cache
from hardcase._blob import Blob, FileBlob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._problem.model import Limits, Source
from hardcase._programs import java
from hardcase._programs.arrange import Arranged, arrange
from hardcase._programs.compiler import DOES_NOT_COMPILE, compile_in_sandbox
from hardcase._programs.precompiled import NO_HEAD_START, HeadStart, head_start, quick_start
from hardcase._programs.program import BuildError, Program
from hardcase._programs.toolchain import Toolchain, Values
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
    arranged = arrange(source, language)
    key = _cache.content_key(
        toolchain.fingerprint,
        f"{debug} {limits.build_time_s} {limits.build_memory_mib}{toolchain.build_salt}",
        arranged.entry,
        *(part for item in sorted(arranged.files.items()) for part in item),
    )
    support = {f".support/{name}": text.encode() for name, text in language.support.items()}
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
    if not language.build:
        return structs.replace(program, unchecked=arranged if language.check else None)

    def fill(folder: Path) -> None:
        _compile_in_any_dialect(sandbox, toolchain, arranged, limits, debug, folder)

    try:
        entry = _cache.obtain("builds", key, fill)
    except BuildError as error:
        raise BuildError(str(error), program.as_given(error.output)) from None
    files = as_blobs({name: arranged.files[name] for name in arranged.data} | support)
    files |= {name: FileBlob(path) for name, path in left_behind(f"{entry.path}/program")}
    return structs.replace(
        program,
        bundle=Bundle(key, files),
        entry=os.fsdecode((entry.path / "entry").read_bytes()),
        compiler_output=program.as_given((entry.path / "messages").read_bytes().decode()),
        lease=entry,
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


def _values(source: Arranged) -> Values:
    return {
        "files": [f"./{name}" for name in source.units],  # so that no name is taken for an option
        "entry": source.entry,
        "entry_folder": f"./{os.path.dirname(source.entry)}",
    }


def _compile_in_any_dialect(
    sandbox: Sandbox,
    toolchain: Toolchain,
    source: Arranged,
    limits: Limits,
    debug: bool,
    folder: Path,
) -> None:
    dialects = toolchain.in_each_dialect(source.files.values())

    def refusal(dialect: Toolchain, start: HeadStart = NO_HEAD_START) -> BuildError | None:
        try:
            _compile(sandbox, dialect, source, start, limits, debug, folder)
        except BuildError as error:
            if str(error) != DOES_NOT_COMPILE:
                raise
            return error
        return None

    quick = None if debug else quick_start(sandbox, dialects[0], source)
    if quick and not refusal(dialects[0], quick):
        return
    refused = []
    for dialect in dialects:
        start = NO_HEAD_START if debug else head_start(sandbox, dialect, source)
        if not (error := refusal(dialect, start)):
            return
        refused.append((dialect, error))
    # The dialect that it was not written in adds errors of its own.
    nearest, error = min(refused, key=lambda each: each[1].output.count("error"))
    for retry in toolchain.language.retries:
        if re.search(retry.when, error.output) and not refusal(nearest.choosing(retry.changes)):
            return
    raise error


def _compile(
    sandbox: Sandbox,
    toolchain: Toolchain,
    source: Arranged,
    start: HeadStart,
    limits: Limits,
    debug: bool,
    folder: Path,
) -> None:
    language = toolchain.language
    view = toolchain.showing(start.entry.path) if start.entry else toolchain.build_view
    command = toolchain.command(
        language.debug_build if debug else language.build,
        view,
        limits.build_memory_mib,
        {**_values(source), "header": start.header_flags},
    )
    products = folder / "program"
    products.mkdir(exist_ok=True)
    messages = compile_in_sandbox(
        sandbox,
        command,
        {**as_blobs(source.files), **start.files},
        limits,
        wanted=lambda name: (
            name not in source.files and any(fnmatchcase(name, each) for each in language.products)
        ),
        into=products,
    )
    made = dict(left_behind(str(products)))
    entry: str | None = source.entry
    if language.jvm:
        classes = {name: Path(made[name]).read_bytes() for name in made if name.endswith(".class")}
        entry = java.main_class(classes, source.entry)
    elif language.run[0] == "{program}/main" and "main" in made and not _starts(made["main"]):
        entry = None  # Go writes a library, without complaint, for a package other than main
    if entry is None or not made:
        raise BuildError("it has no main function to start from")
    (folder / "entry").write_bytes(os.fsencode(entry))
    (folder / "messages").write_bytes(messages.encode())


def _starts(path: str) -> bool:
    return FileBlob(path).read(7) != b"!<arch>"
