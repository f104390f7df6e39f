"""The user's cache: folders named by the content that shaped them, shared between judges."""

from __future__ import annotations

import contextlib
import fcntl
import functools
import os
import sys
import time
from _blake2 import blake2b  # as hashlib has it, without the 4 ms that it takes to load OpenSSL
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from hardcase._errors import JudgeError, UsageError

_DEFAULT_LIMIT_MIB = 2048
_TRIM_INTERVAL_S = 60
_TRIM_GROWTH_SHARE = 0.05
_grown_bytes = 0


def cache_root() -> Path:
    chosen = os.environ.get("HARDCASE_CACHE")
    if chosen:
        return Path(chosen).resolve()
    return user_folder("cache").resolve()


def user_folder(kind: Literal["cache", "config"]) -> Path:
    # The usual case first: importing platformdirs would be a tenth of a small grade.
    home = os.environ.get("HOME", "")
    if sys.platform == "linux" and home and f"XDG_{kind.upper()}_HOME" not in os.environ:
        return Path(home, f".{kind}", "hardcase")
    import platformdirs

    folders = platformdirs.PlatformDirs("hardcase")
    return folders.user_cache_path if kind == "cache" else folders.user_config_path


def content_key(*parts: str | bytes) -> str:
    digest = blake2b(digest_size=16)
    for part in parts:
        content = os.fsencode(part)
        digest.update(b"%d:" % len(content))
        digest.update(content)
    return digest.hexdigest()


class Entry:
    """A finished cache folder. No judge evicts it while this object lives."""

    def __init__(self, path: Path, lock: int) -> None:
        self.path = path
        self._lock = lock

    def __del__(self, close: Callable[[int], None] = os.close) -> None:
        close(self._lock)


def lookup(kind: str, key: str) -> Entry | None:
    path = cache_root() / kind / key
    try:
        entry = Entry(path, os.open(path, os.O_RDONLY | os.O_DIRECTORY))
        fcntl.flock(entry._lock, fcntl.LOCK_SH)
        # It may have been evicted, or evicted and made again, while we waited for the lock.
        if not os.path.samestat(os.fstat(entry._lock), os.stat(path)):
            return None
    except (FileNotFoundError, NotADirectoryError):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return entry


def obtain(kind: str, key: str, fill: Callable[[Path], None]) -> Entry:
    """Return the entry for `key`, first calling `fill` on an empty folder if there is none."""
    while (entry := lookup(kind, key)) is None:
        try:
            if made := _make(cache_root() / kind / key, fill):
                return made
        except OSError as error:
            raise JudgeError(
                f"cannot write {error.filename or cache_root()}: {error.strerror or error}"
                " (HARDCASE_CACHE chooses another cache folder)"
            ) from error
    _trim_if_left_too_large()
    return entry


def remembered(kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
    def fill(folder: Path) -> None:
        (folder / "value").write_bytes(compute())

    entry = obtain(kind, key, fill)
    return (entry.path / "value").read_bytes()


def _make(path: Path, fill: Callable[[Path], None]) -> Entry | None:
    import shutil

    cache_root().mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.draft")
    draft.mkdir(parents=True, exist_ok=True)
    try:
        entry = Entry(path, os.open(draft, os.O_RDONLY | os.O_DIRECTORY))
        # One judge fills the draft; the others wait here, then find it published.
        while not _try_lock(entry._lock):
            if path.exists():
                return None
            time.sleep(0.01)
        if not os.path.samestat(os.fstat(entry._lock), os.stat(draft)):
            return None
    except FileNotFoundError:
        return None
    try:
        if path.exists():
            shutil.rmtree(draft, ignore_errors=True)
            return None
        for leftover in draft.iterdir():  # of a judge that was killed
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        fill(draft)
        draft.rename(path)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        fcntl.flock(entry._lock, fcntl.LOCK_UN)  # the traceback keeps `entry` alive
        raise
    _trim_if_due(_size(path))
    return _share(entry)


def _share(entry: Entry) -> Entry | None:
    # Changing a lock's kind is not atomic, so another judge may evict the entry in between.
    fcntl.flock(entry._lock, fcntl.LOCK_SH)
    return entry if entry.path.exists() else None


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _size(folder: str | Path) -> int:
    total = 4096
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for item in entries:
            is_folder = item.is_dir(follow_symlinks=False)
            total += _size(item.path) if is_folder else item.stat(follow_symlinks=False).st_size
    return total


def limit_bytes() -> int:
    setting = os.environ.get("HARDCASE_CACHE_MIB", str(_DEFAULT_LIMIT_MIB))
    if not setting.isdecimal():
        raise UsageError(f"HARDCASE_CACHE_MIB must be a whole number of MiB, not {setting!r}")
    return int(setting) << 20


@functools.cache  # once in a process
def _trim_if_left_too_large() -> None:
    if not (cache_root() / "trimmed").exists():
        with contextlib.suppress(OSError):
            _trim_if_due(0)


def _trim_if_due(added_bytes: int) -> None:
    """Trim once a minute or after real growth: measuring the whole cache is not free."""
    global _grown_bytes
    _grown_bytes += added_bytes
    limit = limit_bytes()
    stamp = cache_root() / "trimmed"
    with contextlib.suppress(FileNotFoundError):
        is_recent = time.time() - stamp.stat().st_mtime < _TRIM_INTERVAL_S
        if is_recent and _grown_bytes < limit * _TRIM_GROWTH_SHARE:
            return
    _grown_bytes = 0
    stamp.touch()
    entries = []
    # Only names of our own making, in case the cache was pointed at a folder with other things.
    for path in cache_root().glob("*/" + "[0-9a-f]" * 32 + "*"):
        with contextlib.suppress(OSError):
            entries.append((path.stat().st_mtime, _size(path), path))
    excess = sum(size for _, size, _ in entries) - limit
    for _, size, path in sorted(entries):
        if excess <= 0:
            break
        if _evict(path):
            excess -= size
    if excess > 0:  # what is left is in use, so the next judge tries again
        stamp.unlink(missing_ok=True)


def _evict(path: Path) -> bool:
    import shutil

    try:
        entry = Entry(path, os.open(path, os.O_RDONLY | os.O_DIRECTORY))
        if not _try_lock(entry._lock) or not os.path.samestat(os.fstat(entry._lock), path.stat()):
            return False
        # Renamed first, so that a half-removed entry is never found.
        renamed = path.rename(path.with_name(f"{path.name[:32]}.{os.urandom(4).hex()}.evicted"))
    except OSError:
        return False
    shutil.rmtree(renamed, ignore_errors=True)
    return True
