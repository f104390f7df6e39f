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


def in_driver_folder(*scripts: str) -> dict[str, Blob]:
    """By their paths in a program's folder."""
    files = (item for script in scripts for item in script_files(script).items())
    return {f".driver/{os.path.basename(name)}": blob for name, blob in files}


@functools.cache
def script_files(script: str) -> dict[str, Blob]:
    """A driver, and the modules that it imports from beside it."""
    text = (
        Path(plain_data.__file__).read_bytes() if script == "plain_data.py" else read_driver(script)
    )
    files: dict[str, Blob] = {}

    # There is no package in the sandbox, only these files side by side.
    def flattened(statement: re.Match[bytes]) -> bytes:
        files.update(script_files(f"{(statement[1] or statement[2]).decode()}.py"))
        return b"import %b" % statement[1] if statement[1] else b"from %b" % statement[2]

    own_import = rb"(?m)^from hardcase\._(?:problem import (\w+)|programs\.drivers\.(\w+))"
    text = re.sub(own_import, flattened, text)
    return files | {script: MemoryBlob(text)}


@functools.cache
def read_driver(name: str) -> bytes:
    try:
        return (_FOLDER / os.path.expanduser(name)).read_bytes()
    except OSError as cause:
        raise ToolchainError(f"cannot read the driver {name}: {cause.strerror}") from cause
