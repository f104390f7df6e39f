"""The files of a zip that was handed in. Anyone may have made it."""

from __future__ import annotations

import zipfile
import zlib
from typing import IO

from hardcase._errors import UsageError
from hardcase._problem.source import MAX_FILES


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def files_in_zip(zipped: str | IO[bytes], limit_kib: int) -> dict[str, bytes]:
    """Raises UsageError, in words that follow the zip's name."""
    files = {}
    try:
        with zipfile.ZipFile(zipped) as archive:
            members = archive.infolist()
            if len(members) > MAX_FILES or sum(m.file_size for m in members) > limit_kib << 10:
                limit = f"{limit_kib / 1024:g} MiB"
                raise UsageError(f"unpacks to more than {MAX_FILES:,} files or {limit}")
            for member in members:
                name = member.filename.replace("\\", "/").removeprefix("./")
                if name.endswith("/"):
                    continue
                # With any other method, zipfile unpacks past the size that was asked for.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise UsageError("must be made with the usual compression, deflate")
                with archive.open(member) as file:
                    files[name] = file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as cause:
        raise UsageError(f"is damaged or cannot be opened: {cause}") from cause
    return files
