"""Standard output, warnings and progress."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol, TextIO

import msgspec

from hardcase._report.terminal.style import Style
from hardcase._text import decode, visible

JSON_SCHEMA = 1


class Progress(Protocol):
    def update(self, n: int = 1) -> object: ...


class _Silent:
    def update(self, n: int = 1) -> None:
        pass


def emit(text: str) -> None:
    print(text, flush=True)


def emit_json(document: object) -> None:
    fields = document if isinstance(document, Mapping) else msgspec.structs.asdict(document)  # type: ignore[arg-type]
    whole = {"schema": JSON_SCHEMA, **fields}
    try:
        encoded = msgspec.json.encode(whole, enc_hook=os.fspath)
    except UnicodeEncodeError:  # a file name that is not UTF-8
        import json

        encoded = json.dumps(msgspec.to_builtins(whole, enc_hook=os.fspath)).encode()
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded + b"\n")
    sys.stdout.flush()


def relay(content: bytes, stream: TextIO) -> None:
    """Pass on what a program printed: unchanged, but on a terminal without its control codes."""
    if stream.isatty() and content:
        content = visible(decode(content)).removesuffix("\n").encode() + b"\n"
    stream.buffer.write(content)
    stream.buffer.flush()


def exit_status(statuses: Iterable[str]) -> int:
    """For a command that finds each of several problems ok, failed or in error."""
    return max(({"ok": 0, "failed": 1, "error": 3}[status] for status in statuses), default=0)


def tell(text: str) -> None:
    """Say something that is no part of the result."""
    print(style_of(sys.stderr).dim(visible(text)), file=sys.stderr, flush=True)


def verdict_status(verdict: str) -> int:
    return {"AC": 0, "JE": 3}.get(verdict, 1)


def warn(text: str) -> None:
    _tell_as("warning", text)


def complain(text: str) -> None:
    _tell_as("error", text)


def style() -> Style:
    return style_of(sys.stdout)


@contextlib.contextmanager
def progress(total: int | None, unit: str, label: str = "") -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Silent()
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, desc=visible(label, keep=""), leave=False, delay=0.2) as bar:
        yield bar


def _tell_as(kind: str, text: str) -> None:
    painter = style_of(sys.stderr)
    label = painter.yellow(kind) if kind == "warning" else painter.red(kind)
    start = "\r\x1b[K" if painter.colour else ""  # over a progress bar
    print(f"{start}{label}: {visible(text)}", file=sys.stderr, flush=True)


def style_of(stream: TextIO) -> Style:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return Style(colour=stream.isatty() and not plain)
