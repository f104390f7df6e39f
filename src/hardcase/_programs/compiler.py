"""One build step in the sandbox, and the files that it made."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob
from hardcase._cache import cache_root
from hardcase._errors import JudgeError
from hardcase._problem.model import Limits
from hardcase._programs.arrange import Arranged
from hardcase._programs.program import BuildError
from hardcase._programs.toolchain import Values, entry_values
from hardcase._sandbox.facts import Command, Files, RunLimits
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox
from hardcase._text import decode

DOES_NOT_COMPILE = "it does not compile"
MAX_PRODUCT_MIB = 512
_MAX_OUTPUT_BYTES = 16 << 20
_ROOM_FOR_A_BUILD_MIB = 32
_SHOWN_OUTPUT_BYTES = 1 << 15


def compile_in_sandbox(
    sandbox: Sandbox,
    command: Command,
    files: Files,
    limits: Limits,
    *,
    wanted: Callable[[str], bool] = lambda name: False,
    into: Path = Path(),
) -> str:
    """Return the compiler's messages, having copied the `wanted` files. Raises BuildError."""

    def collect(scratch: str) -> None:
        room = MAX_PRODUCT_MIB << 20
        for name, path in left_behind(scratch):
            if wanted(name):
                if (room := room - os.stat(path).st_size) < 0:
                    raise BuildError(f"the built program is larger than {MAX_PRODUCT_MIB} MiB")
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                with open(into / name, "wb") as file:
                    file.writelines(FileBlob(path).chunks())

    allowed = RunLimits(limits.build_time_s, limits.build_memory_mib, _MAX_OUTPUT_BYTES, True)
    run = sandbox.run(command, EMPTY, allowed, files, collect)
    output = decode(run.stdout.read(_SHOWN_OUTPUT_BYTES) + run.stderr)
    output = re.sub(r"(?<![^\s'\"(])(?:(?:/\S{0,300})?/scratch/(?:\./)?|\./)", "", output).rstrip()
    if run.ok:
        return output
    if run.stopped == "wall":
        raise JudgeError("the machine is too busy for the compiler to finish")
    if run.stopped:
        excess = {
            "memory": f"needed more than {limits.build_memory_mib} MiB",
            "output": "printed too many messages",
        }.get(run.stopped, f"took longer than {limits.build_time_s:g} s")
        raise BuildError(f"the compiler {excess}", f"{output}\nthe compiler {excess}".strip())
    if sandbox.isolation != "namespaces" and _disk_is_full(output):
        raise JudgeError(f"the disk of the cache folder is full: {output.splitlines()[0]}")
    raise BuildError(DOES_NOT_COMPILE, output)


def as_blobs(files: Mapping[str, bytes]) -> dict[str, Blob]:
    return {name: MemoryBlob(content) for name, content in files.items()}


def source_values(source: Arranged) -> Values:
    return {
        "files": [f"./{name}" for name in source.units],  # so that no name is taken for an option
        **entry_values(source.entry),
    }


def _disk_is_full(output: str) -> bool:
    """A source can make its compiler say anything, so ask the disk as well."""
    if not re.search("(?i)no space left|disk quota exceeded", output):
        return False
    import tempfile

    try:
        with tempfile.TemporaryFile(dir=cache_root()) as trial:
            trial.writelines(os.urandom(1 << 20) for _ in range(_ROOM_FOR_A_BUILD_MIB))
    except OSError:
        return True
    return False
