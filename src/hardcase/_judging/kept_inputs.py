"""Keeping an input in the cache, where the user can pick it up."""

from __future__ import annotations

from hardcase import _cache
from hardcase._blob import MemoryBlob
from hardcase._errors import HardcaseError


def keep_input(content: bytes, name: str = "input.in") -> str | None:
    """Return the file's path, or None if the cache cannot be written."""
    try:
        key = _cache.content_key(name, content)
        entry = _cache.obtain("kept", key, lambda folder: MemoryBlob(content).save(folder / name))
    except HardcaseError:
        return None
    return str(entry.path / name)


def where_kept(content: bytes, name: str = "input.in") -> str:
    """Keep the input, and return the end of a sentence about it."""
    path = keep_input(content, name)
    return f"is kept in {path}" if path else "could not be kept"
