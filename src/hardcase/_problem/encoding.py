"""Text from a file whose encoding nobody stated."""

from __future__ import annotations

import codecs

from hardcase._blob import wide_encoding


def decode_text(content: bytes) -> tuple[str, bool]:
    """Return the text with LF line ends, and whether its encoding had to be guessed."""
    guessed = False
    if wide := wide_encoding(content):
        text = content.decode(wide, "replace")
    else:
        content = content.removeprefix(codecs.BOM_UTF8)
        try:
            text = content.decode()
        except UnicodeDecodeError:
            text, guessed = content.decode("cp1252", "replace"), True
    # Old DOS editors end a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a"), guessed
