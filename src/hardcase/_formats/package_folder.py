"""The folder of another judge's problem, from which only linked source code may lead outside."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError
from hardcase._files.decoding import decode_text
from hardcase._problem.model import Allowance, Source
from hardcase._programs.imports import read_program
from hardcase._text import visible

# These judges hold every language to the same limits.
NO_ALLOWANCES = {"*": Allowance(time_factor=1.0, extra_memory_mib=0)}
_MOST_TEXT_BYTES = 16 << 20


class PackageFolder:
    def __init__(self, path: Path, shown: str) -> None:
        self.root, self.shown = path.resolve(), shown
        self.warnings: list[str] = []

    def error(self, file: str, message: str) -> ProblemError:
        return ProblemError(visible(f"{self.shown}/{file}: {message}"))

    def warn(self, file: str, message: str) -> None:
        self.warnings.append(visible(f"{self.shown}/{file}: {message}"))

    def contains(self, path: Path) -> bool:
        """False for a link that leads out of the folder."""
        return path.resolve().is_relative_to(self.root)

    def find(self, name: str) -> Path | None:
        path = self.root / name.replace("\\", "/")
        if not os.path.isfile(path):
            return None
        if not self.contains(path):
            raise self.error(name, "it lies outside the problem's folder")
        return path

    def file(self, name: str) -> Path:
        if found := self.find(name):
            return found
        raise self.error(name, "no such file")

    def names(self, pattern: str) -> list[str]:
        found = (path for path in self.root.glob(pattern) if path.is_file())
        return sorted(path.relative_to(self.root).as_posix() for path in found)

    def content(self, name: str) -> bytes:
        content = FileBlob(self.file(name)).read(_MOST_TEXT_BYTES + 1)
        if len(content) > _MOST_TEXT_BYTES:
            raise self.error(name, f"it is larger than {_MOST_TEXT_BYTES >> 20} MiB")
        return content

    def text(self, name: str) -> str:
        return decode_text(self.content(name)).text.replace("\r\n", "\n")

    def test_file(self, name: str) -> FileBlob:
        return FileBlob(self.file(name), tidy=True)

    def program(self, name: str, language: str | None = None) -> Source:
        source = read_program(self.file(name), language=language, within=self.root, code_links=True)
        # Generators often use NumPy, which is lent from hardcase's own environment if it is there.
        lends = language == "python" and any(b"numpy" in each for each in source.files.values())
        return replace(source, name=name, environment=sys.prefix if lends else None)
