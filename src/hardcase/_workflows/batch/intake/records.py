"""Submissions as JSON Lines: an object a line, with id, language, source and perhaps problem."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from typing import IO

from msgspec.structs import replace

from hardcase._blob import text_encoding
from hardcase._errors import UsageError
from hardcase._workflows.batch.intake.hand_in import (
    MAX_SOURCE_BYTES,
    HandIn,
    Skipped,
    UnreadableError,
)
from hardcase._workflows.batch.intake.record_fields import WrittenNumber, its_keys, whole_text
from hardcase._workflows.batch.intake.record_reader import RecordReader
from hardcase._workflows.batch.intake.rules import IntakeRules
from hardcase._workflows.batch.intake.samples import read_document

MAX_LINE_CHARACTERS = 4 * MAX_SOURCE_BYTES
# An array, or an object whose keys are task numbers.
_DOCUMENT = re.compile(r'\s*(?:\[|\{\s*"\d+"\s*:)')


def read_records(
    file: io.BufferedReader, name: str, rules: IntakeRules
) -> Iterator[HandIn | Skipped]:
    head = file.peek(256)[:256]
    encoding = text_encoding(head) or "utf-8-sig"
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    first_fault = ""
    text, reader = io.TextIOWrapper(file, encoding, errors), RecordReader(rules)
    if rules.benchmark is not None and _DOCUMENT.match(head.decode(encoding, "replace")):
        yield from read_document(text, name, rules)
        return
    for number, line in enumerate(_lines(text), 1):
        # Files that were joined together have a byte-order mark at each seam.
        if line is not None and not (line := line.strip(" \t\r\n\ufeff\x1a\x1e\xa0")):
            continue
        if line and line.startswith(("#", "//", "```")):
            yield Skipped(f"{name}:{number}", "a comment or a Markdown fence")
            continue
        blank = HandIn(id=f"line {number}", origin=f"{name}:{number}")
        try:
            record = _parse(line)
        except UnreadableError as error:
            if not reader.has_met_code and line and re.fullmatch(r"\{|\[\s*(?:\{.*)?", line):
                raise UsageError(
                    f"{name} is one JSON document, not JSON Lines with an object on each line"
                    " (jq -c '.[]' converts a list)"
                ) from None
            first_fault = first_fault or f"{blank.origin}: {error}"
            own_id = _salvaged_id(line)
            fault = f"{blank.id}: {error}" if own_id else str(error)
            yield replace(blank, id=own_id or blank.id, fault=fault)
        else:
            wanted = "source" if rules.benchmark is None else "completion"
            first_fault = first_fault or f'{blank.origin}: no "{wanted}" among {its_keys(record)}'
            yield from reader.hand_ins(record, blank)
    if first_fault and not reader.has_met_code:
        raise UsageError(f"{first_fault}; no other line holds a submission either")


def _lines(text: IO[str]) -> Iterator[str | None]:
    """Yield each line, or None for one that is too long to hold."""
    while line := text.readline(MAX_LINE_CHARACTERS):
        fits = line.endswith("\n") or len(line) < MAX_LINE_CHARACTERS
        yield line if fits else None
        while line and not line.endswith("\n"):
            line = text.readline(1 << 20)


def _parse(line: str | None) -> dict[str, object]:
    if line is None:
        raise UnreadableError(f"longer than the limit of {MAX_LINE_CHARACTERS >> 20} MiB")
    try:
        record = json.loads(line.removesuffix(","), strict=False, parse_float=WrittenNumber)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        raise UnreadableError(f"not JSON ({reason} at column {error.colno})") from None
    except ValueError:
        raise UnreadableError("it has a number of too many digits") from None
    except RecursionError:
        raise UnreadableError("nested too deeply") from None
    if not isinstance(record, dict):
        raise UnreadableError("not a JSON object")
    return record


def _salvaged_id(line: str | None) -> str | None:
    found = re.match(r'\{\s*"id"\s*:\s*"([^"\\]{1,200})"', line or "")
    return whole_text(found[1]) if found else None
