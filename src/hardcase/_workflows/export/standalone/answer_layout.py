"""An answer validator, as BAPCtools asks for: the answer on stdin must be plain lines of text."""

from __future__ import annotations

import re
import sys


def fault(answer: bytes) -> str | None:
    if answer and not answer.endswith(b"\n"):
        return "the last line does not end"
    if control := re.search(rb"[\x00-\x08\x0b-\x1f\x7f]", answer):
        return f"it holds the control character {control[0]!r}"
    return None


if __name__ == "__main__":
    message = fault(sys.stdin.buffer.read())
    if message:
        print(message, file=sys.stderr)
    sys.exit(43 if message else 42)
