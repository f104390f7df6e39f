"""Work that many builds would repeat, done once: precompiled headers and standard libraries.

Builds can read these cache entries and never write them. Each is made from our own text, or is
used only by sources that open with the text that it was made from, so none can be poisoned.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from hardcase import _cache
from hardcase._blob import MemoryBlob
from hardcase._problem.model import Limits
from hardcase._programs.arrange import Arranged
from hardcase._programs.compiler import compile_in_sandbox
from hardcase._programs.language import LibraryCache, Precompile
from hardcase._programs.preamble import Preamble, preamble_of
from hardcase._programs.program import BuildError
from hardcase._programs.toolchain import Toolchain, entry_values, matches_any
from hardcase._sandbox.facts import Command, Files, Link
from hardcase._sandbox.folders import left_behind
from hardcase._sandbox.sandbox import Sandbox

_LIMITS = Limits(build_time_s=300, build_memory_mib=4096)
_PREAMBLE_LIMITS = Limits()  # that text is the submitter's
_HEADER, _PRAGMAS = "precompiled.h", ".pragmas.h"


class Precompiled(Struct, frozen=True):
    """What a build is given so that it need not compile it again."""

    folder: _cache.Entry | None = None
    header_flags: tuple[str, ...] = ()
    files: Files = {}  # these replace the source's own


NOTHING_PRECOMPILED = Precompiled()


def fastest_header(sandbox: Sandbox, toolchain: Toolchain, source: Arranged) -> Precompiled | None:
    """A header with the source's own preamble, or without its rarely used parts.

    A build that fails with it proves nothing, and its messages may mislead.
    """
    if not (recipe := toolchain.language.precompile):
        return None
    needs_all = matches_any(recipe.unless, source.files.values())
    prelude = "" if needs_all else recipe.prelude
    unit = source.units[0]
    preamble = preamble_of(source, unit, recipe.header) if len(source.units) == 1 else None
    if preamble and (found := _with_preamble(sandbox, toolchain, recipe, prelude, preamble, unit)):
        return found
    if prelude and _opens_plainly(source, recipe):
        return _header(sandbox, toolchain, recipe, _including(recipe, prelude))
    return None


def whole_library(sandbox: Sandbox, toolchain: Toolchain, source: Arranged) -> Precompiled:
    """What gives the same program and the same messages as a plain build."""
    language = toolchain.language
    if language.library_cache:
        return _library_cache(sandbox, toolchain, language.library_cache)
    recipe = language.precompile
    if not (recipe and _opens_plainly(source, recipe)):
        return NOTHING_PRECOMPILED
    if recipe.prelude and _is_first_need(toolchain.fingerprint):
        return NOTHING_PRECOMPILED
    return _header(sandbox, toolchain, recipe, _including(recipe)) or NOTHING_PRECOMPILED


def _including(recipe: Precompile, prelude: str = "") -> dict[str, bytes]:
    return {_HEADER: f"{prelude}\n#include <{recipe.header}>\n".encode()}


def _opens_plainly(source: Arranged, recipe: Precompile) -> bool:
    preambles = (preamble_of(source, unit, recipe.header) for unit in source.units)
    return all(each and each.opens_plainly for each in preambles)


def _key(toolchain: Toolchain, texts: Mapping[str, bytes]) -> str:
    parts = (part for item in sorted(texts.items()) for part in item)
    return _cache.content_key(toolchain.fingerprint, *parts)


def _is_first_need(key: str) -> bool:
    """Precompiling costs several builds, and the first need is often the only one."""
    if _cache.lookup("headers-needed", key):
        return False
    _cache.obtain("headers-needed", key, lambda folder: None)
    return True


def _with_preamble(
    sandbox: Sandbox,
    toolchain: Toolchain,
    recipe: Precompile,
    prelude: str,
    preamble: Preamble,
    unit: str,
) -> Precompiled | None:
    finds_own = "-I{entry_folder}" in recipe.build and _HEADER not in preamble.headers
    if preamble.is_plain or (preamble.headers and not finds_own):
        return None
    texts = {**preamble.headers, _HEADER: prelude.encode() + b"\n" + preamble.directives}
    if _is_first_need(_key(toolchain, texts)):
        return None
    if not (header := _header(sandbox, toolchain, recipe, texts, _PREAMBLE_LIMITS)):
        return None
    files = {unit: MemoryBlob(preamble.rest), _PRAGMAS: MemoryBlob(preamble.pragmas)}
    return Precompiled(header.folder, (*header.header_flags, "-include", _PRAGMAS), files)


def _header(
    sandbox: Sandbox,
    toolchain: Toolchain,
    recipe: Precompile,
    texts: Mapping[str, bytes],
    limits: Limits = _LIMITS,
) -> Precompiled | None:
    def fill(folder: Path) -> None:
        command = toolchain.build_command(
            recipe.build, toolchain.build_view, limits.build_memory_mib, entry_values(_HEADER)
        )
        flags = ("-include", str(folder / _HEADER))
        try:
            compile_in_sandbox(
                sandbox,
                command,
                {name: MemoryBlob(text) for name, text in texts.items()},
                limits,
                wanted=lambda name: name.startswith(_HEADER),
                into=folder,
            )
            trial = _lone_build(toolchain, toolchain.language.self_test, flags, folder)
            compile_in_sandbox(sandbox, *trial, limits)
        except BuildError:  # the library lacks the header, or the compiler refuses a moved one
            for path in folder.iterdir():
                path.unlink()

    folder = _cache.obtain("headers", _key(toolchain, texts), fill)
    header = folder.path / _HEADER
    return Precompiled(folder, ("-include", str(header))) if header.exists() else None


def _lone_build(
    toolchain: Toolchain, text: str, header_flags: tuple[str, ...] = (), *shown: Path
) -> tuple[Command, Files]:
    name = f"main{toolchain.language.extensions[0]}"
    values = {"files": [name], "header": header_flags, **entry_values(name)}
    view = toolchain.showing(*shown)
    command = toolchain.build_command(toolchain.language.build_steps[0], view, 4096, values)
    return command, {name: MemoryBlob(text.encode())}


def _library_cache(sandbox: Sandbox, toolchain: Toolchain, recipe: LibraryCache) -> Precompiled:
    def fill(folder: Path) -> None:
        compile_in_sandbox(
            sandbox,
            *_lone_build(toolchain, recipe.source),
            _LIMITS,
            # What lies directly in the folder is the cache's own bookkeeping, which builds rewrite.
            wanted=lambda name: name.startswith(f"{recipe.folder}/") and name.count("/") > 1,
            into=folder,
        )

    folder = _cache.obtain("libraries", toolchain.fingerprint, fill)
    links = {name: Link(path) for name, path in left_behind(str(folder.path))}
    return Precompiled(folder, (), links)
