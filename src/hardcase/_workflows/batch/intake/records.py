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
from hardcase._programs.languages import (
    Language,
    language_for_file,
    language_named,
    languages,
    unknown_language,
)
from hardcase._workflows.batch.intake.hand_in import (
    MAX_SOURCE_BYTES,
    HandIn,
    Skipped,
    UnreadableError,
)
from hardcase._workflows.batch.intake.rules import IntakeRules

MAX_LINE_CHARACTERS = 4 * MAX_SOURCE_BYTES
_MAX_NAME_CHARACTERS = 500


def read_records(
    file: io.BufferedReader, name: str, rules: IntakeRules
) -> Iterator[HandIn | Skipped]:
    encoding = text_encoding(file.peek(256)[:256]) or "utf-8-sig"
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    first_fault = ""
    readable = 0
    for number, line in enumerate(_lines(io.TextIOWrapper(file, encoding, errors)), 1):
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
            if not readable and line and re.fullmatch(r"\{|\[\s*(?:\{.*)?", line):
                raise UsageError(
                    f"{name} is one JSON document, not JSON Lines with an object on each line"
                    " (jq -c '.[]' converts a list)"
                ) from None
            first_fault = first_fault or f"{blank.origin}: {error}"
            own_id = _salvaged_id(line)
            fault = f"{blank.id}: {error}" if own_id else str(error)
            yield replace(blank, id=own_id or blank.id, fault=fault)
        else:
            readable += "source" in record
            first_fault = first_fault or f'{blank.origin}: no "source" among {_keys(record)}'
            yield _hand_in(record, blank, rules)
    if first_fault and not readable:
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
        # Numbers stay as they were written: an id of 1.10 is not 1.1.
        record = json.loads(line.removesuffix(","), strict=False, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        raise UnreadableError(f"not JSON ({reason} at column {error.colno})") from None
    except RecursionError:
        raise UnreadableError("nested too deeply") from None
    if not isinstance(record, dict):
        raise UnreadableError("not a JSON object")
    return {key.strip().lower(): value for key, value in record.items()}


def _salvaged_id(line: str | None) -> str | None:
    found = re.match(r'\{\s*"id"\s*:\s*"([^"\\]{1,200})"', line or "")
    return _clean(found[1]) if found else None


def _hand_in(record: dict[str, object], blank: HandIn, rules: IntakeRules) -> HandIn:
    try:
        blank = replace(blank, id=_name(record, "id") or blank.id)
        blank = replace(blank, student=_name(record, "student"))
        problem = _name(record, "problem") or rules.problems.in_path(f"{blank.id}/")
        blank = replace(blank, problem=problem)
        source = record.get("source")
        content = _source_bytes(source) if isinstance(source, str) else b""
        language = _language(_name(record, "language"), blank.id, content, rules)
        if not isinstance(source, str):
            found = f"among {_keys(record)}" if "source" not in record else "as a string"
            raise UnreadableError(f'the record has no "source" {found}')
    except UnreadableError as error:
        return replace(blank, fault=str(error))
    files = {f"submission{language.extensions[0]}": content}
    return replace(blank, language=language.id, files=files)


def _name(record: dict[str, object], key: str) -> str:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise UnreadableError(f'the record\'s "{key}" is not a string')
    if value and len(value) > _MAX_NAME_CHARACTERS:
        raise UnreadableError(f'the record\'s "{key}" exceeds {_MAX_NAME_CHARACTERS} characters')
    return _clean(value or "").strip()


def _language(name: str, submission: str, content: bytes, rules: IntakeRules) -> Language:
    own = _language_called(name) if name else language_for_file(submission, content)
    if name and own is None:
        raise UnreadableError(unknown_language(name))
    chosen = rules.language_for(own)
    if chosen is None:
        raise UnreadableError('the record has no "language" (--language gives one to all such)')
    return languages()[chosen]


def _language_called(name: str) -> Language | None:
    """Know a language by the names that judges give it too: "Python 3", "GNU C++17 (64)"."""
    bare = name.lower().removeprefix("gnu ").partition("(")[0].rstrip("0123456789. _-")
    if re.match(r"(?:python|pypy|py)\s*2", name.lower()):
        return language_named(name)  # another language, unless the user has defined it
    return language_named(name) or language_named(bare) or language_for_file(f"a.{bare.strip('.')}")


def _keys(record: dict[str, object]) -> str:
    return "its keys (" + ", ".join(_clean(key)[:40] for key in list(record)[:10]) + ")"


def _clean(text: str) -> str:
    """Make whole text of a name that holds bytes of a Windows code page or half a surrogate."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _source_bytes(text).decode("cp1252", "replace")
    return text


def _source_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")
