"""A problem set as a contest: its credits, its order and its letters."""

from __future__ import annotations

from msgspec import Struct


class Credits(Struct, frozen=True, kw_only=True):
    source: str = ""  # such as a contest's title
    authors: tuple[str, ...] = ()
    license: str = ""

    @property
    def line(self) -> str:
        terms = self.license.upper() if self.license.startswith("cc") else self.license
        parts = (
            f"By {', '.join(self.authors)}" * bool(self.authors),
            f"Licence: {terms}" * bool(terms),
        )
        return " · ".join(filter(None, parts))


class Contest(Struct, frozen=True, kw_only=True):
    """What a problem set says of itself."""

    id: str
    credits: Credits = Credits()  # its `source` is the title
    problems: tuple[str, ...] = ()  # ids, in the order of their letters
    lists_problems: bool = False  # else they are all that the set has
    start: str = ""  # ISO 8601, with an offset from UTC
    duration_minutes: int | None = None
    warnings: tuple[str, ...] = ()


def problem_letter(index: int) -> str:
    """A to Z, then AA."""
    return (problem_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
