"""A problem packed for a machine that shares no files with this one."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterator
from pathlib import Path

from hardcase._blob import Blob, FileBlob
from hardcase._errors import JudgeError
from hardcase._problem.digest import Digester
from hardcase._problem.model import Problem
from hardcase._version import __version__

MESSAGE_BYTES = 8 << 20
_MODEL = "problem.pickle"  # every other file is named by its SHA-256

Message = list[tuple[str, bytes]]  # file names, each with bytes to append to that file


class PackedProblem:
    """The pickled model and the files that it refers to, ready to send to a worker."""

    def __init__(self, problem: Problem) -> None:
        self._problem = Problem(id=problem.id, judging=problem.judging)
        self._digester = Digester()
        self.key = self._digester.key((__version__, self._problem))

    def messages(self) -> Iterator[Message]:
        message: Message = []
        size = 0
        for name, piece in self._pieces():
            message.append((name, piece))
            size += len(piece) + len(name)
            if size >= MESSAGE_BYTES:
                yield message
                message, size = [], 0
        yield message

    def _pieces(self) -> Iterator[tuple[str, bytes]]:
        digester = self._digester
        blobs: dict[str, Blob] = {}

        class Packer(pickle.Pickler):
            def persistent_id(self, value: object) -> str | None:
                if not isinstance(value, Blob):
                    return None
                blobs[digester.sha256(value)] = value
                return digester.sha256(value)

        model = io.BytesIO()
        Packer(model).dump(self._problem)
        yield _MODEL, model.getvalue()
        for name, blob in blobs.items():
            yield name, b""
            yield from ((name, chunk) for chunk in blob.chunks())


def store_message(folder: Path, message: Message) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    for name, piece in message:
        with open(folder / name, "ab") as file:
            file.write(piece)


def verify(folder: Path) -> None:
    for path in folder.iterdir():
        if path.name != _MODEL and FileBlob(path).sha256() != path.name:
            raise JudgeError("a test changed while the problem was being sent")


def unpack(folder: Path) -> Problem:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> Blob:
            return FileBlob(folder / name)

    with open(folder / _MODEL, "rb") as file:
        problem: Problem = Unpacker(file).load()
    return problem.with_storage(secret_paths=(folder.parent,))
