"""Abridging a test's input, a program's output and a conversation for people to read."""

from __future__ import annotations

import threading

from hardcase._blob import Blob
from hardcase._text import counted, decode, visible

_LINES = 20
_LINE_CHARS = 120
_TRANSCRIPT_BYTES = 1 << 20


def abridged(content: Blob, most_lines: int = _LINES, width: int = _LINE_CHARS) -> str:
    """The first lines, and how many more there are."""
    lines: list[str] = []
    line, length, line_ends, last = b"", 0, 0, b"\n"
    for chunk in content.chunks():
        line_ends += chunk.count(b"\n")
        last = chunk
        while chunk and len(lines) < most_lines:
            part, ended, chunk = chunk.partition(b"\n")
            line, length = (line + part)[: 4 * width], length + len(part)
            if ended:
                lines.append(_cut(line, length, width))
                line, length = b"", 0
    if length:
        lines.append(_cut(line, length, width))
    if more := line_ends + (not last.endswith(b"\n")) - len(lines):
        lines.append(f"… {counted(more, 'more line')}")
    return "\n".join(lines)


def both_ends(content: bytes) -> str:
    """For stderr, whose last lines tend to matter most."""
    content = content.partition(b"\nShadow bytes around the buggy address")[0]  # a sanitizer's dump
    lines = content.rstrip().split(b"\n")
    shown = [
        _cut(line, len(line), 2 * _LINE_CHARS) for line in lines[:_LINES] + lines[_LINES:][-_LINES:]
    ]
    if len(lines) > len(shown):
        shown.insert(_LINES, "… more lines left out")
    return "\n".join(shown)


def _cut(line: bytes, length: int, width: int = _LINE_CHARS) -> str:
    text = decode(line[: 4 * width])
    if len(text) <= width and length <= 4 * width:
        return visible(text)
    return f"{visible(text[:width])}… ({length:,} bytes in this line)"


class Transcript:
    """A conversation in the form of an ICPC `.interaction` file."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turns: list[tuple[str, bytearray]] = []
        self._bytes = 0

    def __call__(self, from_submission: bool, said: bytes) -> None:
        self._add(">" if from_submission else "<", said)

    def exchange(self, given: Blob, output: Blob) -> None:
        """Record a run that read all its input and then answered."""
        self(False, given.read(_TRANSCRIPT_BYTES))
        self(True, output.read(_TRANSCRIPT_BYTES))

    def next_pass(self) -> None:
        self._add("", b"---")

    def mark(self) -> int:
        return len(self._turns)

    def rewind(self, mark: int) -> None:
        del self._turns[mark:]
        self._bytes = sum(len(said) for _, said in self._turns)

    def _add(self, mark: str, said: bytes) -> None:
        with self._lock:
            if self._bytes < _TRANSCRIPT_BYTES:
                if not self._turns or self._turns[-1][0] != mark:
                    self._turns.append((mark, bytearray()))
                self._turns[-1][1].extend(said)
            self._bytes += len(said)

    def text(self) -> str:
        lines = [
            mark + visible(decode(bytes(line)))
            for mark, said in self._turns
            for line in said.removesuffix(b"\n").split(b"\n")
        ]
        if more := self._bytes - sum(len(said) for _, said in self._turns):
            lines.append(f"… {counted(more, 'more byte')}")
        return "\n".join(lines)
