"""Turning users' bytes and names into text that is safe to show."""

from __future__ import annotations

import re
from pathlib import Path

PART_OF_NAMES = "\xa0\u200c\u200d\u202f\u3000"  # spaces and joiners that some scripts need
_split_at_numbers = re.compile(r"([0-9]{1,100})").split


def decode(content: bytes) -> str:
    """Decode for display; bytes that are not UTF-8 appear as \\xNN."""
    return content.decode("utf-8", "backslashreplace")


def storable(text: str) -> str:
    """Spell out the bytes of a path that is not UTF-8, which no store or report can hold."""
    return text.encode(errors="backslashreplace").decode()


def visible(text: str, keep: str = "\n\t") -> str:
    """Spell out control and invisible characters, so that they neither act nor hide."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in keep else char.encode("unicode_escape").decode()
        for char in text
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def natural_key(name: str) -> list[str | int]:
    """Sorts 9 before 10. Importing natsort for this would add 19 ms to every grade."""
    parts: list[str | int] = _split_at_numbers(name)
    parts[1::2] = map(int, parts[1::2])
    parts += (-1, name)  # settles 01 against 1
    return parts


def did_you_mean(word: str, choices: list[str]) -> str:
    """Return ` (did you mean X?)` for the nearest choice, or nothing."""
    import difflib

    nearest = [choice for choice in choices if choice.casefold() == word.casefold()]
    nearest += difflib.get_close_matches(word, choices, n=1, cutoff=0.55)
    return f" (did you mean {nearest[0]}?)" if nearest else ""


def shown_path(path: Path) -> str:
    """The path as a user would type it here."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def seconds(value: float) -> str:
    """A duration to two digits, in a unit that suits it."""
    if value > 3.2e10:
        return "over 1,000 years"
    units = ((3.156e7, "years"), (86400, "days"), (3600, "hours"), (60, "minutes"))
    size, unit = next((each for each in units if value >= 3 * each[0]), (1, "s"))
    return f"{float(f'{value / size:.2g}'):,g} {unit}"
