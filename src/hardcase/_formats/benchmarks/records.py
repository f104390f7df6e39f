"""The records of a benchmark, from JSON Lines, a JSON array, Parquet or APPS's folders."""

from __future__ import annotations

import gzip
import io
import json
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO, Any, cast

from msgspec import Struct

from hardcase._blob import text_encoding
from hardcase._errors import ProblemError, ToolchainError
from hardcase._files.decoding import decode_text
from hardcase._formats.benchmarks.files import APPS_MARK, data_files, task_folders
from hardcase._json_stream import JsonStream, parse

_APPS_FILES = {
    "question": APPS_MARK,
    "input_output": "input_output.json",
    "solutions": "solutions.json",
    "starter_code": "starter_code.py",
}


class Found(Struct, frozen=True):
    """One record, and what is needed to read it again."""

    record: dict[str, Any]
    where: str
    stored: str | Path  # its JSON, or its folder


def read_records(path: Path, shown: str) -> Generator[Found, None, None]:
    if not path.is_dir():
        yield from _file_records(path, shown)
    elif folders := [path] if (path / APPS_MARK).exists() else task_folders(path):
        yield from (Found(folder_record(each), str(each), each) for each in folders)
    else:
        for file in data_files(path):
            yield from _file_records(file, f"{shown}/{file.name}")


def folder_record(folder: Path) -> dict[str, Any]:
    """An APPS folder, with the keys that the same problem has in APPS's JSON Lines."""
    record: dict[str, Any] = {}
    try:
        if (folder / "metadata.json").exists():
            record |= parse(decode_text((folder / "metadata.json").read_bytes()).text)
        for key, name in _APPS_FILES.items():
            file = folder / name
            record[key] = decode_text(file.read_bytes()).text if file.exists() else ""
    except OSError as error:
        raise ProblemError(f"cannot read {error.filename}: {error.strerror}") from error
    except (ValueError, TypeError) as error:
        raise ProblemError(f"{folder / 'metadata.json'} is not a JSON object: {error}") from error
    return record | {"problem_id": folder.name}


def _file_records(path: Path, shown: str) -> Iterator[Found]:
    try:
        with open(path, "rb") as file:
            head = file.peek(64)
            if head.startswith(b"version https://git-lfs"):
                raise ProblemError(f"{shown} is a Git LFS pointer; `git lfs pull` fetches the data")
            if head.startswith(b"PAR1"):
                yield from _parquet_records(file, shown)
            elif head.startswith(b"\x1f\x8b"):
                unpacked = cast("io.BufferedReader", gzip.GzipFile(fileobj=file))
                yield from _json_records(unpacked, shown)
            else:
                yield from _json_records(file, shown)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ProblemError(f"cannot read {shown}: {cause}") from error
    except UnicodeDecodeError as error:
        raise ProblemError(f"{shown} is not UTF-8, as JSON must be") from error
    except ValueError as error:
        raise ProblemError(f"{shown}: {error}") from error


def _json_records(file: io.BufferedReader, shown: str) -> Iterator[Found]:
    encoding = text_encoding(file.peek(256)[:256]) or "utf-8-sig"
    with io.TextIOWrapper(file, encoding) as text:
        yield from _stream_records(JsonStream(text), shown)


def _stream_records(stream: JsonStream, shown: str) -> Iterator[Found]:
    while opening := stream.peek():
        for _ in stream.members() if opening == "[" else [None]:
            line = stream.line
            record, text = stream.value()
            if not isinstance(record, dict):
                raise ValueError(f"line {line}: not a JSON object")
            yield Found(record, f"{shown}:{line}", text)


def _parquet_records(file: IO[bytes], shown: str) -> Iterator[Found]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ModuleNotFoundError as error:
        raise ToolchainError(
            f"{shown} is Parquet: install hardcase with its extra, hardcase[benchmarks]"
        ) from error
    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns = [name for name in table.schema_arrow.names if name != "incorrect_solutions"]
        rows = table.iter_batches(batch_size=1, columns=columns, use_threads=False)
        for number, row in enumerate(rows, 1):
            (record,) = row.to_pylist()
            text = json.dumps(record, default=str)
            yield Found(record, f"{shown}, row {number}", text)
    except pyarrow.ArrowException as error:
        raise ValueError(f"not readable as Parquet: {error}") from error
