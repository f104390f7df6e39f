"""Java ties file names to class names, and starts from a class rather than a file."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Mapping

_NOT_CODE = (
    r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?'
)
_PUBLIC_TYPE = (
    r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed|non-sealed)\s+)*"
    r"(?:class|interface|enum|record)\s+([\w$]+)"
)
# The size of each kind of constant in a class file, by tag; text (1) carries its own.
_CONSTANT_BYTES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
_MAIN_SIGNATURES = (b"([Ljava/lang/String;)V", b"()V")  # the second since Java 25


def public_class(source: bytes) -> str | None:
    code = re.sub(_NOT_CODE, " ", source.decode("utf-8", "replace"))
    depth = 0
    for found in re.finditer(r"[{}]|" + _PUBLIC_TYPE, code):
        if found[1] is None:
            depth += 1 if found[0] == "{" else -1
        elif depth == 0:
            return found[1] if len(found[1].encode()) < 200 else None
    return None


def main_class(classes: Mapping[str, bytes], entry: str) -> str | None:
    """Choose among the compiled classes that have a main method."""
    wanted = os.path.basename(entry).removesuffix(".java")
    ranked = []
    for path, content in classes.items():
        name = path.removesuffix(".class").replace("/", ".")
        if signatures := _main_signatures(content):
            named = f".{name}".endswith(f".{wanted}")
            rank = (_MAIN_SIGNATURES[0] not in signatures, not named, "Main" not in name)
            ranked.append((rank, "$" in name, name))
    return min(ranked)[2] if ranked else None


def _main_signatures(content: bytes) -> set[bytes]:
    def number(at: int) -> int:
        return int(struct.unpack_from(">H", content, at)[0])

    texts, index, at = {}, 1, 10
    while index < number(8):
        tag = content[at]
        size = 2 + number(at + 1) if tag == 1 else _CONSTANT_BYTES.get(tag, 4)
        texts[index] = content[at + 3 : at + 1 + size]
        at += 1 + size
        index += 2 if size == 8 and tag != 1 else 1
    at += 8 + 2 * number(at + 6)
    signatures = set()
    for _ in ("fields", "methods"):
        count, at = number(at), at + 2
        for _ in range(count):
            if texts[number(at + 2)] == b"main":
                signatures.add(texts[number(at + 4)])
            attributes, at = number(at + 6), at + 8
            for _ in range(attributes):
                at += 6 + struct.unpack_from(">I", content, at + 2)[0]
    return signatures & set(_MAIN_SIGNATURES)
