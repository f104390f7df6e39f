"""Finding a language's real tool, behind a version manager's shim or in an environment."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Iterator

from msgspec import structs

from hardcase._errors import ToolchainError
from hardcase._programs.languages import Language
from hardcase._text import decode

# These call a compiler that is further along PATH, and need a folder of their own.
_COMPILER_WRAPPERS = ("ccache", "sccache", "distcc", "icecc")
_ASK_TIMEOUT_S = 60


def judge_python() -> str:
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


def in_environment(language: Language, environment: str | None) -> Language:
    """The language with the tool and the packages of a folder, such as a virtual environment."""
    if not (environment and (packages := language.packages)):
        return language
    if os.path.isfile(environment):  # the tool itself, as `which` prints it
        environment = os.path.dirname(os.path.dirname(environment))
    tools = [f"{environment}/{tool}" for tool in packages.tool]
    if not any(map(os.path.isfile, tools)):
        raise ToolchainError(
            f"{environment} is no environment of {language.name}: it has no {packages.tool[0]}"
        )
    found = (glob.glob(f"{glob.escape(environment)}/{each}") for each in packages.folders)
    folders = sorted({os.path.realpath(folder) for each in found for folder in each})
    return structs.replace(
        language,
        tool=tuple(tools),
        paths=(*language.paths, *map(glob.escape, folders), *packages.paths),
        environment={**language.environment, packages.variable: ":".join(folders)},
    )


def tool_on_path(language: Language) -> str:
    for name in language.tool:
        for path in _places(name):
            usable = os.path.isfile(path) and os.access(path, os.X_OK)
            if usable and os.path.basename(os.path.realpath(path)) not in _COMPILER_WRAPPERS:
                return os.path.abspath(path)
    raise ToolchainError(
        f"{language.name} is not installed: found no {' or '.join(language.tool)} on PATH"
        + (f"; install {language.install}" if language.install else "")
    )


def _places(name: str) -> Iterator[str]:
    if name == "{judge_python}":
        yield judge_python()
    elif "/" in name:
        yield os.path.expanduser(name)
    else:
        yield from (os.path.join(folder, name) for folder in os.get_exec_path() if folder)


def behind_shim(language: Language, tool: str) -> str:
    """A shim needs the user's home and settings, so it is asked outside the sandbox."""
    if language.locate is None:
        return tool
    if tool == judge_python():
        return tool
    import subprocess

    try:
        asked = subprocess.run(
            [tool, *language.locate.ask],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ASK_TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolchainError(f"{language.name}: cannot run {tool}: {error}") from error
    said = os.fsdecode(asked.stdout + asked.stderr)
    if asked.returncode == 0 and (found := re.search(language.locate.find, said)):
        real = language.locate.path.replace("{answer}", found[found.lastindex or 0].strip())
        if os.path.isfile(real):
            return os.path.realpath(real)
    complaint = decode(asked.stderr or asked.stdout).strip()[:300]
    raise ToolchainError(
        f"{language.name} is not installed: {tool} does not lead to it ({complaint})"
        + (f"; install {language.install}" if language.install else "")
    )


def identity(tool: str) -> str:
    """Changes when the tool is upgraded or replaced."""
    status = os.stat(tool)
    return f"{os.path.realpath(tool)} {status.st_size} {status.st_mtime_ns} {status.st_ino}"
