"""The files of a package in memory, and writing them to a folder or zip."""

from __future__ import annotations

import os
import re
import stat
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

import yaml

from hardcase._blob import Blob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._files.atomic import folder_replacing
from hardcase._formats.interface import ZIP_ENDINGS

_OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_SCRIPTS = ("build", "run")
_ZIP_DATE = (2020, 1, 1, 0, 0, 0)  # so that the same problem gives the same bytes


class PackageFiles:
    """The files of a package, by path, before they are written."""

    def __init__(self, version: str) -> None:
        self.for_domjudge = version == "domjudge"  # which reads a dialect of the legacy version
        self.legacy = version == "legacy" or self.for_domjudge
        self.files: dict[str, Blob] = {}
        self.warnings: list[str] = []

    def add(self, path: str, content: str | bytes | Blob) -> None:
        if isinstance(content, str):
            content = content.encode()
        self.files[path] = MemoryBlob(content) if isinstance(content, bytes) else content

    def add_yaml(self, path: str, values: Mapping[str, object]) -> None:
        text = yaml.safe_dump(dict(values), sort_keys=False, allow_unicode=True, width=1000)
        self.add(path, text)

    def unused(self, folder: str, name: str) -> str:
        """Return a path in `folder` that the format allows and that nothing has yet."""
        stem, ending = os.path.splitext(name)
        path, count = f"{folder}/{allowed_name(stem)}{ending}", 1
        while any(file == path or file.startswith(f"{path}/") for file in self.files):
            count += 1
            path = f"{folder}/{allowed_name(stem)}_{count}{ending}"
        return path

    def save(self, out: Path) -> None:
        """Put the package in place whole, or leave what was there."""
        if out.suffix.lower() in _OTHER_ARCHIVES:
            raise UsageError(f"{out}: a package is written as a folder, a .zip or a .kpp")
        try:
            if out.suffix.lower() in ZIP_ENDINGS:
                out.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(prefix=".writing-", dir=out.parent) as scratch:
                    self._write_zip(
                        Path(scratch, "new"), "" if self.for_domjudge else f"{out.stem}/"
                    )
                    if out.is_dir():  # an empty one
                        out.rmdir()
                    Path(scratch, "new").replace(out)
            else:
                with folder_replacing(out) as new:
                    self._write_folder(new)
        except OSError as error:
            raise UsageError(f"cannot write {out}: {error.strerror or error}") from error

    def _write_folder(self, folder: Path) -> None:
        for name, content in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            content.save(path)
            if path.name in _SCRIPTS:
                path.chmod(0o755)

    def _write_zip(self, path: Path, top: str) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in sorted(self.files.items()):
                member = zipfile.ZipInfo(f"{top}{name}", _ZIP_DATE)
                member.compress_type = zipfile.ZIP_DEFLATED
                mode = 0o755 if name.rpartition("/")[2] in _SCRIPTS else 0o644
                member.external_attr = (stat.S_IFREG | mode) << 16
                with archive.open(member, "w") as file:
                    for chunk in content.chunks():
                        file.write(chunk)


def allowed_name(name: str) -> str:
    return re.sub(r"^-|[^A-Za-z0-9_-]", "_", name.replace("/", "-"))[:200] or "_"


def plain_number(value: float) -> int | float:
    return int(value) if float(value).is_integer() else value
