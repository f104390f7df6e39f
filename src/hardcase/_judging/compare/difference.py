"""Saying where and how output departs from the answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from hardcase._blob import Blob
from hardcase._judging.compare import streams
from hardcase._judging.compare.streams import between, normal_form
from hardcase._judging.compare.tolerance import as_number, is_integer
from hardcase._judging.results import Difference
from hardcase._problem.model import Comparison
from hardcase._text import counted, decode, visible

_CONTEXT_LINES = 2
_LINE_BYTES = 100
_TOKEN_BYTES = 40
_WINDOW_BYTES = 400
_WHITESPACE_NAMES = {
    b" ": "a space",
    b"\t": "a tab",
    b"\n": "a line break",
    b"\r": "a carriage return (\\r)",
    b"\v": "a vertical tab (\\v)",
    b"\f": "a form feed (\\f)",
}


class _Side(Struct, frozen=True):
    """The answer or the output, around the first byte that differs."""

    line: int  # counted from 0, as is the column
    column: int
    head: bytes  # the part of the current token before that byte
    tail: bytes  # from that byte on; empty at the end

    @property
    def rest(self) -> bytes:
        return b"" if self.tail[:1].isspace() else b"".join(self.tail.split()[:1])

    @property
    def token(self) -> bytes:
        return self.head + self.rest


def describe(
    answer: Blob, output: Blob, rule: Comparison, expected_offset: int, got_offset: int
) -> Difference:
    """The offsets are into the normal forms."""
    expected, got = _side(answer, rule, expected_offset), _side(output, rule, got_offset)
    expected_lines, got_lines = _count_lines(answer), _count_lines(output)
    expected_from, expected_context = _context(answer, expected, expected_lines, rule)
    got_from, got_context = _context(output, got, got_lines, rule)
    if expected.token and got.token and (expected.rest or got.rest):
        place = _token_place(output, expected, got)
        contrast = f"expected {_token(expected)}, got {_token(got)}{_reason(expected, got, rule)}"
    elif got_offset == 0 and not got.tail:
        place = f"line {expected.line + 1}"
        nothing = "only whitespace" if got_lines else "no output"
        contrast = f"expected {_next_thing(expected, got)}, got {nothing}"
    else:
        place = f"line {(got if got.tail else expected).line + 1}"
        if rule.rule != "tokens" and got.column:
            place += f", column {got.column + 1}"
        contrast = f"expected {_next_thing(expected, got)}, got {_next_thing(got, expected)}"
    return Difference(
        message=f"{place}: {contrast}",
        expected_line=expected.line + 1,
        got_line=got.line + 1,
        expected=expected_context,
        got=got_context,
        expected_from=expected_from + 1,
        got_from=got_from + 1,
        expected_lines=expected_lines,
        got_lines=got_lines,
    )


def _side(blob: Blob, rule: Comparison, offset: int) -> _Side:
    start = max(offset - _WINDOW_BYTES, 0)
    shown = normal_form(blob, rule, keep_case=True)
    window = b"".join(between(shown, start, offset + _WINDOW_BYTES))
    before, tail = window[: offset - start], window[offset - start :]
    head = b"" if before[-1:].isspace() else b"".join(before.split()[-1:])
    passed = between(normal_form(blob, rule, keep_case=True), 0, offset)
    if rule.rule == "tokens":
        index, inside = streams.position(passed, b" ")
        passed = between(blob.chunks(), 0, streams.token_start(blob.chunks(), index) + inside)
    return _Side(*streams.position(passed, b"\n"), head, tail)


def _count_lines(blob: Blob) -> int:
    breaks, unfinished = streams.position(blob.chunks(), b"\n")
    return breaks + (unfinished > 0)


def _token_place(output: Blob, expected: _Side, got: _Side) -> str:
    place = f"line {got.line + 1}"
    line = between(_from_line(output, got.line), 0, got.column + len(got.rest))
    number = streams.count_tokens(line)
    after = _first_line(between(_from_line(output, got.line), got.column + len(got.rest)))
    if number > 1 or (len(got.rest) < _WINDOW_BYTES and any(map(bytes.strip, after))):
        place += f", token {number}"
    if expected.line != got.line:
        place += f" (line {expected.line + 1} of the answer)"
    return place


def _token(side: _Side) -> str:
    """The token, cut down to the part around the difference if it is long."""
    if len(side.token) <= _TOKEN_BYTES:
        return _spelt(side.token)
    start = max(len(side.head) - _TOKEN_BYTES // 2, 0)
    stop = start + _TOKEN_BYTES
    cut_before, cut_after = start > 0, stop < len(side.token)
    text = _spelt(_whole_characters(side.token[start:stop], cut_before, cut_after))
    return "…" * cut_before + text + "…" * cut_after


def _next_thing(side: _Side, other: _Side) -> str:
    if not side.tail:
        return "the end of the output"
    if side.rest:
        return _token(side)
    # Against a line that has ended, what matters is the token and not the space before it.
    following = side.tail.lstrip() if not other.tail else side.tail.lstrip(b" \t")
    if other.tail[:1] in (b"", b"\n") and following[:1].strip():
        return _token(_Side(side.line, side.column, b"", following))
    name = _WHITESPACE_NAMES[side.tail[:1]]
    return "an empty line" if side.tail[:1] == b"\n" and side.column == 0 else name


def _reason(expected: _Side, got: _Side, rule: Comparison) -> str:
    """What the eye would miss, in brackets."""
    wanted, value = as_number(expected.token), as_number(got.token)
    tolerances = {"absolute": rule.absolute_tolerance, "relative": rule.relative_tolerance}
    allowed = [f"{limit:g} {kind}" for kind, limit in tolerances.items() if limit is not None]
    whole = max(len(expected.token), len(got.token)) < _WINDOW_BYTES
    if whole and wanted is not None and value is not None:
        if allowed and rule.exact_integers and is_integer(expected.token):
            return " (integers must match exactly)"
        if allowed:
            return f" (off by {abs(value - wanted):.3g}; allowed: {' or '.join(allowed)})"
        if wanted == value and max(len(expected.token), len(got.token)) <= 15:
            return " (the same number, written differently)"
    if whole and expected.token.lower() == got.token.lower():
        return " (letter case differs)"
    for side in (got, expected):
        # The character that holds the first differing byte, if it could pass for another.
        shared = side.head.decode("utf-8", "ignore")
        char = side.token.decode("utf-8", "replace")[len(shared) :][:1]
        if char and not char.isascii() and char != "\ufffd":
            import unicodedata

            name = "byte-order mark" if char == "\ufeff" else unicodedata.name(char, "").lower()
            whose = "the output" if side is got else "the answer"
            return f" ({whose} has U+{ord(char):04X}{', ' if name else ''}{name})"
    return ""


def _context(blob: Blob, side: _Side, lines: int, rule: Comparison) -> tuple[int, tuple[str, ...]]:
    """Return the number of the first line shown, and the lines."""
    first = max(min(side.line, lines - 1) - _CONTEXT_LINES, 0)
    last = min(side.line + _CONTEXT_LINES, lines - 1)
    shown: list[str] = []
    focus_from = side.column - _LINE_BYTES // 2 if side.column > _LINE_BYTES * 3 // 4 else 0
    kept, length = b"", 0
    for piece, ends_line in _line_pieces(_from_line(blob, first)):
        number = first + len(shown)
        if number > last:
            break
        start = focus_from if number == side.line else 0
        kept += piece[max(start - length, 0) : max(start + _LINE_BYTES - length, 0)]
        length += len(piece)
        if ends_line:
            shown.append(_line(kept, start, max(length - start - len(kept), 0), rule))
            kept, length = b"", 0
    return first, tuple(shown)


def _line(kept: bytes, before: int, after: int, rule: Comparison) -> str:
    text = _spelt(_whole_characters(kept, before > 0, after > 0))
    if rule.rule == "exact" and not after:
        text = text.rstrip(" ") + "\\x20" * (len(text) - len(text.rstrip(" ")))
    elif rule.rule != "exact":
        text = text.removesuffix("\\r") if kept.endswith(b"\r") else text  # it makes no difference
    return (
        (f"[{counted(before, 'byte')}]… " if before else "")
        + text
        + (f" …[{counted(after, 'more byte')}]" if after else "")
    )


def _from_line(blob: Blob, line: int) -> Iterator[bytes]:
    chunks = blob.chunks()
    for chunk in chunks:
        if line <= (breaks := chunk.count(b"\n")):
            if rest := chunk.split(b"\n", line)[-1]:
                yield rest
            yield from chunks
            return
        line -= breaks


def _line_pieces(chunks: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Yield pieces of lines, each with whether its line ends there."""
    for chunk in chunks:
        start = 0
        while (stop := chunk.find(b"\n", start)) >= 0:
            yield chunk[start:stop], True
            start = stop + 1
        yield chunk[start:], False
    yield b"", True


def _first_line(chunks: Iterator[bytes]) -> Iterator[bytes]:
    for piece, ends_line in _line_pieces(chunks):
        yield piece
        if ends_line:
            return


def _whole_characters(content: bytes, cut_before: bool, cut_after: bool) -> bytes:
    """Drop the halves of UTF-8 characters that cutting has left, lest they look like faults."""
    if cut_before:
        content = re.sub(rb"\A[\x80-\xbf]{1,3}", b"", content)
    if cut_after:
        content = re.sub(rb"[\xc2-\xf4][\x80-\xbf]{0,2}\Z", b"", content)
    return content


def _spelt(content: bytes) -> str:
    return visible(decode(content), keep="")
