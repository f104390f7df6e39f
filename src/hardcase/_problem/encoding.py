"""Text from a file that a person has saved."""

from __future__ import annotations

import codecs

from hardcase._blob import text_encoding


def decode_text(content: bytes, stated: str | None = None) -> tuple[str, bool]:
    """Return the text with LF line ends, and whether it was taken for Windows-1252.

    What is not Unicode is in the `stated` encoding. With none stated, the caller should warn.
    """
    encoding = text_encoding(content) or "utf-8-sig"
    try:
        text = content.decode(encoding, "strict" if encoding == "utf-8-sig" else "replace")
        assumed = False
    except UnicodeDecodeError:
        content = content.removeprefix(codecs.BOM_UTF8)
        text = content.decode(stated) if stated else content.decode("cp1252", "replace")
        assumed = not stated
    # Old DOS editors end a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a"), assumed
