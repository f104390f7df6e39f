"""The values of a submission's record: names and source text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Self

from hardcase._files.decoding import decode_text
from hardcase._intake.hand_in import UnreadableError

_MAX_NAME_CHARACTERS = 500


class WrittenNumber(float):
    """A number that keeps its text: an id of 1.10 is not 1.1."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def name_in(record: Mapping[str, object], key: str) -> str:
    value = record.get(key)
    if isinstance(value, WrittenNumber) or type(value) is int:
        value = value.text if isinstance(value, WrittenNumber) else str(value)
    if value is not None and not isinstance(value, str):
        raise UnreadableError(f'the record\'s "{key}" is not a string')
    if value and len(value) > _MAX_NAME_CHARACTERS:
        raise UnreadableError(f'the record\'s "{key}" exceeds {_MAX_NAME_CHARACTERS} characters')
    return whole_text(value or "").strip()


def its_keys(record: Mapping[str, object]) -> str:
    return "its keys (" + ", ".join(whole_text(key)[:40] for key in list(record)[:10]) + ")"


def whole_text(text: str) -> str:
    """Make whole text of a name that holds bytes of a Windows code page or half a surrogate."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return decode_text(source_bytes(text)).text
    return text


def source_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")
