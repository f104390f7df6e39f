"""A file of submissions: JSON Lines or a JSON array, with id, language and source in each."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator

from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._files.records import JsonRecord, read_records
from hardcase._intake.hand_in import (
    MAX_SOURCE_BYTES,
    HandIn,
    Skipped,
)
from hardcase._intake.records.fields import WrittenNumber, its_keys, whole_text
from hardcase._intake.records.reader import RecordReader
from hardcase._intake.rules import IntakeRules

MAX_LINE_CHARACTERS = 4 * MAX_SOURCE_BYTES


def read_record_file(
    file: io.BufferedReader, name: str, rules: IntakeRules
) -> Iterator[HandIn | Skipped]:
    first_fault, reader = "", RecordReader(rules)
    wanted = "source" if rules.tasks is None else "completion"
    for found in _records(file, name, rules):
        origin, record = f"{name}:{found.line}", found.value
        if found.fault and found.text.startswith(("#", "//", "```")):
            yield Skipped(origin, "a comment or a Markdown fence")
            continue
        place = f"record {found.member + 1}" if type(found.member) is int else f"line {found.line}"
        blank = HandIn(id=place, origin=origin)
        if isinstance(record, dict):
            how = "as a string" if wanted in record else f"among {its_keys(record)}"
            first_fault = first_fault or f'{origin}: no "{wanted}" {how}'
            yield from reader.hand_ins(record, blank)
        else:
            fault, own_id = found.fault or "not a JSON object", _salvaged_id(found.text)
            first_fault = first_fault or f"{origin}: {fault}"
            yield replace(blank, id=own_id or place, fault=f"{place}: {fault}" if own_id else fault)
    if first_fault and not reader.has_met_code:
        raise UsageError(f"{first_fault}; no other line holds a submission either")


def _records(file: io.BufferedReader, name: str, rules: IntakeRules) -> Iterator[JsonRecord]:
    """A benchmark's samples may be bare code: a list for each task, by its number or in order."""
    task_ids, in_order = list(rules.tasks or ()), 0
    try:
        for found in read_records(file, MAX_LINE_CHARACTERS, WrittenNumber):
            if not task_ids or found.member is None or isinstance(found.value, dict):
                yield found
                continue
            task = found.member
            if isinstance(task, int):
                task, in_order = task_ids[task % len(task_ids)], in_order + 1
            codes = found.value if isinstance(found.value, list) else [found.value]
            yield replace(found, value={"task_id": task, "code_list": codes})
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from error
    if in_order not in (0, len(task_ids)):
        raise UsageError(
            f"{name} names no tasks, and has {in_order:,} entries for {len(task_ids):,} tasks, so"
            ' its order does not tell which is which; give each sample a "task_id"'
        )


def _salvaged_id(line: str) -> str | None:
    found = re.match(r'\{\s*"id"\s*:\s*"([^"\\]{1,200})"', line)
    return whole_text(found[1]) if found else None
