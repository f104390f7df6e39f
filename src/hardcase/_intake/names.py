"""File names that were saved in a code page instead of UTF-8."""

from __future__ import annotations

import unicodedata

from hardcase._files.decoding import encoding_of

_SAMPLE = 500


class NameDecoder:
    """Decodes names as UTF-8 where they are, else by the chosen or the likeliest code page."""

    def __init__(self, chosen: str | None = None) -> None:
        self._chosen = chosen
        self.guessed: set[str] = set()

    def decode_all(self, names: list[bytes]) -> list[str]:
        """Decode the names of one folder or archive, which share their code page."""
        legacy = [name for name in names if not _is_utf8(name)]
        encoding = self._chosen or "utf-8"
        if legacy and not self._chosen:
            encoding = encoding_of(b"\n".join(legacy[:_SAMPLE]), dos=True)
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
