"""Running a program with no problem behind it, as the execution services' routes ask."""

from __future__ import annotations

import posixpath
import time
from collections.abc import Mapping

from msgspec import Struct

from hardcase._blob import FileBlob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import failed_run
from hardcase._problem.model import Limits, Source
from hardcase._programs.language import Language
from hardcase._programs.program import BuildError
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
    engine.toolchains.forget_missing()
    started = time.monotonic()
    try:
        program = engine.build(source, Limits(build_time_s=request.build_time_s))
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
        request.cpu_s, request.memory_mib, _OUTPUT_BYTES, extra_wall_s=request.wall_s - usual_wall_s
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
