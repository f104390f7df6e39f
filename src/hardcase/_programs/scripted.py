"""A package's program that brings its own `build` or `run` script."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from msgspec import structs

from hardcase import _cache
from hardcase._blob import FileBlob
from hardcase._errors import ToolchainError
from hardcase._problem.model import Limits
from hardcase._problem.programs import Source
from hardcase._programs.compiler import as_blobs, compile_in_sandbox
from hardcase._programs.languages import Language, language_for_file, languages
from hardcase._programs.program import BuildError, Program
from hardcase._programs.toolchain import Toolchain
from hardcase._programs.toolchains import Toolchains
from hardcase._sandbox.facts import Bundle, Link, View
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox


def has_scripts(source: Source) -> bool:
    return "build" in source.files or "run" in source.files


def build_scripted(
    sandbox: Sandbox, toolchains: Toolchains, source: Source, limits: Limits
) -> Program:
    toolchain = _shell_with_tools(toolchains, source)
    files = {
        name: content.replace(b"\r\n", b"\n") if content.startswith(b"#!") else content
        for name, content in source.files.items()
    }

    def fill(folder: Path) -> None:
        if "build" in files:
            argv = _start("{scratch}/build", files["build"])
            command = toolchain.command(argv, toolchain.build_view, limits.build_memory_mib, {})
            compile_in_sandbox(
                sandbox, command, as_blobs(files), limits, wanted=lambda name: True, into=folder
            )
            if not (folder / "run").exists():
                raise BuildError("its build script made no file called run")

    parts = (part for item in sorted(files.items()) for part in item)
    key = _cache.content_key(toolchain.fingerprint, *parts)
    entry = _cache.obtain("builds", key, fill)
    built = as_blobs(files) | {name: FileBlob(path) for name, path in left_behind(str(entry.path))}
    return Program(
        name=source.name,
        toolchain=toolchain,
        bundle=Bundle(key, built),
        argv=_start("{program}/run", built["run"].read(4)),
        view=toolchain.run_view,
        beside={name: Link(f"{{program}}/{name}") for name in built},
        lease=entry,
    )


def _start(path: str, content: bytes) -> tuple[str, ...]:
    is_bare_script = content[:4].isascii() and not content.startswith((b"#!", b"\x7fELF"))
    return ("/bin/sh", path) if is_bare_script else (path,)


def _shell_with_tools(toolchains: Toolchains, source: Source) -> Toolchain:
    """A script may call on C++, on Python, and on the language of any file beside it."""
    wanted = [languages()["python"], languages()["cpp"], *map(language_for_file, source.files)]
    found = {}
    for language in filter(None, wanted):
        with contextlib.suppress(ToolchainError):
            found[language.id] = toolchains.get(language)
    tools = found.values()
    shown = tuple(sorted({path for tool in tools for path in tool.build_view.shown}))
    hidden = tuple(sorted({path for tool in tools for path in tool.build_view.hidden}))
    folders = [*(os.path.dirname(tool.tool) for tool in tools), "/usr/bin", "/bin"]
    environment = {"PATH": ":".join(dict.fromkeys(folders)), "PYTHONDONTWRITEBYTECODE": "1"}
    view = View(shown, hidden, script=True)
    return Toolchain(
        language=Language(
            id="script", name="script", extensions=(), tool=(), run=(), environment=environment
        ),
        tool="/bin/sh",
        fingerprint=_cache.content_key(*(tool.fingerprint for tool in tools)),
        run_view=view,
        build_view=structs.replace(view, building=True),
    )
