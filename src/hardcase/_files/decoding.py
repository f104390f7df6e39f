"""Turning the bytes of a file that a person has saved into text."""

from __future__ import annotations

import re

from msgspec import Struct


class DecodedText(Struct, frozen=True):
    text: str  # with LF line ends
    guess: str = ""  # the encoding that was chosen, if it is not Unicode: name it to the user


def encoding_of(content: bytes, *, dos: bool = False) -> str:
    """The codec that reads `content`. With `dos` it may be one of DOS's, as names in a zip are."""
    # Every grade reads some UTF-8, and starting chardet would double the time of a short one.
    if not re.search("[\0\udc80-\udcff]", content.decode(errors="surrogateescape")):
        return "utf-8"
    import chardet

    # Encodings that nothing saves in today would win by chance on a file with few accents.
    era = chardet.EncodingEra.ALL if dos else chardet.EncodingEra.MODERN_WEB
    return (
        chardet.detect(content, False, era, max_bytes=len(content))["encoding"] or "utf-8"
    ).lower()


def decode_text(content: bytes, stated: str | None = None) -> DecodedText:
    """Decode a file. `stated` is the encoding that the user gave for what is not Unicode."""
    encoding = encoding_of(content)
    guess = "" if encoding.startswith("utf") else encoding
    text = content.decode(stated) if guess and stated else content.decode(encoding, "replace")
    # Old DOS editors end a file with Ctrl-Z.
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    return DecodedText(text.replace("\r\n", "\n").replace("\r", "\n"), "" if stated else guess)
