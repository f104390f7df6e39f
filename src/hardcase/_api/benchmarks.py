"""The public Python API for benchmarks. It is apart so that a plain grade does not import it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from hardcase._errors import UsageError
from hardcase._formats.benchmarks.benchmark import Benchmark
from hardcase._formats.benchmarks.layouts import id_of, problem_of
from hardcase._problem.model import Problem
from hardcase._programs import markdown
from hardcase._programs.languages import language_named, unknown_language
from hardcase._workflows.batch.pass_at_k import pass_at_k

__all__ = ["Benchmark", "code_in_markdown", "load_benchmark", "pass_at_k", "problem_from_record"]


def load_benchmark(path: str | os.PathLike[str]) -> Benchmark:
    """Open a benchmark's file or folder, as a mapping from task ids to problems."""
    if not os.path.exists(path):
        raise UsageError(f"{os.fspath(path)}: no such file or folder")
    return Benchmark(path)


def problem_from_record(record: Mapping[str, Any]) -> Problem:
    """Make the problem of one task in any benchmark's layout, such as a row of a data set."""
    row = _plain(record)
    if not isinstance(row, dict):
        raise UsageError(
            f"a record is a mapping or a row of a table, not a {type(record).__name__}"
        )
    record = _without_empty_cells(row)
    return problem_of(record, id_of(record) or "task", "the record")


def _without_empty_cells(row: dict[str, Any]) -> dict[str, Any]:
    """A table has every column in every row, with None or NaN where it has nothing.

    So has a column of structures. The data of tests is in lists, and stays as it is.
    """
    return {
        key: _without_empty_cells(cell) if isinstance(cell, dict) else cell
        for key, cell in row.items()
        if not (cell is None or (type(cell) is float and cell != cell))
    }


def _plain(value: Any) -> Any:
    """Python's own data in place of a pandas row, and of the NumPy values in it."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "items"):
        return {key: _plain(each) for key, each in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(_plain, value)) if isinstance(value, list) else value


def code_in_markdown(text: str, language: str = "python") -> str:
    """Return the code of a chat answer: after any reasoning, the block that defines something."""
    if not isinstance(text, str):
        raise UsageError(f"an answer is the text of one message, not a {type(text).__name__}")
    if (found := language_named(language)) is None:
        raise UsageError(unknown_language(language))
    return markdown.code_in_markdown(text, found)[0]
