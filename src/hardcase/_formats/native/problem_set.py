"""Problem sets: a folder with problems/, and beside it reference/, generators/ and testdata/."""

from __future__ import annotations

import os
from pathlib import Path

from hardcase._errors import UsageError

YAML_SUFFIXES = (".yaml", ".yml")
_PACKAGE = Path(__file__).parents[2]


def find_root(root: str | os.PathLike[str] | None = None) -> Path:
    """The set that was asked for, else the nearest at or above here, else the bundled one."""
    if root is None:
        return nearest_root() or bundled_root()
    folder = Path(os.path.abspath(root))
    if not folder.is_dir():
        raise UsageError(f"{os.fspath(root)}: no such folder")
    if not (folder / "problems").is_dir():
        hint = "give the folder above it" if folder.name == "problems" else "`judge new` makes one"
        raise UsageError(f"{os.fspath(root)} is not a problem set: it has no problems/ ({hint})")
    return folder


def nearest_root() -> Path | None:
    try:
        here = Path.cwd()
    except FileNotFoundError:
        return None
    return next((folder for folder in (here, *here.parents) if problem_files(folder)), None)


def bundled_root() -> Path:
    installed = _PACKAGE / "_bundled"
    return installed if (installed / "problems").is_dir() else _PACKAGE.parent.parent


def is_installed(root: Path) -> bool:
    """Whether the set lies inside the installed package, where nothing may be written."""
    return root.resolve() == (_PACKAGE / "_bundled").resolve()


def problem_files(root: Path) -> dict[str, Path]:
    """The set's problem files by id."""
    try:
        names = sorted(os.listdir(root / "problems"), reverse=True)  # so .yaml wins over .yml
    except OSError:
        return {}
    found = {
        os.path.splitext(name)[0]: root / "problems" / name
        for name in names
        if name.endswith(YAML_SUFFIXES) and not name.startswith(".")
    }
    return dict(sorted(found.items()))


def root_of(problem_file: Path) -> Path:
    """A problem file outside any problems/ folder is a set of its own."""
    folder = problem_file.parent
    return folder.parent if folder.name == "problems" else folder
