"""A statement as it is handed out: its text with the limits, samples and images."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec import Struct

from hardcase._problem.model import Problem
from hardcase._statements.tree import DocNode

IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
_MOST_IMAGE_MIB = 20


class Handout(Struct, frozen=True, kw_only=True):
    id: str
    title: str  # after its letter, if it is one of a contest
    facts: tuple[str, ...]
    body: DocNode
    samples: tuple[tuple[str, str, DocNode], ...]  # each one's input, output and note
    images: Mapping[str, Path]  # by address
    warnings: tuple[str, ...]


def find_images(
    problem: Problem, document: DocNode, endings: Collection[str]
) -> tuple[dict[str, Path], list[str]]:
    """The files that a document's images name, by address, and a warning for each that is not."""
    addresses = (node.text for node in document.walk() if node.kind == "image")
    files = {address: _image_file(problem, address, endings) for address in addresses}
    return {address: file for address, file in files.items() if file}, [
        f"the image {address[:80]} is left out: it must be a {' or '.join(endings)} file"
        f" of at most {_MOST_IMAGE_MIB} MiB, in the problem's folder or set"
        for address, file in files.items()
        if not file
    ]


def _image_file(problem: Problem, address: str, endings: Collection[str]) -> Path | None:
    folders = problem.presentation.image_folders
    names = [address + ending for ending in ("", *endings) if "\0" not in address]
    for path in (Path(os.path.realpath(folder / name)) for folder in folders for name in names):
        is_allowed = path.suffix.lower() in endings and path.is_relative_to(folders[-1].resolve())
        if is_allowed and os.path.isfile(path) and path.stat().st_size <= _MOST_IMAGE_MIB << 20:
            return path
    return None
