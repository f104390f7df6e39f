"""File names that were saved in a code page instead of UTF-8."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterable

from hardcase._errors import UsageError

# What the letters of a name look like when the code page is the right one, likeliest page first.
_LATIN = r"(?:[A-Za-z]|(?<![^\0-\x7f]{2})[À-ÖØ-öø-ž])+"
_RUSSIAN = r"(?:[A-Za-z]|[А-ЯЁ][а-яё]*|^[а-яё]+)+"  # noqa: RUF001
_PLAUSIBLE = {
    "cp850": _LATIN,
    "cp1252": _LATIN,
    "cp866": _RUSSIAN,
    "cp932": r"[A-Za-z々ぁ-ヿ一-鿿]+",
    "cp1251": _RUSSIAN,
    "euc_kr": r"[A-Za-z가-힣]+",
    "gb2312": r"[A-Za-z一-鿿]+",
    "cp950": r"[A-Za-z一-鿿]+",
    "gbk": r"[A-Za-z一-鿿]+",
}
_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_SAMPLE = 500


class NameDecoder:
    """Decodes names as UTF-8 where they are, else by the chosen or the likeliest code page."""

    def __init__(self, chosen: str | None = None) -> None:
        try:
            b"a".decode(codecs.lookup(chosen or "utf-8").name, "ignore")
        except LookupError:
            raise UsageError(f"--name-encoding: {chosen!r} is not a text encoding") from None
        self._chosen = chosen
        self.guessed: set[str] = set()

    def decode_all(self, names: list[bytes]) -> list[str]:
        """Decode the names of one folder or archive, which share their code page."""
        legacy = [name for name in names if not _is_utf8(name)]
        encoding = self._chosen or "utf-8"
        if legacy and not self._chosen:
            encoding = _likeliest(legacy[:_SAMPLE])
            self.guessed.add(encoding)
        return [
            # macOS stores an accent apart from its letter.
            unicodedata.normalize(
                "NFC", name.decode("utf-8" if _is_utf8(name) else encoding, "backslashreplace")
            )
            for name in names
        ]


def _is_utf8(name: bytes) -> bool:
    try:
        name.decode()
    except UnicodeDecodeError:
        return False
    return True


def _likeliest(names: list[bytes]) -> str:
    return max(_PLAUSIBLE, key=lambda encoding: _plausible_count(names, encoding))


def _plausible_count(names: Iterable[bytes], encoding: str) -> int:
    count = 0
    for name in names:
        words = _WORD.findall(name.decode(encoding, "replace"))
        count += all(re.fullmatch(_PLAUSIBLE[encoding], word) for word in words)
    return count
