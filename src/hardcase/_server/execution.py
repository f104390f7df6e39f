"""Running a program with no problem behind it, as the execution services' routes ask."""

from __future__ import annotations

import posixpath
import re
import sys
import time
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import FileBlob, MemoryBlob
from hardcase._cache import content_key
from hardcase._errors import UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import failed_run
from hardcase._problem.model import Limits
from hardcase._problem.programs import Source
from hardcase._programs.build import build
from hardcase._programs.language import Language
from hardcase._programs.program import BuildError
from hardcase._programs.toolchain import Toolchain
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._sandbox.folders import left_behind

MOST_FILES = 1000
_OUTPUT_BYTES = 16 << 20


class ExecutionRequest(Struct, frozen=True, kw_only=True):
    code: bytes
    cpu_s: float
    wall_s: float
    memory_mib: int
    stdin: bytes = b""
    args: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    build_time_s: float = 60.0
    files: Mapping[str, bytes] = {}  # put in its working folder
    fetch: tuple[str, ...] = ()  # files to bring back from there
    java_assertions: bool = False


class Executed(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    message: str = ""
    compiler_output: str = ""
    build_s: float = 0.0
    run: Run | None = None  # None: it was not built
    fetched: dict[str, bytes] = {}


def checked_names(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Raises UsageError unless each is a file within the working folder."""
    named = {posixpath.normpath(name): content for name, content in files.items()}
    for name in named:
        folders = [name[:at] for at, char in enumerate(name) if char == "/"]
        outside = name.startswith(("/", "../")) or name in (".", "..")
        if (
            outside
            or not name.isprintable()
            or len(name.encode()) > 250
            or not named.keys().isdisjoint(folders)
        ):
            raise UsageError(f"{name[:100]!r} is not the name of a file in the working folder")
    if len(named) > MOST_FILES:
        raise UsageError(f"a run may be given {MOST_FILES:,} files")
    return named


def _as_services_have_it(toolchain: Toolchain, request: ExecutionRequest) -> Toolchain:
    """Neither service defines ONLINE_JUDGE, and SandboxFusion has Java check its assertions."""

    def without_macro(words: tuple[str, ...]) -> tuple[str, ...]:
        # A step that is a script has the option inside one of its words.
        kept = (re.sub(r"(?<!\S)-\S*ONLINE_JUDGE\S*", "", word) for word in words)
        return tuple(word for word in kept if word)

    language = toolchain.language
    run, steps = without_macro(language.run), tuple(map(without_macro, language.build_steps))
    if request.java_assertions and run[0].endswith("/java"):
        run = (run[0], "-ea", *run[1:])
    if (run, steps) == (language.run, language.build_steps):
        return toolchain
    return replace(
        toolchain,
        language=replace(language, run=run, build_steps=steps),
        fingerprint=content_key(toolchain.fingerprint, "no ONLINE_JUDGE"),
    )


def execute(engine: Engine, language: Language, request: ExecutionRequest) -> Executed:
    """An interpreted program's syntax error is a run-time error here, as those services have it."""
    code = {n: c for n, c in request.files.items() if language.owns(n) or language.is_header(n)}
    source = Source(
        "main",
        {**code, "main": request.code},
        language.id,
        "main" if code else None,
        flags=request.flags,
    )
    is_python = language.driver and language.driver.scripts
    text = b"\n".join(source.files.values()).decode(errors="replace") if is_python else ""
    environment = sys.prefix if re.search(r"\b(import|from)\s[^\n]*\bnumpy\b", text) else None
    engine.toolchains.forget_missing()
    started = time.monotonic()
    try:
        toolchain = _as_services_have_it(engine.toolchains.get(language, environment), request)
        program = build(
            engine.sandbox, toolchain, source, Limits(build_time_s=request.build_time_s)
        )
    except BuildError as error:
        build_s = time.monotonic() - started
        return Executed(
            verdict=Verdict.CE, message=str(error), compiler_output=error.output, build_s=build_s
        )
    build_s, wanted, fetched = (
        time.monotonic() - started,
        set(map(posixpath.normpath, request.fetch)),
        {},
    )

    def collect(scratch: str) -> None:
        room = _OUTPUT_BYTES
        for name, path in left_behind(scratch):
            if name in wanted and len(content := FileBlob(path).read(room + 1)) <= room:
                fetched[name], room = content, room - len(content)

    usual_wall_s = RunLimits(request.cpu_s, 0, 0).wall_s
    limits = RunLimits(
        request.cpu_s,
        request.memory_mib,
        _OUTPUT_BYTES,
        extra_wall_s=request.wall_s - usual_wall_s,
        wall_is_final=True,
    )
    files = {name: MemoryBlob(content) for name, content in request.files.items()}
    stdin = MemoryBlob(request.stdin)
    run = engine.run(program, stdin, limits, request.args, files, collect if wanted else None)
    failed = failed_run(program, run, limits)
    # The caller has set the wall clock, so passing it is the program's fault.
    verdict = Verdict.TLE if run.stopped == "wall" else failed.verdict if failed else Verdict.AC
    return Executed(
        verdict=verdict,
        message=failed.message if failed else "",
        compiler_output=program.compiler_output,
        build_s=build_s,
        run=run,
        fetched=fetched,
    )
