"""A package's files as the ICPC format sees them: without hidden ones and forbidden names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from hardcase._files.package_folder import PackageFolder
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


class IcpcFolder(PackageFolder):
    def __init__(self, path: Path, shown: str) -> None:
        super().__init__(path, shown)
        self.top = Item("", "", str(self.root), is_folder=True)
        self.remarks: list[str] = []
        self._listed = 0

    def remark(self, relative: str, cause: str) -> None:
        """Note something that only matters to whoever checks the package."""
        self.remarks.append(f"{relative}: {cause}")

    def item(self, relative: str) -> Item | None:
        target = os.path.join(self.root, relative)
        if not os.path.lexists(target):
            return None
        item = self.inside(_linked(relative, target))
        if not os.path.exists(item.target):
            raise self.error(relative, "this link is broken")
        return item

    def folder(self, *candidates: str) -> Item | None:
        """Return the first of these folders that holds anything."""
        for relative in candidates:
            item = self.item(relative)
            if item and item.is_folder and self.listing(item):
                return item
        return None

    def inside(self, item: Item) -> Item:
        self.confined(item.relative, item.target)
        return item

    def _link_out(self, item: Item) -> Item | None:
        if not self.holds(item.target):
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


def has_valid_name(item: Item) -> bool:
    return _VALID_NAME.fullmatch(item.name) is not None


def _linked(relative: str, path: str) -> Item:
    target = os.path.realpath(path)
    return Item(relative.rpartition("/")[2], relative, target, os.path.isdir(target))
