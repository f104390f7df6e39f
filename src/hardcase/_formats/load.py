"""From what the user typed to a problem: an id, a YAML file, a plain folder or a package."""

from __future__ import annotations

import os
from pathlib import Path

from hardcase._errors import ProblemError, UsageError
from hardcase._formats.native.problem_set import (
    YAML_SUFFIXES,
    bundled_root,
    find_root,
    problem_files,
)
from hardcase._problem.model import Problem
from hardcase._text import did_you_mean, visible

_PACKAGE_MARKS = ("problem.yaml", "domjudge-problem.ini", "data/secret")


def load_problem(
    spec: str | os.PathLike[str],
    *,
    root: str | os.PathLike[str] | None = None,
    with_data: bool = True,
) -> Problem:
    """Load a problem. Generated tests are held to their manifest, or left out if not `with_data`.

    An id wins over a folder of the same name, which ./NAME reaches.
    """
    given = os.fspath(spec)
    exists = os.path.exists(given)
    try:
        if os.sep not in given and (isinstance(spec, str) or not exists):
            set_root = find_root(root)
            if file := problem_files(set_root).get(given):
                return _load_file(file, with_data)
            if not exists:
                raise _unknown(given, set_root)
        if not exists:
            raise UsageError(f"{given}: no such problem file or folder")
        return _load_path(given, with_data)
    except OSError as cause:
        raise ProblemError(f"cannot read {cause.filename or given}: {cause.strerror}") from cause


def problem_ids(root: str | os.PathLike[str] | None = None) -> list[str]:
    return list(problem_files(find_root(root)))


def _load_path(given: str, with_data: bool) -> Problem:
    path = Path(os.path.abspath(given))
    if not path.is_dir():
        if path.name == "problem.yaml" and not _is_ours(path):
            return _load_package(path.parent)
        if path.suffix.lower() in YAML_SUFFIXES:
            return _load_file(path, with_data)
        if _is_package(path):
            return _load_package(path)
        raise UsageError(
            f"{given} is not a problem: give an id, a .yaml file, a folder of tests or a package"
            " (the problem comes before the submission)"
        )
    if _is_ours(path / "problem.yaml"):
        return _load_file(path / "problem.yaml", with_data)
    # The package code is imported only where it may be needed: start-up is part of every grade.
    if any((path / mark).exists() for mark in _PACKAGE_MARKS) and _is_package(path):
        return _load_package(path)
    if (path / "manifest.json").exists() and (owner := _owner_of_data(path)):
        return _load_file(owner, with_data)
    if files := problem_files(path):
        if len(files) == 1:
            return _load_file(next(iter(files.values())), with_data)
        raise UsageError(
            f"{given} is a set of problems; name one, as in `--root {given} {next(iter(files))}`"
        )
    from hardcase._formats.folder.load import load_plain_folder

    return load_plain_folder(given)


def _owner_of_data(folder: Path) -> Path | None:
    """The problem that generated this folder, whose limits and checker must not be bypassed."""
    if folder.parent.name != "testdata":
        return None
    return problem_files(folder.parent.parent).get(folder.name)


def _is_ours(file: Path) -> bool:
    """Tell our own problem.yaml, which states `format:`, from a package's."""
    from hardcase._problem.encoding import decode_text

    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return "\nformat:" in "\n" + decode_text(stream.read(1 << 20))[0]


def _load_file(path: Path, with_data: bool) -> Problem:
    from hardcase._formats.native.problem_file import load_problem_file

    return load_problem_file(path, with_data=with_data)


def _is_package(path: Path) -> bool:
    from hardcase._formats.icpc.load import is_package

    return is_package(path)


def _load_package(path: Path) -> Problem:
    from hardcase._formats.icpc.load import load_package

    return load_package(path)


def _unknown(name: str, root: Path) -> UsageError:
    ids = list(problem_files(root))
    where = "the bundled problems" if root == bundled_root() else f"the problem set {root}"
    hint = did_you_mean(name.lower(), ids) or " (`judge list` shows them)"
    if name in problem_files(bundled_root()):
        hint = f" (for the bundled one, add --root {bundled_root()})"
    return UsageError(f"no problem {visible(name)!r} in {where}, and no such file or folder{hint}")
