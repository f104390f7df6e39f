"""Hashing a problem, or any part of one, by its content."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import astuple, replace

from hardcase._blob import Blob, FileBlob
from hardcase._cache import content_key
from hardcase._errors import ProblemError
from hardcase._problem.programs import Source


class Digester:
    """Hashes parts of a problem, reading each of its files once."""

    def __init__(self) -> None:
        self._hashes: dict[object, str] = {}

    def sha256(self, blob: Blob) -> str:
        # Tests that are links to one file have a blob each.
        origin = (blob.path, blob.tidy) if isinstance(blob, FileBlob) else blob
        if origin not in self._hashes:
            try:
                self._hashes[origin] = blob.sha256()
            except OSError as error:
                raise ProblemError(f"cannot read {error.filename}: {error.strerror}") from error
        return self._hashes[origin]

    def key(self, value: object) -> str:
        if isinstance(value, Blob):
            return self.sha256(value)
        if isinstance(value, Source):
            value = replace(value, name="")  # a path, which depends on the current folder
        if isinstance(value, Struct):
            return content_key(type(value).__name__, *map(self.key, astuple(value)))
        if isinstance(value, Mapping):
            return content_key("mapping", *sorted(map(self.key, value.items())))
        if isinstance(value, frozenset | set):
            return content_key("set", *sorted(map(self.key, value)))
        if isinstance(value, tuple | list):
            return content_key("sequence", *map(self.key, value))
        if isinstance(value, bytes):
            return content_key("bytes", value)
        return repr(value)
