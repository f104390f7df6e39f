"""A problem's reference solutions: the folder that each is in says what it claims."""

from __future__ import annotations

import os
from pathlib import Path

from hardcase._problem.claims import FOLDER_CLAIMS, folder_claims
from hardcase._problem.model import Reference
from hardcase._problem.source import is_litter
from hardcase._text import did_you_mean, shown_path

_NOT_PROGRAMS = (
    *("", ".h", ".hh", ".hpp", ".hxx", ".inc"),
    *(".md", ".txt", ".in", ".ans", ".out"),
    *(".o", ".exe", ".class", ".pyc", ".dsym", ".bak", ".orig", ".swp"),
)


def find_references(folder: Path, root: Path) -> tuple[tuple[Reference, ...], list[str]]:
    """Return the references under `folder`, accepted ones first, and warnings."""
    if not folder.is_dir():
        return (), []
    references = []
    for kind in FOLDER_CLAIMS:
        references += [
            Reference(
                name=f"{kind}/{path.name}",
                path=path,
                claims=folder_claims(kind) or (),
                borrows_within=root,
            )
            for path in _programs_in(folder / kind)
        ]
    warnings = [
        f"{shown_path(path)} is not used: a reference goes in a folder named for its verdict"
        + (did_you_mean(path.name, list(FOLDER_CLAIMS)) or ", such as accepted")
        for path in _programs_in(folder)
        if path.name not in FOLDER_CLAIMS
    ]
    return tuple(references), warnings


def _programs_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    return [
        folder / entry.name
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name)
        if not is_litter(entry.name)
        and not entry.name.startswith("_")  # a module that references share
        and (entry.is_dir() or os.path.splitext(entry.name)[1].lower() not in _NOT_PROGRAMS)
    ]
