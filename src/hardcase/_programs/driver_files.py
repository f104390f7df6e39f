"""The files of `drivers`, as they are copied into the sandbox."""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path

from hardcase._blob import Blob, MemoryBlob
from hardcase._errors import ToolchainError
from hardcase._problem import plain_data

_FOLDER = Path(__file__).with_name("drivers")


@functools.cache
def in_driver_folder(*scripts: str) -> dict[str, Blob]:
    """By their paths in a program's folder."""
    files = (item for script in scripts for item in script_files(script).items())
    return {f".driver/{os.path.basename(name)}": blob for name, blob in files}


def script_files(script: str) -> dict[str, Blob]:
    """A driver, and the modules that it imports from beside it."""
    files, waiting = {}, [script]
    while waiting:
        if (name := waiting.pop()) not in files:
            files[name], imported = _flattened(name)
            waiting += imported
    return files


@functools.cache
def _flattened(script: str) -> tuple[Blob, list[str]]:
    """There is no package in the sandbox, only the files side by side. Also name its imports."""
    is_shared = script == "plain_data.py"
    text = (Path(plain_data.__file__).read_bytes() if is_shared else read_driver(script)).decode()
    text = re.sub(r"(?m)^(from .* import )\(([^)]*)\)", _on_one_line, text)
    package = r"(?m)^( *)from hardcase\._(?:problem|programs\.drivers)"
    whole, part = rf"{package} import ([\w, ]+)", rf"{package}\.(\w+) import"
    names = ",".join(found[1] for each in (whole, part) for found in re.findall(each, text))
    text = re.sub(part, r"\1from \2 import", re.sub(whole, r"\1import \2", text))
    return MemoryBlob(text.encode()), [f"{name}.py" for name in re.findall(r"\w+", names)]


def _on_one_line(statement: re.Match[str]) -> str:
    return statement[1] + ", ".join(re.findall(r"\w+", statement[2]))


@functools.cache
def read_driver(name: str) -> bytes:
    try:
        return (_FOLDER / os.path.expanduser(name)).read_bytes()
    except OSError as cause:
        raise ToolchainError(f"cannot read the driver {name}: {cause.strerror}") from cause
