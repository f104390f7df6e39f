"""A package's statement and samples, for showing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hardcase._formats.icpc.data import Folder
from hardcase._formats.icpc.folder import IcpcFolder, Item
from hardcase._formats.icpc.metadata import Metadata
from hardcase._formats.icpc.settings import substitute
from hardcase._problem.model import Presentation, Sample
from hardcase._text import decode

_SAMPLE_BYTES = 1 << 16
_TITLE = r"\\problemname\s*\{((?:[^{}]|\{[^{}]*\})*)\}"


def read_presentation(package: IcpcFolder, metadata: Metadata, data: Folder) -> Presentation:
    """The statement is in English if the package has that."""
    homes = ("statement", "problem_statement")
    shown = Presentation(
        title=metadata.title,
        image_folders=tuple(Path(package.root, name) for name in (*homes, "")),
        samples=tuple(_samples(package, metadata, data)),
    )
    folder = package.folder(*homes)
    items = [
        item
        for item in (package.listing(folder) if folder else ())
        if item.name.startswith("problem.") and not item.is_folder
    ]
    texts = [item for item in items if item.name.endswith((".md", ".tex"))]
    if not texts:
        nearby = items + package.listing(package.top)
        pdf = next((item for item in nearby if re.fullmatch(r"problem\..*pdf", item.name)), None)
        return replace(shown, statement=f"The statement is in {pdf.relative}." if pdf else "")
    item = min(texts, key=lambda each: each.name.split(".")[1] not in ("en", "md", "tex"))
    text = package.text(item.relative)
    if item.name.endswith(".md"):
        markers = {"nextsample": "", "remainingsamples": ""}
        return replace(shown, statement=substitute(text, {**metadata.constants, **markers}).strip())
    text = re.sub(
        r"\\constant\{([\w.]+)\}", lambda use: metadata.constants.get(use[1], use[0]), text
    )
    title = re.search(r"%%\s*plainproblemname:(.*)", text) or re.search(_TITLE, text)
    name = metadata.title or (title[1].strip() if title else "")
    return replace(shown, title=name, statement=text, markup="latex")


def _samples(package: IcpcFolder, metadata: Metadata, data: Folder) -> Iterator[Sample]:
    for folder in data.folders():
        if folder.name.partition("/")[0] != "sample":
            continue
        for stem in sorted({_stem(name) for name in folder.files} - {""}):
            shown = [
                next((folder.files[stem + end] for end in ends if stem + end in folder.files), None)
                for ends in ((".in.statement", ".in"), (".ans.statement", ".out", ".ans"))
            ]
            if talk := folder.files.get(f"{stem}.interaction"):
                note = "Lines with < come from the judge, and lines with > from the solution."
                yield Sample(_head(package, talk), "", note)
            elif shown[0] and shown[1] and (not metadata.interactive or ".in." in shown[0].name):
                # An interactor's input is the secret that the solution has to find.
                yield Sample(_head(package, shown[0]), _head(package, shown[1]))


def _stem(name: str) -> str:
    ending = next(
        (end for end in (".in", ".in.statement", ".interaction") if name.endswith(end)), ""
    )
    return name.removesuffix(ending) if ending else ""


def _head(package: IcpcFolder, item: Item) -> str:
    content = package.test_file(item.relative).read(_SAMPLE_BYTES + 1)
    return decode(content[:_SAMPLE_BYTES]) + ("…\n" if len(content) > _SAMPLE_BYTES else "")
