"""An answer validator, called as BAPCtools does: `validator INPUT < answer`.

An input that was exported must still have the answer that it had then. The answer to any other
input must be plain lines of text.
"""

from __future__ import annotations

import hashlib
import re
import sys
from pathlib import Path

ANSWERS: dict[str, list[str]] = {}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def fault(test: bytes, answer: bytes) -> str | None:
    if pinned := ANSWERS.get(digest(test)):
        return None if digest(answer) in pinned else "it is not the answer that was exported"
    if answer and not answer.endswith(b"\n"):
        return "the last line does not end"
    if control := re.search(rb"[\x00-\x08\x0b-\x1f\x7f]", answer):
        return f"it holds the control character {control[0]!r}"
    return None


if __name__ == "__main__":
    message = fault(Path(sys.argv[1]).read_bytes(), sys.stdin.buffer.read())
    if message:
        print(message, file=sys.stderr)
    sys.exit(43 if message else 42)
