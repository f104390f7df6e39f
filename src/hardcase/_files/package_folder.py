"""The folder of a package. Every read goes through here, so that no link leads out of it."""

from __future__ import annotations

import os
from pathlib import Path

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError
from hardcase._files.decoding import decode_text
from hardcase._text import visible

_MOST_TEXT_BYTES = 16 << 20


class PackageFolder:
    """Files are named by their path within it. It also collects what is untidy about them."""

    def __init__(self, path: Path, shown: str) -> None:
        self.root, self.shown = path.resolve(), shown
        self.warnings: list[str] = []

    def shown_path(self, name: str) -> str:
        return os.path.join(self.shown, name).rstrip("/")

    def error(self, name: str, cause: str) -> ProblemError:
        return ProblemError(visible(f"{self.shown_path(name)}: {cause}"))

    def warn(self, name: str, cause: str) -> None:
        self.warnings.append(visible(f"{self.shown_path(name)}: {cause}"))

    def holds(self, real_path: str) -> bool:
        return (real_path + os.sep).startswith(os.path.join(self.root, ""))

    def confined(self, name: str, real_path: str) -> str:
        """Return the real path of a file or folder, which must lie within the package."""
        if not self.holds(real_path):
            raise self.error(name, "it points outside the package; put a copy in its place")
        return real_path

    def find(self, name: str) -> Path | None:
        """The file of this name, if there is one."""
        path = self.root / name.replace("\\", "/")
        if not os.path.isfile(path):
            return None
        self.confined(name, os.path.realpath(path))
        return path

    def file(self, name: str) -> Path:
        if found := self.find(name):
            return found
        raise self.error(
            name, "this is not a file" if (self.root / name).exists() else "no such file"
        )

    def names(self, pattern: str) -> list[str]:
        found = (path for path in self.root.glob(pattern) if path.is_file())
        return sorted(path.relative_to(self.root).as_posix() for path in found)

    def content(self, name: str) -> bytes:
        content = FileBlob(self.file(name)).read(_MOST_TEXT_BYTES + 1)
        if len(content) > _MOST_TEXT_BYTES:
            raise self.error(name, f"it is larger than {_MOST_TEXT_BYTES >> 20} MiB")
        return content

    def text(self, name: str) -> str:
        decoded = decode_text(self.content(name))
        if decoded.guess:
            self.warn(name, f"it is not Unicode, and is read as {decoded.guess}")
        return decoded.text

    def test_file(self, name: str) -> FileBlob:
        return FileBlob(self.file(name), tidy=True)
