"""Reading the tasks of a benchmark from JSON, Parquet or APPS's folders."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO, Any

from msgspec import Struct

from hardcase._errors import ProblemError, ToolchainError
from hardcase._files.decoding import decode_text
from hardcase._files.records import parse, read_records
from hardcase._formats.benchmarks.files import APPS_MARK, data_files, task_folders

_APPS_FILES = {
    "question": APPS_MARK,
    "input_output": "input_output.json",
    "solutions": "solutions.json",
    "starter_code": "starter_code.py",
}


class StoredTask(Struct, frozen=True):
    """One task's record, and what is needed to read it again."""

    record: dict[str, Any]
    where: str
    stored: str | Path  # its JSON, or its folder


def stored_tasks(path: Path, shown: str) -> Generator[StoredTask, None, None]:
    if not path.is_dir():
        yield from _file_records(path, shown)
    elif folders := [path] if (path / APPS_MARK).exists() else task_folders(path):
        yield from (StoredTask(folder_record(each), str(each), each) for each in folders)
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


def _file_records(path: Path, shown: str) -> Iterator[StoredTask]:
    try:
        with open(path, "rb") as file:
            head = file.peek(64)
            if head.startswith(b"version https://git-lfs"):
                raise ProblemError(f"{shown} is a Git LFS pointer; `git lfs pull` fetches the data")
            if head.startswith(b"PAR1"):
                yield from _parquet_records(file, shown)
                return
            for each in read_records(file):
                if not isinstance(each.value, dict):
                    raise ValueError(f"line {each.line}: {each.fault or 'not a JSON object'}")
                if not each.text.isascii() and re.search("[\udc80-\udcff]", each.text):
                    raise ValueError(f"line {each.line}: not UTF-8, as JSON must be")
                yield StoredTask(each.value, f"{shown}:{each.line}", each.text)
    except OSError as error:
        raise ProblemError(f"cannot read {shown}: {error.strerror or error}") from error
    except ValueError as error:
        raise ProblemError(f"{shown}: {error}") from error


def _parquet_records(file: IO[bytes], shown: str) -> Iterator[StoredTask]:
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
            yield StoredTask(record, f"{shown}, row {number}", text)
    except pyarrow.ArrowException as error:
        raise ValueError(f"not readable as Parquet: {error}") from error
