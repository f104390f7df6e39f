"""Answers that a browser saves as files."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse

_CHUNK_BYTES = 1 << 16


def download(file_name: str, media_type: str, chunks: Iterable[bytes]) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file_name, safe='')}"
    return StreamingResponse(chunks, 200, {"content-disposition": disposition}, media_type)


def zip_download(stem: str, files: Iterable[tuple[str, Iterable[bytes]]]) -> Response:
    """`files` has each one's name and its chunks. A large zip is not held in memory."""

    def chunks() -> Iterator[bytes]:
        with tempfile.SpooledTemporaryFile(4 << 20) as content:
            with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, parts in files:
                    with archive.open(name, "w") as member:
                        member.writelines(parts)
            content.seek(0)
            yield from iter(lambda: content.read(_CHUNK_BYTES), b"")

    return download(f"{stem}.zip", "application/zip", chunks())
