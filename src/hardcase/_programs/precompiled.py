"""Work that every build in a language would repeat, done once from our own source.

Builds can read these cache entries and never write them, so no submission can poison another's.
"""

from __future__ import annotations

import re
from pathlib import Path

from msgspec import Struct

from hardcase import _cache
from hardcase._blob import MemoryBlob
from hardcase._problem.model import Limits
from hardcase._programs.arrange import Arranged
from hardcase._programs.compiler import compile_in_sandbox
from hardcase._programs.languages import LibraryCache, Precompile
from hardcase._programs.program import BuildError
from hardcase._programs.toolchain import Toolchain
from hardcase._sandbox.facts import Command, Files, Link
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox

_LIMITS = Limits(build_time_s=300, build_memory_mib=4096)
_COMMENTS = rb"(?:\s|//[^\n\\]*\n|/\*(?:[^*]|\*(?!/))*+\*/)*+"
_INCLUDE = _COMMENTS + rb"#[ \t]*include[ \t]*"
_HEADER = "precompiled.h"


class HeadStart(Struct, frozen=True):
    entry: _cache.Entry | None = None
    header_flags: tuple[str, ...] = ()
    files: Files = {}


NO_HEAD_START = HeadStart()


def quick_start(sandbox: Sandbox, toolchain: Toolchain, source: Arranged) -> HeadStart | None:
    """The header without its rarely used parts. A build that fails with it proves nothing."""
    recipe = toolchain.language.precompile
    if not (recipe and recipe.prelude and _opens_with(recipe.header, source)):
        return None
    if recipe.unless and any(re.search(recipe.unless.encode(), c) for c in source.files.values()):
        return None
    start = _precompiled_header(sandbox, toolchain, recipe, recipe.prelude)
    return start if start.entry else None


def head_start(sandbox: Sandbox, toolchain: Toolchain, source: Arranged) -> HeadStart:
    language = toolchain.language
    if language.library_cache:
        return _library_cache(sandbox, toolchain, language.library_cache)
    recipe = language.precompile
    if not (recipe and _opens_with(recipe.header, source)):
        return NO_HEAD_START
    # Precompiling costs several builds, and behind a quick start one need is often the only one.
    if recipe.prelude and not _cache.lookup("headers-needed", toolchain.fingerprint):
        _cache.obtain("headers-needed", toolchain.fingerprint, lambda folder: None)
        return NO_HEAD_START
    return _precompiled_header(sandbox, toolchain, recipe)


def _opens_with(header: str, source: Arranged) -> bool:
    """Anything before the include, a macro or a pragma, could change what the header means."""
    if any(name.endswith(header) for name in source.files):  # its own copy
        return False
    wanted = rb'%s[<"]%s[>"]' % (_INCLUDE, re.escape(header.encode()))
    opening = re.compile(rb"(?:%s<[a-z_]+>)*%s" % (_INCLUDE, wanted))
    return all(opening.match(source.files[unit]) for unit in source.units)


def _precompiled_header(
    sandbox: Sandbox, toolchain: Toolchain, recipe: Precompile, prelude: str = ""
) -> HeadStart:
    def fill(folder: Path) -> None:
        command = toolchain.command(recipe.build, toolchain.build_view, 4096, {})
        files = {_HEADER: MemoryBlob(f"{prelude}\n#include <{recipe.header}>\n".encode())}
        try:
            compile_in_sandbox(
                sandbox,
                command,
                files,
                _LIMITS,
                wanted=lambda name: name.startswith(_HEADER),
                into=folder,
            )
            _build_with(sandbox, toolchain, folder, recipe.header)
        except BuildError:  # the library lacks the header, or the compiler refuses a moved one
            for path in folder.iterdir():
                path.unlink()

    entry = _cache.obtain("headers", _cache.content_key(toolchain.fingerprint, prelude), fill)
    header = entry.path / _HEADER
    return HeadStart(entry, ("-include", str(header))) if header.exists() else NO_HEAD_START


def _build_with(sandbox: Sandbox, toolchain: Toolchain, folder: Path, header: str) -> None:
    start = HeadStart(header_flags=("-include", str(folder / _HEADER)))
    text = f"#include <{header}>\n{toolchain.language.self_test}"
    compile_in_sandbox(sandbox, *_lone_build(toolchain, text, start, folder), _LIMITS)


def _lone_build(
    toolchain: Toolchain, text: str, start: HeadStart, *shown: Path
) -> tuple[Command, Files]:
    name = f"main{toolchain.language.extensions[0]}"
    values = {"files": [name], "entry": name, "entry_folder": ".", "header": start.header_flags}
    command = toolchain.command(toolchain.language.build, toolchain.showing(*shown), 4096, values)
    return command, {name: MemoryBlob(text.encode())}


def _library_cache(sandbox: Sandbox, toolchain: Toolchain, recipe: LibraryCache) -> HeadStart:
    def fill(folder: Path) -> None:
        compile_in_sandbox(
            sandbox,
            *_lone_build(toolchain, recipe.source, NO_HEAD_START),
            _LIMITS,
            # What lies directly in the folder is the cache's own bookkeeping, which builds rewrite.
            wanted=lambda name: name.startswith(f"{recipe.folder}/") and name.count("/") > 1,
            into=folder,
        )

    entry = _cache.obtain("libraries", toolchain.fingerprint, fill)
    return HeadStart(entry, (), {name: Link(path) for name, path in left_behind(str(entry.path))})
