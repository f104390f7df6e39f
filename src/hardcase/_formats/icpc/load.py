"""Telling a package from other things, and opening it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from hardcase._errors import ProblemError

if TYPE_CHECKING:
    from hardcase._problem.model import Problem

_ZIP_ENDINGS = (".zip", ".kpp")
_SIGNS = ("data/secret", "data/sample", "domjudge-problem.ini")


def is_package(path: Path) -> bool:
    """Is this a zip, a package's folder, or the problem.yaml in such a folder?"""
    if path.suffix.lower() in _ZIP_ENDINGS and path.is_file():
        return True
    if path.name == "problem.yaml" and path.is_file():
        path = path.parent
    if not os.path.isfile(path / "problem.yaml"):
        return any(os.path.exists(path / sign) for sign in _SIGNS)
    with open(path / "problem.yaml", "rb") as file:
        lines = file.read(1 << 16).replace(b"\0", b"").splitlines()
    # Our own problem files may have that name too; they state their format.
    return not any(line.lstrip(b"\xef\xbb\xbf\xff\xfe").startswith(b"format:") for line in lines)


def load_package(path: Path) -> Problem:
    from hardcase._formats.icpc.assemble import assemble

    if path.name == "problem.yaml" and path.is_file():
        path = path.parent
    if path.is_dir():
        return assemble(path, path, shown=str(path), name=os.path.basename(os.path.abspath(path)))

    from hardcase._formats.icpc.archive import unpack

    entry = unpack(path)
    folder = _package_inside(path, entry.path)
    inner = folder.relative_to(entry.path)
    return assemble(folder, path, shown=str(path / inner), name=path.stem, lease=entry)


def _package_inside(path: Path, folder: Path) -> Path:
    while not is_package(folder):
        inner = [
            child
            for child in sorted(folder.iterdir())
            if child.is_dir() and not child.is_symlink() and not child.name.startswith((".", "__"))
        ]
        packages = [child for child in inner if is_package(child)]
        if len(packages) > 1:
            names = ", ".join(child.name for child in packages[:5])
            raise ProblemError(f"{path}: it holds several packages ({names}); unpack it first")
        if not packages and len(inner) != 1:
            raise ProblemError(
                f"{path}: it holds no problem.yaml, so it is not an ICPC package;"
                " if it holds plain tests, unzip it and give the folder"
            )
        folder = (packages or inner)[0]
    return folder
