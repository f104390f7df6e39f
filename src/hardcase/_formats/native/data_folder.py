"""Replacing a folder of test data all at once, so that a failure or a kill leaves the old whole."""

from __future__ import annotations

import ctypes
import os
import shutil
from pathlib import Path

from hardcase._files.atomic import write_atomically, writing
from hardcase._formats.native.manifest import set_aside

_AT_FDCWD = -100
_SWAP_FLAG = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


def recover(folder: Path) -> None:
    """Clear up after a judge that was killed."""
    folder = folder.resolve()
    with writing(folder):
        if set_aside(folder).exists() and not folder.exists():
            set_aside(folder).rename(folder)
    for leftover in (set_aside(folder), _draft_of(folder)):
        shutil.rmtree(leftover, ignore_errors=True)


class FolderDraft:
    """The next content of a folder, made beside it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._path = _draft_of(self._folder)

    def __enter__(self) -> FolderDraft:
        with writing(self._folder):
            self._path.mkdir(parents=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._path, ignore_errors=True)

    def write(self, name: str, content: bytes) -> None:
        with writing(self._folder / name):
            write_atomically(self._path / name, [content])

    def publish(self, dropped: set[str]) -> None:
        """Take the folder's place, with all its files that were neither written nor `dropped`."""
        with writing(self._folder):
            if not self._folder.exists():
                self._path.rename(self._folder)
                return
            for name in set(os.listdir(self._folder)) - set(os.listdir(self._path)) - dropped:
                _duplicate(self._folder / name, self._path / name)
            # Who may read the answers is the author's choice.
            shutil.copymode(self._folder, self._path)
            if not _exchange(self._path, self._folder):
                self._replace_in_two_steps()

    def _replace_in_two_steps(self) -> None:
        """Between the steps the loader finds the old data where it was set aside."""
        aside = self._folder.rename(set_aside(self._folder))
        try:
            self._path.rename(self._folder)
        except BaseException:
            if not self._folder.exists():
                aside.rename(self._folder)
            raise
        shutil.rmtree(aside, ignore_errors=True)


def _draft_of(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.new")


def _duplicate(old: Path, new: Path) -> None:
    if old.is_dir() and not old.is_symlink():
        shutil.copytree(old, new, symlinks=True)
        return
    try:
        os.link(old, new, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(old, new, follow_symlinks=False)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system and the file system can."""
    libc = ctypes.CDLL(None)
    one, other = os.fsencode(first), os.fsencode(second)
    if hasattr(libc, "renameat2"):
        return bool(libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _SWAP_FLAG) == 0)
    return hasattr(libc, "renamex_np") and bool(libc.renamex_np(one, other, _SWAP_FLAG) == 0)
