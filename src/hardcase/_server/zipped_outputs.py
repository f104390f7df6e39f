"""A zip of outputs. It is stored as it came, and opened with care: anyone may have made it."""

from __future__ import annotations

import io
import zipfile
import zlib

from hardcase._problem.model import Source
from hardcase._problem.source import MAX_FILES, is_litter
from hardcase._programs.outputs import OUTPUTS
from hardcase._server.refusals import RefusedError

_LIMIT_MIB = 32


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unzipped(content: bytes) -> Source:
    files = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if len(members) > MAX_FILES or sum(m.file_size for m in members) > _LIMIT_MIB << 20:
                raise RefusedError(422, f"a zip may hold {MAX_FILES:,} files and {_LIMIT_MIB} MiB")
            for member in members:
                name = member.filename.replace("\\", "/").removeprefix("./")
                if name.endswith("/") or any(map(is_litter, name.split("/"))):
                    continue
                # With any other method, zipfile unpacks past the size that was asked for.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise RefusedError(422, "make the zip with the usual compression, deflate")
                with archive.open(member) as file:
                    files[name] = file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as cause:
        raise RefusedError(422, "the zip is damaged, or needs a password") from cause
    if not files:
        raise RefusedError(422, "the zip holds no outputs")
    return Source("submission", files, OUTPUTS)
