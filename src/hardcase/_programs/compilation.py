"""Compiling a source that is not in the cache, in whichever dialect takes it."""

from __future__ import annotations

import os
import re
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from hardcase._blob import FileBlob
from hardcase._problem.model import Limits
from hardcase._programs.arrange import Arranged
from hardcase._programs.compiler import (
    DOES_NOT_COMPILE,
    as_blobs,
    compile_in_sandbox,
    source_values,
)
from hardcase._programs.precompiled import (
    NOTHING_PRECOMPILED,
    Precompiled,
    fastest_header,
    whole_library,
)
from hardcase._programs.program import BuildError
from hardcase._programs.start import start_of
from hardcase._programs.toolchain import Toolchain
from hardcase._sandbox.facts import Files
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox

_NO_MAIN = "it has no main function to start from"
# A build that failed so may succeed later, when something is installed or the machine has room.
_MAY_PASS = (
    r"(?i)no such file|(file|:) not found|(cannot|can't|could not) find (-l|unit|module)"
    r"|cannot (open|allocate)|no space left|killed|temporarily unavailable|out of memory"
    r"|input/output error|too many open files|interrupted system call|internal compiler error"
)


class Compilation(Struct, frozen=True):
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
        dialects = self.toolchain.in_each_dialect([source.files[name] for name in source.units])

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
        language, source = toolchain.language, self.source
        view = toolchain.showing(ready.folder.path) if ready.folder else toolchain.build_view
        values = {**source_values(source), "header": ready.header_flags}
        steps = (language.debug_build,) if self.debug else language.build_steps
        given = {**source.files, **toolchain.language.support_files}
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
