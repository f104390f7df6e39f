"""A batch's rows for spreadsheets (CSV) and for programs (JSON Lines)."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from hardcase._contest.gradebook import gradebook_csv
from hardcase._workflows.batch.rows import BatchRow

COLUMNS = (
    *("submission", "problem", "verdict", "score", "max_score", "passed", "total_cases"),
    *("student", "language", "cpu_s", "memory_kib", "failed_case", "message", "notes"),
    *("origin", "feedback", "worker", "isolation"),
)


def csv_lines(rows: Iterable[BatchRow], *, with_feedback: bool) -> Iterator[bytes]:
    records = (_fields(row, with_feedback) for row in rows)
    return gradebook_csv(COLUMNS, ([fields[column] for column in COLUMNS] for fields in records))


def json_lines(rows: Iterable[BatchRow], *, with_feedback: bool) -> Iterator[str]:
    for row in rows:
        result = row.result
        cases = msgspec.to_builtins(row.cases)
        for case in cases:
            del case["evidence"]
        record = {
            "schema": 1,
            **_fields(row, with_feedback),
            "unreadable": row.is_unreadable,
            "lenient": row.is_lenient,
            "share_passed": result.share_passed if result else 0.0,
            "model": row.submission.model,
            "limits": result.limits if result and result.limits.time_s else None,
            "compiler_output": row.compiler_output,
            "groups": result.groups if result else (),
            "cases": cases,
        }
        line = msgspec.json.encode(record).decode()
        # In ASCII, no reader finds a line break inside a record and no terminal a control.
        if not line.isascii() or row.submission.other_keys:
            line = json.dumps(_with_other_keys(json.loads(line), row), separators=(",", ":"))
        yield line + "\n"


def _with_other_keys(record: dict[str, Any], row: BatchRow) -> dict[str, Any]:
    """Add the keys of the submission's own record. One whose name is taken gets a prefix."""
    others = json.loads(row.submission.other_keys or "{}", parse_constant=lambda _: None)
    if "model" in others:
        record["model"] = others.pop("model")
    for key, value in others.items():
        while key in record:
            key = f"record_{key}"
        record[key] = value
    return record


def _fields(row: BatchRow, with_feedback: bool) -> dict[str, Any]:
    submission, failure = row.submission, row.first_failure
    return {
        "submission": submission.id,
        "problem": submission.problem,
        "verdict": row.verdict,
        "score": row.score,
        "max_score": row.max_score,
        "passed": row.passed,
        "total_cases": row.total_cases,
        "student": submission.student,
        "language": submission.language,
        "cpu_s": round(max(case.cpu_s for case in row.cases), 4) if row.cases else None,
        "memory_kib": max(case.memory_kib for case in row.cases) if row.cases else None,
        "failed_case": failure.name if failure else "",
        "message": row.message,
        "notes": row.notes,
        "origin": submission.origin,
        "feedback": f"feedback/{row.page}" if with_feedback else "",
        "worker": row.worker,
        "isolation": row.result.isolation if row.result else "",
    }
