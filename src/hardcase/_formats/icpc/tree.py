"""A package's files as the format sees them, and what was untidy about them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from hardcase._errors import ProblemError
from hardcase._files.decoding import decode_text
from hardcase._problem.source import is_litter

# The format's own pattern, and the plus signs of its own extension .c++.
_VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*(?:c\+\+)?")
_MAX_DEPTH = 32
_MAX_LISTED = 500_000


class Item(Struct, frozen=True):
    """A file or folder of a package."""

    name: str
    relative: str  # to the package, with forward slashes
    target: str  # the real path, after every link
    is_folder: bool


class Tree:
    """A package's files. Every read goes through here, so that no link leads out of it."""

    def __init__(self, folder: Path, shown: str) -> None:
        self.root = Item("", "", os.path.realpath(folder), is_folder=True)
        self.shown = shown
        self.warnings: list[str] = []
        self.remarks: list[str] = []
        self._listed = 0

    def path(self, relative: str) -> str:
        return os.path.join(self.shown, relative).rstrip("/")

    def error(self, relative: str, cause: str) -> ProblemError:
        return ProblemError(f"{self.path(relative)}: {cause}")

    def warn(self, relative: str, cause: str) -> None:
        """Note something that whoever grades should know."""
        self.warnings.append(f"{self.path(relative)}: {cause}")

    def remark(self, relative: str, cause: str) -> None:
        """Note something that only matters to whoever checks the package."""
        self.remarks.append(f"{relative}: {cause}")

    def find(self, relative: str) -> Item | None:
        target = os.path.join(self.root.target, relative)
        if not os.path.lexists(target):
            return None
        item = self.inside(_linked(relative, target))
        if not os.path.exists(item.target):
            raise self.error(relative, "this link is broken")
        return item

    def folder(self, *candidates: str) -> Item | None:
        """Return the first of these folders that holds anything."""
        for relative in candidates:
            item = self.find(relative)
            if item and item.is_folder and self.listing(item):
                return item
        return None

    def inside(self, item: Item) -> Item:
        if not self._holds(item):
            raise self.error(
                item.relative, "this link points outside the package; put a copy in its place"
            )
        return item

    def _holds(self, item: Item) -> bool:
        return (item.target + os.sep).startswith(self.root.target.rstrip(os.sep) + os.sep)

    def _link_out(self, item: Item) -> Item | None:
        if not self._holds(item):
            return item
        inner = filter(has_valid_name, self.listing(item) if item.is_folder else ())
        return next(filter(None, map(self._link_out, inner)), None)

    def listing(self, folder: Item) -> list[Item]:
        """Return all but hidden files, in name order. Call `inside` on those that are used."""
        self.inside(folder)
        if folder.relative.count("/") > _MAX_DEPTH:
            raise self.error(
                "/".join(folder.relative.split("/")[:4]),
                f"folders nest more than {_MAX_DEPTH} deep here, or a link leads in a circle",
            )
        try:
            with os.scandir(folder.target) as entries:
                found = sorted(entries, key=lambda entry: entry.name)
        except OSError as error:
            raise self.error(folder.relative, error.strerror or str(error)) from error
        # Links to folders can make a few files look like billions.
        self._listed += len(found)
        if self._listed > _MAX_LISTED:
            raise self.error(
                "", f"it holds more than {_MAX_LISTED:,} files, counting through links"
            )
        prefix = folder.relative and folder.relative + "/"
        return [
            _linked(prefix + entry.name, entry.path)
            if entry.is_symlink()
            else Item(entry.name, prefix + entry.name, entry.path, entry.is_dir())
            for entry in found
            if not entry.name.startswith("-") and not is_litter(entry.name)
        ]

    def members(self, folder: Item, *, optional: bool = False) -> Iterator[Item]:
        """Yield what the format counts as being in a folder of programs.

        Grading can do without `optional` ones, so a link out skips the program and refuses nothing.
        """
        for item in self.listing(folder):
            if not has_valid_name(item):
                self.remark(item.relative, "ignored, as the format does not allow its name")
            elif optional and (link := self._link_out(item)):
                name = "it" if link is item else link.relative.removeprefix(f"{item.relative}/")
                self.warn(item.relative, f"skipped, as {name} is a link out of the package")
            elif not os.path.exists(self.inside(item).target):
                self.remark(item.relative, "ignored, as the link is broken")
            else:
                yield item

    def walk(self, folder: Item) -> Iterator[tuple[str, Item]]:
        """Yield every file below a folder, with its path from there."""
        for item in self.members(folder):
            if item.is_folder:
                yield from ((f"{item.name}/{name}", file) for name, file in self.walk(item))
            else:
                yield item.name, item

    def read(self, item: Item, limit_bytes: int = 16 << 20) -> bytes:
        if not os.path.isfile(self.inside(item).target):
            raise self.error(item.relative, "this is not a file")
        try:
            with open(item.target, "rb") as file:
                content = file.read(limit_bytes + 1)
        except OSError as error:
            raise self.error(item.relative, error.strerror or str(error)) from error
        if len(content) > limit_bytes:
            raise self.error(item.relative, f"it is larger than {limit_bytes >> 20} MiB")
        return content

    def text(self, item: Item) -> str:
        return decode_text(self.read(item)).text


def has_valid_name(item: Item) -> bool:
    return _VALID_NAME.fullmatch(item.name) is not None


def _linked(relative: str, path: str) -> Item:
    target = os.path.realpath(path)
    return Item(relative.rpartition("/")[2], relative, target, os.path.isdir(target))
