"""What the formats of other judges share."""

from __future__ import annotations

import sys

from msgspec.structs import replace

from hardcase._files.package_folder import PackageFolder
from hardcase._problem.model import Allowance
from hardcase._problem.programs import Source
from hardcase._programs.imports import read_program

# These judges hold every language to the same limits.
NO_ALLOWANCES = {"*": Allowance(time_factor=1.0, extra_memory_mib=0)}


def package_program(folder: PackageFolder, name: str, language: str | None = None) -> Source:
    """A program with what it imports. Only that source code may be linked from outside."""
    source = read_program(folder.file(name), language=language, within=folder.root, code_links=True)
    # Generators often use NumPy, which is lent from hardcase's own environment if it is there.
    lends = language == "python" and any(b"numpy" in each for each in source.files.values())
    return replace(source, name=name, environment=sys.prefix if lends else None)
